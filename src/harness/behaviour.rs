//! What a harness does in one workspace.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use super::kit;
use super::wiring::{HookRunner, Wiring};
use crate::agent::{
    Agent, Block, Call, Child, ConfigProblem, Discovered, Hook, Parsed, Passage, Refusal, Source,
    Surroundings, Survey, Trust, Verdict,
};
use crate::base::error::Result;
use crate::fs::File;
use crate::text::Message;

/// A harness as it is set up for one workspace. The methods are in the order in which muster calls them.
pub trait Behaviour: Send + Sync {
    /// Whether it trusts the workspace.
    fn trust(&self) -> &Trust;

    /// The configuration files that it cannot use, or that muster could not examine.
    fn config_problems(&self) -> &[ConfigProblem];

    /// Its sources, strongest first.
    fn discover(&self) -> Result<Vec<Discovered>>;

    /// Whether one source that cannot be listed leaves it with no agents at all.
    fn needs_every_source(&self) -> bool {
        false
    }

    /// The definitions in one file. The result may depend only on the file and the source's package,
    /// because it is kept while the file is unchanged.
    fn parse(&self, source: &Source, file: &Arc<File>) -> Vec<Parsed>;

    /// Why it holds back one definition of a source that it reads, as for a hash that is not approved.
    fn withholds(&self, _agent: Agent<'_>) -> Option<Message> {
        None
    }

    /// What two names must share to clash.
    fn name_key<'a>(&self, name: &'a str) -> Cow<'a, str> {
        name.into()
    }

    /// The one definition that it makes of several with one name, which are given strongest first.
    ///
    /// `None` means that the strongest replaces the others whole.
    fn merge(&self, _rivals: &[Agent<'_>]) -> Option<Parsed> {
        None
    }

    /// Why an agent that holds its name is switched off.
    fn disables(&self, _agent: Agent<'_>) -> Option<Message> {
        None
    }

    /// Called once with the active agents, before any is resolved, for settings that name one.
    fn learn_roster(&self, _roster: &[Agent<'_>]) {}

    /// The call that gives a child the most. Findings and comparisons are about that child.
    fn fullest_call(&self) -> Call {
        Call::default()
    }

    /// Which of the active agents a call reaches.
    fn select<'a>(&self, call: &Call, roster: &[Agent<'a>]) -> Result<Agent<'a>, Refusal> {
        let name = call.agent.as_deref().unwrap_or_default();
        kit::select::by_name(self, name, roster)
    }

    /// The child that a call to `agent` gives.
    fn resolve<'a>(&self, agent: Agent<'a>, call: &Call) -> Child<'a>;

    /// The body as the child receives it.
    fn instructions(&self, agent: Agent<'_>) -> Passage {
        Passage::whole(agent.definition.body.masked())
    }

    /// The child's prompt, in order.
    fn prompt(&self, agent: Agent<'_>, child: &Child<'_>, call: &Call) -> Vec<Block>;

    /// Whether the child is given the parent's conversation.
    fn shares_conversation(&self, _call: &Call) -> bool {
        false
    }

    /// What else reaches the child, and what muster could not examine of it. Only a preview asks.
    fn surroundings(&self, _agent: Agent<'_>, _child: &Child<'_>) -> Surroundings {
        Surroundings::default()
    }

    /// What the parent is told of each agent when it chooses, or `None` for one that is left out.
    fn advertise(&self, roster: &[Agent<'_>]) -> Vec<Option<Passage>> {
        let mut lines = Vec::new();
        for Agent { definition, .. } in roster {
            let line = format!(
                "{}: {}",
                definition.name.masked(),
                definition.description.masked()
            );
            lines.push(Some(Passage::whole(line)));
        }
        lines
    }

    /// The length of each text that [`Behaviour::advertise`] gives.
    fn advertised_bytes(&self, roster: &[Agent<'_>]) -> Vec<Option<usize>> {
        self.advertise(roster)
            .iter()
            .map(|line| Some(line.as_ref()?.text.len()))
            .collect()
    }

    /// All that it takes from the workspace apart from definitions.
    fn survey(&self) -> Survey;

    /// The hooks outside definitions, and the places that name an agent. `roster` is the active agents.
    fn wiring(&self, _roster: &[Agent<'_>]) -> Wiring {
        Wiring::of_survey(self.survey())
    }

    /// How it runs a hook's command.
    fn hook_runner(&self) -> HookRunner {
        HookRunner::UNKNOWN
    }

    /// Why a hook's matcher can match no tool, if that is certain.
    fn why_matcher_is_dead(&self, _hook: &Hook) -> Option<Verdict> {
        None
    }

    /// Whether `folder` is one of its plugins.
    fn is_plugin(&self, _folder: &Path) -> bool {
        false
    }
}
