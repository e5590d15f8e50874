//! Turns one entry of the reply into a definition.

use super::messages::{AgentDef, AgentMcpServer};
use crate::agent::{Body, Definition, Key, Server};
use crate::harness::kit;
use crate::harness::mecatl::caps;
use crate::harness::mecatl::data::DATA;
use crate::harness::mecatl::parse::{hooks, servers};
use crate::text::Untrusted;

/// A served definition has no file, so every part of it is said to be on this line.
const LINE: usize = 1;

/// The definition in `entry`.
///
/// Unlike in a file, lists are not split, `Bash` does not become `Shell`, and there is no memory.
pub(super) fn convert(name: String, entry: AgentDef) -> Definition {
    let body_bytes = entry.body.len();
    let description = entry
        .description
        .replace(|c: char| c.is_ascii_control(), " ");
    let mut definition = Definition {
        name: Untrusted::prose(name),
        description: Untrusted::command(description),
        keys: keys(&entry).into(),
        model: unless_blank(&entry.model),
        provider: unless_blank(&entry.provider).map(Box::from),
        permission_mode: unless_blank(&entry.permission_mode),
        max_turns: if_positive(entry.max_turns),
        max_tool_calls: if_positive(entry.max_tool_calls),
        servers: entry.mcp_servers.iter().map(server).collect(),
        denied_tools: entry.disallowed_tools,
        skills: entry.skills,
        body: Body::decoded(entry.body, None),
        ..Definition::default()
    };
    if !entry.tools.is_empty() {
        definition.tools = Some(entry.tools.into());
    }
    for (event, command) in &entry.hooks {
        if let Some(hook) = hooks::hook(event, command, LINE) {
            definition.hooks.push(hook);
        }
    }
    caps::cut_description(&mut definition);
    caps::check_body(&mut definition, body_bytes);
    definition
}

/// The keys that a file would need to say the same. On the wire, an empty field is an absent one.
fn keys(entry: &AgentDef) -> Vec<Key> {
    let mut names = vec!["name", "description"];
    if !entry.tools.is_empty() {
        names.push("tools");
    }
    if !entry.disallowed_tools.is_empty() {
        names.push("disallowedTools");
    }
    if !entry.model.is_empty() {
        names.push("model");
    }
    if !entry.provider.is_empty() {
        names.push("provider");
    }
    if !entry.permission_mode.is_empty() {
        names.push("permissionMode");
    }
    if entry.max_turns > 0 {
        names.push("maxTurns");
    }
    if entry.max_tool_calls > 0 {
        names.push("maxToolCalls");
    }
    if !entry.color.is_empty() {
        names.push("color");
    }
    if !entry.skills.is_empty() {
        names.push("skills");
    }
    if !entry.mcp_servers.is_empty() {
        names.push("mcpServers");
    }
    if !entry.hooks.is_empty() {
        names.push("hooks");
    }
    names
        .into_iter()
        .map(|name| DATA.table.key(name, LINE))
        .collect()
}

fn server(entry: &AgentMcpServer) -> Server {
    let mut server = Server::named(entry.name.trim(), LINE);
    if let Some(url) = unless_blank(&entry.url) {
        server.transport = servers::address(url, kit::servers::headers(&entry.headers));
    }
    server
}

fn unless_blank(text: &str) -> Option<String> {
    let trimmed = text.trim();
    (!trimmed.is_empty()).then(|| trimmed.to_owned())
}

fn if_positive(limit: i32) -> Option<u64> {
    u64::try_from(limit).ok().filter(|&limit| limit > 0)
}
