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
        tool to a child. A tool of an MCP server that is not configured here is low.",
    advice: "Remove the entry, unless another harness or another kind of call needs it.",
    checks: &[Check::Entry(dropped_tools)],
};

/// The advice for a server that is not configured, and whose name is like no other.
pub(super) const INSTALL_THE_SERVER: &str =
    "the file needs no change; whoever uses the agent must install that MCP server";

fn dropped_tools(subject: &Subject<'_>, drafts: &mut Vec<Draft>) {
    let Some((definition, child)) = subject.callable() else {
        return;
    };
    for tool in &child.tools {
        if let ToolOrigin::Written(written) = tool.origin
            && matches!(tool.verdict.outcome, Outcome::Dropped | Outcome::Missing)
        {
            let draft = Draft::new(
                "tool",
                format!("the child does not get the tool `{written}`"),
            )
            .at(definition.line_of(Role::Tools), written.to_owned())
            .because(&tool.verdict);
            drafts.push(match tool.verdict.outcome {
                Outcome::Missing => draft.severity(Severity::Low).fix(INSTALL_THE_SERVER),
                _ => draft,
            });
        }
    }
}
