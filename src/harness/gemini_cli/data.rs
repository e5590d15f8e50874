//! The names that change with Gemini CLI's releases.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::agent::{Definition, SettingEffect};
use crate::harness::Table;
use crate::harness::kit::parse_asset;
use crate::harness::kit::tools::ToolTable;

/// Gemini CLI's data, parsed on first use.
pub(super) static DATA: LazyLock<Data> =
    LazyLock::new(|| parse_asset(include_str!("../../../assets/harnesses/gemini-cli.json")));

/// Everything in the JSON file.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'static"))]
pub(super) struct Data {
    pub table: Table,
    pub schema: Schema,
    pub tools: ToolTable<ToolClass>,
    /// Former names, which a definition may still list.
    pub tool_aliases: BTreeMap<&'static str, &'static str>,
    /// The names of the classes that implement the tools, which some settings accept.
    pub tool_classes: BTreeMap<&'static str, &'static str>,
    /// Each tool's name in muster's table of grades.
    pub graded_as: BTreeMap<&'static str, &'static str>,
    pub models: Models,
    pub built_ins: Vec<BuiltIn>,
    /// The words that a body may have in `${…}`.
    pub placeholders: Vec<&'static str>,
    pub hook_events: Vec<&'static str>,
    /// The events that fire for a child's tool calls.
    pub tool_events: Vec<&'static str>,
    pub variables: VariableNames,
    pub reviewed_settings: Vec<ReviewedSetting>,
}

/// The keys of one kind of mapping, each with its type.
pub(super) type Keys = BTreeMap<String, Type>;

/// What frontmatter may hold.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Schema {
    pub local: Keys,
    pub remote: Keys,
    pub server: Keys,
    /// By the value of `type`.
    pub auth: BTreeMap<String, Keys>,
}

/// What a value must be.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Type {
    Text,
    FilledText,
    Url,
    /// Text that holds JSON.
    Json,
    OneOf(Vec<String>),
    Number,
    /// A whole number above zero.
    Count,
    Boolean,
    Texts,
    Mapping,
    TextMapping,
}

/// When a child can have a tool.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum ToolClass {
    Ordinary,
    /// It is in the default set, and listing it makes the file invalid.
    Unlistable,
    /// It needs plan mode to be available and not in use.
    Planning,
    /// It needs a parent on an older model.
    Todos,
    /// It needs the task tracker.
    Tracker,
    /// It needs an MCP server that has resources.
    Resources,
    /// It is added to every list.
    Finishing,
    BuiltInOnly,
    NeverGiven,
}

/// The names of models that are not sent as they are written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'static"))]
pub(super) struct Models {
    pub routed: Vec<&'static str>,
    pub aliases: BTreeMap<&'static str, &'static str>,
    /// How the names of the second generation start.
    pub older_prefixes: Vec<&'static str>,
}

/// An agent that Gemini CLI brings. The description is muster's own summary.
#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct BuiltIn {
    pub name: String,
    pub description: String,
    pub tools: Option<Vec<String>>,
    pub model: Option<String>,
    pub model_under_older_parent: Option<String>,
    pub max_turns: Option<u64>,
    #[serde(default)]
    pub runs_in_plan_mode: bool,
    /// The browser agent exists only if an override enables it, and gets its tools when it starts.
    #[serde(default)]
    pub is_browser: bool,
    /// A key under `experimental` that Gemini CLI turns into an override for this agent.
    pub former_settings: Option<String>,
}

/// The variables that Gemini CLI treats apart.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct VariableNames {
    /// Those that it reads itself, as patterns in upper case.
    pub own: Vec<String>,
    /// Those whose value is a command that it runs.
    pub commands: Vec<String>,
    /// A definition's server gets no value for a variable whose name has one of these.
    pub secret_words: Vec<String>,
    /// Those that a plain `.env` supplies even in a workspace that is not trusted.
    pub without_trust: Vec<String>,
}

/// A project setting that a review reports. Its value is a scalar or a list of them.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ReviewedSetting {
    /// Its keys, joined by dots.
    pub key: String,
    /// The one value that matters, if not all do.
    pub only: Option<String>,
    pub effect: SettingEffect,
    /// It follows the harness's name.
    pub when: String,
}

impl BuiltIn {
    /// The built-in agent that a definition stands for, unless it comes from a file.
    pub(super) fn of(definition: &Definition) -> Option<&'static Self> {
        definition.extras::<&'static Self>().copied()
    }
}
