//! What a name in a list of tools stands for.

use super::data::{DATA, ToolClass};
use crate::harness::kit::servers::split_mcp_name;
use crate::harness::kit::tools::{KnownTool, without_specifier};

pub(super) const SHELL: &str = "run_shell_command";
pub(super) const DELEGATION: &str = "invoke_agent";

/// One item that the schema accepts in `tools`.
#[derive(Clone, Copy)]
pub(super) enum Item {
    /// `*`, which is the default set.
    Everything,
    Tool(KnownTool<ToolClass>),
    /// A tool that `tools.discoveryCommand` may supply.
    Discovered,
    /// `mcp_*`, `mcp_SERVER_*` or `mcp_SERVER_TOOL`.
    Mcp,
}

/// What `written` stands for, or `None` if it makes the file invalid.
pub(super) fn item(written: &str) -> Option<Item> {
    if let Some(tool) = DATA.tools.get(without_alias(written)) {
        return (tool.class != ToolClass::Unlistable).then_some(Item::Tool(tool));
    }
    match written.strip_prefix("mcp_") {
        Some(rest) => is_mcp_pattern(rest).then_some(Item::Mcp),
        None if written == "*" => Some(Item::Everything),
        None if written.starts_with("discovered_tool_") => Some(Item::Discovered),
        None => None,
    }
}

/// The server's name runs to the first `_`, so `my_db_*` names the tool `db_*`, which is not valid.
fn is_mcp_pattern(rest: &str) -> bool {
    match rest.split_once('_') {
        Some((server, "*")) => is_slug(server),
        Some((server, tool)) => is_slug(server) && is_slug(tool) && tool.contains(|c| c != '_'),
        None => rest == "*",
    }
}

fn is_slug(text: &str) -> bool {
    !text.is_empty() && !text.contains(|c: char| !c.is_ascii_alphanumeric() && !"_.:-".contains(c))
}

/// The current name of a tool that may be written under a former one.
pub(super) fn without_alias(written: &str) -> &str {
    DATA.tool_aliases.get(written).unwrap_or(&written)
}

/// The tool that a setting names by its name, a former name or its class.
pub(super) fn in_settings(written: &str) -> &str {
    match DATA.tool_classes.get(written) {
        Some(tool) => tool,
        None => without_alias(written),
    }
}

/// The tool and the argument in `tool(argument)`.
pub(super) fn split_argument(entry: &str) -> (&str, Option<&str>) {
    match entry
        .strip_suffix(')')
        .and_then(|open| open.split_once('('))
    {
        Some((tool, argument)) => (tool, Some(argument)),
        None => (entry, None),
    }
}

/// What to do about an item that makes the file invalid.
pub(super) fn advice(written: &str) -> String {
    if let Some((server, tool)) = split_mcp_name(written) {
        return format!("write `mcp_{server}_{}`", tool.unwrap_or("*"));
    }
    if written.starts_with("mcp_") {
        return "write `mcp_SERVER_TOOL`, or `mcp_SERVER_*` for a server whose name has no `_`"
            .to_owned();
    }
    if DATA.tools.get(written).is_some() {
        return "remove it; only the default set has this tool".to_owned();
    }
    let name = in_settings(without_specifier(written));
    let known = DATA.tools.get(name).map(|tool| tool.name);
    match known.or_else(|| DATA.tools.guess(name, &[ToolClass::Ordinary])) {
        Some(tool) if written.contains('(') => {
            format!("write `{tool}`, and limit it with a policy rule")
        }
        Some(tool) => format!("write `{tool}`"),
        None => "remove it".to_owned(),
    }
}
