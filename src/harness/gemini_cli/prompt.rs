//! What a child is told, and what the parent is told of it.

use std::sync::Arc;

use super::context::Context;
use super::remote::Remote;
use super::session::Gemini;
use super::template;
use crate::agent::{Agent, Block, Body, Call, Child, Passage, Place};
use crate::fs::File;
use crate::text::js_trim;

const PRECEDENCE_BYTES: usize = 800;
const FINISHING_BYTES: usize = 900;

/// The child's prompt, in order.
pub(super) fn blocks(
    gemini: &Gemini,
    agent: Agent<'_>,
    child: &Child<'_>,
    call: &Call,
) -> Vec<Block> {
    if agent.definition.extras::<Remote>().is_some() {
        return vec![Place::FirstMessage.task("task", call)];
    }
    let system = Place::SystemPrompt;
    let context = Context::read(gemini);
    let mut blocks = vec![instructions(agent)];
    if child.has_tool("activate_skill") {
        blocks.push(system.fixed("the names and descriptions of the skills", None));
    }
    if !context.of_user.is_empty() {
        blocks.push(system.fixed("which instructions take precedence", Some(PRECEDENCE_BYTES)));
    }
    add_files(&mut blocks, system, "your context", &context.of_user);
    blocks.push(system.fixed(
        "the workspace's path, and a tree of up to 200 entries",
        None,
    ));
    blocks.push(system.fixed("rules on finishing the task", Some(FINISHING_BYTES)));

    let first = Place::FirstMessage;
    add_files(
        &mut blocks,
        first,
        "an extension's context",
        &context.of_extensions,
    );
    add_files(
        &mut blocks,
        first,
        "the project's context",
        &context.of_project,
    );
    blocks.push(first.task("task", call));
    blocks
}

fn instructions(agent: Agent<'_>) -> Block {
    let body = &agent.definition.body;
    if !body.is_known() {
        return Place::SystemPrompt.fixed("the built-in instructions", None);
    }
    let label = if template::has_known_placeholder(body) {
        "instructions, before their placeholders are filled in"
    } else {
        "instructions"
    };
    Place::SystemPrompt.text(label, agent.path, Passage::whole(body.masked()))
}

fn add_files(blocks: &mut Vec<Block>, place: Place, label: &'static str, files: &[Arc<File>]) {
    for file in files {
        let body = Body::of(file, js_trim(file.raw()));
        blocks.push(place.pulled(label, &body, Passage::whole(body.masked())));
    }
}

/// The agent's entry in the parent's system prompt. Nothing is escaped, and runs of blank lines become one.
pub(super) fn roster_entry(agent: Agent<'_>) -> Passage {
    let name = agent.definition.name.masked();
    let mut description = agent.definition.description.masked().into_owned();
    while description.contains("\n\n\n") {
        description = description.replace("\n\n\n", "\n\n");
    }
    Passage::whole(format!(
        "<subagent>\n  <name>{name}</name>\n  <description>{description}</description>\n</subagent>"
    ))
}
