//! `field-ignored`: a key has no effect in this harness.

use crate::lint::draft::Draft;
use crate::lint::rule::{Check, ReportedBy, Rule};
use crate::lint::severity::Severity;
use crate::lint::subject::Subject;

/// The rule `field-ignored`.
pub(super) static RULE: Rule = Rule {
    id: "field-ignored",
    severity: Severity::Low,
    reported_by: ReportedBy::Check,
    is_shown_in_place: true,
    summary: "A key has no effect in this harness.",
    explanation: "It belongs to another product, is misspelt, or has a value that the harness does not \
                  accept.",
    advice: "Remove it, unless it is there for another tool.",
    checks: &[Check::Entry(keys)],
};

fn keys(subject: &Subject<'_>, drafts: &mut Vec<Draft>) {
    for key in subject.ignored_keys() {
        // An ignored limit matters more, and is reported by `restriction-ignored`.
        if subject.looks_like_limit(key) {
            continue;
        }
        let draft = Draft::new("key", format!("`{}` has no effect", key.name))
            .at(key.line, key.name.clone())
            .fix(subject.how_to_write(key))
            .because(&subject.why_ignored(key));
        drafts.push(draft);
    }
}
