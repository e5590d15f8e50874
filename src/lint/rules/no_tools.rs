//! `no-tools`: the definition lists tools, and the child would get none of them.

use super::tool_dropped::INSTALL_THE_SERVER;
use crate::agent::{Outcome, Role, Tier, Tool};
use crate::lint::draft::Draft;
use crate::lint::rule::{Check, ReportedBy, Rule};
use crate::lint::severity::Severity;
use crate::lint::subject::Subject;

/// The rule `no-tools`.
pub(super) static RULE: Rule = Rule {
    id: "no-tools",
    severity: Severity::High,
    reported_by: ReportedBy::Check,
    is_shown_in_place: false,
    summary: "The definition lists tools, and the child would get none of them.",
    explanation: "The harness then refuses the call, or starts a child with no tools. Such a child can \
        invent its results, so the run looks successful.",
    advice: "Correct the names. `muster show NAME` says what becomes of each.",
    checks: &[Check::Entry(empty_tool_set)],
};

fn empty_tool_set(subject: &Subject<'_>, drafts: &mut Vec<Draft>) {
    let Some((definition, child)) = subject.callable() else {
        return;
    };
    let lists_tools = definition
        .tools
        .as_ref()
        .is_some_and(|tools| !tools.is_empty());
    if !lists_tools || child.tools.iter().any(is_usable) {
        return;
    }
    let needs_a_server = child
        .tools
        .iter()
        .any(|tool| tool.verdict.outcome == Outcome::Missing);
    // A published agent is for other machines, where the server may well be installed. `tool-dropped` says to install it.
    if needs_a_server && subject.catalog.source(subject.entry).tier == Tier::Published {
        return;
    }

    let consequence = match child.refusal {
        Some(_) => "refuses every call to this agent",
        None => "starts a child with no tools",
    };
    let draft = Draft::new("none", "none of the listed tools reaches the child")
        .at_key(definition, Role::Tools)
        .consequence(consequence);
    drafts.push(if needs_a_server {
        draft.fix(INSTALL_THE_SERVER)
    } else {
        draft
    });
}

/// A tool that only waits for trust is reported by `untrusted`.
fn is_usable(tool: &Tool<'_>) -> bool {
    tool.verdict.takes_effect() || tool.verdict.outcome == Outcome::Untrusted
}
