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
    checks: &[
        Check::Capability(process),
        Check::Capability(headers_helper),
    ],
};

fn process(capability: &Capability) -> Option<Draft> {
    let Capability::Server(Server {
        name,
        line,
        transport:
            Transport::Process {
                command,
                environment,
                folder,
            },
    }) = capability
    else {
        return None;
    };
    // A variable can name a script too, as `NODE_OPTIONS` does.
    let values = std::iter::once(command).chain(environment).cloned();
    let mut message = format!("the MCP server `{name}` starts with this command");
    let mut subject = name.clone();
    if let Some(folder) = folder {
        message += &format!(", and asks for the working folder `{folder}`");
        subject += &format!("\n{}", folder.raw());
    }
    let mut draft = Draft::new("process", message)
        .about(subject)
        .at_value(*line, command)
        .with_values(ValueKind::Command, values)
        .listed_as(Section::Opening, format!("server `{name}`"));
    draft.folder = folder.as_ref().map(|folder| folder.raw().into());
    Some(draft)
}

fn headers_helper(capability: &Capability) -> Option<Draft> {
    let (name, line, command) = match capability {
        Capability::HeadersHelper {
            server,
            line,
            command,
        } => (server, line, command),
        Capability::Server(Server {
            name,
            line,
            transport:
                Transport::Address {
                    helper: Some(command),
                    ..
                },
        }) => (name, line, command),
        _ => return None,
    };
    let message = format!("the MCP server `{name}` gets its headers from this command");
    let draft = Draft::new("headers-helper", message)
        .about(name.clone())
        .at_value(*line, command)
        .with_values(ValueKind::Command, [command.clone()])
        .listed_as(Section::Opening, format!("headers for `{name}`"));
    Some(draft)
}
