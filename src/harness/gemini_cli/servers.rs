//! The MCP servers that reach a child: its own, and those of the session that its tools name.

use std::borrow::Cow;

use super::overrides::Override;
use super::server_entry::{self, Written};
use super::session::Gemini;
use crate::agent::{
    Child, Definition, Outcome, Role, Server, Tool, ToolOrigin, Transport, Verdict,
};
use crate::format::Node;
use crate::harness::kit;

/// Adds the servers that start with the child, and give it their tools whatever it lists.
pub(super) fn add_own<'a>(
    gemini: &Gemini,
    definition: &'a Definition,
    mode: &str,
    child: &mut Child<'a>,
) {
    let own = Override::of(&gemini.settings, definition.name.raw());
    let added = own.servers();
    for server in &definition.servers {
        let verdict = if let Transport::Rejected(why) = &server.transport {
            Outcome::Dropped.because(why.clone())
        } else if own.exists() && added.is_empty() {
            Outcome::Dropped.because(
                "an entry in `agents.overrides` that has no `mcpServers` drops the file's servers",
            )
        } else if added
            .iter()
            .any(|servers| servers.get(&server.name).is_some())
        {
            Outcome::Withheld.because("`agents.overrides` replaces it with a server of its name")
        } else {
            obstacle(gemini, &server.name).unwrap_or(
                Outcome::Applies.because("it is started or contacted when the agent is called"),
            )
        };
        child.servers.push((Cow::Borrowed(server), verdict));
    }
    for (name, _) in usable(added) {
        let verdict = obstacle(gemini, name)
            .unwrap_or(Outcome::Applies.because("`agents.overrides` adds it"));
        child.servers.push((reference(definition, name), verdict));
    }

    for (server, verdict) in &child.servers {
        if verdict.takes_effect() {
            let label = format!("mcp_{}_*", server.name);
            let mut row = kit::tools::of_server(ToolOrigin::Implied, label);
            row.verdict = removal(gemini, &row.name, mode).unwrap_or(row.verdict);
            child.tools.push(row);
        }
    }
}

/// Adds what a listed pattern selects among the session's servers. The default set has them all.
pub(super) fn add_from_session<'a>(
    gemini: &Gemini,
    definition: &Definition,
    origin: ToolOrigin<'a>,
    mode: &str,
    child: &mut Child<'a>,
) {
    let pattern = match origin {
        ToolOrigin::Written(pattern) => pattern,
        _ => "mcp_*",
    };
    let mut is_found = false;
    for (name, entry) in of_session(gemini) {
        let Some(tool) = tool_in(pattern, name) else {
            continue;
        };
        is_found = true;
        let mut row = kit::tools::of_server(origin, format!("mcp_{name}_{tool}"));
        row.is_named = tool != "*";
        row.verdict = obstacle(gemini, name)
            .or_else(|| filtered_out(entry, tool))
            .or_else(|| removal(gemini, &row.name, mode))
            .unwrap_or(row.verdict);
        let is_listed = child.servers.iter().any(|(server, _)| server.name == name);
        if row.verdict.takes_effect() && !is_listed {
            let verdict = Outcome::Applies.because("it is one of the session's servers");
            child.servers.push((reference(definition, name), verdict));
        }
        child.tools.push(row);
    }

    let mut own = child.servers.iter();
    is_found |= own.any(|(server, verdict)| {
        verdict.outcome != Outcome::Dropped && tool_in(pattern, &server.name).is_some()
    });
    if !is_found && origin != ToolOrigin::Default {
        let verdict = match pattern {
            "mcp_*" => Outcome::Withheld.because("no MCP server is configured"),
            _ => Outcome::Dropped.because("no MCP server of this name is configured"),
        };
        child.tools.push(Tool {
            verdict,
            ..kit::tools::of_server(origin, pattern.to_owned())
        });
    }
}

/// Whether the session has any server.
pub(super) fn session_has_any(gemini: &Gemini) -> bool {
    !of_session(gemini).is_empty()
}

/// The tool of `server` that a pattern names, which may be `*`.
fn tool_in<'p>(pattern: &'p str, server: &str) -> Option<&'p str> {
    match pattern.strip_prefix("mcp_")? {
        "*" => Some("*"),
        rest => rest.strip_prefix(server)?.strip_prefix('_'),
    }
}

fn reference<'a>(definition: &Definition, name: &str) -> Cow<'a, Server> {
    Cow::Owned(Server::named(name, definition.line_of(Role::Tools)))
}

/// The servers in the settings and in extensions.
fn of_session(gemini: &Gemini) -> Vec<(&str, &Node)> {
    let manifests = gemini.active_extensions().map(|one| &one.manifest);
    let in_extensions = manifests.map(|manifest| manifest.at(&["mcpServers"]));
    let in_settings = gemini.settings.layers.every(&["mcpServers"]);
    let mut servers = usable(in_settings.chain(in_extensions));
    let command = gemini.settings.get(&["mcp", "serverCommand"]);
    if command.text().is_some() && servers.iter().all(|(name, _)| *name != "mcp") {
        servers.push(("mcp", command));
    }
    servers
}

/// The entries that have a command or an address. Of one name, the first mapping's counts.
fn usable<'a>(mappings: impl IntoIterator<Item = &'a Node>) -> Vec<(&'a str, &'a Node)> {
    let mut servers: Vec<(&str, &Node)> = Vec::new();
    for (name, entry) in mappings.into_iter().flat_map(Node::entries) {
        if server_entry::is_usable(entry, Written::InSettings)
            && servers.iter().all(|(known, _)| *known != name)
        {
            servers.push((name, entry));
        }
    }
    servers
}

/// Why a server of this name does not start, wherever it is declared.
fn obstacle(gemini: &Gemini, name: &str) -> Option<Verdict> {
    let settings = &gemini.settings;
    let switch = gemini
        .server_switches
        .at(&[&name.to_lowercase(), "enabled"]);
    let mut allow_lists = settings.layers.every(&["mcp", "allowed"]);
    if !gemini.trust.is_trusted() {
        Some(Outcome::Untrusted.because("no server starts in a workspace that is not trusted"))
    } else if settings
        .union(&["mcp", "excluded"])
        .any(|other| other == name || other == "*")
    {
        Some(Outcome::Withheld.because("`mcp.excluded` in the settings names it"))
    } else if allow_lists.any(|list| leaves_out(list, name)) {
        Some(Outcome::Withheld.because("`mcp.allowed` in the settings leaves it out"))
    } else if switch.is_false() {
        Some(Outcome::Withheld.because("you have switched this server off"))
    } else {
        None
    }
}

/// Whether a list of allowed names lacks `name`. An empty list sets no limit.
fn leaves_out(list: &Node, name: &str) -> bool {
    !list.items().is_empty() && list.texts().all(|listed| listed != name)
}

fn filtered_out(entry: &Node, tool: &str) -> Option<Verdict> {
    let is_excluded = entry.at(&["excludeTools"]).texts().any(|name| name == tool);
    (tool != "*" && (is_excluded || leaves_out(entry.at(&["includeTools"]), tool)))
        .then(|| Outcome::Withheld.because("the server's entry leaves this tool out"))
}

/// The verdict on a tool that the settings or a policy take away.
pub(super) fn removal(gemini: &Gemini, tool: &str, mode: &str) -> Option<Verdict> {
    let source = gemini.policy.removed_by(tool, mode)?;
    Some(Outcome::Withheld.because(format!("{source} removes it")))
}
