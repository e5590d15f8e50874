//! The blocks of a child's prompt, and the parent's list of agents.

use std::path::Path;

use super::config::Config;
use super::given::BUILT_IN;
use super::parse::OMIT_INSTRUCTIONS;
use super::{ClaudeCode, child, instructions, model, session_hooks, skills};
use crate::agent::Place::{Context, FirstMessage, SystemPrompt};
use crate::agent::{Agent, Block, Body, Call, Child, Passage, Place, Skill, Unexamined};
use crate::fs::ReadError;
use crate::workspace::Workspace;

const MEMORY_LINES: usize = 200;
const MEMORY_BYTES: usize = 25_000;

pub fn body(claude: &ClaudeCode, agent: Agent<'_>) -> Passage {
    let text = agent.definition.body.masked();
    let Some((_, root)) = &agent.source.package else {
        return Passage::whole(text);
    };
    let text = text.replace("${CLAUDE_PLUGIN_ROOT}", &root.to_string_lossy());
    let text = text.replace(
        "${CLAUDE_PROJECT_DIR}",
        &claude.workspace.root.to_string_lossy(),
    );
    let has_data_folder = text.contains("${CLAUDE_PLUGIN_DATA}");
    Passage {
        text,
        cut: has_data_folder
            .then(|| "${CLAUDE_PLUGIN_DATA} becomes a path that muster does not know".to_owned()),
    }
}

fn memory(body: &Body) -> Passage {
    let text = body.masked();
    let lines: usize = text
        .split_inclusive('\n')
        .take(MEMORY_LINES)
        .map(str::len)
        .sum();
    let kept = text[..text.floor_char_boundary(lines.min(MEMORY_BYTES))].trim_end();
    Passage {
        text: kept.to_owned(),
        cut: (kept.len() < text.len())
            .then(|| format!("cut from {} bytes to 200 lines or about 25 KB", text.len())),
    }
}

fn skill(skill: &Skill) -> Passage {
    let folder = skill
        .body
        .file()
        .and_then(|file| file.path.parent())
        .unwrap_or(Path::new(""));
    Passage {
        text: skill
            .body
            .masked()
            .replace("$ARGUMENTS", "")
            .replace("${CLAUDE_SKILL_DIR}", &folder.to_string_lossy()),
        cut: (!skill.commands.is_empty())
            .then(|| "each command is run, and its output takes its place".to_owned()),
    }
}

pub fn blocks(claude: &ClaudeCode, agent: Agent<'_>, child: &Child<'_>, call: &Call) -> Vec<Block> {
    let definition = agent.definition;
    let has = |name: &str| child.granted().any(|tool| tool.name == name);
    let is_older = child
        .model
        .inputs
        .iter()
        .any(|input| input.decided && model::is_older(&input.value));
    let surroundings = if has("Skill") {
        "deferred tools, environment, model name and skill catalogue"
    } else {
        "deferred tools, environment and model name"
    };
    let mut blocks = vec![SystemPrompt.fixed("billing marker and a one-sentence identity", None)];
    blocks.push(match definition.has(BUILT_IN) {
        true => SystemPrompt.fixed("the built-in agent's instructions", None),
        false => SystemPrompt.text("instructions", agent.path, body(claude, agent)),
    });
    if let Some(found) = child
        .memory
        .as_ref()
        .filter(|memory| memory.verdict.takes_effect())
    {
        blocks.push(SystemPrompt.fixed("guidance on using memory", Some(13_000)));
        blocks.extend(
            (!found.body.raw().is_empty())
                .then(|| SystemPrompt.pulled("memory", &found.body, memory(&found.body))),
        );
    }
    blocks.push(SystemPrompt.fixed(
        "notes on approval, paths, reporting and privacy",
        Some(1700),
    ));
    if is_older {
        blocks.extend(start_hooks(claude, agent, child, FirstMessage));
    }
    blocks.extend(is_older.then(|| FirstMessage.fixed(surroundings, Some(800))));
    if gets_instruction_files(agent) {
        let files = instructions::files(claude, definition.has(OMIT_INSTRUCTIONS));
        blocks.extend(files.bodies.iter().map(|body| {
            FirstMessage.pulled("instruction file", body, instructions::passage(body))
        }));
        blocks.extend(
            claude
                .config
                .in_repository
                .then(|| FirstMessage.fixed("git status", None)),
        );
    }
    blocks.extend(is_older.then(|| FirstMessage.fixed("the date", None)));
    blocks
        .extend(has("Bash").then(|| FirstMessage.fixed("commit attribution guidance", Some(600))));
    blocks.push(FirstMessage.task("task", call));
    for loaded in child
        .skills
        .iter()
        .filter(|skill| skill.verdict.takes_effect() && skill.body.file().is_some())
    {
        blocks.push(FirstMessage.pulled(
            format!("skill {}, after a marker and its folder", loaded.name),
            &loaded.body,
            skill(loaded),
        ));
    }
    if !is_older {
        blocks.extend(start_hooks(claude, agent, child, Context));
    }
    blocks.extend(
        (!is_older).then(|| Context.fixed(format!("{surroundings}, then the date"), Some(800))),
    );
    blocks
}

fn gets_instruction_files(agent: Agent<'_>) -> bool {
    !agent.definition.has(BUILT_IN) || agent.definition.name.raw() != "Explore"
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
        if found.hook.event == session_hooks::START && found.hook.verdict.takes_effect() {
            let label = "any `additionalContext` that a SubagentStart hook prints";
            blocks.push(Block {
                source: Some(found.path),
                ..place.fixed(label, None)
            });
        }
    }
    blocks
}

/// Why muster cannot read the file at `path`, if there is one that Claude Code may read.
pub fn unreadable(workspace: &Workspace, path: &Path) -> Option<Unexamined> {
    let found = workspace.files.find(path)?;
    match workspace.files.read(&found) {
        Ok(_) | Err(ReadError::Folder | ReadError::Dangling) => None,
        Err(error) => Some(Unexamined::new(path, error)),
    }
}

/// The files that belong in the child's prompt and that [`blocks`] could not show in full.
pub fn unexamined(claude: &ClaudeCode, agent: Agent<'_>, child: &Child<'_>) -> Vec<Unexamined> {
    let mut gaps = skills::unexamined(claude, agent);
    if let Some(memory) = &child.memory
        && let Some(path) = &memory.path
        && memory.verdict.takes_effect()
    {
        gaps.extend(unreadable(&claude.workspace, path));
    }
    if gets_instruction_files(agent) {
        let files = instructions::files(claude, agent.definition.has(OMIT_INSTRUCTIONS));
        gaps.extend(files.gaps);
        gaps.extend(files.closed_imports);
    }
    gaps.sort_by(|a, b| (&a.path, &a.cause).cmp(&(&b.path, &b.cause)));
    gaps.dedup_by(|a, b| a.path == b.path && a.cause == b.cause);
    gaps
}

pub fn advertisement(config: &Config, agent: Agent<'_>) -> Option<Passage> {
    let definition = agent.definition;
    let tools = definition
        .tools
        .as_ref()
        .map_or_else(|| "all tools".to_owned(), |tools| tools.join(", "));
    let line = format!(
        "{}: {} ({tools})",
        definition.name.masked(),
        definition.description.masked()
    );
    child::denying_rule(config, definition.name.raw())
        .is_none()
        .then(|| Passage::whole(line))
}
