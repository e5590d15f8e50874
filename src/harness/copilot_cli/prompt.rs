//! The blocks of a child's prompt, and what else surrounds it.

use std::path::PathBuf;

use super::config::Config;
use super::data::DATA;
use super::folders::in_user_folder;
use super::options::Options;
use super::session::CopilotCli;
use super::{built_in, model};
use crate::agent::Place::{FirstMessage, SystemPrompt};
use crate::agent::{
    Agent, Block, Body, Call, Child, Outcome, Passage, SessionHook, Surroundings, Tier, Unexamined,
    Verdict,
};
use crate::fs::{Kind, Links, Walk};
use crate::workspace::Workspace;

/// The observed size of Copilot CLI's own rules, in bytes.
const RULES_BYTES: usize = 2_200;

/// The instruction files of a project's folder, in the order in which a child gets them.
pub(super) const INSTRUCTION_FILES: [&str; 4] = [
    ".github/copilot-instructions.md",
    "AGENTS.md",
    "CLAUDE.md",
    "GEMINI.md",
];

/// A project's folders of further instructions, each with the ending of the files that count.
pub(super) const INSTRUCTION_FOLDERS: [(&str, &str); 2] = [
    (".github/instructions", ".instructions.md"),
    (".claude/rules", ".md"),
];

/// The body with its placeholders replaced. The names of tools are the parent's.
pub(super) fn body(workspace: &Workspace, agent: Agent<'_>, call: &Call) -> Passage {
    if built_in::started_by(agent, call).is_some() {
        return Passage::default();
    }
    let text = agent.definition.body.masked().replace("\r\n", "\n");
    if !text.contains("{{") {
        return Passage::whole(text);
    }
    let is_newer_gpt = call
        .parent_model
        .as_deref()
        .is_some_and(model::is_newer_gpt);
    let text = text
        .replace("{{grepToolName}}", if is_newer_gpt { "rg" } else { "grep" })
        .replace("{{globToolName}}", "glob")
        .replace("{{shellToolName}}", "bash")
        .replace("{{cwd}}", &workspace.root.to_string_lossy());
    let mut passage = Passage::whole(text);
    if passage.text.contains("{{shellCommandExamples}}") {
        let note = "{{shellCommandExamples}} becomes Copilot CLI's own examples of commands";
        passage.cut = Some(note.to_owned());
    }
    passage
}

/// The child's whole prompt.
pub(super) fn blocks(
    config: &Config,
    agent: Agent<'_>,
    child: &Child<'_>,
    call: &Call,
) -> Vec<Block> {
    let mut blocks = vec![match built_in::started_by(agent, call) {
        Some(_) => SystemPrompt.fixed("the built-in agent's instructions", None),
        None => SystemPrompt.text(
            "instructions",
            agent.path,
            body(&config.workspace, agent, call),
        ),
    }];
    if child.has_tool("skill") {
        blocks.push(SystemPrompt.fixed("guidance for its tools, and the skill catalogue", None));
    } else if child.granted().next().is_some() {
        blocks.push(SystemPrompt.fixed("guidance for its tools", None));
    }
    blocks.push(SystemPrompt.fixed("Copilot CLI's rules", Some(RULES_BYTES)));
    for body in instructions(config, agent).0 {
        let passage = Passage::whole(body.masked());
        blocks.push(SystemPrompt.pulled("instruction file", &body, passage));
    }
    blocks.push(SystemPrompt.fixed("the folder, the system and the top-level files", None));

    blocks.push(FirstMessage.fixed("the time", None));
    for skill in child.skills.iter().filter(|skill| skill.body.is_known()) {
        let passage = Passage::whole(skill.body.masked());
        blocks.push(FirstMessage.pulled(format!("skill {}", skill.name), &skill.body, passage));
    }
    blocks.push(FirstMessage.task("task", call));
    blocks
}

/// The instruction files that the agent asks for, and what muster could not examine of them.
fn instructions(config: &Config, agent: Agent<'_>) -> (Vec<Body>, Vec<Unexamined>) {
    let (mut bodies, mut gaps) = (Vec::new(), Vec::new());
    if !Options::of(agent.definition).includes_instructions {
        return (bodies, gaps);
    }
    let files = &config.workspace.files;
    for path in instruction_paths(config, &mut gaps) {
        let Some(entry) = files
            .find(&path)
            .filter(|entry| entry.kind != Kind::Dangling)
        else {
            continue;
        };
        match files.read(&entry) {
            Ok(file) => {
                if file.raw().lines().any(|line| line.starts_with('@')) {
                    let cause = "the files that it imports with `@` reach the child too";
                    gaps.push(Unexamined::new(&path, cause));
                }
                bodies.push(Body::of(&file, file.raw().trim()));
            }
            Err(error) => gaps.push(Unexamined::new(&path, error)),
        }
    }
    (bodies, gaps)
}

fn instruction_paths(config: &Config, gaps: &mut Vec<Unexamined>) -> Vec<PathBuf> {
    let workspace = &config.workspace;
    let mut paths = Vec::new();
    paths.extend(in_user_folder("copilot-instructions.md").resolve(workspace));
    let mut folders = Vec::new();
    let user_folder = in_user_folder("instructions").resolve(workspace);
    folders.extend(user_folder.map(|folder| (folder, ".instructions.md")));
    for project in config.folders.of_project() {
        paths.extend(INSTRUCTION_FILES.map(|name| project.join(name)));
        folders.extend(INSTRUCTION_FOLDERS.map(|(name, ending)| (project.join(name), ending)));
    }
    for (folder, ending) in folders {
        let walk = workspace.files.walk(&folder, Links::Follow);
        let walk = walk.unwrap_or_else(|cause| Walk::of_unlistable(&folder, cause));
        for (entry, _) in walk.found {
            if entry.name().as_encoded_bytes().ends_with(ending.as_bytes()) {
                paths.push(entry.path.to_path_buf());
            }
        }
        for gap in walk.gaps {
            gaps.push(Unexamined::new(&gap.path, gap.cause));
        }
    }
    paths
}

/// The session's own hooks, and the files that muster could not examine.
pub(super) fn surroundings(copilot: &CopilotCli, agent: Agent<'_>) -> Surroundings {
    let config = &copilot.config;
    let mut found = Surroundings {
        unexamined: instructions(config, agent).1,
        ..Surroundings::default()
    };
    if !agent.definition.skills.is_empty() {
        found.unexamined.extend(copilot.skills().gaps.clone());
    }
    for file in &config.hook_files {
        for hook in &file.hooks {
            let event = hook.event.as_str();
            if DATA.events.firing.contains(&event) || DATA.events.delegating.contains(&event) {
                let mut hook = hook.clone();
                hook.verdict = session_hook_verdict(config, file.tier);
                let path = file.path.clone();
                found.hooks.push(SessionHook { hook, path });
            }
        }
    }
    found
}

fn session_hook_verdict(config: &Config, tier: Tier) -> Verdict {
    if config.disables_hooks() {
        Outcome::Withheld.because("`disableAllHooks` in the project's settings switches it off")
    } else if tier == Tier::Project && !config.is_trusted() {
        Outcome::Untrusted.because("it runs only once the folder is trusted")
    } else {
        Outcome::Unverified
            .because("it is a hook of the whole session, and may fire for this child")
    }
}
