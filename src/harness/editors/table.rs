//! The content of `assets/editors.json`.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::agent::SettingEffect;
use crate::harness::kit::parse_asset;

pub(super) static TABLE: LazyLock<Table> =
    LazyLock::new(|| parse_asset(include_str!("../../../assets/editors.json")));

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'static"))]
pub(super) struct Table {
    pub editors: Vec<Editor>,
    /// The settings of VS Code, and of the editors built on it, that a review reports.
    pub settings: Vec<ReviewedSettings>,
    pub not_examined: Vec<&'static str>,
}

/// A tool that reads files in a workspace.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Editor {
    pub(super) id: &'static str,
    pub(super) title: &'static str,
    /// Whether its documentation says that it asks before it acts on a new folder.
    pub(super) waits_for_trust: bool,
    pub(super) places: Vec<Place>,
    /// Files and folders whose text reaches its model.
    #[serde(default)]
    pub(super) prompt_text: Vec<&'static str>,
}

/// A value in some JSON files.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'static"))]
pub(super) struct Place {
    /// Patterns of paths from the project's folder.
    pub files: Vec<&'static str>,
    /// The keys from the top of the file.
    pub key: Vec<&'static str>,
    pub holds: Holds,
}

/// The shape of a value.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Holds {
    /// A list of VS Code's tasks.
    Tasks,
    /// A mapping of events to lists of handlers.
    Hooks,
    /// One hook, with `when` and `then`, or a list of them under `hooks`.
    HookFile,
    /// A command that runs at the moment which its key names.
    Command,
    /// A mapping of names to MCP servers.
    Servers,
    Settings,
    AllowRules,
}

/// Settings that all have one effect.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'static"))]
pub(super) struct ReviewedSettings {
    pub effect: SettingEffect,
    /// Patterns of keys joined by dots.
    pub keys: Vec<&'static str>,
}
