//! Mecatl's keys, tools, providers and hook events, which change with its releases.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::harness::Table;
use crate::harness::kit::parse_asset;
use crate::harness::kit::tools::ToolTable;

/// The content of `assets/harnesses/mecatl.json`.
pub(super) static DATA: LazyLock<Data> =
    LazyLock::new(|| parse_asset(include_str!("../../../assets/harnesses/mecatl.json")));

/// The shape of [`DATA`].
#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'static"))]
pub(super) struct Data {
    pub table: Table,
    pub tools: ToolTable<ToolClass>,
    /// The tools that plan mode leaves besides the reading ones.
    pub kept_in_plan_mode: Vec<&'static str>,
    /// What a team member that has no definition starts from.
    pub default_member_tools: Vec<&'static str>,
    /// The built-in providers, by name.
    pub providers: BTreeMap<&'static str, Provider>,
    /// Model aliases that stand for no model until the user binds them.
    pub built_in_aliases: Vec<&'static str>,
    /// The hook events that fire from a definition.
    pub firing_events: Vec<&'static str>,
    /// The hook events that a definition may name, and that never fire from it.
    pub silent_events: Vec<&'static str>,
    /// The values of `type` and `transport` with which a server entry is accepted.
    pub http_transports: Vec<&'static str>,
}

/// When a child can have a tool.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum ToolClass {
    /// In any call.
    Reading,
    /// In a read-write call.
    Writing,
    /// If a shell is configured, and usually only with trust.
    Shell,
    /// Whenever it has the shell.
    WithShell,
    /// Whenever it is a team member.
    Team,
    /// Never.
    Forbidden,
}

impl ToolClass {
    /// The classes whose tools a definition can list. A definition with no list gets them all.
    pub(super) const LISTABLE: &[Self] = &[Self::Reading, Self::Writing, Self::Shell];
}

/// A built-in provider of models.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Provider {
    /// The provider is available if any of these environment variables is set.
    pub key_variables: Vec<String>,
    /// `None` where it is not known.
    pub default_model: Option<String>,
}

/// The part of the data that shared code reads.
pub(super) fn table() -> &'static Table {
    &DATA.table
}
