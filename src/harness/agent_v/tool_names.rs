//! What each name in a type's `tools` list stands for.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::LazyLock;

use super::data::{BuiltInTool, DATA, ToolClass};
use crate::harness::kit::servers::split_mcp_name;
use crate::text::is_js_space;

/// What Agent V makes of one entry.
pub(super) enum Mapping<'a> {
    /// One or more of its own tools.
    BuiltIn(Vec<BuiltInTool>),
    /// The whole of a tool, although the entry limits it, as `Bash(git:*)` does.
    WithoutSpecifier(BuiltInTool),
    Mcp(McpEntry<'a>),
    Unknown,
}

/// An entry that starts with `mcp__`. It prints as Agent V stores it.
#[derive(Clone, Copy)]
pub(super) struct McpEntry<'a> {
    pub server: &'a str,
    /// `None` is every tool of the server.
    pub tool: Option<&'a str>,
}

impl fmt::Display for McpEntry<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.tool {
            Some(tool) => write!(f, "mcp__{}__{tool}", self.server),
            None => write!(f, "mcp__{}", self.server),
        }
    }
}

/// Maps one entry. The first step that matches decides.
///
/// `Edit` is one of Claude Code's names, and expands to `edit` and `str_replace`. `Edit(x)` is not, so it
/// reaches the last step, which knows only Agent V's own names and aliases, and gives `edit` alone.
pub(super) fn map(entry: &str) -> Mapping<'_> {
    match split_mcp_name(entry) {
        Some(("", _)) => return Mapping::Unknown,
        Some((server, tool)) => return Mapping::Mcp(McpEntry { server, tool }),
        None => {}
    }
    if let Some(names) = DATA.tool_expansions.get(expansion_key(entry).as_str()) {
        let tools = names.iter().filter_map(|name| DATA.tools.get(name));
        return Mapping::BuiltIn(tools.collect());
    }
    if let Some(tool) = find_built_in(entry) {
        return Mapping::BuiltIn(vec![tool]);
    }
    if let Some((name, _specifier)) = entry.split_once(['(', '<'])
        && let Some(tool) = find_built_in(name)
    {
        return Mapping::WithoutSpecifier(tool);
    }
    Mapping::Unknown
}

/// The names that `entries` map to, without repeats and root-only tools. Agent V stores this list.
pub(super) fn declared(entries: &[impl AsRef<str>]) -> Vec<String> {
    let mut names = Vec::new();
    for entry in entries {
        match map(entry.as_ref()) {
            Mapping::BuiltIn(tools) => names.extend(tools.into_iter().filter_map(grantable_name)),
            Mapping::WithoutSpecifier(tool) => names.extend(grantable_name(tool)),
            Mapping::Mcp(mcp) => names.push(mcp.to_string()),
            Mapping::Unknown => {}
        }
    }
    let mut seen = HashSet::new();
    names.retain(|name| seen.insert(name.clone()));
    names
}

fn grantable_name(tool: BuiltInTool) -> Option<String> {
    match tool.class {
        ToolClass::RootOnly => None,
        _ => Some(tool.name.to_owned()),
    }
}

/// Whether Agent V throws on this entry, because its lookup finds `Object.prototype.constructor`.
pub(super) fn crashes_the_loader(entry: &str) -> bool {
    expansion_key(entry) == "constructor"
}

/// The tool that has this name or alias.
fn find_built_in(name: &str) -> Option<BuiltInTool> {
    static BY_KEY: LazyLock<HashMap<String, BuiltInTool>> = LazyLock::new(index_built_ins);
    BY_KEY.get(&built_in_key(name)).copied()
}

fn index_built_ins() -> HashMap<String, BuiltInTool> {
    let mut by_key = HashMap::new();
    for tool in DATA.tools.all() {
        by_key.insert(built_in_key(tool.name), tool);
        for alias in DATA.tool_aliases.get(tool.name).into_iter().flatten() {
            // A tool's own name wins over another tool's alias.
            by_key.entry(built_in_key(alias)).or_insert(tool);
        }
    }
    by_key
}

/// A name in lower case, without white space and `_`. Hyphens stay.
fn built_in_key(name: &str) -> String {
    name.chars()
        .filter(|&c| !is_js_space(c) && c != '_')
        .flat_map(char::to_lowercase)
        .collect()
}

/// As [`built_in_key`], and without hyphens too.
fn expansion_key(name: &str) -> String {
    built_in_key(name).replace('-', "")
}

#[cfg(test)]
mod tests {
    use super::declared;

    #[test]
    fn each_step_maps_its_own_names() {
        for (entry, expected) in [
            ("mcp__docs__*", "mcp__docs"),
            ("mcp__docs__get_*", "mcp__docs__get_*"),
            ("mcp____get", ""),
            ("Multi-Edit", "edit str_replace"),
            ("web_search", "web_search browser_search"),
            ("Read File", "read"),
            ("read-file", ""),
            ("Edit(src/**)", "edit"),
            ("shell<git>", "terminal"),
            ("MultiEdit(x)", ""),
            ("(read)", ""),
            ("Task", ""),
        ] {
            assert_eq!(declared(&[entry]).join(" "), expected, "{entry}");
        }
    }
}
