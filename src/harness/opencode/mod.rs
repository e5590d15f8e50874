//! OpenCode. It reads agents from Markdown and from its settings, and merges all that share a name.
//!
//! It asks for no trust, and one value of the wrong type in any file stops the whole program.

mod child;
mod commands;
mod config;
mod custom_tools;
mod data;
mod discover;
mod entries;
mod extras;
mod fields;
mod folders;
mod header;
mod instructions;
mod markdown;
mod merge;
mod parent;
mod permissions;
mod placeholders;
mod prompt;
mod roster;
mod rules;
mod scalars;
mod schema;
mod servers;
mod settings;
mod surprises;
mod survey;
mod tools;
mod visibility;
mod yaml;
mod yaml_keys;

use std::sync::{Arc, OnceLock};

use config::Config;
use data::DATA;
use extras::OwnFields;
use roster::RosterFacts;

use super::kit::flags::MANAGED_DIR;
use super::kit::select;
use super::{Behaviour, CallOptions, DuplicateNameRule, GitUse, Harness, Winner};
use crate::agent::{
    Agent, Block, Call, Child, ConfigProblem, Discovered, Fault, FaultKind, Parsed, Passage,
    Refusal, Source, Surroundings, Survey, Tier, Trust, TrustRequirement, TrustState,
};
use crate::base::error::Result;
use crate::format::{Format, ParseError};
use crate::fs::File;
use crate::text::Message;
use crate::workspace::{Location, Workspace};

/// The facts about OpenCode that need no workspace.
pub(crate) static HARNESS: Harness = Harness {
    id: "opencode",
    title: "OpenCode",
    table: || &DATA.table,
    flags: &[],
    borrowed_flags: &[&MANAGED_DIR],
    markers: &[
        Location::Workspace(".opencode"),
        Location::Workspace("opencode.json"),
        Location::Workspace("opencode.jsonc"),
        folders::USER_FOLDER,
        Location::Home(".opencode"),
    ],
    project_names: &[
        ".opencode",
        "opencode.json",
        "opencode.jsonc",
        "tui.json",
        "tui.jsonc",
    ],
    files: discover::FILES,
    duplicate_names: DuplicateNameRule {
        winner: Winner::First,
        explanation: "one file of a folder replaces the other, in an order that depends on the file system, so OpenCode may use either",
    },
    calls: CallOptions {
        background_by_default: Some(false),
        ..CallOptions::PLAIN
    },
    runs_git: GitUse::behind_one_gate(
        TrustRequirement::Unknown,
        "started no such program by itself when it was observed, but lets an agent run git without asking",
    ),
    after_edit: "OpenCode reads the file again when it next starts",
    how_to_trust: "do nothing, because OpenCode trusts every workspace",
    open,
};

/// OpenCode as it is set up for one workspace.
struct OpenCode {
    workspace: Workspace,
    trust: Trust,
    config: Config,
    /// It stays empty if OpenCode has no agents.
    roster: OnceLock<RosterFacts>,
}

fn open(workspace: &Workspace) -> Result<Box<dyn Behaviour>> {
    Ok(Box::new(OpenCode {
        workspace: workspace.clone(),
        trust: Trust {
            stored: TrustState::Ungated,
            reason: "OpenCode loads a workspace's files and runs its plugins without asking"
                .to_owned(),
            what_if: workspace.trust,
        },
        config: Config::load(workspace),
        roster: OnceLock::new(),
    }))
}

impl OpenCode {
    fn parse_settings(&self, source: &Source, file: &Arc<File>) -> Vec<Parsed> {
        match settings::read(&self.workspace, file, source.scope) {
            Ok(root) if discover::is_mode_section(source) => entries::modes(file, &root),
            Ok(root) => entries::agents(file, &root),
            Err(error @ ParseError::Syntax(_)) => {
                vec![Err(Box::<Fault>::from(error).of_kind(FaultKind::Fatal))]
            }
            Err(undecided) => vec![Err(undecided.into())],
        }
    }
}

impl Behaviour for OpenCode {
    fn trust(&self) -> &Trust {
        &self.trust
    }

    fn config_problems(&self) -> &[ConfigProblem] {
        let facts = self.roster.get();
        facts.map_or(&self.config.problems, |facts| &facts.problems)
    }

    fn discover(&self) -> Result<Vec<Discovered>> {
        Ok(discover::all_sources(&self.workspace, &self.config))
    }

    fn parse(&self, source: &Source, file: &Arc<File>) -> Vec<Parsed> {
        let is_settings = match &source.path {
            Some(path) => path.as_os_str() == file.path.as_os_str(),
            None if source.tier == Tier::Named => {
                matches!(file.format(), Format::Json | Format::Jsonc)
            }
            None => self.config.root_of(&file.path).is_some(),
        };
        if is_settings {
            self.parse_settings(source, file)
        } else {
            vec![markdown::parse(source, file)]
        }
    }

    fn merge(&self, rivals: &[Agent<'_>]) -> Option<Parsed> {
        merge::merged(rivals)
    }

    fn disables(&self, agent: Agent<'_>) -> Option<Message> {
        if OwnFields::of(agent.definition).visibility.is_disabled != Some(true) {
            return None;
        }
        let mut keys = agent.definition.keys.iter();
        let lender = keys
            .find(|key| key.name == "disable")
            .and_then(|key| key.lent_by.as_deref());
        Some(match lender {
            Some(path) => format!(
                "`disable` in {} switches it off",
                self.workspace.short(path)
            )
            .into(),
            None => "the definition switches this agent off".into(),
        })
    }

    fn learn_roster(&self, roster: &[Agent<'_>]) {
        if roster.is_empty() {
            return;
        }
        self.roster
            .get_or_init(|| RosterFacts::of(&self.config, roster));
    }

    fn select<'a>(
        &self,
        call: &Call,
        roster: &[Agent<'a>],
    ) -> std::result::Result<Agent<'a>, Refusal> {
        if roster.is_empty() {
            return Err(Refusal::new(
                "OpenCode has no agents to call",
                "`muster check` shows each file that stops it",
            ));
        }
        select::by_name(self, call.agent.as_deref().unwrap_or_default(), roster)
    }

    fn resolve<'a>(&self, agent: Agent<'a>, call: &Call) -> Child<'a> {
        let parent = self.roster.get().map(|facts| &facts.parent);
        child::resolve(&self.config, parent, agent.definition, call)
    }

    fn prompt(&self, agent: Agent<'_>, child: &Child<'_>, call: &Call) -> Vec<Block> {
        prompt::blocks(&self.workspace, &self.config, agent.definition, child, call)
    }

    fn surroundings(&self, _agent: Agent<'_>, _child: &Child<'_>) -> Surroundings {
        Surroundings {
            hooks: Vec::new(),
            unexamined: prompt::unexamined(&self.workspace, &self.config),
        }
    }

    fn advertise(&self, roster: &[Agent<'_>]) -> Vec<Option<Passage>> {
        let facts = self.roster.get();
        let agents = roster.iter();
        agents
            .map(|agent| roster::advertisement(&self.config, facts, agent.definition))
            .collect()
    }

    fn survey(&self) -> Survey {
        survey::survey(&self.workspace, &self.config)
    }
}
