//! The names and lists that change with Agent V's releases, from `assets/harnesses/agent-v.json`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::harness::Table;
use crate::harness::kit::parse_asset;
use crate::harness::kit::tools::{KnownTool, ToolTable};

/// Agent V's data, parsed on first use.
pub(super) static DATA: LazyLock<Data> =
    LazyLock::new(|| parse_asset(include_str!("../../../assets/harnesses/agent-v.json")));

/// Everything in the asset.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'static"))]
pub(super) struct Data {
    pub table: Table,
    pub tools: ToolTable<ToolClass>,
    /// The tools that each of Claude Code's tool names becomes.
    pub tool_expansions: BTreeMap<&'static str, Vec<&'static str>>,
    /// The other names that each tool answers to.
    pub tool_aliases: BTreeMap<&'static str, Vec<&'static str>>,
    /// Tools that are added to every list.
    pub bookkeeping_tools: Vec<&'static str>,
    /// Tools that are added to a list that has an MCP entry.
    pub mcp_support_tools: Vec<&'static str>,
    /// Tools that need the code index.
    pub index_tools: Vec<&'static str>,
    /// Tools that an instance has only in a worktree of its own.
    pub worktree_tools: Vec<&'static str>,
    /// Each provider with the models that Agent V's source lists for it, in order.
    pub models: BTreeMap<&'static str, Vec<&'static str>>,
    /// Words that stand for any model whose id contains them.
    pub model_families: Vec<&'static str>,
    pub hook_events: Vec<&'static str>,
    /// The tags of Agent V's own prompt, which it escapes in a type's instructions.
    pub reserved_tags: Vec<&'static str>,
}

/// When an instance can have a tool.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum ToolClass {
    /// In both modes. A type that lists only these is read-only.
    Reading,
    /// Only in Agent mode.
    AgentMode,
    /// In both modes, while the setting `autoModeSwitch` is on.
    ModeSwitch,
    /// Never, because only the task has it.
    RootOnly,
}

/// One of Agent V's own tools.
pub(super) type BuiltInTool = KnownTool<ToolClass>;

#[cfg(test)]
mod tests {
    use super::DATA;

    #[test]
    fn every_list_of_tools_names_only_built_in_ones() {
        let mut names: Vec<&str> = Vec::new();
        names.extend(DATA.tool_expansions.values().flatten());
        names.extend(DATA.tool_aliases.keys());
        names.extend(&DATA.bookkeeping_tools);
        names.extend(&DATA.mcp_support_tools);
        names.extend(&DATA.index_tools);
        names.extend(&DATA.worktree_tools);
        for name in names {
            assert!(DATA.tools.get(name).is_some(), "{name}");
        }
    }
}
