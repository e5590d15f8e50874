//! A definition's fields, with what is written beside what is in effect.

use crate::agent::{Child, Definition, Outcome, Role, Verdict};
use crate::analysis::inspect::{Field, Inspection, Mark};
use crate::lint::{Finding, Severity};
use crate::output::table::{self, Cell};
use crate::output::{Badge, Document, Tone, outcome_badge, parts, severity_badge};
use crate::session::Page;
use crate::text::joined;

/// More of a value than this fits in no pane.
const MAX_WORDS: usize = 40;

/// One field, ready to be drawn.
pub(super) struct Row {
    cells: Vec<Cell>,
    detail: Document,
}

/// The rows, and the findings that stand in none of them.
pub(super) fn rows<'a>(page: &'a Page<'_>) -> (Vec<Row>, Vec<&'a Finding>) {
    let inspection = &page.inspection;
    let mut others: Vec<&Finding> = page.findings.iter().collect();
    let (Some(definition), Some(child)) = (inspection.entry.definition(), &inspection.child) else {
        return (Vec::new(), others);
    };

    let mut rows = Vec::new();
    for field in &inspection.fields {
        // These have places of their own.
        let is_elsewhere = matches!(
            field.role,
            Some(Role::Name | Role::Description | Role::Instructions)
        );
        if is_elsewhere && field.mark == Mark::Applied {
            continue;
        }
        let written = written_value(inspection, definition, field);
        let lines = field.line..field.line + written.trim_end().lines().count().max(1);
        let own: Vec<&Finding> = others
            .extract_if(.., |finding| {
                finding.path == inspection.entry.path
                    && finding.position.is_some_and(|at| lines.contains(&at.line))
            })
            .collect();
        rows.push(Row {
            cells: vec![
                Cell::of(Tone::Accent, &field.key),
                Cell::of(Tone::Plain, briefly(child, field, &written)),
                effect(
                    child,
                    field,
                    &briefly(child, field, &written),
                    own.first().copied(),
                ),
            ],
            detail: detail(inspection, child, field, &written, &own),
        });
    }
    (rows, others)
}

/// The rows under their titles.
pub(super) fn table(rows: Vec<Row>, width: usize) -> Document {
    let mut document = Document::default();
    if rows.is_empty() {
        return document;
    }
    let titles = table::titles(&["field", "written", "in effect"]);
    let widths = table::widths(
        rows.iter()
            .map(|row| row.cells.as_slice())
            .chain([titles.as_slice()]),
        width,
    );
    document.lines.push(table::row(&titles, &widths));
    for row in rows {
        document
            .lines
            .push_mut(table::row(&row.cells, &widths))
            .detail = Some(Box::new(row.detail));
    }
    document
}

fn written_value(inspection: &Inspection<'_>, definition: &Definition, field: &Field) -> String {
    let key = definition.keys.iter().rfind(|key| key.name == field.key);
    match (key, inspection.entry.shown_file()) {
        (Some(key), Some(Ok(file))) => key.written_value(&file).to_owned(),
        _ => field.value.clone(),
    }
}

/// A written value on one line. Of hooks and servers, that is their names.
fn briefly(child: &Child<'_>, field: &Field, written: &str) -> String {
    if let Some(lender) = &field.lent_by {
        return format!("from {lender}");
    }
    let mut names: Vec<&str> = parts_of(child, field).map(|(name, _)| name).collect();
    names.dedup();
    if !names.is_empty() && field.role != Some(Role::Servers) || names.len() > 1 {
        return joined(names);
    }
    let is_list = written.trim_start().starts_with("- ");
    let words: Vec<&str> = written.split_whitespace().take(MAX_WORDS).collect();
    let text = words.join(" ");
    match text.strip_prefix("- ") {
        Some(items) if is_list => items.replace(" - ", ", "),
        _ => text.trim_matches(['[', ']']).replace(['"', '\''], ""),
    }
}

/// The hooks, servers or skills that a field declares, each with what becomes of it.
fn parts_of<'a>(
    child: &'a Child<'_>,
    field: &Field,
) -> impl Iterator<Item = (&'a str, &'a Verdict)> {
    let role = field.role;
    let declared = child.parts().filter(move |part| Some(part.role) == role);
    declared.map(|part| (part.name, part.verdict))
}

/// What the field comes to, in a few words, and then its worst finding.
fn effect(child: &Child<'_>, field: &Field, written: &str, worst: Option<&Finding>) -> Cell {
    let verdicts = || parts_of(child, field).map(|(_, verdict)| verdict);
    let failing = verdicts().find(|verdict| !verdict.takes_effect());
    let is_partial = verdicts().any(Verdict::takes_effect);
    let value = field.value.rsplit(" → ").next().unwrap_or_default();
    let (badge, text) = match (failing, field.mark, &child.model.fallback) {
        (Some(verdict), ..) if !is_partial => (
            outcome_badge(verdict.outcome),
            in_a_word(verdict.outcome).to_owned(),
        ),
        (Some(verdict), ..) => (outcome_badge(verdict.outcome), format!("only {value}")),
        (_, _, Some((role, verdict))) if field.role == Some(*role) => match value == written {
            true => (Badge::BAD, "the call fails".to_owned()),
            false => (outcome_badge(verdict.outcome), value.to_owned()),
        },
        (_, Mark::Ignored, _) => (Badge::LEFT_OUT, "no effect".to_owned()),
        (_, Mark::Unknown, _) => (outcome_badge(Outcome::Unverified), "not known".to_owned()),
        _ if value.trim_matches('"') == written || parts_of(child, field).next().is_some() => {
            (Badge::GOOD, "as written".to_owned())
        }
        _ => (Badge::GOOD, value.to_owned()),
    };
    // A finding says more than a tick does.
    let badge = worst
        .filter(|finding| finding.severity > Severity::Low)
        .map_or(badge, |finding| severity_badge(finding.severity));
    let tone = if badge.tone == Tone::Good {
        Tone::Dim
    } else {
        Tone::Plain
    };
    Cell::of(badge.tone, badge.symbol).and(tone, format!(" {text}"))
}

/// An outcome for a cell that has no room for its reason.
pub(super) fn in_a_word(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Applies => "applies",
        Outcome::Unverified => "unverified",
        Outcome::Withheld => "withheld",
        Outcome::Untrusted => "needs trust",
        Outcome::Dropped => "dropped",
        Outcome::Missing => "not found",
        Outcome::Fails => "fails",
    }
}

fn detail(
    inspection: &Inspection<'_>,
    child: &Child<'_>,
    field: &Field,
    written: &str,
    findings: &[&Finding],
) -> Document {
    const COLUMN: usize = 11;
    let mut document = Document::default();
    document
        .line()
        .add(Tone::Strong, &field.key)
        .aside(format!("line {}", field.line));
    document.quote(0, Tone::Plain, written.trim_matches(['\r', '\n']));
    match field.mark {
        Mark::Applied => document.labelled("in effect", COLUMN).plain(&field.value),
        mark => document
            .labelled("in effect", COLUMN)
            .plain(<&str>::from(mark)),
    };
    if !field.note.is_empty() && findings.is_empty() {
        document.labelled("because", COLUMN).plain(&field.note);
    }
    if let Some(documented) = field.documentation {
        document
            .labelled("its docs", COLUMN)
            .plain(format!("say {documented}"));
    }
    if let Some(role) = field.role {
        parts::of_role(&mut document, 0, child, role);
    }
    for finding in findings {
        super::explain(&mut document, &inspection.catalog.workspace, finding);
    }
    document
}
