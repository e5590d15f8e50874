//! MCP server entries, in a definition or in `.mcp.json`.

use super::TABLE;
use crate::agent::{Server, Transport};
use crate::format::Node;
use crate::harness::kit::headers_of;
use crate::harness::kit::hooks::command_line;
use crate::text::Untrusted;

/// An item of a definition's `mcpServers`.
pub fn listed(item: &Node) -> Server {
    match (item.text(), item.entries().as_slice()) {
        (Some(name), _) => Server {
            name: name.to_owned(),
            line: item.line,
            transport: Transport::Named,
        },
        (_, [(name, config)]) => configured(name, config),
        _ => Server {
            name: item.at(&["name"]).scalar().unwrap_or_default(),
            line: item.line,
            transport: Transport::Rejected(
                "an entry is a server's name, or one name over its configuration".into(),
            ),
        },
    }
}

pub fn configured(name: &str, config: &Node) -> Server {
    let text = |key| config.at(&[key]).text();
    let (key, transport) = match (text("type"), text("command"), text("url")) {
        (None | Some("stdio"), Some(program), _) => {
            let command = Untrusted::command(command_line(program, config.at(&["args"])));
            (
                "command",
                Transport::Process {
                    command,
                    environment: environment(config.at(&["env"]))
                        .map(|(_, pair)| pair)
                        .collect(),
                },
            )
        }
        (Some(kind), _, Some(url)) if TABLE.list("transports").contains(&kind) => {
            let (headers, helper) = (
                headers_of(config.at(&["headers"])),
                text("headersHelper").map(Untrusted::command),
            );
            (
                "url",
                Transport::Address {
                    url: Untrusted::command(url),
                    headers,
                    helper,
                },
            )
        }
        (.., Some(_)) => (
            "url",
            Transport::Rejected("a `url` needs a `type`: http, streamable-http, sse or ws".into()),
        ),
        _ => (
            "",
            Transport::Rejected("it has neither a `command` nor a `url`".into()),
        ),
    };
    Server {
        name: name.to_owned(),
        line: config.get(key).unwrap_or(config).line,
        transport,
    }
}

/// Each variable's line and `NAME=value`. Values stay visible unless secret, since they can change what a program does.
pub fn environment(node: &Node) -> impl Iterator<Item = (usize, Untrusted)> {
    node.entries()
        .into_iter()
        .filter_map(|(name, value)| Some((value.line, Untrusted::variable(name, &value.scalar()?))))
}

/// A server's name as it stands in its tools' names.
pub fn in_tool_names(name: &str) -> String {
    name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_")
}
