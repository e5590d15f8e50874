//! `tool-dropped`: a listed tool does not reach the child.

use crate::agent::{Outcome, Role, ToolOrigin};
use crate::lint::draft::Draft;
use crate::lint::rule::{Check, ReportedBy, Rule};
use crate::lint::severity::Severity;
use crate::lint::subject::Subject;

/// The rule `tool-dropped`.
pub(super) static RULE: Rule = Rule {
    id: "tool-dropped",
    severity: Severity::Medium,
    reported_by: ReportedBy::Check,
    is_shown_in_place: true,
    summary: "A listed tool does not reach the child.",
    explanation: "Its name is misspelt, retired or another product's, or the harness never gives that \
        tool to a child.",
    advice: "Correct the name, or remove the entry if no other harness needs it.",
    checks: &[Check::Entry(dropped_tools)],
};

fn dropped_tools(subject: &Subject<'_>, drafts: &mut Vec<Draft>) {
    let Some((definition, child)) = subject.callable() else {
        return;
    };
    for tool in &child.tools {
        if let ToolOrigin::Written(written) = tool.origin
            && tool.verdict.outcome == Outcome::Dropped
        {
            let draft = Draft::new(
                "tool",
                format!("the child does not get the tool `{written}`"),
            )
            .at(definition.line_of(Role::Tools), written.to_owned())
            .because(&tool.verdict);
            drafts.push(draft);
        }
    }
}
