//! MCP server entries, in a definition or in a JSON file.

use super::options::ServerTools;
use super::types::{self, Mistake, Type};
use crate::agent::{Server, Transport};
use crate::format::Node;
use crate::harness::kit::servers::{headers_of, process};
use crate::text::Untrusted;

const PROCESS_TYPES: &[(&str, Type)] = &[
    ("tools", Type::TextList),
    ("command", Type::Text),
    ("args", Type::TextList),
    ("env", Type::TextMapping),
];

const ADDRESS_TYPES: &[(&str, Type)] = &[
    ("tools", Type::TextList),
    ("url", Type::Text),
    ("headers", Type::TextMapping),
];

/// The entries of a JSON file, which may or may not be wrapped in `mcpServers`.
pub(super) fn entries_in(root: &Node) -> Vec<(&str, &Node)> {
    root.get("mcpServers").unwrap_or(root).entries()
}

/// The server that `entry` configures. Its line is that of its command or address.
pub(super) fn from_entry(name: &str, entry: &Node) -> Server {
    let command = entry.at(&["command"]);
    let url = entry.at(&["url"]);
    let (line, transport) = match (command.text(), url.text()) {
        (Some(program), None) => (command.line, process(program, entry)),
        (Some(program), Some(_)) if !is_remote(entry) => (command.line, process(program, entry)),
        (_, Some(address)) => {
            let transport = Transport::Address {
                url: Untrusted::command(address),
                headers: headers_of(entry.at(&["headers"])),
                helper: None,
                expands_variables: true,
            };
            (url.line, transport)
        }
        (None, None) => {
            let why = "the entry has neither a `command` nor a `url`";
            (entry.line, Transport::Rejected(why.into()))
        }
    };
    Server {
        name: name.to_owned(),
        line,
        transport,
    }
}

/// The tools that an entry lets through. With no list, that is all of them.
pub(super) fn tools_of(name: &str, entry: &Node) -> ServerTools {
    let tools = match entry.get("tools") {
        Some(list) => list.texts().map(str::to_owned).collect(),
        None => vec!["*".to_owned()],
    };
    ServerTools {
        name: name.to_owned(),
        tools,
    }
}

fn is_remote(entry: &Node) -> bool {
    matches!(entry.at(&["type"]).text(), Some("http" | "sse"))
}

/// Checks an entry of a definition, which must spell out more than one in a JSON file.
pub(super) fn check_inline(name: &str, entry: &Node) -> Result<(), Mistake> {
    let name = Untrusted::command(name);
    let is_local = match entry.get("type") {
        Some(kind) => matches!(kind.text(), Some("local" | "stdio")),
        None => entry.get("command").is_some() || entry.get("url").is_none(),
    };
    let (required, key_types) = if is_remote(entry) {
        (["url", "tools"].as_slice(), ADDRESS_TYPES)
    } else if is_local {
        (["command", "args", "tools"].as_slice(), PROCESS_TYPES)
    } else {
        return Err(Mistake::new(
            entry,
            format!("the server `{name}` has no `type` that Copilot CLI knows"),
            "write `type: http` or `type: sse` for a `url`, and `type: local` for a `command`",
        ));
    };
    if let Some(key) = required.iter().find(|key| entry.get(key).is_none()) {
        let fix = match *key {
            "tools" => "add `tools: [\"*\"]`, or list the tools that the server may offer",
            "args" => "add `args: []`",
            _ => "add the key to the server's entry",
        };
        let cause = format!("the server `{name}` has no `{key}`");
        return Err(Mistake::new(entry, cause, fix));
    }
    types::check(entry, key_types)
}

/// Whether `text` starts with a scheme, and has something after it.
pub(super) fn is_url(text: &str) -> bool {
    let Some((scheme, rest)) = text.trim().split_once(':') else {
        return false;
    };
    scheme.starts_with(|c: char| c.is_ascii_alphabetic())
        && scheme
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
        && !rest.trim_start_matches('/').is_empty()
}
