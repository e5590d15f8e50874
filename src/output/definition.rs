//! One resolved definition: warnings first, then its fields, then its instructions.

use super::source::{self, Note};
use super::{
    Badge, Document, Tone, findings, outcome_badge, parts, prompt, severity_badge, status_badge,
};
use crate::agent::Outcome;
use crate::analysis::inspect::{Field, Inspection, Mark};
use crate::catalog::{Catalog, Entry, Status};
use crate::lint::{Severity, rules};
use crate::session::Page;
use crate::text::capitalised;

const MAX_RIVALS: usize = 5;
const MAX_VALUE_LINES: usize = 7;
/// A longer key does not widen the column of keys.
const WIDEST_KEY: usize = 16;

/// Why the entry is not active, what it shadows, its findings and its quirks.
pub(crate) fn warnings(page: &Page<'_>) -> Document {
    let Inspection { catalog, entry, .. } = page.inspection;
    let mut document = Document::default();
    add_status(&mut document, catalog, entry);
    add_shadowed_rivals(&mut document, page);

    for finding in page
        .findings
        .iter()
        .filter(|finding| !finding.rule.is_shown_in_place)
    {
        document
            .line()
            .badge(severity_badge(finding.severity))
            .plain(&finding.cause.message);
        findings::evidence(&mut document, 2, &catalog.workspace, finding);
        for impact in finding
            .cause
            .impacts
            .iter()
            .filter(|impact| !impact.consequence.is_empty())
        {
            document.indented(2).dim(&impact.consequence);
        }
    }

    for remark in entry.notes() {
        document
            .line()
            .badge(Badge::new("·", Tone::Accent))
            .plain(format!("line {}: {}", remark.line, remark.cause));
        document
            .indented(2)
            .dim(format!("{} {}", catalog.harness.title, remark.consequence));
    }
    document
}

/// Adds why an entry is not active, and what to do about it.
pub(super) fn add_status(document: &mut Document, catalog: &Catalog, entry: &Entry) {
    if entry.status == Status::Active {
        return;
    }
    let badge = status_badge(entry.status);
    let tone = if badge.tone == Tone::Dim {
        Tone::Strong
    } else {
        badge.tone
    };
    document
        .line()
        .badge(badge)
        .add(tone, format!("{}: ", entry.status.name()))
        .plain(catalog.reason(entry));

    if let Some(fault) = entry.fault()
        && matches!(entry.status, Status::Untrusted | Status::Ignored)
    {
        document
            .line()
            .badge(Badge::BAD)
            .plain(format!("It would not load anyway: {fault}"));
    }
    if let Some(fix) = entry.remedy() {
        document.indented(2).add(Tone::Good, "fix: ").plain(fix);
    }
}

fn add_shadowed_rivals(document: &mut Document, page: &Page<'_>) {
    let Inspection { catalog, entry, .. } = page.inspection;
    let mut losers = page.inspection.rivals();
    losers.retain(|rival| rival.status == Status::Shadowed);
    if page
        .findings
        .iter()
        .any(|finding| *finding.rule == rules::displaces_agent::RULE)
    {
        // That finding names the user's own agents already.
        losers.retain(|rival| catalog.is_under_review(rival));
    }

    for loser in losers.iter().take(MAX_RIVALS) {
        let line = document.line().badge(status_badge(Status::Shadowed));
        if entry.status == Status::Shadowed {
            line.plain(format!("{} is shadowed too", catalog.place(loser)));
        } else {
            line.plain(format!("Shadows {}", catalog.place(loser)))
                .aside(catalog.precedence(entry, loser));
        }
    }
    document.more(2, losers.len().saturating_sub(MAX_RIVALS), "shadowed file");
}

/// One line that says where the entry comes from.
pub(crate) fn origin(catalog: &Catalog, entry: &Entry) -> Document {
    let mut place = catalog.place(entry);
    if let Some(file) = &entry.dir_entry
        && (file.is_link || file.outside.is_some())
        && let Some(target) = catalog.workspace.files.real_path(&file.path)
    {
        place += &format!(" → {}", catalog.workspace.short(&target));
    }
    let mut document = Document::default();
    document.line().dim(format!(
        "{place} · {} · {}",
        catalog.source(entry).tier.name(),
        entry.status.name()
    ));
    document
}

