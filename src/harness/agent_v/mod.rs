//! Agent V, which reads frontmatter line by line instead of as YAML, has tool names of its own, and
//! loads a workspace's agents without asking.
//!
//! In its words, a definition is an *agent type*, the parent is the *task*, and a child is an *instance*.

mod call;
mod child;
mod collation;
mod data;
mod discover;
mod hooks;
mod instructions;
mod lines;
mod model;
mod parse;
mod placement;
mod prompt;
mod providers;
mod remarks;
mod roster;
mod settings;
mod settings_schema;
mod survey;
mod tool_list;
mod tool_names;
mod tools;
mod trust;

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use data::DATA;
use settings::Settings;

use super::kit::config::ConfigReader;
use super::kit::flags::HAS_KEY;
use super::kit::select::{self, Fallback};
use super::wiring::HookRunner;
use super::{Behaviour, CallOptions, DuplicateNameRule, GitUse, Harness, Winner};
use crate::agent::{
    Agent, Block, Call, Child, ConfigProblem, Definition, Discovered, Hook, Parsed, Passage,
    Refusal, Source, Survey, Trust, TrustRequirement, Verdict,
};
use crate::base::error::Result;
use crate::fs::File;
use crate::text::{Untrusted, js_trim};
use crate::workspace::{Location, Workspace};

/// The facts about Agent V that need no workspace.
pub(super) static HARNESS: Harness = Harness {
    id: "agent-v",
    title: "Agent V",
    table: || &DATA.table,
    flags: &[&HAS_KEY],
    borrowed_flags: &[],
    markers: &[Location::Workspace(".vyotiq"), Location::AppData("vyotiq")],
    project_names: &[".vyotiq", ".claude", ".agents", ".cursor"],
    files: discover::FILES,
    duplicate_names: DuplicateNameRule {
        winner: Winner::First,
        explanation: "in one folder, Agent V uses the file whose name sorts first, and it compares agent names in any letter case",
    },
    calls: CallOptions {
        modes: &[call::AGENT_MODE, call::ASK_MODE],
        complete: call::complete,
        ..CallOptions::PLAIN
    },
    runs_git: GitUse {
        when: "runs git to make a worktree for a child",
        programs: TrustRequirement::Content,
        installed_helpers: TrustRequirement::None,
        hooks: TrustRequirement::None,
        starts_file_monitor: true,
    },
    after_edit: "Agent V reads the file again at its next step",
    how_to_trust: "allow .vyotiq/hooks.json when Agent V asks; it loads agents without asking",
    open,
};

/// The instance that a call with no `agent_type` starts.
static GENERAL_HELPER: LazyLock<Fallback> = LazyLock::new(|| {
    Fallback::new(Definition {
        name: Untrusted::prose("(general helper)"),
        ..Definition::default()
    })
});

/// Agent V as it is set up for one workspace.
struct AgentV {
    workspace: Workspace,
    settings: Settings,
    is_in_repository: bool,
    trust: Trust,
    problems: Vec<ConfigProblem>,
}

fn open(workspace: &Workspace) -> Result<Box<dyn Behaviour>> {
    let mut reader = ConfigReader::new(workspace);
    let settings = Settings::load(workspace, &mut reader);
    let trust = trust::load(workspace, &mut reader);
    hooks::check(workspace, &mut reader);
    Ok(Box::new(AgentV {
        workspace: workspace.clone(),
        settings,
        is_in_repository: workspace.repository_root(&workspace.root).is_some(),
        trust,
        problems: reader.problems,
    }))
}

impl Behaviour for AgentV {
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
        vec![parse::definition(file)]
    }

    fn name_key<'a>(&self, name: &'a str) -> Cow<'a, str> {
        // A valid name is all ASCII.
        name.to_ascii_lowercase().into()
    }

    fn select<'a>(&self, call: &Call, roster: &[Agent<'a>]) -> Result<Agent<'a>, Refusal> {
        match &call.agent {
            Some(name) => select::by_name(self, js_trim(name), roster),
            None => Ok(GENERAL_HELPER.agent()),
        }
    }

    fn resolve<'a>(&self, agent: Agent<'a>, call: &Call) -> Child<'a> {
        child::resolve(
            agent.definition,
            call,
            &self.settings,
            self.is_in_repository,
        )
    }

    fn instructions(&self, agent: Agent<'_>) -> Passage {
        instructions::as_delivered(&agent.definition.body)
    }

    fn prompt(&self, agent: Agent<'_>, _child: &Child<'_>, call: &Call) -> Vec<Block> {
        prompt::blocks(agent, call)
    }

    fn advertise(&self, roster: &[Agent<'_>]) -> Vec<Option<Passage>> {
        roster::advertise(roster)
    }

    fn hook_runner(&self) -> HookRunner {
        HookRunner {
            project_variables: &["VYOTIQ_PROJECT_DIR", "CLAUDE_PROJECT_DIR"],
            plugin_variables: &[],
            after_failure: HookRunner::only_exit_2_blocks,
        }
    }

    fn why_matcher_is_dead(&self, hook: &Hook) -> Option<Verdict> {
        hooks::why_matcher_is_dead(hook)
    }

    fn survey(&self) -> Survey {
        survey::survey(&self.workspace, &self.problems)
    }
}
