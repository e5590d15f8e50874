//! `agents.overrides` in the settings, which can change or remove any agent and define none.

use super::data::{BuiltIn, DATA};
use super::remote::Remote;
use super::settings::{self, Settings};
use crate::agent::Definition;
use crate::format::{Node, ParseError};
use crate::harness::kit::config::{ConfigReader, OnError};
use crate::text::{Message, Position};

/// What the settings say of one agent.
#[derive(Clone, Copy)]
pub(super) struct Override<'a> {
    settings: &'a Settings,
    name: &'a str,
}

impl<'a> Override<'a> {
    pub(super) fn of(settings: &'a Settings, name: &'a str) -> Self {
        Self { settings, name }
    }

    /// Whether there is any entry for the agent, even an empty one.
    pub(super) fn exists(self) -> bool {
        self.settings
            .get(&["agents", "overrides", self.name])
            .is_map()
    }

    pub(super) fn is_enabled(self) -> Option<bool> {
        settings::flag(self.get(&["enabled"], "enabled"))
    }

    pub(super) fn model(self) -> Option<&'a str> {
        self.get(&["modelConfig", "model"], "model").text()
    }

    pub(super) fn max_turns(self) -> Option<u64> {
        let turns = self.get(&["runConfig", "maxTurns"], "maxNumTurns");
        let number = turns.number().or_else(|| turns.text()?.parse().ok())?;
        Some(number as u64)
    }

    /// The `mcpServers` of each file that has them, strongest first.
    pub(super) fn servers(self) -> Vec<&'a Node> {
        let keys = ["agents", "overrides", self.name, "mcpServers"];
        self.settings.layers.every(&keys).collect()
    }

    fn has_tools(self) -> bool {
        let keys = ["agents", "overrides", self.name, "tools"];
        self.settings.get(&keys).is_list()
    }

    /// The value at `keys`. Within one file, a built-in agent's former setting `former_key` comes first.
    fn get(self, keys: &[&str], former_key: &str) -> &'a Node {
        let former = built_in(self.name).and_then(|agent| agent.former_settings.as_deref());
        for layer in self.settings.layers.iter() {
            let current = layer.root.at(&["agents", "overrides", self.name]).at(keys);
            let value = former
                .and_then(|former| layer.root.at(&["experimental", former]).get(former_key))
                .unwrap_or(current);
            if !value.is_null() {
                return value;
            }
        }
        Node::null()
    }
}

/// The built-in agent of this name.
pub(super) fn built_in(name: &str) -> Option<&'static BuiltIn> {
    DATA.built_ins.iter().find(|agent| agent.name == name)
}

fn are_agents_off(settings: &Settings) -> bool {
    settings.flag(&["experimental", "enableAgents"]) == Some(false)
}

/// Why the settings leave the session without this agent.
pub(super) fn why_removed(settings: &Settings, definition: &Definition) -> Option<Message> {
    let name = definition.name.raw();
    let own = Override::of(settings, name);
    if are_agents_off(settings) {
        Some("`experimental.enableAgents` is false, which removes every agent".into())
    } else if own.is_enabled() == Some(false) {
        Some(format!("`agents.overrides.{name}.enabled` is false in the settings").into())
    } else if own.has_tools() && definition.extras::<Remote>().is_none() {
        Some(
            format!(
                "`agents.overrides.{name}.tools` in the settings makes Gemini CLI drop the agent"
            )
            .into(),
        )
    } else {
        None
    }
}

/// Records each override that has `tools`, on which Gemini CLI trips as it registers the agent.
pub(super) fn check(settings: &Settings, reader: &mut ConfigReader<'_>) {
    if are_agents_off(settings) {
        return;
    }
    for layer in settings.layers.iter() {
        for (name, entry) in layer.root.at(&["agents", "overrides"]).entries() {
            let tools = entry.at(&["tools"]);
            if !tools.is_list() {
                continue;
            }
            let is_enabled = Override::of(settings, name).is_enabled();
            let on_error = match built_in(name) {
                _ if is_enabled == Some(false) => continue,
                Some(agent) if !agent.is_browser || is_enabled.is_some() => settings::stops(),
                _ => OnError::drops_value("Gemini CLI drops the whole agent"),
            };
            let error = ParseError::syntax(
                Position::line(tools.line),
                format!("the override of `{name}` has `tools`, which Gemini CLI fails to apply"),
                "remove `tools`; only an agent's own file can list its tools",
            );
            reader.reject(&layer.path, error, &on_error);
        }
    }
}
