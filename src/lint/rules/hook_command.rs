//! `hook-command`: a harness would run this hook.

use super::shared::Sent;
use crate::agent::{Capability, HookKind};
use crate::lint::Finding;
use crate::lint::draft::{Draft, ValueKind};
use crate::lint::rule::{Check, ReportedBy, Rule, Section};
use crate::lint::severity::Severity;

/// The rule `hook-command`.
pub(super) static RULE: Rule = Rule {
    id: "hook-command",
    severity: Severity::High,
    reported_by: ReportedBy::Review(Section::Commands),
    is_shown_in_place: false,
    summary: "A harness would run this hook.",
    explanation: "A hook in a definition, in the project's settings or in a plugin runs on your machine, \
        as you, with no permission prompt. The same words in an agent's instructions are only \
        prose, and are not reported.",
    advice: "Read the command and each script that it names.",
    checks: &[Check::Capability(hook), Check::Capability(imported_code)],
};

fn hook(capability: &Capability) -> Option<Draft> {
    let Capability::Hook(hook) = capability else {
        return None;
    };
    let action = match hook.kind {
        HookKind::Command => "runs this command",
        HookKind::Request => "sends the event to this address",
        HookKind::Prompt => "gives this prompt to a model",
        HookKind::Agent => "starts an agent with this task",
        HookKind::ToolCall => "calls this MCP tool",
    };
    let value_kind = match hook.kind {
        HookKind::Command => ValueKind::Command,
        _ => ValueKind::Plain,
    };
    let section = match hook.kind {
        HookKind::Request => Section::Hosts,
        _ if hook.runs_on_opening() => Section::Opening,
        _ => Section::Commands,
    };
    let address = (hook.kind == HookKind::Request).then_some(&hook.action);
    let sent = Sent::new(address, &hook.headers);
    let trigger = hook.trigger();
    let label = match hook.kind {
        HookKind::Command | HookKind::Request => format!("{trigger}{}", sent.clause()),
        _ => format!("{trigger}, {} hook", <&str>::from(hook.kind)),
    };
    let draft = Draft::new(
        hook.kind.into(),
        format!("on {trigger}, a hook {action}{}", sent.clause()),
    )
    .about(sent.subject(&trigger))
    .at_value(hook.line, &hook.action)
    .with_values(value_kind, [hook.action.clone()])
    .listed_as(section, label);
    Some(draft)
}

/// Such code is a hook in all but name: it runs as the user, with no prompt.
fn imported_code(capability: &Capability) -> Option<Draft> {
    let Capability::Code { line } = capability else {
        return None;
    };
    Some(
        Draft::new(
            Finding::CODE,
            "this file is code that runs inside the harness",
        )
        .at(*line, "")
        .with_values(ValueKind::OwnFile, [])
        .listed_as(Section::Opening, "code that runs inside the harness"),
    )
}
