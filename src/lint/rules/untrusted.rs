//! `untrusted`: the harness withholds the definition, or part of it, for lack of trust.

use crate::agent::{Definition, Outcome, Role, ToolOrigin};
use crate::catalog::Status;
use crate::lint::draft::Draft;
use crate::lint::rule::{Check, ReportedBy, Rule};
use crate::lint::severity::Severity;
use crate::lint::subject::Subject;

/// The rule `untrusted`.
pub(super) static RULE: Rule = Rule {
    id: "untrusted",
    severity: Severity::Medium,
    reported_by: ReportedBy::Check,
    is_shown_in_place: true,
    summary: "The harness withholds the definition, or part of it, for lack of trust.",
    explanation: "Until you trust a workspace, a harness may leave its agent files unread, or load them \
        without their hooks, servers, skills or shell.",
    advice: "Run `muster review`, then trust the workspace in the harness. In CI, pass `--trust \
        trusted`.",
    checks: &[Check::Entry(withheld)],
};

fn withheld(subject: &Subject<'_>, drafts: &mut Vec<Draft>) {
    if subject.entry.status == Status::Untrusted {
        let draft = match &subject.entry.obstacle {
            Some(why) => Draft::new("file", why.to_string()).consequence("does not load the agent"),
            None => Draft::new("file", "the workspace is not trusted")
                .consequence("never opens the file"),
        };
        drafts.push(draft);
        return;
    }
    let Some((definition, child)) = subject.callable() else {
        return;
    };
    for part in child.parts() {
        if part.verdict.outcome == Outcome::Untrusted {
            drafts.push(partly_withheld(definition, part.role).because(part.verdict));
        }
    }
    for tool in &child.tools {
        if tool.verdict.outcome == Outcome::Untrusted
            && matches!(tool.origin, ToolOrigin::Written(_))
        {
            drafts.push(partly_withheld(definition, Role::Tools).because(&tool.verdict));
        }
    }
}

fn partly_withheld(definition: &Definition, role: Role) -> Draft {
    let message = match definition.key(role) {
        Some(key) => format!("part of `{}` is withheld for lack of trust", key.name),
        None => "part of the definition is withheld for lack of trust".to_owned(),
    };
    Draft::new("part", message).at_key(definition, role)
}
