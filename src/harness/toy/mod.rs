//! Toy, a made-up harness that exists only in tests. To add a real harness, start from a copy of it.
//!
//! It differs from the built-in harnesses wherever it can, to show that shared code assumes nothing
//! of theirs. It reads TOML, takes names from paths, allows several agents in one file, and merges
//! agents that share a name.
//!
//! ```toml
//! # .toy/agents/team.toml defines `team/review` and `team/build`.
//! [agents.review]
//! summary = "Reviews a change."
//! tool_names = ["read_file"]
//!
//! [agents.build]
//! only_commands = ["cargo build"]
//! ```

mod child;
mod config;
mod data;
mod discover;
mod extras;
mod merge;
mod parse;
mod tests;

use std::sync::Arc;

use data::DATA;
use extras::ToyExtras;

use super::kit::flags::ADD_DIR;
use super::{Behaviour, CallOptions, DuplicateNameRule, GitUse, Harness, Winner};
use crate::agent::{
    Agent, Block, Call, Child, ConfigProblem, Discovered, Parsed, Place, Source, Survey, Trust,
    TrustRequirement, TrustState,
};
use crate::base::error::Result;
use crate::fs::File;
use crate::text::Message;
use crate::workspace::{Flag, Location, Takes, Workspace};

static TOY_MODEL: Flag = Flag::setting(
    "toy-model",
    Takes::Text("MODEL"),
    "Run every child on MODEL, whatever its definition says",
);

/// The facts about Toy that need no workspace.
pub(crate) static HARNESS: Harness = Harness {
    id: "toy",
    title: "Toy",
    table: || &DATA.table,
    flags: &[&TOY_MODEL],
    borrowed_flags: &[&ADD_DIR],
    markers: &[Location::Workspace(".toy"), Location::Home(".toy")],
    project_names: &[".toy"],
    files: discover::FILES,
    duplicate_names: DuplicateNameRule {
        winner: Winner::First,
        explanation: "Toy takes names from paths, so no two agents in one folder share a name",
    },
    calls: CallOptions::PLAIN,
    runs_git: GitUse::behind_one_gate(TrustRequirement::None, "runs git status when it starts"),
    after_edit: "Toy reads the file again when it next starts",
    how_to_trust: "do nothing, because Toy trusts every workspace",
    open,
};

/// Toy as it is set up for one workspace.
struct Toy {
    workspace: Workspace,
    trust: Trust,
    problems: Vec<ConfigProblem>,
}

fn open(workspace: &Workspace) -> Result<Box<dyn Behaviour>> {
    Ok(Box::new(Toy {
        workspace: workspace.clone(),
        trust: Trust {
            stored: TrustState::Ungated,
            reason: "Toy loads a workspace's files without asking".to_owned(),
            what_if: workspace.trust,
        },
        problems: config::problems(workspace),
    }))
}

impl Behaviour for Toy {
    fn trust(&self) -> &Trust {
        &self.trust
    }

    fn config_problems(&self) -> &[ConfigProblem] {
        &self.problems
    }

    fn discover(&self) -> Result<Vec<Discovered>> {
        Ok(discover::all_sources(&self.workspace))
    }

    fn parse(&self, _source: &Source, file: &Arc<File>) -> Vec<Parsed> {
        parse::definitions(file)
    }

    fn merge(&self, rivals: &[Agent<'_>]) -> Option<Parsed> {
        let (strongest, weaker) = rivals.split_first()?;
        Some(merge::merged(strongest.definition, weaker))
    }

    fn disables(&self, agent: Agent<'_>) -> Option<Message> {
        if ToyExtras::of(agent.definition).is_enabled {
            return None;
        }
        Some("`enabled = false` switches this agent off".into())
    }

    fn resolve<'a>(&self, agent: Agent<'a>, call: &Call) -> Child<'a> {
        child::resolve(agent.definition, call, TOY_MODEL.text(&self.workspace))
    }

    fn prompt(&self, agent: Agent<'_>, _child: &Child<'_>, call: &Call) -> Vec<Block> {
        // After a merge, the body may come from another file than the agent's own.
        let path = agent.definition.body.file().map(|file| &*file.path);
        vec![
            Place::SystemPrompt.text("instructions", path, self.instructions(agent)),
            Place::FirstMessage.task("task", call),
        ]
    }

    fn survey(&self) -> Survey {
        config::survey(&self.workspace)
    }
}
