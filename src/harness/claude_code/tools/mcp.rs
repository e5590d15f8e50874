//! The tools of MCP servers, and the servers that a child reaches through them.

use std::borrow::Cow;

use super::names::{self, MCP_PREFIX, Selection};
use crate::agent::{Abilities, Child, Outcome, Server, Tool, ToolOrigin};
use crate::harness::kit::servers::{no_such_server, split_mcp_name};
use crate::harness::kit::tools::of_server;

/// The row that stands for all the tools of the server with this id.
pub(super) fn whole_server<'a>(origin: ToolOrigin<'a>, server: &str) -> Tool<'a> {
    of_server(origin, format!("{MCP_PREFIX}{server}__*"))
}

/// The row for a listed name, if it has the form of an MCP tool's. `servers` are the ids that exist.
pub(super) fn listed<'a>(written: &'a str, servers: &[String]) -> Option<Tool<'a>> {
    let origin = ToolOrigin::Written(written);
    let name = names::canonical(written);
    let (server, selection) = split(name, servers)?;
    let has_wildcard =
        server.contains('*') || matches!(selection, Selection::One(tool) if tool.contains('*'));
    if has_wildcard {
        let verdict = Outcome::Dropped.because("a wildcard of this form matches no tool");
        return Some(Tool::new(origin, written, Abilities::empty(), verdict));
    }
    if !servers.iter().any(|known| known == server) {
        let mut verdict = no_such_server(server, servers, Outcome::Missing);
        // The author needs the whole entry corrected, and not just the server's name.
        if let Some(guess) = &verdict.suggestion {
            verdict.suggestion = Some(name.replacen(server, guess, 1).into());
            verdict.outcome = Outcome::Dropped;
        }
        return Some(Tool::new(origin, written, Abilities::empty(), verdict));
    }
    let mut row = whole_server(origin, server);
    if selection != Selection::All {
        row.name = name.into();
        row.is_named = true;
    }
    Some(row)
}

/// The server in an MCP name, and which of its tools the name means.
fn split<'a>(name: &'a str, servers: &'a [String]) -> Option<(&'a str, Selection<'a>)> {
    // A server's own name may hold the separator, so the known ones are tried first.
    for server in servers {
        if let Some(selection) = names::selection(server, name) {
            return Some((server, selection));
        }
    }
    let (server, tool) = split_mcp_name(name)?;
    Some((server, tool.map_or(Selection::All, Selection::One)))
}

/// Makes the child's servers agree with its final tools: it has one of the parent's `configured` servers
/// exactly if it has a tool of it.
pub(super) fn reconcile_servers(configured: &[String], child: &mut Child) {
    let reached: Vec<&String> = configured
        .iter()
        .filter(|server| has_tool_of(child, server))
        .collect();
    for (server, verdict) in &mut child.servers {
        // An inline server is started even if none of its tools is left.
        let is_shared = !server.transport.is_inline() && verdict.takes_effect();
        if is_shared && !reached.contains(&&server.name) {
            *verdict = Outcome::Withheld.because("all its tools are removed");
        }
    }
    for name in reached {
        let mut listed = child.servers.iter();
        if !listed.any(|(server, verdict)| server.name == *name && verdict.takes_effect()) {
            let server = Cow::Owned(Server::named(name, 1));
            let verdict = Outcome::Applies.because("inherited from the parent");
            child.servers.push((server, verdict));
        }
    }
}

fn has_tool_of(child: &Child, server: &str) -> bool {
    let id = names::server_id(server);
    child
        .granted()
        .any(|tool| names::selection(&id, &tool.name).is_some())
}
