//! `mcp-command`: a harness would start this MCP server as a process.

use crate::agent::{Capability, Server, Transport};
use crate::lint::draft::{Draft, ValueKind};
use crate::lint::rule::{Check, ReportedBy, Rule, Section};
use crate::lint::severity::Severity;

/// The rule `mcp-command`.
pub(super) static RULE: Rule = Rule {
    id: "mcp-command",
    severity: Severity::High,
    reported_by: ReportedBy::Review(Section::Commands),
    is_shown_in_place: false,
    summary: "A harness would start this MCP server as a process.",
    explanation: "A server in a definition, in the project's settings or in a plugin can be any program, \
        and it runs as you. So does a helper that makes a server's headers.",
    advice: "Read the command and its environment. A package that is fetched by name can change \
        after you look.",
    checks: &[Check::Capability(process)],
};

fn process(capability: &Capability) -> Option<Draft> {
    let Capability::Server(Server {
        name,
        line,
        transport,
    }) = capability
    else {
        return None;
    };
    let draft = match transport {
        Transport::Process {
            command,
            environment,
        } => {
            // A variable can name a script too, as `NODE_OPTIONS` does.
            let values = std::iter::once(command).chain(environment).cloned();
            Draft::new(
                "process",
                format!("the MCP server `{name}` starts with this command"),
            )
            .at_value(*line, command)
            .with_values(ValueKind::Command, values)
        }
        Transport::Address {
            helper: Some(helper),
            ..
        } => Draft::new(
            "headers-helper",
            format!("the MCP server `{name}` gets its headers from this command"),
        )
        .at_value(*line, helper)
        .with_values(ValueKind::Command, [helper.clone()]),
        _ => return None,
    };
    Some(draft.about(name.clone()))
}
