//! The names and rules that change with OpenCode's releases.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::rules::Action;
use super::visibility::Mode;
use crate::harness::Table;
use crate::harness::kit::parse_asset;
use crate::harness::kit::tools::ToolTable;

/// OpenCode's data, parsed on first use.
pub(super) static DATA: LazyLock<Data> =
    LazyLock::new(|| parse_asset(include_str!("../../../assets/harnesses/opencode.json")));

/// A rule that is part of the program: its key, its pattern and its action.
pub(super) type FixedRule = (&'static str, &'static str, Action);

/// Everything in the JSON file.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'static"))]
pub(super) struct Data {
    pub table: Table,
    pub tools: ToolTable<ToolClass>,
    /// The names under `tools` that all set the permission `edit`.
    pub editing_switches: Vec<&'static str>,
    /// The keys of `permission` that OpenCode knows or once knew, and that name no tool.
    pub other_keys: Vec<&'static str>,
    /// The keys under `permission` that people write for `edit`, and that do nothing there.
    pub mistaken_for_edit: Vec<&'static str>,
    /// The providers whose models get `websearch`.
    pub search_providers: Vec<&'static str>,
    /// Keys that OpenCode does not know, and that a provider's library may act on.
    pub provider_options: Vec<&'static str>,
    /// The keys of an entry under `agents`, with the names that they have under `agent`.
    pub renamed_under_agents: BTreeMap<&'static str, &'static str>,
    /// The keys that mean the same under `agents` as under `agent`.
    pub kept_under_agents: Vec<&'static str>,
    /// The name by which a review grades a rule for each key.
    pub graded_as: BTreeMap<&'static str, &'static str>,
    /// The rules that come before all others.
    pub default_rules: Vec<FixedRule>,
    pub built_ins: Vec<BuiltIn>,
}

/// An agent that is part of the program.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct BuiltIn {
    pub name: &'static str,
    /// In muster's words.
    pub description: &'static str,
    pub mode: Mode,
    #[serde(default)]
    pub has_prompt: bool,
    #[serde(default)]
    pub is_hidden: bool,
    pub rules: Vec<FixedRule>,
}

/// What a child needs for a tool, besides rules that do not remove it.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum ToolClass {
    /// Nothing.
    Ordinary,
    /// A model that does not write patches.
    Editing,
    /// A model that writes patches.
    Patching,
    /// One of a few providers, or a variable.
    Search,
    /// A variable.
    LanguageServer,
    /// A rule that lifts the default denial.
    Question,
    /// A rule with exactly its name. To use it, the child also needs a greater `subagent_depth`.
    Delegation,
    /// A rule with exactly its name.
    List,
}
