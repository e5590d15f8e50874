//! `call-fails`: the agent loads, and every call to it fails.

use crate::agent::RemarkKind;
use crate::lint::draft::Draft;
use crate::lint::rule::{Check, ReportedBy, Rule};
use crate::lint::severity::Severity;
use crate::lint::subject::Subject;

/// The rule `call-fails`.
pub(super) static RULE: Rule = Rule {
    id: "call-fails",
    severity: Severity::High,
    reported_by: ReportedBy::Check,
    is_shown_in_place: false,
    summary: "The agent loads, and every call to it fails.",
    explanation: "The harness lists the agent and offers it to the parent, so the fault shows only when \
        the agent is called.",
    advice: "`muster preview NAME` shows how the call ends.",
    checks: &[Check::Entry(causes)],
};

fn causes(subject: &Subject<'_>, drafts: &mut Vec<Draft>) {
    drafts.extend(
        subject
            .remarks(RemarkKind::FailsCalls)
            .map(Draft::of_remark),
    );
}
