//! What can be known only once all agents are loaded.

use super::config::Config;
use super::extras::OwnFields;
use super::parent::{self, Parent};
use super::rules::Action;
use super::visibility::Mode;
use crate::agent::{Agent, ConfigEffect, ConfigProblem, Definition, Passage, Refusal};
use crate::text::Position;

/// The facts that depend on the active agents.
pub(super) struct RosterFacts {
    pub parent: Result<Parent, Refusal>,
    /// The problems of the configuration, with those that depend on the agents.
    pub problems: Vec<ConfigProblem>,
}

impl RosterFacts {
    /// Chooses the main agent, and notes what is wrong with the choice or unknown of an agent.
    pub(super) fn of(config: &Config, roster: &[Agent<'_>]) -> Self {
        let parent = Parent::choose(config, roster);
        let mut problems = config.problems.clone();
        if let Err(refusal) = &parent {
            problems.extend(parent::bad_default(config, refusal));
        }
        problems.extend(roster.iter().copied().filter_map(computed_fields));
        Self { parent, problems }
    }
}

/// The problem with an agent whose fields are made by JavaScript.
fn computed_fields(agent: Agent<'_>) -> Option<ConfigProblem> {
    if !OwnFields::of(agent.definition).is_computed {
        return None;
    }
    Some(ConfigProblem {
        path: agent.path?.into(),
        position: Some(Position::START),
        effect: ConfigEffect::Unknown,
        cause: "the agent's frontmatter is JavaScript, which muster does not run".into(),
        consequence:
            "OpenCode runs it when it starts, and takes the agent's fields from the result".into(),
        fix: "write the frontmatter as YAML".into(),
    })
}

/// What the parent is told of an agent. A main agent is left out, and so is one that the parent may not call.
pub(super) fn advertisement(
    config: &Config,
    facts: Option<&RosterFacts>,
    definition: &Definition,
) -> Option<Passage> {
    let own = OwnFields::of(definition);
    let parent = facts.and_then(|facts| facts.parent.as_ref().ok());
    let action = parent.map(|parent| parent.action_for(config, definition.name.raw()));
    if own.visibility.mode == Some(Mode::Primary) || action == Some(Action::Deny) {
        return None;
    }
    let description = if own.sets_description {
        definition.description.masked()
    } else {
        "(a sentence that tells the parent to leave this agent to the user)".into()
    };
    Some(Passage::whole(format!(
        "{}: {description}",
        definition.name.masked()
    )))
}
