//! What each written tool name becomes.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use super::TABLE;
use crate::harness::kit::split_mcp_name;
use crate::harness::kit::table::KnownTool;
use crate::text::is_js_space;

pub enum Mapped<'a> {
    Tools {
        tools: Vec<KnownTool>,
        lost_specifier: bool,
    },
    Server {
        server: &'a str,
        tool: Option<&'a str>,
    },
    Unknown,
}

/// Built-in names and their aliases, by the key that Agent V compares.
static BY_KEY: LazyLock<HashMap<String, KnownTool>> = LazyLock::new(|| {
    let aliases = TABLE
        .map("aliases")
        .iter()
        .flat_map(|(tool, aliases)| aliases.iter().map(move |alias| (*alias, *tool)));
    let aliases = aliases.filter_map(|(alias, tool)| Some((alias.to_owned(), TABLE.tool(tool)?)));
    aliases
        .chain(TABLE.tools().map(|tool| (key(tool.name, &['_']), tool)))
        .collect()
});

fn key(name: &str, separators: &[char]) -> String {
    name.chars()
        .filter(|&c| !is_js_space(c) && !separators.contains(&c))
        .flat_map(char::to_lowercase)
        .collect()
}

pub fn map(entry: &str) -> Mapped<'_> {
    if let Some((server, tool)) = split_mcp_name(entry) {
        return if server.is_empty() {
            Mapped::Unknown
        } else {
            Mapped::Server { server, tool }
        };
    }
    let expansion = TABLE.lookup("expansions", &key(entry, &['_', '-']));
    if !expansion.is_empty() {
        return Mapped::Tools {
            tools: expansion
                .iter()
                .filter_map(|name| TABLE.tool(name))
                .collect(),
            lost_specifier: false,
        };
    }
    let single = |name: &str, lost_specifier| {
        Some(Mapped::Tools {
            tools: vec![*BY_KEY.get(&key(name, &['_']))?],
            lost_specifier,
        })
    };
    let stem = || Some(&entry[..entry.find(['(', '<']).filter(|&at| at > 0)?]);
    single(entry, false)
        .or_else(|| single(stem()?, true))
        .unwrap_or(Mapped::Unknown)
}

/// An MCP entry as Agent V stores it.
pub fn mcp_name(server: &str, tool: Option<&str>) -> String {
    match tool {
        Some(tool) => format!("mcp__{server}__{tool}"),
        None => format!("mcp__{server}"),
    }
}

/// The names that `entries` map to, without repeats and root-only tools.
pub fn declared(entries: &[String]) -> Vec<String> {
    let mut names = Vec::new();
    for entry in entries {
        match map(entry) {
            Mapped::Tools { tools, .. } => {
                let granted = tools.iter().filter(|tool| tool.class != "root");
                names.extend(granted.map(|tool| tool.name.to_owned()));
            }
            Mapped::Server { server, tool } => names.push(mcp_name(server, tool)),
            Mapped::Unknown => {}
        }
    }
    let mut seen = HashSet::new();
    names.retain(|name| seen.insert(name.clone()));
    names
}

pub fn is_usable(entry: &str) -> bool {
    match map(entry) {
        Mapped::Tools { tools, .. } => tools.iter().any(|tool| tool.class != "root"),
        Mapped::Server { .. } => true,
        Mapped::Unknown => false,
    }
}

/// The lookup finds JavaScript's `Object.prototype.constructor`, and throws.
pub fn crashes_the_loader(entry: &str) -> bool {
    key(entry, &['_', '-']) == "constructor"
}
