//! The child's prompt, block by block.

use super::config::Config;
use super::instructions::{self, Instructions};
use crate::agent::{Block, Body, Call, Child, Content, Definition, Passage, Place, Unexamined};
use crate::fs::ReadError;
use crate::text::Untrusted;
use crate::workspace::Workspace;

const STOCK_PROMPT_BYTES: usize = 9_000;
const ENVIRONMENT_BYTES: usize = 400;

/// The blocks, in order.
pub(super) fn blocks(
    workspace: &Workspace,
    config: &Config,
    definition: &Definition,
    child: &Child<'_>,
    call: &Call,
) -> Vec<Block> {
    let system = Place::SystemPrompt;
    let mut blocks = vec![
        own_prompt(&definition.body),
        system.fixed(
            "the model, folder, platform and date",
            Some(ENVIRONMENT_BYTES),
        ),
    ];
    for file in instructions::files(workspace, config) {
        blocks.extend(instruction_block(workspace, &file));
    }
    for list in config.layers.every(&["instructions"]) {
        for address in list.texts().filter(|item| instructions::is_address(item)) {
            let label = format!("instructions fetched from {}", Untrusted::command(address));
            blocks.push(system.fixed(label, None));
        }
    }
    if !child.server_names().is_empty() {
        blocks.push(system.fixed("any instructions from the MCP servers", None));
    }
    if child.has_tool("skill") {
        blocks.push(system.fixed("the names and descriptions of the skills", None));
    }

    blocks.push(Place::FirstMessage.task("task", call));
    let mut words = call.prompt.iter().flat_map(|task| task.split_whitespace());
    if words.any(|word| word.starts_with('@')) {
        let label = "the text of each file that the task names as @path";
        blocks.push(Place::FirstMessage.fixed(label, None));
    }
    blocks
}

fn own_prompt(body: &Body) -> Block {
    let system = Place::SystemPrompt;
    if !body.is_known() {
        return system.fixed("the built-in agent's instructions", None);
    }
    if body.raw().is_empty() {
        let label = "OpenCode's stock prompt for the model, since the agent has none";
        return system.fixed(label, Some(STOCK_PROMPT_BYTES));
    }
    // After a merge, the body may come from another file than the agent's own.
    let path = body.file().map(|file| &*file.path);
    system.text("instructions", path, Passage::whole(body.masked()))
}

fn instruction_block(workspace: &Workspace, instructions: &Instructions) -> Option<Block> {
    const LABEL: &str = "instruction file";
    let entry = &instructions.entry;
    if instructions.is_private {
        let mut block = Place::SystemPrompt.text(LABEL, Some(&entry.path), Passage::default());
        block.content = Content::Hidden {
            bytes: entry.size() as usize,
        };
        return Some(block);
    }
    let file = workspace.files.read(entry).ok()?;
    let body = Body::of(&file, file.raw());
    let passage = Passage::whole(body.masked());
    (!file.raw().is_empty()).then(|| Place::SystemPrompt.pulled(LABEL, &body, passage))
}

/// The instruction files that muster could not read.
pub(super) fn unexamined(workspace: &Workspace, config: &Config) -> Vec<Unexamined> {
    let mut unexamined = Vec::new();
    for Instructions { entry, is_private } in instructions::files(workspace, config) {
        if !is_private
            && let Err(error) = workspace.files.read(&entry)
            && !matches!(error, ReadError::Dangling | ReadError::Folder)
        {
            unexamined.push(Unexamined::new(&entry.path, error));
        }
    }
    unexamined
}
