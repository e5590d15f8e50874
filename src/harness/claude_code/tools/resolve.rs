//! The steps from a definition's lists to its child's tools, in Claude Code's order.

use super::availability::{Availability, SUGGESTED, denied_in_settings};
use super::mcp;
use super::names::{self, MCP_PREFIX, canonical};
use crate::agent::{
    Abilities, Child, Definition, Outcome, Refusal, Remark, RemarkKind, Role, Tool, ToolOrigin,
    Verdict,
};
use crate::harness::claude_code::asset::{ASSET, ToolClass};
use crate::harness::kit::remarks::lost_specifier;
use crate::harness::kit::tools::denied_by;

/// The tools that `memory` adds.
const MEMORY_TOOLS: [&str; 3] = ["Read", "Write", "Edit"];

/// Fills in the child's tools. Its memory and servers must be resolved already.
///
/// `tools: Grep, Bash(git:*), Nope` with `memory: user` starts as Grep and Bash, gains Read, Write and
/// Edit, and then loses Grep because it has Bash.
pub(crate) fn resolve<'a>(
    availability: &Availability,
    definition: &'a Definition,
    child: &mut Child<'a>,
) {
    let configured = &availability.config.servers;
    let attached = server_ids(child.server_names());
    let mut tools = match &definition.tools {
        Some(listed) => {
            let mut servers = server_ids(configured);
            servers.extend_from_slice(&attached);
            listed_tools(availability, listed, &servers)
        }
        None => default_tools(availability),
    };
    let lists_unusable_name =
        definition.tools.is_some() && tools.iter().any(|tool| !tool.verdict.takes_effect());

    if child.memory_scope().is_some() {
        add_memory_tools(availability, &mut tools);
    }
    for server in &attached {
        add_if_absent(&mut tools, mcp::whole_server(ToolOrigin::Implied, server));
    }
    remove_denied(availability, definition, &mut tools);
    remove_search_beside_bash(&mut tools);
    add_unknown_denials(definition, &mut tools);
    child.tools = tools;

    mcp::reconcile_servers(configured, child);
    let remarks = remarks(definition, child);
    child.remarks.extend(remarks);
    // An empty list starts a child with no tools. Only a name that cannot be used gets the call refused.
    if lists_unusable_name && child.granted().next().is_none() && child.refusal.is_none() {
        child.refusal = Some(Refusal::new(
            "none of the listed tools is available to a child",
            "correct the names in `tools`, or remove the key",
        ));
    }
}

fn server_ids(servers: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    servers
        .into_iter()
        .map(|name| names::server_id(name.as_ref()))
        .collect()
}

fn default_tools<'a>(availability: &Availability) -> Vec<Tool<'a>> {
    let has_search_tools = availability.is_denied("Bash");
    let mut tools = Vec::new();
    for tool in ASSET.tools.all() {
        if tool.class == ToolClass::Search && !has_search_tools {
            continue;
        }
        match availability.obstacle(tool) {
            None => tools.push(tool.row(ToolOrigin::Default, Verdict::APPLIES)),
            // Only the lack of a tool that a child usually has needs explaining.
            Some(verdict) if tool.class == ToolClass::Default => {
                tools.push(tool.row(ToolOrigin::Default, verdict));
            }
            Some(_) => {}
        }
    }
    for server in &availability.config.servers {
        tools.push(mcp::whole_server(
            ToolOrigin::Default,
            &names::server_id(server),
        ));
    }
    tools
}

fn listed_tools<'a>(
    availability: &Availability,
    listed: &'a [String],
    servers: &[String],
) -> Vec<Tool<'a>> {
    listed
        .iter()
        .map(|written| listed_tool(availability, written, servers))
        .collect()
}

