//! `truncated`: the harness cuts the description or the instructions short.

use crate::agent::RemarkKind;
use crate::lint::draft::Draft;
use crate::lint::rule::{Check, ReportedBy, Rule};
use crate::lint::severity::Severity;
use crate::lint::subject::Subject;

/// The rule `truncated`.
pub(super) static RULE: Rule = Rule {
    id: "truncated",
    severity: Severity::Medium,
    reported_by: ReportedBy::Check,
    is_shown_in_place: false,
    summary: "The harness cuts the description or the instructions short.",
    explanation: "A harness keeps only so much of each text, and a simple parser may read just the first \
        line of a value. The child gets no sign that something is missing.",
    advice: "Shorten the text. `muster preview NAME` marks each cut.",
    checks: &[Check::Entry(cuts)],
};

fn cuts(subject: &Subject<'_>, drafts: &mut Vec<Draft>) {
    drafts.extend(subject.remarks(RemarkKind::Cut).map(Draft::of_remark));
}
