//! Codex CLI: strict TOML, layers that need trust, and agent files of which most settings do nothing.

mod agents;
mod call;
mod child;
mod config;
mod data;
mod extras;
mod folders;
mod hooks;
mod ignored;
mod lending;
mod model;
mod parse;
mod places;
mod problems;
mod prompt;
mod rules;
mod sandbox;
mod schema;
mod session;
mod session_hooks;
mod survey;
mod tables;
mod tools;
mod trust;

use std::sync::Arc;

use session::Codex;

use super::kit::flags::MANAGED_DIR;
use super::{Behaviour, CallOptions, DuplicateNameRule, GitUse, Harness, Winner};
use crate::agent::{
    Agent, Block, Call, Child, ConfigProblem, Discovered, Hook, Parsed, Passage, Refusal, Source,
    Surroundings, Survey, Trust, TrustRequirement, Verdict,
};
use crate::base::error::Result;
use crate::fs::File;
use crate::text::Message;
use crate::workspace::Location;

/// The facts about Codex that need no workspace.
pub(super) static HARNESS: Harness = Harness {
    id: "codex",
    title: "Codex",
    table: || &data::DATA.table,
    flags: &[&config::PROFILE],
    borrowed_flags: &[&MANAGED_DIR],
    markers: &[Location::Workspace(folders::PROJECT), folders::USER],
    project_names: &[folders::PROJECT, ".agents"],
    files: folders::FILES,
    duplicate_names: DuplicateNameRule {
        winner: Winner::First,
        explanation: "within one source, Codex keeps the file whose path sorts first by bytes, or the table whose key does",
    },
    calls: CallOptions {
        modes: sandbox::MODES,
        ..CallOptions::PLAIN
    },
    runs_git: GitUse {
        when: "reads the repository's status, outside the sandbox",
        programs: TrustRequirement::None,
        installed_helpers: TrustRequirement::Unknown,
        hooks: TrustRequirement::Unknown,
        starts_file_monitor: false,
    },
    after_edit: "Codex sees an edit when it next starts; whether it does so sooner is not known",
    how_to_trust: "start `codex` in this folder and agree to trust it",
    open: |workspace| Ok(Box::new(Codex::open(workspace))),
};

impl Behaviour for Codex {
    fn trust(&self) -> &Trust {
        &self.config.trust
    }

    fn config_problems(&self) -> &[ConfigProblem] {
        &self.problems
    }

    fn discover(&self) -> Result<Vec<Discovered>> {
        Ok(self.agents.sources(&self.workspace))
    }

    fn parse(&self, source: &Source, file: &Arc<File>) -> Vec<Parsed> {
        self.agents.parse(source, file)
    }

    fn merge(&self, rivals: &[Agent<'_>]) -> Option<Parsed> {
        self.agents.merge(rivals)
    }

    fn disables(&self, agent: Agent<'_>) -> Option<Message> {
        self.agents.spoilt(&self.workspace, agent)
    }

    fn select<'a>(&self, call: &Call, roster: &[Agent<'a>]) -> Result<Agent<'a>, Refusal> {
        self.agent_for(call, roster)
    }

    fn resolve<'a>(&self, agent: Agent<'a>, call: &Call) -> Child<'a> {
        child::resolve(self, agent.definition, call)
    }

    fn instructions(&self, agent: Agent<'_>) -> Passage {
        prompt::instructions(&self.config, agent.definition)
    }

    fn prompt(&self, agent: Agent<'_>, _child: &Child<'_>, call: &Call) -> Vec<Block> {
        prompt::blocks(self, agent.definition, call)
    }

    fn shares_conversation(&self, call: &Call) -> bool {
        call::forks(&self.config, call)
    }

    fn surroundings(&self, agent: Agent<'_>, child: &Child<'_>) -> Surroundings {
        Surroundings {
            hooks: session_hooks::for_child(self, agent, child),
            unexamined: prompt::unexamined(self),
        }
    }

    fn advertise(&self, roster: &[Agent<'_>]) -> Vec<Option<Passage>> {
        prompt::advertisements(roster)
    }

    fn why_matcher_is_dead(&self, hook: &Hook) -> Option<Verdict> {
        session_hooks::why_dead(hook)
    }

    fn survey(&self) -> Survey {
        survey::survey(self)
    }
}
