//! The main agent, whose rules decide which agents it may call.

use super::config::Config;
use super::extras::OwnFields;
use super::rules::{self, Action};
use super::visibility::Mode;
use crate::agent::{Agent, ConfigEffect, ConfigProblem, Definition, Refusal};
use crate::text::Position;

/// The agent that the user talks to.
pub(super) struct Parent(Definition);

impl Parent {
    /// The agent that `default_agent` names, or else `build`, or else the first that can be a main agent.
    pub(super) fn choose(config: &Config, roster: &[Agent<'_>]) -> Result<Self, Refusal> {
        let mut candidates = roster
            .iter()
            .filter(|agent| can_be_parent(agent.definition));
        let found = match default_agent(config) {
            Some(name) => candidates.find(|agent| agent.name() == name),
            None => {
                candidates.min_by_key(|agent| (agent.name() != "build", agent.name() != "plan"))
            }
        };
        match (found, default_agent(config)) {
            (Some(agent), _) => Ok(Self(agent.definition.clone())),
            (None, Some(_)) => Err(Refusal::new(
                "`default_agent` names no agent that can be the main agent, so every message fails",
                "name an agent that is neither hidden, disabled nor of the mode `subagent`",
            )),
            (None, None) => Err(Refusal::new(
                "no agent can be the main agent, so every message fails",
                "keep `build`, or give another agent the mode `primary`",
            )),
        }
    }

    /// Its name, for a message.
    pub(super) fn name(&self) -> String {
        self.0.name.to_string()
    }

    /// What its rules do with a call to the agent `name`.
    pub(super) fn action_for(&self, config: &Config, name: &str) -> Action {
        let all = config.rules_of(&self.0);
        rules::deciding(&all, "task", name).map_or(Action::Ask, |rule| rule.action)
    }
}

fn default_agent(config: &Config) -> Option<&str> {
    let name = config.layers.get(&["default_agent"]).text();
    name.filter(|name| !name.is_empty())
}

fn can_be_parent(definition: &Definition) -> bool {
    let visibility = OwnFields::of(definition).visibility;
    visibility.mode != Some(Mode::Subagent) && visibility.is_hidden != Some(true)
}

/// The problem with the setting `default_agent`, given that no parent could be chosen.
pub(super) fn bad_default(config: &Config, refusal: &Refusal) -> Option<ConfigProblem> {
    default_agent(config)?;
    let mut layers = config.layers.iter();
    let layer = layers.find(|layer| layer.root.get("default_agent").is_some())?;
    Some(ConfigProblem {
        path: layer.path.clone(),
        position: Some(Position::line(layer.root.at(&["default_agent"]).line)),
        effect: ConfigEffect::StopsHarness,
        cause: "`default_agent` names no agent that can be the main agent".into(),
        consequence: "OpenCode fails every message, and does not fall back to `build`".into(),
        fix: refusal.remedy.clone(),
    })
}