fn listed_tool<'a>(availability: &Availability, written: &'a str, servers: &[String]) -> Tool<'a> {
    let Some(tool) = ASSET.tools.get(canonical(written)) else {
        return mcp::listed(written, servers)
            .unwrap_or_else(|| ASSET.tools.unknown(written, SUGGESTED));
    };
    let verdict = match availability.obstacle(tool) {
        Some(verdict) => verdict,
        None if written.contains('(') => {
            Outcome::Applies.because("what is in the brackets does not limit it")
        }
        None => Verdict::APPLIES,
    };
    tool.row(ToolOrigin::Written(written), verdict)
}

fn add_memory_tools(availability: &Availability, tools: &mut Vec<Tool>) {
    for tool in MEMORY_TOOLS.iter().filter_map(|name| ASSET.tools.get(name)) {
        let verdict = availability
            .obstacle(tool)
            .unwrap_or(Outcome::Applies.because("`memory` adds it"));
        add_if_absent(tools, tool.row(ToolOrigin::Implied, verdict));
    }
}

fn add_if_absent<'a>(tools: &mut Vec<Tool<'a>>, added: Tool<'a>) {
    if !tools.iter().any(|tool| tool.name == added.name) {
        tools.push(added);
    }
}

/// Applies `disallowedTools`, and the settings' deny rules for MCP tools. Claude Code's own tools have
/// met those rules already.
fn remove_denied(availability: &Availability, definition: &Definition, tools: &mut [Tool]) {
    let denied: Vec<&str> = definition
        .denied_tools
        .iter()
        .map(|entry| canonical(entry))
        .collect();
    for tool in tools {
        if !tool.verdict.takes_effect() {
            continue;
        }
        if denied.iter().any(|entry| entry_removes(entry, &tool.name)) {
            tool.verdict = denied_by(definition);
        } else if tool.abilities == Abilities::MCP && availability.is_denied(&tool.name) {
            tool.verdict = denied_in_settings();
        }
    }
}

/// Whether an entry of `disallowedTools` removes `tool`. Monitor runs commands, so it goes with Bash.
fn entry_removes(entry: &str, tool: &str) -> bool {
    entry == tool || names::covers_server_of(entry, tool) || (entry == "Bash" && tool == "Monitor")
}

fn remove_search_beside_bash(tools: &mut [Tool]) {
    let has_bash = tools
        .iter()
        .any(|tool| tool.name == "Bash" && tool.verdict.takes_effect());
    if !has_bash {
        return;
    }
    for tool in tools {
        if matches!(&*tool.name, "Glob" | "Grep") && tool.verdict.takes_effect() {
            tool.verdict =
                Outcome::Withheld.because("with Bash, Claude Code searches through the shell");
        }
    }
}

/// Adds a row for each denied name that is no tool, since its author believes that it removes one.
fn add_unknown_denials<'a>(definition: &'a Definition, tools: &mut Vec<Tool<'a>>) {
    for entry in &definition.denied_tools {
        if !entry.starts_with(MCP_PREFIX) && ASSET.tools.get(canonical(entry)).is_none() {
            tools.push(ASSET.tools.unknown_denial(entry, SUGGESTED));
        }
    }
}

/// The ways in which the child can do more than its list seems to allow.
fn remarks(definition: &Definition, child: &Child) -> Vec<Remark> {
    let mut remarks = Vec::new();
    for tool in child.granted() {
        if let ToolOrigin::Written(written) = tool.origin
            && written.contains('(')
            && !written.ends_with("(*)")
        {
            remarks.push(lost_specifier(definition, written, &tool.name));
        }
    }
    if let Some(listed) = &definition.tools
        && child.has_tool("Write")
        && !listed.iter().any(|entry| can_write(entry))
    {
        let cause = "`tools` lists nothing that writes, but `memory` is set";
        let remark = RemarkKind::Widens
            .at(definition.line_of(Role::Memory), "memory", cause)
            .consequence("gives the child Read, Write and Edit so that it can keep its memory")
            .fix("remove `memory`, or list Write and Edit in `disallowedTools`");
        remarks.push(remark);
    }
    remarks
}

fn can_write(entry: &str) -> bool {
    matches!(canonical(entry), "Write" | "Edit" | "Bash")
}
