//! The names that change with Copilot CLI's releases.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::harness::Table;
use crate::harness::kit::parse_asset;
use crate::harness::kit::tools::ToolTable;

/// Copilot CLI's data, parsed on first use.
pub(super) static DATA: LazyLock<Data> =
    LazyLock::new(|| parse_asset(include_str!("../../../assets/harnesses/copilot-cli.json")));

/// Everything in the JSON file.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'static"))]
pub(super) struct Data {
    pub table: Table,
    pub tools: ToolTable<ToolClass>,
    pub aliases: Vec<Alias>,
    /// Tools whose own name counts only in this letter case, and with nothing before it.
    pub exact_tools: Vec<&'static str>,
    /// Aliases that give only the tool of their own name when they follow a slash.
    pub narrow_after_slash: Vec<&'static str>,
    /// The tool that a newer GPT model gets in place of each of these.
    pub gpt_replacements: BTreeMap<&'static str, &'static str>,
    pub older_gpt_models: Vec<&'static str>,
    /// The names of GitHub's own MCP server, which the documentation gives to a signed-in session.
    pub signed_in_servers: Vec<&'static str>,
    pub built_ins: BuiltIns,
    pub events: Events,
}

/// When a child can have a tool.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum ToolClass {
    Default,
    /// By default, unless the child runs on a newer GPT model.
    ReplacedForGpt,
    /// By default, if the child runs on a newer GPT model.
    OnlyForGpt,
    /// By default, if a language server is configured.
    LanguageServer,
    /// Only if the definition lists it.
    OnRequest,
    /// The documentation gives it to a signed-in session.
    SignedIn,
}

/// Names that stand for one or more tools, in any letter case.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'static"))]
pub(super) struct Alias {
    pub written: Vec<&'static str>,
    pub gives: Vec<&'static str>,
}

/// The agents that need no file.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'static"))]
pub(super) struct BuiltIns {
    /// The tools of the default set that they lack, unless a file is merged into them.
    pub lack: Vec<&'static str>,
    /// The tools that they keep whatever such a file lists.
    pub keep: Vec<&'static str>,
    pub agents: Vec<BuiltIn>,
}

/// One built-in agent.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct BuiltIn {
    pub name: &'static str,
    pub class: BuiltInClass,
    /// What it is for, in muster's words.
    pub description: &'static str,
    /// The only tools that it can have. A file can take some away, and add none.
    pub only: Option<Vec<&'static str>>,
}

/// What becomes of a file with a built-in agent's name.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum BuiltInClass {
    /// The file is merged into the agent.
    Listed,
    /// The same, and without a file the agent cannot be called.
    Unlisted,
    /// The file is invalid.
    Reserved,
    /// Every call is refused, with or without a file.
    Refusing,
}

/// The events of hooks, by whether a definition's hook fires for a child.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'static"))]
pub(super) struct Events {
    pub firing: Vec<&'static str>,
    /// They fire only when the child delegates in turn.
    pub delegating: Vec<&'static str>,
    /// They are accepted, and were not seen to fire.
    pub unobserved: Vec<&'static str>,
}

impl Events {
    /// Every event that Copilot CLI accepts.
    pub(super) fn all(&self) -> impl Iterator<Item = &'static str> {
        let lists = [&self.firing, &self.delegating, &self.unobserved];
        lists.into_iter().flatten().copied()
    }

    pub(super) fn contains(&self, event: &str) -> bool {
        self.all().any(|known| known == event)
    }
}

impl BuiltIns {
    /// The built-in agent of exactly this name.
    pub(super) fn get(&self, name: &str) -> Option<&BuiltIn> {
        self.agents.iter().find(|agent| agent.name == name)
    }
}

impl BuiltIn {
    /// Whether the parent is offered it when no file has its name.
    pub(super) fn is_offered(&self) -> bool {
        matches!(self.class, BuiltInClass::Listed | BuiltInClass::Reserved)
    }
}
