//! Mecatl: strict YAML, flat folders, and one trust switch for all that a workspace supplies.

mod anchor;
mod call;
mod caps;
mod child;
mod config;
mod context;
mod data;
mod deployment;
mod discover;
mod flags;
mod header;
mod memory;
mod parse;
mod paths;
mod permissions;
mod prompt;
mod remote;
mod settings;
mod setup;
mod skill_file;
mod skills;
mod survey;
mod trust;
mod yaml;

use std::sync::Arc;

use config::Config;
use setup::Mecatl;

use super::wiring::{AfterFailure, HookRunner, Wiring};
use super::{Behaviour, CallOptions, DuplicateNameRule, GitUse, Harness, Winner, kit};
use crate::agent::{
    Agent, Block, Call, Child, ConfigProblem, Discovered, Parsed, Passage, Refusal, Source,
    Surroundings, Survey, Trust, TrustRequirement,
};
use crate::base::error::Result;
use crate::fs::File;
use crate::workspace::{Location, Workspace};

/// The facts about Mecatl that need no workspace.
pub(super) static HARNESS: Harness = Harness {
    id: "mecatl",
    title: "Mecatl",
    table: data::table,
    flags: flags::ALL,
    borrowed_flags: &[&kit::flags::HAS_KEY],
    markers: &[
        Location::Workspace(".mecatl"),
        Location::XdgConfig("mecatl"),
    ],
    project_names: &[".mecatl", ".claude"],
    files: paths::AGENT_FILES,
    duplicate_names: DuplicateNameRule {
        winner: Winner::First,
        explanation: "within one folder, Mecatl uses the file whose name comes first in byte order",
    },
    calls: CallOptions {
        modes: &[call::READ_ONLY, call::READ_WRITE],
        roles: &[call::SUBAGENT, call::TEAM_MEMBER],
        validates_mode_itself: true,
        background_by_default: Some(false),
        complete: call::complete,
    },
    runs_git: GitUse::behind_one_gate(
        TrustRequirement::Folder,
        "runs git to read the status and to make a worktree for a child",
    ),
    after_edit: "A running Mecatl server sees the change only after a restart",
    how_to_trust: "accept mecatui's prompt, pass --trust-project, or add the path to trustedWorkspaces in your settings.yaml",
    open,
};

fn open(workspace: &Workspace) -> Result<Box<dyn Behaviour>> {
    let mut config = Config::load(workspace)?;
    let trust = trust::read(workspace, &mut config);
    Ok(Box::new(Mecatl {
        workspace: workspace.clone(),
        config,
        trust,
    }))
}

impl Behaviour for Mecatl {
    fn trust(&self) -> &Trust {
        &self.trust
    }

    fn config_problems(&self) -> &[ConfigProblem] {
        &self.config.problems
    }

    fn discover(&self) -> Result<Vec<Discovered>> {
        discover::sources(self)
    }

    fn needs_every_source(&self) -> bool {
        true
    }

    fn parse(&self, _source: &Source, file: &Arc<File>) -> Vec<Parsed> {
        vec![parse::definition(file)]
    }

    fn fullest_call(&self) -> Call {
        Call {
            mode: Some(call::READ_WRITE.to_owned()),
            ..Call::default()
        }
    }

    fn select<'a>(&self, call: &Call, roster: &[Agent<'a>]) -> Result<Agent<'a>, Refusal> {
        call::select(&self.config, call, roster)
    }

    fn resolve<'a>(&self, agent: Agent<'a>, call: &Call) -> Child<'a> {
        child::resolve(self, agent.definition, call)
    }

    fn instructions(&self, agent: Agent<'_>) -> Passage {
        prompt::instructions(agent)
    }

    fn prompt(&self, agent: Agent<'_>, child: &Child<'_>, call: &Call) -> Vec<Block> {
        prompt::blocks(self, agent, child, call)
    }

    fn surroundings(&self, _agent: Agent<'_>, child: &Child<'_>) -> Surroundings {
        prompt::surroundings(self, child)
    }

    fn wiring(&self, _roster: &[Agent<'_>]) -> Wiring {
        // Only a definition can give Mecatl a hook.
        Wiring::default()
    }

    fn hook_runner(&self) -> HookRunner {
        HookRunner {
            after_failure: |code| {
                if code == 2 {
                    AfterFailure::Blocked
                } else {
                    AfterFailure::Unknown
                }
            },
            ..HookRunner::UNKNOWN
        }
    }

    fn survey(&self) -> Survey {
        survey::survey(&self.workspace)
    }
}
