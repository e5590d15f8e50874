//! A definition and its tools as the inspector shows them: one line for a fact, and its reason in that line's detail.

mod fields;
mod notes;
mod tools;

pub(crate) use tools::table as tools;

use super::{definition, table};
use crate::analysis::inspect::Inspection;
use crate::lint::Finding;
use crate::output::{Document, Tone, severity_badge};
use crate::session::Page;
use crate::workspace::Workspace;

/// The description takes at most this many rows.
const DESCRIPTION_ROWS: usize = 2;

/// Where it is from, what is wrong, its fields and its instructions, for a pane of `width` columns.
pub(crate) fn definition(page: &Page<'_>, width: usize) -> Document {
    let Inspection { catalog, entry, .. } = page.inspection;
    let mut document = Document::default();
    let tier = format!(" · {}", catalog.source(entry).tier.name());
    let place = table::end_of(&catalog.place(entry), width.saturating_sub(tier.len()));
    document.line().dim(place).dim(tier).detail =
        Some(Box::new(definition::origin(catalog, entry)));
    if let Some(definition) = entry.definition() {
        add_description(&mut document, &definition.description.masked(), width);
    }

    let (rows, other_findings) = fields::rows(page);
    notes::add(&mut document, page, &other_findings, width);
    document.append_apart(fields::table(rows, width));
    document.append_apart(definition::body(page));
    document
}

fn add_description(document: &mut Document, description: &str, width: usize) {
    let mut whole = Document::default();
    whole.quote(0, Tone::Plain, description);
    let words: Vec<&str> = description.split_whitespace().take(width).collect();
    if words.is_empty() {
        return;
    }
    // Wrapping at spaces wastes some of each row.
    let room = (DESCRIPTION_ROWS * width).saturating_sub(width / 3);
    let mut text = words.join(" ");
    if let Some((end, _)) = text.char_indices().nth(room) {
        // It ends with a whole word, in a script that has spaces.
        text.truncate(text[..end].rfind(' ').unwrap_or(end));
        text.push('…');
    }
    let line = document.line().dim("│ ").hang();
    table::Cell::of(Tone::Plain, text).add_to(line, room + 1);
    line.detail = Some(Box::new(whole));
}

/// Adds a finding in full: its cause, its evidence, what follows and what to do.
fn explain(document: &mut Document, workspace: &Workspace, finding: &Finding) {
    document.gap();
    document
        .line()
        .badge(severity_badge(finding.severity))
        .plain(&finding.cause.message)
        .aside(finding.rule.id);
    super::findings::evidence(document, 2, workspace, finding);
    for impact in finding
        .cause
        .impacts
        .iter()
        .filter(|impact| !impact.consequence.is_empty())
    {
        document
            .indented(2)
            .plain(format!("{}: {}", impact.program.title, impact.consequence));
    }
    document
        .indented(2)
        .add(Tone::Good, "fix: ")
        .plain(finding.fix());
}
