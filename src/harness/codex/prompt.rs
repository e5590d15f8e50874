//! What a child is told, and what the parent is told of each agent.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::config::Config;
use super::extras::Extras;
use super::model::Models;
use super::session::Codex;
use super::trust::Record;
use super::{call, folders};
use crate::agent::{Agent, Block, Body, Call, Definition, Passage, Place, Tier, Unexamined};
use crate::fs::{DirEntry, File};
use crate::harness::kit::cap::{Cap, Unit};
use crate::text::{Untrusted, listed};

const INSTRUCTIONS: [&str; 1] = ["developer_instructions"];
const DEFAULT_PROJECT_DOC_BYTES: usize = 32 << 10;

/// The agent's instructions or, if it has none, those of the configuration.
pub(super) fn instructions(config: &Config, definition: &Definition) -> Passage {
    match config.get(&INSTRUCTIONS).text() {
        Some(text) if definition.body.raw().is_empty() => {
            Passage::whole(Untrusted::prose(text).masked())
        }
        _ => Passage::whole(definition.body.masked()),
    }
}

/// The child's prompt, in order.
pub(super) fn blocks(codex: &Codex, definition: &Definition, call: &Call) -> Vec<Block> {
    let config = &codex.config;
    let mut blocks = vec![
        Place::SystemPrompt.fixed("the descriptions of the tools", None),
        base_prompt(config),
    ];
    let forks = call::forks(config, call);
    if forks {
        let label = "the parent's whole conversation, with its instructions and AGENTS.md files";
        blocks.push(Place::Context.fixed(label, None));
        blocks.push(Place::Context.fixed("a notice that it is now a child", None));
    }
    let models = Models::of(config, definition, call);
    if models.child != models.parent {
        let label = "a notice that the model has changed, with that model's own prompt";
        blocks.push(Place::SystemPrompt.fixed(label, None));
    }
    if !forks || !definition.body.raw().is_empty() {
        blocks.extend(instruction_block(config, definition));
    }
    if !forks {
        blocks.extend(skill_catalogue(config, Extras::of(definition)));
        blocks.push(Place::SystemPrompt.fixed("the rules of the sandbox", Some(4_000)));
        blocks.push(Place::SystemPrompt.fixed("the groups of tools that load on demand", None));
    }
    blocks.push(Place::SystemPrompt.fixed("how to work in a team of agents", Some(2_500)));
    if !forks {
        blocks.extend(instruction_files(codex));
        blocks.push(Place::Context.fixed("the folder, the shell and the date", None));
    }
    blocks.push(Place::FirstMessage.task("task", call));
    blocks
}

fn base_prompt(config: &Config) -> Block {
    for key in ["model_instructions_file", "instructions"] {
        if let Some(layer) = config.origin(&[key]) {
            return Block {
                source: Some(layer.path.clone()),
                ..Place::SystemPrompt.fixed(
                    format!("the parent's base prompt, which `{key}` replaces"),
                    None,
                )
            };
        }
    }
    Place::SystemPrompt.fixed("the parent's base prompt", Some(18_000))
}

fn instruction_block(config: &Config, definition: &Definition) -> Option<Block> {
    let passage = instructions(config, definition);
    if definition.body.raw().is_empty() {
        let path = &config.origin(&INSTRUCTIONS)?.path;
        let label = "the configured instructions, since the agent has none";
        return Some(Place::SystemPrompt.text(label, Some(path), passage));
    }
    let path = definition.body.file().map(|file| &*file.path);
    Some(Place::SystemPrompt.text("instructions", path, passage))
}

fn skill_catalogue(config: &Config, extras: &Extras) -> Option<Block> {
    const MAX_NAMED: usize = 8;
    if !extras.lists_skills || config.get(&["skills", "include_instructions"]).is_false() {
        return None;
    }
    let label = match extras.hidden_skills.as_slice() {
        [] => "the list of skills".to_owned(),
        hidden => format!("the list of skills, without {}", listed(hidden, MAX_NAMED)),
    };
    Some(Place::SystemPrompt.fixed(label, None))
}

