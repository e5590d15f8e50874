//! Claude Code's names for tools, models, events and settings. They change with its releases, and so are data.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::options::ProjectContext;
use crate::agent::SettingEffect;
use crate::harness::Table;
use crate::harness::kit::parse_asset;
use crate::harness::kit::tools::ToolTable;

/// The content of `assets/harnesses/claude-code.json`.
pub(super) static ASSET: LazyLock<Asset> =
    LazyLock::new(|| parse_asset(include_str!("../../../assets/harnesses/claude-code.json")));

/// All that muster knows of one release of Claude Code as data.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'static"))]
pub(super) struct Asset {
    pub table: Table,
    pub tools: ToolTable<ToolClass>,
    /// Old names of tools that still work, each with the present name.
    pub renamed_tools: BTreeMap<&'static str, &'static str>,
    pub models: Models,
    /// The named levels of `effort`.
    pub efforts: Vec<&'static str>,
    pub built_in: Vec<BuiltInAgent>,
    pub events: Events,
    /// The values of `type` for an MCP server that has a `url`.
    pub transports: Vec<&'static str>,
    pub reviewed_settings: Vec<ReviewedSettings>,
    /// The project settings that were seen to apply in a workspace that is not trusted.
    pub settings_seen_untrusted: Vec<&'static str>,
    /// Those that do nothing there in print mode. In a terminal, the question about trust comes first.
    pub settings_seen_waiting: Vec<&'static str>,
}

/// When a child can have a tool.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum ToolClass {
    /// Always.
    Default,
    /// Only if it has no Bash.
    Search,
    /// Only in a foreground call.
    Foreground,
    /// Only with `permissionMode: plan`.
    Plan,
    /// Unless `ENABLE_TOOL_SEARCH` is off.
    ToolSearch,
    /// Only where task tracking is offered, and `CLAUDE_CODE_ENABLE_TASKS` is not off.
    Tasks,
    /// Only where task tracking is offered, and `CLAUDE_CODE_ENABLE_TASKS` is off.
    Todo,
    /// Only the parent has it.
    Never,
    /// It no longer exists.
    Retired,
    /// It exists in some set-up other than the one observed.
    Unobserved,
}

/// The names of models.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'static"))]
pub(super) struct Models {
    /// The aliases that both a call and a file may use, each with its built-in id.
    pub aliases: BTreeMap<&'static str, &'static str>,
    /// The aliases that only a file may use, each with the ordinary alias that it stands for.
    pub file_aliases: BTreeMap<&'static str, &'static str>,
    /// Ids that are replaced, each with its successor.
    pub retired: BTreeMap<&'static str, &'static str>,
    older: Vec<&'static str>,
}

impl Models {
    /// Whether Claude Code gives this model its older prompt layout and task tools.
    pub(super) fn is_older(&self, model: &str) -> bool {
        self.older.iter().any(|prefix| model.starts_with(prefix))
    }
}

/// An agent that needs no file.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct BuiltInAgent {
    pub name: String,
    pub tools: Option<Vec<String>>,
    #[serde(default)]
    pub denied_tools: Vec<String>,
    pub model: Option<String>,
    #[serde(default)]
    pub project_context: ProjectContext,
}

/// The events that a hook can be given for.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'static"))]
pub(super) struct Events {
    /// Those that were seen to fire a child's own hooks.
    pub firing: Vec<&'static str>,
    silent: Vec<&'static str>,
    unobserved: Vec<&'static str>,
    /// Those whose hooks can block a tool call.
    pub guards: Vec<&'static str>,
}

/// Whether an event fires the hooks in a child's definition.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum EventClass {
    Firing,
    /// It fires only for the main conversation.
    Silent,
    Unobserved,
}

impl Events {
    /// The class of an event, or `None` if Claude Code has no event of this name.
    pub(super) fn class_of(&self, event: &str) -> Option<EventClass> {
        if self.firing.contains(&event) {
            Some(EventClass::Firing)
        } else if self.silent.contains(&event) {
            Some(EventClass::Silent)
        } else if self.unobserved.contains(&event) {
            Some(EventClass::Unobserved)
        } else {
            None
        }
    }

    /// Every event.
    pub(super) fn all(&self) -> impl Iterator<Item = &'static str> {
        self.firing
            .iter()
            .chain(&self.silent)
            .chain(&self.unobserved)
            .copied()
    }

    /// Whether Claude Code has an event of this name.
    pub(super) fn contains(&self, event: &str) -> bool {
        self.class_of(event).is_some()
    }

    /// Whether a hook on this event can block a tool call.
    pub(super) fn is_guard(&self, event: &str) -> bool {
        self.guards.contains(&event)
    }
}

/// Settings that a review reports, and that all have one effect.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'static"))]
pub(super) struct ReviewedSettings {
    pub effect: SettingEffect,
    /// Each is a path of keys joined by dots.
    pub keys: Vec<&'static str>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_that_stands_for_another_leads_somewhere() {
        for present_name in ASSET.renamed_tools.values() {
            assert!(ASSET.tools.get(present_name).is_some(), "{present_name}");
        }
        for alias in ASSET.models.file_aliases.values() {
            assert!(ASSET.models.aliases.contains_key(alias), "{alias}");
        }
        for event in &ASSET.events.guards {
            assert!(ASSET.events.contains(event), "{event}");
        }
    }
}
