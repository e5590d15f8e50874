//! `fragile-yaml`: the frontmatter is not valid YAML, and loads only because the harness repairs
//! it.

use crate::agent::RemarkKind;
use crate::lint::draft::Draft;
use crate::lint::rule::{Check, ReportedBy, Rule};
use crate::lint::severity::Severity;
use crate::lint::subject::Subject;

/// The rule `fragile-yaml`.
pub(super) static RULE: Rule = Rule {
    id: "fragile-yaml",
    severity: Severity::Low,
    reported_by: ReportedBy::Check,
    is_shown_in_place: false,
    summary: "The frontmatter is not valid YAML, and loads only because the harness repairs it.",
    explanation: "The repair rewrites every line, so a block or a comment that you add elsewhere can \
        break the file or change its tools. A stricter harness skips the file.",
    advice: "Quote the value. `muster fix --harness all` does so where that changes nothing else.",
    checks: &[Check::Entry(repairs)],
};

fn repairs(subject: &Subject<'_>, drafts: &mut Vec<Draft>) {
    drafts.extend(subject.remarks(RemarkKind::Fragile).map(Draft::of_remark));
}
