//! Claude Code: YAML with a repair pass, recursive folders, plugins, and trust that gates little.

mod child;
mod config;
mod dialect;
mod discover;
mod given;
mod header;
mod hooks;
mod instructions;
mod model;
mod parse;
mod plugins;
mod prompt;
mod schema;
mod servers;
mod session_hooks;
mod settings;
mod skills;
mod store;
mod survey;
mod tools;

use std::sync::{Arc, LazyLock, OnceLock};

use super::kit::config::ConfigReader;
use super::{Behaviour, DuplicateNameRule, Flag, Harness, Table, Takes};
use crate::agent::{
    Agent, Block, Call, Child, ConfigProblem, Discovered, Parsed, Passage, Refusal, Source,
    Surroundings, Survey, Trust, TrustRequirement,
};
use crate::base::error::Result;
use crate::fs::File;
use crate::workspace::Workspace;
use config::Config;
use plugins::Plugin;

static TABLE: LazyLock<Table> =
    LazyLock::new(|| Table::parse(include_str!("../../../assets/harnesses/claude-code.json")));

pub static HARNESS: Harness = Harness {
    id: "claude-code",
    title: "Claude Code",
    table: &TABLE,
    flags: &[
        Flag::source(
            "add-dir",
            Takes::Path("DIR"),
            "Also read DIR/.claude/agents; repeatable, and the later one wins",
        ),
        Flag::source(
            "plugin-dir",
            Takes::Path("DIR"),
            "Load this plugin; repeatable",
        ),
        Flag::source(
            "agents-json",
            Takes::Text("JSON"),
            "Definitions as for Claude Code's --agents, or a file of them",
        ),
        Flag::source(
            "managed-dir",
            Takes::Path("DIR"),
            "Stands for the managed settings folder",
        ),
    ],
    max_file_bytes: Some(1 << 20),
    max_roster_bytes: None,
    duplicate_names: DuplicateNameRule {
        last_wins: true,
        rule: "in one source, the path that sorts last by bytes wins (seen on Linux; elsewhere unknown)",
    },
    needs_every_source: false,
    modes: &[
        "default",
        "acceptEdits",
        "plan",
        "dontAsk",
        "auto",
        "bypassPermissions",
    ],
    roles: &[],
    fullest_mode: None,
    validates_mode_itself: false,
    has_background: true,
    runs_git: super::GitUse::behind_one_gate(
        TrustRequirement::AppliesAlready,
        "reads git status at start-up, and makes worktrees",
    ),
    after_edit: "Claude Code sees it at a fresh start; whether sooner is not known",
    how_to_trust: "start `claude` in this folder and accept its trust dialog",
    in_use: |workspace| {
        workspace.files.exists(&workspace.root.join(".claude"))
            || config::folder(workspace).is_some_and(|folder| workspace.files.exists(&folder))
    },
    open: |workspace| {
        let mut reader = ConfigReader::new(workspace);
        let config = Config::load(workspace, &mut reader);
        let plugins = plugins::find(workspace, &config, &mut reader);
        Ok(Box::new(ClaudeCode {
            workspace: workspace.clone(),
            skills: skills::Index::default(),
            problems: reader.problems,
            main_agent_model: OnceLock::new(),
            plugins,
            config,
        }))
    },
    read_call: |call| {
        let text = |key| call.text(key).map(str::to_owned);
        *call = Call {
            agent: text("subagent_type").or(call.agent.clone()),
            prompt: text("prompt"),
            model: text("model"),
            background: call
                .arguments
                .get("run_in_background")
                .and_then(|value| value.as_bool()),
            ..call.clone()
        };
        Ok(())
    },
};

struct ClaudeCode {
    workspace: Workspace,
    config: Config,
    plugins: Vec<Plugin>,
    skills: skills::Index,
    problems: Vec<ConfigProblem>,
    /// The model of the definition that the setting `agent` makes the parent, if it names one.
    main_agent_model: OnceLock<String>,
}

impl Behaviour for ClaudeCode {
    fn trust(&self) -> &Trust {
        &self.config.trust
    }

    fn config_problems(&self) -> &[ConfigProblem] {
        &self.problems
    }

    fn learn_roster(&self, roster: &[Agent<'_>]) {
        if let Some(model) = model::of_main_agent(&self.config, roster) {
            self.main_agent_model.get_or_init(|| model.to_owned());
        }
    }

    fn surroundings(&self, agent: Agent<'_>, child: &Child<'_>) -> Surroundings {
        Surroundings {
            hooks: session_hooks::for_child(self, agent, child),
            unexamined: prompt::unexamined(self, agent, child),
        }
    }

    fn discover(&self) -> Result<Vec<Discovered>> {
        discover::sources(self)
    }

    fn parse(&self, source: &Source, file: &Arc<File>) -> Parsed {
        match &source.package {
            Some((plugin, root)) => parse::plugin_definition(file, plugin, root),
            None => parse::definition(file),
        }
    }

    fn select<'a>(&self, call: &Call, roster: &[Agent<'a>]) -> Result<Agent<'a>, Refusal> {
        child::select(&self.config, call, roster)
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

    fn advertise(&self, roster: &[Agent<'_>]) -> Vec<Option<Passage>> {
        roster
            .iter()
            .map(|agent| prompt::advertisement(&self.config, *agent))
            .collect()
    }

    fn survey(&self) -> Survey {
        survey::survey(self)
    }
}
