//! `shadowed`: another definition has the same name, and wins.

use crate::agent::Role;
use crate::lint::draft::Draft;
use crate::lint::rule::{Check, ReportedBy, Rule};
use crate::lint::severity::Severity;
use crate::lint::subject::Subject;

/// The rule `shadowed`.
pub(super) static RULE: Rule = Rule {
    id: "shadowed",
    severity: Severity::Medium,
    reported_by: ReportedBy::Check,
    is_shown_in_place: true,
    summary: "Another definition has the same name, and wins.",
    explanation: "Calls reach only the winner, so edits to this file do nothing. In most harnesses the \
        name is a field in the file, and not the file's name.",
    advice: "Rename or remove one of them. `muster show PATH` shows how they differ.",
    checks: &[Check::Entry(lost_name)],
};

fn lost_name(subject: &Subject<'_>, drafts: &mut Vec<Draft>) {
    let Subject { catalog, entry, .. } = subject;
    let (Some(definition), Some(winner)) = (entry.definition(), catalog.winner(entry)) else {
        return;
    };
    // Where the harness merges the two, this file still has its effect.
    if winner.merged.is_some() {
        return;
    }
    // Some harnesses also know an agent by an id that comes from its file's name.
    let clash = match winner.name() {
        Some(name) if !name.raw().eq_ignore_ascii_case(definition.name.raw()) => {
            "goes by the same id".to_owned()
        }
        _ => format!("has the name `{}` too", definition.name),
    };
    let message = format!("{} {clash}, and overrides this file", catalog.place(winner));
    let draft = Draft::new("name", message)
        .at_key(definition, Role::Name)
        .consequence(catalog.precedence(winner, entry));
    drafts.push(draft);
}
