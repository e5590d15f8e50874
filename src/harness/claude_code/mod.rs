//! Claude Code: YAML with a repair pass, recursive folders, plugins, and trust that gates little.

mod asset;
mod calls;
mod child;
mod config;
mod dialect;
mod discover;
mod fields;
mod folders;
mod given;
mod guards;
mod header;
mod hooks;
mod instructions;
mod matcher;
mod memory;
mod model;
mod options;
mod parse;
mod permission_mode;
mod plugins;
mod prompt;
mod repair;
mod schema;
mod select;
mod servers;
mod session;
mod session_hooks;
mod settings;
mod skill_commands;
mod skill_index;
mod skills;
mod store;
mod survey;
mod tools;
mod unreadable;
mod wiring;
mod yaml;

use std::path::Path;
use std::sync::Arc;

use session::ClaudeCode;

use super::kit::flags::{ADD_DIR, MANAGED_DIR, PLUGIN_DIR};
use super::wiring::{HookRunner, Wiring};
use super::{Behaviour, CallOptions, DuplicateNameRule, GitUse, Harness, Winner};
use crate::agent::{
    Agent, Block, Call, Child, ConfigProblem, Discovered, Hook, Parsed, Passage, Refusal, Source,
    Surroundings, Survey, Trust, TrustRequirement, Verdict,
};
use crate::base::error::Result;
use crate::base::parallel;
use crate::fs::File;
use crate::workspace::Location;

/// The facts about Claude Code that need no workspace.
pub(super) static HARNESS: Harness = Harness {
    id: "claude-code",
    title: "Claude Code",
    table: || &asset::ASSET.table,
    flags: &[&ADD_DIR, &PLUGIN_DIR, &given::AGENTS_JSON, &MANAGED_DIR],
    borrowed_flags: &[],
    markers: &[
        Location::Workspace(".claude"),
        Location::Workspace(".claude-plugin"),
        folders::in_user_folder(""),
    ],
    project_names: &[".claude", ".mcp.json"],
    files: folders::AGENT_FILES,
    duplicate_names: DuplicateNameRule {
        winner: Winner::Last,
        explanation: "within one source, Claude Code keeps the file whose path sorts last by bytes (seen on Linux; the order elsewhere is not known)",
    },
    calls: CallOptions {
        modes: permission_mode::NAMES,
        background_by_default: Some(true),
        ..CallOptions::PLAIN
    },
    runs_git: GitUse::behind_one_gate(
        TrustRequirement::None,
        "runs `git status` when it starts, and makes worktrees",
    ),
    after_edit: "Claude Code sees an edit when it next starts; whether it does so sooner is not known",
    how_to_trust: "start `claude` in this folder and accept its trust dialog",
    open: |workspace| Ok(Box::new(ClaudeCode::open(workspace))),
};

impl Behaviour for ClaudeCode {
    fn trust(&self) -> &Trust {
        &self.config.trust
    }

    fn config_problems(&self) -> &[ConfigProblem] {
        &self.problems
    }

    fn discover(&self) -> Result<Vec<Discovered>> {
        discover::sources(self)
    }

    fn parse(&self, source: &Source, file: &Arc<File>) -> Vec<Parsed> {
        match &source.package {
            Some(plugin) => vec![plugins::definition(file, plugin)],
            None => vec![parse::definition(file)],
        }
    }

    fn learn_roster(&self, roster: &[Agent<'_>]) {
        if let Some(model) = model::of_main_agent(&self.config, roster) {
            self.main_agent_model.get_or_init(|| model.to_owned());
        }
    }

    fn fullest_call(&self) -> Call {
        // A foreground child gets every tool that a background child does, and a few more.
        Call {
            background: Some(false),
            ..Call::default()
        }
    }

    fn select<'a>(&self, call: &Call, roster: &[Agent<'a>]) -> Result<Agent<'a>, Refusal> {
        select::agent(&self.config, call, roster)
    }

    fn resolve<'a>(&self, agent: Agent<'a>, call: &Call) -> Child<'a> {
        child::resolve(self, agent, call)
    }

    fn instructions(&self, agent: Agent<'_>) -> Passage {
        prompt::body(self, agent)
    }

    fn prompt(&self, agent: Agent<'_>, child: &Child<'_>, call: &Call) -> Vec<Block> {
        prompt::blocks(self, agent, child, call)
    }

    fn surroundings(&self, agent: Agent<'_>, child: &Child<'_>) -> Surroundings {
        Surroundings {
            hooks: session_hooks::for_child(self, agent, child),
            unexamined: prompt::unexamined(self, agent, child),
        }
    }

    fn advertise(&self, roster: &[Agent<'_>]) -> Vec<Option<Passage>> {
        parallel::map(roster, parallel::MANY_FILES, |agent| {
            select::advertisement(&self.config, *agent)
        })
    }

    fn advertised_bytes(&self, roster: &[Agent<'_>]) -> Vec<Option<usize>> {
        // No text depends on another, so they need not all be held at once.
        parallel::map(roster, parallel::MANY_FILES, |agent| {
            select::advertised_bytes(&self.config, *agent)
        })
    }

    fn survey(&self) -> Survey {
        survey::survey(self)
    }

    fn wiring(&self, roster: &[Agent<'_>]) -> Wiring {
        wiring::of(self, roster)
    }

    fn hook_runner(&self) -> HookRunner {
        HookRunner {
            project_variables: &["CLAUDE_PROJECT_DIR"],
            plugin_variables: &["CLAUDE_PLUGIN_ROOT"],
            after_failure: HookRunner::only_exit_2_blocks,
        }
    }

    fn why_matcher_is_dead(&self, hook: &Hook) -> Option<Verdict> {
        matcher::why_dead(hook)
    }

    fn is_plugin(&self, folder: &Path) -> bool {
        self.plugins.iter().any(|plugin| plugin.root == folder)
    }
}
