//! Gemini CLI: strict YAML, a closed schema, bodies that are templates, and two gates of trust.

mod child;
mod context;
mod data;
mod dialect;
mod discover;
mod extensions;
mod folders;
mod header;
mod hooks;
mod json;
mod model;
mod overrides;
mod parse;
mod policy;
mod policy_files;
mod prompt;
mod remote;
mod schema;
mod server_entry;
mod servers;
mod session;
mod settings;
mod survey;
mod template;
mod tool_names;
mod tools;
mod trust;
mod variables;

use std::sync::Arc;

use session::Gemini;

use self::data::DATA;
use super::kit::flags::MANAGED_DIR;
use super::{Behaviour, CallOptions, DuplicateNameRule, GitUse, Harness, Winner};
use crate::agent::{
    Agent, Block, Call, Child, ConfigProblem, Discovered, Hook, Parsed, Passage, Source,
    Surroundings, Survey, Tier, Trust, TrustRequirement, Verdict,
};
use crate::base::error::Result;
use crate::fs::File;
use crate::harness::wiring::{HookRunner, miscased_matcher};
use crate::text::Message;
use crate::workspace::Location;

/// The facts about Gemini CLI that need no workspace.
pub(super) static HARNESS: Harness = Harness {
    id: "gemini-cli",
    title: "Gemini CLI",
    table: || &data::DATA.table,
    flags: &[],
    borrowed_flags: &[&MANAGED_DIR],
    markers: &[
        Location::Workspace(folders::PROJECT),
        folders::in_user_folder(".gemini"),
    ],
    project_names: &[folders::PROJECT],
    files: folders::AGENT_FILES,
    duplicate_names: DuplicateNameRule {
        winner: Winner::First,
        explanation: "within one folder, Gemini CLI keeps the file whose name sorts first by bytes",
    },
    calls: CallOptions {
        modes: settings::MODES,
        ..CallOptions::PLAIN
    },
    runs_git: GitUse {
        starts_file_monitor: false,
        ..GitUse::behind_one_gate(
            TrustRequirement::Folder,
            "lets the model run `git status` and `git diff` without asking",
        )
    },
    after_edit: "Gemini CLI sees an edit when it next starts, and asks again about a project agent whose file has changed",
    how_to_trust: "start `gemini` in this folder, trust it, and acknowledge each of its agents",
    open: |workspace| Ok(Box::new(Gemini::open(workspace))),
};

impl Behaviour for Gemini {
    fn trust(&self) -> &Trust {
        &self.trust
    }

    fn config_problems(&self) -> &[ConfigProblem] {
        &self.problems
    }

    fn discover(&self) -> Result<Vec<Discovered>> {
        Ok(discover::all_sources(self))
    }

    fn parse(&self, source: &Source, file: &Arc<File>) -> Vec<Parsed> {
        let extension = source.package.as_ref();
        let paths = extension.map(|extension| template::ExtensionPaths {
            extension: &extension.root,
            workspace: &self.workspace.root,
        });
        parse::definitions(file, paths)
    }

    fn withholds(&self, agent: Agent<'_>) -> Option<Message> {
        // Assuming trust assumes that every project agent is acknowledged too.
        if agent.source.tier != Tier::Project || self.trust.what_if == Some(true) {
            return None;
        }
        self.acknowledgments.obstacle(agent.definition)
    }

    fn disables(&self, agent: Agent<'_>) -> Option<Message> {
        overrides::why_removed(&self.settings, agent.definition)
    }

    fn resolve<'a>(&self, agent: Agent<'a>, call: &Call) -> Child<'a> {
        child::resolve(self, agent, call)
    }

    fn prompt(&self, agent: Agent<'_>, child: &Child<'_>, call: &Call) -> Vec<Block> {
        prompt::blocks(self, agent, child, call)
    }

    fn surroundings(&self, agent: Agent<'_>, child: &Child<'_>) -> Surroundings {
        // Nothing of this machine's reaches an agent on another host.
        if agent.definition.extras::<remote::Remote>().is_some() {
            return Surroundings::default();
        }
        Surroundings {
            hooks: hooks::for_child(self, child),
            unexamined: context::Context::read(self).unexamined,
        }
    }

    fn advertise(&self, roster: &[Agent<'_>]) -> Vec<Option<Passage>> {
        let entries = roster.iter().map(|agent| prompt::roster_entry(*agent));
        entries.map(Some).collect()
    }

    fn hook_runner(&self) -> HookRunner {
        HookRunner {
            project_variables: &["GEMINI_PROJECT_DIR", "CLAUDE_PROJECT_DIR"],
            ..HookRunner::UNKNOWN
        }
    }

    fn why_matcher_is_dead(&self, hook: &Hook) -> Option<Verdict> {
        let matcher = hook
            .matcher
            .as_deref()
            .filter(|_| DATA.tool_events.contains(&hook.event.as_str()))?;
        let tools: Vec<&str> = DATA.tools.all().map(|tool| tool.name).collect();
        miscased_matcher(matcher, &tools)
    }

    fn survey(&self) -> Survey {
        survey::survey(self)
    }
}
