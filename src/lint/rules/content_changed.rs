//! `content-changed`: a file differs from the one that you approved, or has lost a permission rule.

use crate::lint::rule::{ReportedBy, Rule, Section};
use crate::lint::severity::Severity;

/// The rule `content-changed`.
pub(crate) static RULE: Rule = Rule {
    id: "content-changed",
    severity: Severity::Medium,
    reported_by: ReportedBy::Review(Section::Changes),
    is_shown_in_place: false,
    summary: "A file differs from the one that you approved, or has lost a permission rule.",
    explanation: "It is high when a deny or ask rule is gone, when an agent that you approved can now do \
        more, or when the file holds a high finding. Other edits and new files are medium. \
        With `--against`, plain edits are not findings.",
    advice: "Read the diff, then run `muster review --approve`.",
    checks: &[
// The comparison with a baseline raises it, in `review::changes`.
],
};
