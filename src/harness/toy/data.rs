//! The names that would change with Toy's releases. A real harness keeps its JSON in `assets/harnesses`.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::harness::Table;
use crate::harness::kit::parse_asset;
use crate::harness::kit::tools::ToolTable;

/// Toy's data, parsed on first use.
pub(super) static DATA: LazyLock<Data> = LazyLock::new(|| parse_asset(include_str!("toy.json")));

/// Everything in the JSON file.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'static"))]
pub(super) struct Data {
    pub table: Table,
    pub tools: ToolTable<ToolClass>,
}

/// How Toy treats a tool.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum ToolClass {
    Ordinary,
    /// `only_commands` limits it.
    Shell,
    /// No child gets it.
    ParentOnly,
}
