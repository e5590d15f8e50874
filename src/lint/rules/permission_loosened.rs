//! `permission-loosened`: a definition asks for a looser permission mode.

use crate::agent::RemarkKind;
use crate::lint::draft::Draft;
use crate::lint::rule::{Check, ReportedBy, Rule, Section};
use crate::lint::severity::Severity;
use crate::lint::subject::Subject;

/// The rule `permission-loosened`.
pub(crate) static RULE: Rule = Rule {
    id: "permission-loosened",
    severity: Severity::Medium,
    reported_by: ReportedBy::Review(Section::Settings),
    is_shown_in_place: false,
    summary: "A definition asks for a looser permission mode.",
    explanation: "In such a mode a child changes files or runs commands without asking. A harness may \
        apply a definition's mode even in a workspace that you have not trusted.",
    advice: "Decide whether this agent should act without asking.",
    checks: &[Check::Entry(loosened_modes)],
};

fn loosened_modes(subject: &Subject<'_>, drafts: &mut Vec<Draft>) {
    drafts.extend(subject.remarks(RemarkKind::Loosens).map(Draft::of_remark));
}
