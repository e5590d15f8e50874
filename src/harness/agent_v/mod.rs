//! Agent V: a line parser in place of YAML, its own tool names, and no trust gate.

mod child;
mod collation;
mod discover;
mod hooks;
mod lines;
mod model;
mod parse;
mod path_scope;
mod prompt;
mod roster;
mod settings;
mod survey;
mod tools;
mod trust;

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use super::kit::HAS_KEY;
use super::kit::config::ConfigReader;
use super::{Behaviour, DuplicateNameRule, GitUse, Harness, Table};
use crate::agent::{
    Agent, Block, Call, Child, ConfigProblem, Definition, Discovered, Parsed, Passage, Refusal,
    Scope, Source, Survey, Trust, TrustRequirement,
};
use crate::base::error::Result;
use crate::fs::File;
use crate::text::{Untrusted, js_trim};
use crate::workspace::Workspace;
use settings::Settings;

static TABLE: LazyLock<Table> =
    LazyLock::new(|| Table::parse(include_str!("../../../assets/harnesses/agent-v.json")));

const ASK: &str = "ask";

pub static HARNESS: Harness = Harness {
    id: "agent-v",
    title: "Agent V",
    table: &TABLE,
    flags: &[HAS_KEY],
    max_file_bytes: Some(65_536),
    max_roster_bytes: Some(roster::MAX_UNITS),
    duplicate_names: DuplicateNameRule {
        last_wins: false,
        rule: "in one folder, the file name that sorts first wins; names ignore case",
    },
    needs_every_source: false,
    modes: &["agent", ASK],
    roles: &[],
    fullest_mode: None,
    validates_mode_itself: false,
    has_background: false,
    runs_git: GitUse {
        when: "makes a worktree for an instance",
        programs: TrustRequirement::NeedsTrust,
        installed_helpers: TrustRequirement::AppliesAlready,
        hooks: TrustRequirement::AppliesAlready,
    },
    after_edit: "Agent V rereads the file at its next step",
    how_to_trust: "agent types load at once; it asks only before running .vyotiq/hooks.json",
    in_use: |workspace| {
        workspace.files.exists(&workspace.root.join(".vyotiq"))
            || settings::folder(workspace).is_some_and(|folder| workspace.files.exists(&folder))
    },
    open: |workspace| {
        let in_repository = workspace.repository_root(&workspace.root).is_some();
        let mut reader = ConfigReader::new(workspace);
        let settings = Settings::load(workspace, &mut reader);
        let trust = trust::load(workspace, &mut reader);
        hooks::check(&workspace.root.join(hooks::FILE), &mut reader);
        Ok(Box::new(AgentV {
            workspace: workspace.clone(),
            settings,
            in_repository,
            trust,
            problems: reader.problems,
        }))
    },
    read_call: |call| {
        let text = |key| call.text(key).map(str::to_owned);
        *call = Call {
            agent: text("agent_type").or(call.agent.clone()),
            prompt: Some(text("goal").unwrap_or_default()),
            mode: call.is_set("read_only").then(|| ASK.to_owned()),
            model: text("model"),
            ..call.clone()
        };
        Ok(())
    },
};

static GENERAL_HELPER: LazyLock<(Definition, Source)> = LazyLock::new(|| {
    let definition = Definition {
        name: Untrusted::prose("(general helper)"),
        ..Definition::default()
    };
    (
        definition,
        Source::new("built in", "built-in", Scope::Vendor),
    )
});

struct AgentV {
    workspace: Workspace,
    settings: Settings,
    in_repository: bool,
    trust: Trust,
    problems: Vec<ConfigProblem>,
}

impl Behaviour for AgentV {
    fn trust(&self) -> &Trust {
        &self.trust
    }

    fn config_problems(&self) -> &[ConfigProblem] {
        &self.problems
    }

    fn discover(&self) -> Result<Vec<Discovered>> {
        Ok(discover::sources(&self.workspace))
    }

    fn parse(&self, _: &Source, file: &Arc<File>) -> Parsed {
        parse::definition(file)
    }

    fn name_key<'a>(&self, name: &'a str) -> Cow<'a, str> {
        name.to_lowercase().into()
    }

    fn select<'a>(&self, call: &Call, roster: &[Agent<'a>]) -> Result<Agent<'a>, Refusal> {
        let Some(name) = call.agent.as_deref().map(js_trim) else {
            return Ok(Agent {
                definition: &GENERAL_HELPER.0,
                source: &GENERAL_HELPER.1,
                path: None,
            });
        };
        let names: Vec<&str> = roster
            .iter()
            .map(|agent| agent.definition.name.raw())
            .collect();
        let at = names
            .iter()
            .position(|known| known.eq_ignore_ascii_case(name));
        at.map(|at| roster[at])
            .ok_or_else(|| Refusal::unknown_name(name, &names))
    }

    fn resolve<'a>(&self, agent: Agent<'a>, call: &Call) -> Child<'a> {
        child::resolve(self, agent.definition, call)
    }

    fn instructions(&self, agent: Agent<'_>) -> Passage {
        prompt::instructions(&agent.definition.body)
    }

    fn prompt(&self, agent: Agent<'_>, _: &Child<'_>, call: &Call) -> Vec<Block> {
        prompt::blocks(agent, call)
    }

    fn advertise(&self, roster: &[Agent<'_>]) -> Vec<Option<Passage>> {
        roster::advertise(roster)
    }

    fn survey(&self) -> Survey {
        survey::survey(&self.workspace, &self.problems)
    }
}
