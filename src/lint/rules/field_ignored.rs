//! `field-ignored`: a key has no effect in this harness.

use crate::agent::Outcome;
use crate::lint::draft::Draft;
use crate::lint::limit_keys::looks_like_limit;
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
    explanation: "It belongs to another product, is misspelt, has a value that the harness does not \
        accept, or is a hook that never fires.",
    advice: "Remove it, unless it is there for another tool.",
    checks: &[Check::Entry(keys), Check::Entry(hooks)],
};

fn keys(subject: &Subject<'_>, drafts: &mut Vec<Draft>) {
    for key in subject.ignored_keys() {
        // An ignored limit matters more, and is reported by `restriction-ignored`.
        if looks_like_limit(&key.name, subject.written_value(key)) {
            continue;
        }
        let draft = Draft::new("key", format!("`{}` has no effect", key.name))
            .at(key.line, key.name.clone())
            .because(&subject.why_ignored(key));
        drafts.push(draft);
    }
}

fn hooks(subject: &Subject<'_>, drafts: &mut Vec<Draft>) {
    let Some((_, child)) = subject.callable() else {
        return;
    };
    for (hook, verdict) in &child.hooks {
        if verdict.outcome == Outcome::Dropped {
            let draft = Draft::new("hook", format!("the hook `{}` has no effect", hook.event));
            drafts.push(draft.at(hook.line, "").because(verdict));
        }
    }
}
