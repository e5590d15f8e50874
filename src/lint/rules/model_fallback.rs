//! `model-fallback`: the harness cannot use the model or provider that the file names.

use crate::agent::{Outcome, Role};
use crate::lint::draft::Draft;
use crate::lint::rule::{Check, ReportedBy, Rule};
use crate::lint::severity::Severity;
use crate::lint::subject::Subject;

/// The rule `model-fallback`.
pub(super) static RULE: Rule = Rule {
    id: "model-fallback",
    severity: Severity::Medium,
    reported_by: ReportedBy::Check,
    is_shown_in_place: true,
    summary: "The harness cannot use the model or provider that the file names.",
    explanation: "A name such as `sonnet` may need an alias or a saved key. Without one, the child runs \
        on another model, or its first request fails.",
    advice: "`muster preview NAME` lists every input to the choice. Say which keys are saved with \
        `--has-key`.",
    checks: &[Check::Entry(fallback)],
};

fn fallback(subject: &Subject<'_>, drafts: &mut Vec<Draft>) {
    let Some((definition, child)) = subject.callable() else {
        return;
    };
    let Some((role, verdict)) = &child.model.fallback else {
        return;
    };
    let noun = if *role == Role::Provider {
        "provider"
    } else {
        "model"
    };
    let message = match verdict.outcome {
        Outcome::Fails => format!("no {noun} has this name, so a call to the agent will fail"),
        _ => format!("the {noun} cannot be used as it is written"),
    };
    let draft = Draft::new(noun, message)
        .at_key(definition, *role)
        .because(verdict);
    drafts.push(draft);
}
