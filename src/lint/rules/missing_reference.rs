//! `missing-reference`: the file names a skill, MCP server or memory that the harness does not
//! find, or rejects.

use super::tool_dropped::INSTALL_THE_SERVER;
use crate::agent::{Outcome, Role};
use crate::lint::draft::Draft;
use crate::lint::rule::{Check, ReportedBy, Rule};
use crate::lint::severity::Severity;
use crate::lint::subject::Subject;

/// The rule `missing-reference`.
pub(super) static RULE: Rule = Rule {
    id: "missing-reference",
    severity: Severity::Medium,
    reported_by: ReportedBy::Check,
    is_shown_in_place: true,
    summary: "The file names a skill, MCP server or memory that the harness does not find, or \
        rejects.",
    explanation: "The child starts without it, and nothing says so.",
    advice: "Correct the name, or install what it refers to.",
    checks: &[Check::Entry(missing_parts)],
};

fn missing_parts(subject: &Subject<'_>, drafts: &mut Vec<Draft>) {
    let Some((definition, child)) = subject.callable() else {
        return;
    };
    for part in child.parts() {
        if !matches!(part.verdict.outcome, Outcome::Missing | Outcome::Dropped) {
            continue;
        }
        let noun = match part.role {
            Role::Skills => "skill",
            Role::Memory => "memory",
            Role::Servers => "MCP server",
            // A hook that is dropped is reported by `dead-hook`.
            _ => continue,
        };
        // A server with no key of its own was named among the tools.
        let role = if definition.key(part.role).is_some() {
            part.role
        } else {
            Role::Tools
        };
        let draft = Draft::new(
            "part",
            format!("the {noun} `{}` does not reach the child", part.name),
        )
        .at(definition.line_of(role), part.name.to_owned())
        .because(part.verdict);
        let must_be_installed = part.role == Role::Servers
            && part.verdict.outcome == Outcome::Missing
            && part.verdict.suggestion.is_none();
        drafts.push(if must_be_installed {
            draft.severity(Severity::Low).fix(INSTALL_THE_SERVER)
        } else {
            draft
        });
    }
}
