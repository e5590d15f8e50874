//! Codex as it is set up for one workspace.

use std::sync::LazyLock;

use super::agents::{self, Agents};
use super::config::Config;
use super::{call, problems};
use crate::agent::{Agent, Call, ConfigEffect, ConfigProblem, Refusal};
use crate::harness::kit::select::{self, Fallback};
use crate::workspace::Workspace;

/// The child of a call that passes on the conversation and names no agent.
static NO_AGENT: LazyLock<Fallback> = LazyLock::new(|| {
    Fallback::new(agents::built_in(
        "(no agent)",
        "A copy of the parent, with its conversation.",
    ))
});

/// Everything that predictions for one workspace rest on.
pub(super) struct Codex {
    pub workspace: Workspace,
    pub config: Config,
    pub problems: Vec<ConfigProblem>,
    pub agents: Agents,
}

impl Codex {
    pub(super) fn open(workspace: &Workspace) -> Self {
        let config = Config::load(workspace);
        let mut problems = problems::find(workspace, &config);
        let waiting = problems::once_trusted(workspace, &config);
        let stops = [problems.as_slice(), &waiting].concat();
        problems.extend(waiting.into_iter().filter_map(problems::as_warning));
        Self {
            workspace: workspace.clone(),
            agents: Agents::find(workspace, &config, &stops, &mut problems),
            config,
            problems,
        }
    }

    /// The agent that a call reaches.
    pub(super) fn agent_for<'a>(
        &self,
        call: &Call,
        roster: &[Agent<'a>],
    ) -> Result<Agent<'a>, Refusal> {
        let mut problems = self.problems.iter();
        if let Some(problem) = problems.find(|problem| problem.effect == ConfigEffect::StopsHarness)
        {
            let path = self.workspace.short(&problem.path);
            return Err(Refusal::new(
                format!("Codex does not start, because of an error in {path}"),
                problem.fix.clone(),
            ));
        }
        let name = match call.agent.as_deref().map(str::trim) {
            Some(name) => name,
            None if call::forks(&self.config, call) => return Ok(NO_AGENT.agent()),
            None => "default",
        };
        let found = roster.iter().find(|agent| agent.name() == name);
        found
            .copied()
            .ok_or_else(|| select::unknown_name(name, roster))
    }
}
