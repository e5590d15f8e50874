//! The names that change with Codex's releases.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::harness::Table;
use crate::harness::kit::parse_asset;
use crate::harness::kit::tools::ToolTable;

/// Codex's data, parsed on first use.
pub(super) static DATA: LazyLock<Data> =
    LazyLock::new(|| parse_asset(include_str!("../../../assets/harnesses/codex.json")));

/// Everything in the JSON file.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'static"))]
pub(super) struct Data {
    pub table: Table,
    pub tools: ToolTable<ToolClass>,
    pub default_model: String,
    /// The catalogue that is built into the program.
    pub models: Vec<ModelGroup>,
    /// Words that choose a model in other products, and that Codex sends as an id.
    pub foreign_model_words: Vec<&'static str>,
    /// Keys that people write, each with the one that Codex knows.
    pub key_hints: BTreeMap<&'static str, &'static str>,
    /// Keys of an agent that the source passes on, and whose effect was not seen.
    pub unobserved_keys: Vec<&'static str>,
    /// The same, for features that an agent switches off.
    pub unobserved_features: Vec<&'static str>,
    /// Settings that Codex drops from a project's `config.toml`.
    pub not_for_projects: Vec<&'static str>,
    pub events: Vec<Event>,
    /// What stands under one event.
    pub hook_groups: Type,
    pub handler: Type,
    pub server: Type,
    /// The keys that a server with a `command` must not have.
    pub not_beside_command: Vec<&'static str>,
    /// The keys that a server with a `url` must not have.
    pub not_beside_url: Vec<&'static str>,
    /// The top-level keys of `config.toml`. An agent's file may have them all.
    pub settings: BTreeMap<String, Type>,
}

/// What a value must be.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Type {
    Text,
    /// Text that is not empty.
    SomeText,
    Boolean,
    Integer,
    /// An integer that is not negative.
    Count,
    UpTo(i64),
    Number,
    Words(Vec<String>),
    List(Box<Type>),
    Table(TableType),
    /// A list of at most one table, which Codex takes for a table's fields in their order.
    LoneTable,
    Either(Vec<Type>),
    Server,
    Hooks,
    Handler,
}

/// The keys of a table.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct TableType {
    pub keys: BTreeMap<String, Type>,
    pub required: Vec<String>,
    /// The type of every other key. Without it they are ignored.
    pub others: Option<Box<Type>>,
}

/// Models that Codex treats alike.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'static"))]
pub(super) struct ModelGroup {
    pub class: ModelClass,
    pub ids: Vec<&'static str>,
    pub efforts: Vec<&'static str>,
}

/// Which tools a model gets. The poorest comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum ModelClass {
    /// It is not in the catalogue.
    Unlisted,
    /// It calls each tool by itself.
    Direct,
    /// It calls its tools from JavaScript.
    Scripted,
    /// It also has the newer tools for delegation.
    Delegating,
    /// It also has a clock.
    Full,
}

/// Tools that come and go together.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum ToolClass {
    Shell,
    Patch,
    Image,
    ScriptedWeb,
    DirectWeb,
    Script,
    Resources,
    Team,
    Sleep,
    Time,
    Search,
    /// Models in the catalogue load these only on demand.
    Undeferred,
}

/// An event that hooks can be put on.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Event {
    pub name: &'static str,
    /// Its name in an approval.
    pub key: &'static str,
    pub about: Occasion,
}

/// What an event is about, which decides what its matcher is compared with.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Occasion {
    Session,
    /// The user is waiting to leave, so the hook has little time.
    Ending,
    /// The matcher is not used.
    Turn,
    Request,
    Compaction,
    Tool,
    Agent,
}

impl Data {
    /// The event of exactly this name.
    pub(super) fn event(&self, name: &str) -> Option<&Event> {
        self.events.iter().find(|event| event.name == name)
    }
}
