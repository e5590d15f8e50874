//! `lookalike-name`: a name uses non-ASCII characters to look like another agent's.

use std::collections::HashMap;

use crate::agent::Role;
use crate::catalog::{Catalog, Entry};
use crate::lint::draft::Draft;
use crate::lint::rule::{Check, ReportedBy, Rule, Section};
use crate::lint::severity::Severity;
use crate::text::{Untrusted, hidden};

/// The rule `lookalike-name`.
pub(super) static RULE: Rule = Rule {
    id: "lookalike-name",
    severity: Severity::High,
    reported_by: ReportedBy::Review(Section::ReplacedAgents),
    is_shown_in_place: false,
    summary: "A name uses non-ASCII characters to look like another agent's.",
    explanation: "The two look the same in a list, so you or the model may pick the project's agent in \
        place of yours.",
    advice: "Treat it as deliberate unless you know otherwise.",
    checks: &[Check::Catalog(lookalikes)],
};

fn lookalikes(catalog: &Catalog, drafts: &mut Vec<Draft>) {
    let callable = catalog
        .entries
        .iter()
        .filter(|entry| entry.status.could_be_called());
    let suspects: Vec<&Entry> = callable
        .clone()
        .filter(|entry| entry.name().is_some_and(|name| !name.raw().is_ascii()))
        .filter(|entry| catalog.is_under_review(entry))
        .collect();
    // Skeletons are slow to make, and nearly every catalog has only ASCII names.
    if suspects.is_empty() {
        return;
    }
    let mut by_skeleton: HashMap<String, Vec<&Untrusted>> = HashMap::new();
    for name in callable.filter_map(Entry::name) {
        by_skeleton
            .entry(skeleton(name.raw()))
            .or_default()
            .push(name);
    }
    for entry in suspects {
        let Some(definition) = entry.definition() else {
            continue;
        };
        let name = &definition.name;
        let imitated = by_skeleton[&skeleton(name.raw())]
            .iter()
            .find(|other| other.raw().to_lowercase() != name.raw().to_lowercase());
        let Some(other) = imitated else {
            continue;
        };
        let unusual: String = name.raw().chars().filter(|c| !c.is_ascii()).collect();
        let message = format!(
            "`{name}` looks like `{other}`, but is spelt with {}",
            hidden::code_points(&unusual)
        );
        let draft = Draft::new("name", message)
            .about(format!("{}\n{}", name.raw(), other.raw()))
            .in_file(entry.path.clone())
            .at_key(definition, Role::Name)
            .waiting_for(catalog.source(entry).requirement());
        drafts.push(draft);
    }
}

/// A form that is equal for names that look alike, such as `tester` with a Latin and with a Cyrillic `e`.
fn skeleton(name: &str) -> String {
    let visible: String = name
        .chars()
        .filter(|&c| !hidden::is_invisible(c))
        .map(narrowed)
        .collect();
    unicode_security::skeleton(visible.trim())
        .flat_map(char::to_lowercase)
        .collect()
}

/// The ASCII character of a full-width one. Unicode's table of confusables leaves some of these out.
fn narrowed(c: char) -> char {
    const DISTANCE_TO_ASCII: u32 = 0xFEE0;
    match c {
        '！'..='～' => char::from_u32(c as u32 - DISTANCE_TO_ASCII).unwrap_or(c),
        _ => c,
    }
}
