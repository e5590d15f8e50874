//! The blocks of a child's prompt, in order.

use super::asset::ASSET;
use super::options::{Options, ProjectContext};
use super::session::ClaudeCode;
use super::unreadable::unreadable;
use super::{instructions, memory, session_hooks, skills};
use crate::agent::Place::{Context, FirstMessage, SystemPrompt};
use crate::agent::{Agent, Block, Call, Child, Passage, Place, Tier, Unexamined};

// The observed sizes of Claude Code's own prose, in bytes.
const MEMORY_GUIDANCE_BYTES: usize = 13_000;
const NOTES_BYTES: usize = 1_700;
const ENVIRONMENT_BYTES: usize = 800;
const ATTRIBUTION_BYTES: usize = 600;

/// The body as the child receives it. In a plugin's agent, some variables are replaced by paths.
pub(super) fn body(claude: &ClaudeCode, agent: Agent<'_>) -> Passage {
    let text = agent.definition.body.masked();
    let Some(plugin) = &agent.source.package else {
        return Passage::whole(text);
    };
    let text = text
        .replace("${CLAUDE_PLUGIN_ROOT}", &plugin.root.to_string_lossy())
        .replace(
            "${CLAUDE_PROJECT_DIR}",
            &claude.workspace.root.to_string_lossy(),
        );
    let mut passage = Passage::whole(text);
    if passage.text.contains("${CLAUDE_PLUGIN_DATA}") {
        let note = "${CLAUDE_PLUGIN_DATA} becomes a path that muster does not know";
        passage.cut = Some(note.to_owned());
    }
    passage
}

/// The child's whole prompt.
pub(super) fn blocks(
    claude: &ClaudeCode,
    agent: Agent<'_>,
    child: &Child<'_>,
    call: &Call,
) -> Vec<Block> {
    let environment = if child.has_tool("Skill") {
        "deferred tools, environment, model name and skill catalogue"
    } else {
        "deferred tools, environment and model name"
    };
    let mut blocks = system_prompt(claude, agent, child);
    if runs_on_older_model(child) {
        // An older model gets in its first message what a newer one gets in a message of its own.
        blocks.extend(start_hooks(claude, agent, child, FirstMessage));
        blocks.push(FirstMessage.fixed(environment, Some(ENVIRONMENT_BYTES)));
        blocks.extend(project_context(claude, agent));
        blocks.push(FirstMessage.fixed("the date", None));
        blocks.extend(task_and_skills(child, call));
    } else {
        blocks.extend(project_context(claude, agent));
        blocks.extend(task_and_skills(child, call));
        blocks.extend(start_hooks(claude, agent, child, Context));
        let label = format!("{environment}, then the date");
        blocks.push(Context.fixed(label, Some(ENVIRONMENT_BYTES)));
    }
    blocks
}

fn runs_on_older_model(child: &Child<'_>) -> bool {
    // The trace has the id behind an alias or the parent's model, which the result may not.
    let mut inputs = child.model.inputs.iter();
    inputs.any(|input| input.decided && ASSET.models.is_older(&input.value))
}

fn system_prompt(claude: &ClaudeCode, agent: Agent<'_>, child: &Child<'_>) -> Vec<Block> {
    let mut blocks = vec![SystemPrompt.fixed("billing marker and a one-sentence identity", None)];
    if agent.source.tier == Tier::BuiltIn {
        blocks.push(SystemPrompt.fixed("the built-in agent's instructions", None));
    } else {
        blocks.push(SystemPrompt.text("instructions", agent.path, body(claude, agent)));
    }
    if let Some(kept) = &child.memory
        && kept.verdict.takes_effect()
    {
        blocks.push(SystemPrompt.fixed("guidance on using memory", Some(MEMORY_GUIDANCE_BYTES)));
        if !kept.body.raw().is_empty() {
            blocks.push(SystemPrompt.pulled("memory", &kept.body, memory::passage(&kept.body)));
        }
    }
    let label = "notes on approval, paths, reporting and privacy";
    blocks.push(SystemPrompt.fixed(label, Some(NOTES_BYTES)));
    blocks
}

fn project_context(claude: &ClaudeCode, agent: Agent<'_>) -> Vec<Block> {
    let context = Options::of(agent.definition).project_context;
    let mut blocks = Vec::new();
    for body in &instructions::read(claude, context).bodies {
        blocks.push(FirstMessage.pulled("instruction file", body, instructions::passage(body)));
    }
    if claude.config.in_repository && context != ProjectContext::Nothing {
        blocks.push(FirstMessage.fixed("git status", None));
    }
    blocks
}

fn task_and_skills(child: &Child<'_>, call: &Call) -> Vec<Block> {
    let mut blocks = Vec::new();
    if child.has_tool("Bash") {
        blocks.push(FirstMessage.fixed("commit attribution guidance", Some(ATTRIBUTION_BYTES)));
    }
    blocks.push(FirstMessage.task("task", call));
    for skill in &child.skills {
        if skill.verdict.takes_effect() && skill.body.is_known() {
            let label = format!("skill {}, after a marker and its folder", skill.name);
            blocks.push(FirstMessage.pulled(label, &skill.body, skills::passage(skill)));
        }
    }
    blocks
}

/// A placeholder for what each SubagentStart hook may print.
fn start_hooks(
    claude: &ClaudeCode,
    agent: Agent<'_>,
    child: &Child<'_>,
    place: Place,
) -> Vec<Block> {
    let mut blocks = Vec::new();
    for found in session_hooks::for_child(claude, agent, child) {
        if found.hook.event == session_hooks::START_EVENT && found.hook.verdict.takes_effect() {
            let label = "any `additionalContext` that a SubagentStart hook prints";
            blocks.push(Block {
                source: Some(found.path),
                ..place.fixed(label, None)
            });
        }
    }
    blocks
}

/// The files that belong in the child's prompt and that [`blocks`] could not show in full.
pub(super) fn unexamined(
    claude: &ClaudeCode,
    agent: Agent<'_>,
    child: &Child<'_>,
) -> Vec<Unexamined> {
    let mut gaps = skills::unexamined(claude, agent);
    if let Some(kept) = &child.memory
        && let Some(path) = &kept.path
        && kept.verdict.takes_effect()
    {
        gaps.extend(unreadable(&claude.workspace, path));
    }
    let files = instructions::read(claude, Options::of(agent.definition).project_context);
    gaps.extend(files.gaps);
    gaps.extend(files.closed_imports);
    gaps.sort_by(|a, b| (&a.path, &a.cause).cmp(&(&b.path, &b.cause)));
    gaps.dedup_by(|a, b| a.path == b.path && a.cause == b.cause);
    gaps
}