/// The names of a folder's instruction file. Codex reads only the first that it finds.
pub(super) fn instruction_names(config: &Config) -> Vec<&str> {
    let mut names = vec!["AGENTS.override.md", "AGENTS.md"];
    let fallbacks = config.get(&["project_doc_fallback_filenames"]).texts();
    // A name with folders in it could lead to any of the user's files.
    names.extend(fallbacks.filter(|name| {
        Path::new(name)
            .file_name()
            .is_some_and(|last| last == *name)
    }));
    names
}

fn first_in(codex: &Codex, folder: &Path, names: &[&str]) -> Option<Arc<DirEntry>> {
    let mut entries = names
        .iter()
        .filter_map(|name| codex.workspace.files.find(&folder.join(name)));
    entries.find(|entry| entry.is_file())
}

fn users_file(codex: &Codex) -> Option<Arc<DirEntry>> {
    let folder: PathBuf = folders::USER.resolve(&codex.workspace)?;
    first_in(codex, &folder, &["AGENTS.override.md", "AGENTS.md"])
}

/// One file for each folder, from the project's top down to the workspace.
fn project_files(codex: &Codex) -> Vec<Arc<DirEntry>> {
    if codex.config.record == Record::Untrusted {
        return Vec::new();
    }
    let names = instruction_names(&codex.config);
    let mut files: Vec<_> = codex
        .config
        .project_folders(&codex.workspace)
        .filter_map(|folder| first_in(codex, folder, &names))
        .collect();
    files.reverse();
    files
}

fn instruction_files(codex: &Codex) -> Vec<Block> {
    let files = &codex.workspace.files;
    let mut blocks = Vec::new();
    if let Some(file) = users_file(codex).and_then(|entry| files.read(&entry).ok()) {
        blocks.push(file_block(
            "your instructions",
            &file,
            Passage::whole(file.masked()),
        ));
    }
    let configured = codex.config.get(&["project_doc_max_bytes"]).number();
    let mut room = configured.map_or(DEFAULT_PROJECT_DOC_BYTES, |bytes| bytes as usize);
    for entry in project_files(codex) {
        if let Ok(file) = files.read(&entry)
            && room > 0
            && !file.raw().trim().is_empty()
        {
            let cap = Cap {
                limit: room,
                unit: Unit::Bytes,
                has_ellipsis: false,
            };
            room = room.saturating_sub(file.raw().len());
            let passage = cap.apply(file.raw(), file.masked());
            blocks.push(file_block("project instructions", &file, passage));
        }
    }
    blocks
}

fn file_block(label: &'static str, file: &Arc<File>, passage: Passage) -> Block {
    Place::Context.pulled(label, &Body::of(file, file.raw()), passage)
}

/// The instruction files that reach a child, and that muster cannot read.
pub(super) fn unexamined(codex: &Codex) -> Vec<Unexamined> {
    let mut found = Vec::new();
    for entry in users_file(codex).into_iter().chain(project_files(codex)) {
        if let Err(error) = codex.workspace.files.read(&entry) {
            found.push(Unexamined::new(&entry.path, error));
        }
    }
    found
}

/// What the parent is told of each agent. It is told of none until there is one that is not built in.
pub(super) fn advertisements(roster: &[Agent<'_>]) -> Vec<Option<Passage>> {
    let has_custom = roster
        .iter()
        .any(|agent| agent.source.tier != Tier::BuiltIn);
    let agents = roster.iter();
    agents
        .map(|agent| has_custom.then(|| advertisement(agent.definition)))
        .collect()
}

fn advertisement(definition: &Definition) -> Passage {
    let mut text = format!(
        "{}: {{\n{}\n",
        definition.name.masked(),
        definition.description.masked()
    );
    let effort = &Extras::of(definition).effort;
    for (what, value) in [("model", &definition.model), ("reasoning effort", effort)] {
        if let Some(value) = value {
            text += &format!(
                "⟦a note that its {what} is `{}`⟧\n",
                Untrusted::prose(value).masked()
            );
        }
    }
    Passage::whole(text + "}")
}
