//! GitHub Copilot CLI: strict YAML, the user's agents before the project's, and servers that need no trust.

mod built_in;
mod call;
mod child;
mod config;
mod data;
mod discover;
mod folders;
mod hook_files;
mod hooks;
mod json;
mod loaded;
mod matcher;
mod mcp_tools;
mod model;
mod options;
mod parent_servers;
mod parse;
mod plugin;
mod plugins;
mod prompt;
mod rivals;
mod servers;
mod session;
mod settings;
mod skills;
mod survey;
mod tool_names;
mod tools;
mod trust;
mod types;

use std::borrow::Cow;
use std::sync::Arc;

use session::CopilotCli;

use super::kit::flags::{ADD_DIR, PLUGIN_DIR};
use super::{Behaviour, CallOptions, DuplicateNameRule, GitUse, Harness, Winner};
use crate::agent::{
    Agent, Block, Call, Child, ConfigProblem, Discovered, Parsed, Passage, Refusal, Source,
    Surroundings, Survey, Trust, TrustRequirement,
};
use crate::base::error::Result;
use crate::fs::File;
use crate::text::Message;

/// The facts about Copilot CLI that need no workspace.
pub(super) static HARNESS: Harness = Harness {
    id: "copilot-cli",
    title: "Copilot CLI",
    table: || &data::DATA.table,
    flags: &[],
    borrowed_flags: &[&ADD_DIR, &PLUGIN_DIR],
    markers: folders::MARKERS,
    project_names: &[
        ".github/agents",
        ".github/copilot",
        ".github/extensions",
        ".github/hooks",
        ".github/lsp.json",
        ".github/mcp.json",
        ".github/skills",
        ".agents/skills",
        ".plugin",
        ".claude",
        ".mcp.json",
    ],
    files: folders::AGENT_FILES,
    duplicate_names: DuplicateNameRule {
        winner: Winner::First,
        explanation: "of files that share a name or a file name, Copilot CLI takes the one whose path sorts first by bytes",
    },
    calls: CallOptions {
        modes: call::MODES,
        validates_mode_itself: true,
        ..CallOptions::PLAIN
    },
    runs_git: GitUse {
        when: "runs git in a terminal before it asks about trust",
        programs: TrustRequirement::None,
        installed_helpers: TrustRequirement::Unknown,
        hooks: TrustRequirement::Unknown,
        starts_file_monitor: false,
    },
    after_edit: "Copilot CLI sees an edit when it next starts; whether it does so sooner is not known",
    how_to_trust: "start `copilot` in this folder and let it remember the folder",
    open: |workspace| Ok(Box::new(CopilotCli::open(workspace))),
};

impl Behaviour for CopilotCli {
    fn trust(&self) -> &Trust {
        &self.config.trust.of_workspace
    }

    fn config_problems(&self) -> &[ConfigProblem] {
        &self.config.problems
    }

    fn discover(&self) -> Result<Vec<Discovered>> {
        Ok(self.sources())
    }

    fn parse(&self, source: &Source, file: &Arc<File>) -> Vec<Parsed> {
        vec![self.definition(source, file)]
    }

    fn name_key<'a>(&self, name: &'a str) -> Cow<'a, str> {
        match self.clashing_name(name) {
            Some(key) => key.to_owned().into(),
            None => name.into(),
        }
    }

    fn merge(&self, rivals: &[Agent<'_>]) -> Option<Parsed> {
        if let Some(merged) = model::with_lent_model(rivals, &self.rivals().dropped) {
            return Some(merged.finish());
        }
        // The file's keys stay as they are. `resolve` fits them to the built-in agent.
        let has_built_in = rivals.iter().any(|rival| !built_in::has_file(*rival));
        has_built_in.then(|| rivals[0].definition.clone().finish())
    }

    fn disables(&self, agent: Agent<'_>) -> Option<Message> {
        let is_disabled = self.config.disables(agent.name());
        is_disabled.then(|| call::DISABLED.into())
    }

    fn learn_roster(&self, _roster: &[Agent<'_>]) {
        self.finish_names();
    }

    fn select<'a>(&self, call: &Call, roster: &[Agent<'a>]) -> Result<Agent<'a>, Refusal> {
        call::select(&self.config, call, roster)
    }

    fn resolve<'a>(&self, agent: Agent<'a>, call: &Call) -> Child<'a> {
        child::resolve(self, agent, call)
    }

    fn instructions(&self, agent: Agent<'_>) -> Passage {
        prompt::body(&self.config.workspace, agent, &Call::default())
    }

    fn prompt(&self, agent: Agent<'_>, child: &Child<'_>, call: &Call) -> Vec<Block> {
        prompt::blocks(&self.config, agent, child, call)
    }

    fn surroundings(&self, agent: Agent<'_>, _child: &Child<'_>) -> Surroundings {
        prompt::surroundings(self, agent)
    }

    fn advertise(&self, roster: &[Agent<'_>]) -> Vec<Option<Passage>> {
        roster.iter().copied().map(call::advertisement).collect()
    }

    fn survey(&self) -> Survey {
        survey::survey(self)
    }
}