/// Each written key, with what it comes to.
pub(crate) fn fields(inspection: &Inspection<'_>) -> Document {
    let mut document = Document::default();
    let Some(child) = &inspection.child else {
        return document;
    };
    if inspection.fields.is_empty() {
        document.line().dim("It has no fields of its own.");
    }

    let widths = inspection.fields.iter().map(|field| field.key.len());
    let column = 4 + widths
        .filter(|&width| width <= WIDEST_KEY)
        .max()
        .unwrap_or(0);
    for field in &inspection.fields {
        add_field(&mut document, field, column);
        if let Some(role) = field.role {
            parts::of_role(&mut document, 4, child, role);
        }
        if let Some(documented) = field.documentation {
            document
                .indented(4)
                .dim(format!("Its documentation says {documented}."));
        }
    }
    document
}

fn add_field(document: &mut Document, field: &Field, column: usize) {
    let badge = match field.mark {
        Mark::Applied if field.note.is_empty() => Badge::GOOD,
        Mark::Applied => severity_badge(Severity::Medium),
        Mark::Unknown => outcome_badge(Outcome::Unverified),
        Mark::Ignored => Badge::new("–", Tone::Warn),
    };
    let mut values = field.value.lines().filter(|line| !line.trim().is_empty());
    let line = document.line().badge(badge).add(Tone::Accent, &field.key);
    line.pad(column)
        .hang_at(column)
        .plain(values.next().unwrap_or_default());

    match (field.mark, field.note.as_str()) {
        (Mark::Applied, "") => {}
        (Mark::Applied, note) => {
            line.plain("  ").add(Tone::Warn, note);
        }
        (mark, note) => {
            line.plain("  ").add(badge.tone, <&str>::from(mark));
            if !note.is_empty() {
                line.dim(format!(": {note}"));
            }
        }
    }
    if let Some(lender) = &field.lent_by {
        line.aside(format!("from {lender}"));
    }

    for text in values.by_ref().take(MAX_VALUE_LINES - 1) {
        document.indented(column).plain(text);
    }
    document.more(column, values.count(), "line");
}

/// The instructions. For a file that does not parse, its text with the fault marked.
pub(crate) fn body(page: &Page<'_>) -> Document {
    let Inspection { catalog, entry, .. } = page.inspection;
    let mut document = Document::default();
    match catalog.agent(entry) {
        Some(agent) if agent.definition.body.is_known() => {
            let passage = catalog.behaviour.instructions(agent);
            document
                .heading("Instructions")
                .aside(prompt::size(passage.text.len()));
            prompt::add_passage(&mut document, &passage);
        }
        Some(_) => {}
        None => {
            file(&mut document, page);
        }
    }
    document
}

/// Adds the entry's file with its findings in place. Returns the document line of its fault, if it has one.
pub(crate) fn file(document: &mut Document, page: &Page<'_>) -> Option<usize> {
    let entry = page.inspection.entry;
    let file = match entry.shown_file() {
        Some(Ok(file)) => file,
        Some(Err(hidden)) => {
            document
                .line()
                .dim(format!("{}.", capitalised(&hidden.to_string())));
            return None;
        }
        None => {
            document.line().dim("There is no text to show.");
            return None;
        }
    };

    let mut notes = Vec::new();
    let fault_position = entry.fault().and_then(|fault| fault.position);
    if let (Some(fault), Some(position)) = (entry.fault(), fault_position) {
        notes.push(Note {
            position,
            tone: Tone::Bad,
            text: fault.cause.to_string(),
        });
    }
    for finding in &page.findings {
        let repeats_fault = finding.rule.is_shown_in_place && finding.position == fault_position;
        if finding.path == entry.path && !repeats_fault {
            notes.extend(Note::of(finding));
        }
    }

    let first_noted = source::whole(document, &file, &notes, usize::MAX);
    fault_position.and(first_noted)
}
