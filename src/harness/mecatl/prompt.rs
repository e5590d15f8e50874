//! The blocks of a child's prompt.

use super::call::Delegation;
use super::child::permission_mode::Mode;
use super::setup::Mecatl;
use super::{caps, context, memory, skills};
use crate::agent::Place::{FirstMessage, SystemPrompt};
use crate::agent::{
    Agent, Block, Body, Call, Child, Memory, Outcome, Passage, Scope, Skill, Surroundings,
};

/// The body as the child receives it.
pub(super) fn instructions(agent: Agent<'_>) -> Passage {
    let body = &agent.definition.body;
    // Line ends are changed when a file is split, which never happens to a served definition.
    if agent.source.scope == Scope::Remote {
        return caps::BODY.apply(body.raw(), body.masked());
    }
    let text = with_line_feeds(body);
    caps::BODY.apply(&text, &text)
}

/// The child's prompt, in order.
pub(super) fn blocks(
    mecatl: &Mecatl,
    agent: Agent<'_>,
    child: &Child<'_>,
    call: &Call,
) -> Vec<Block> {
    let mut blocks = vec![
        SystemPrompt.fixed("safety rules", Some(500)),
        SystemPrompt.fixed(
            "Mecatl's description of the role, and a note to finish the task",
            Some(800),
        ),
    ];
    if !agent.definition.body.raw().is_empty() {
        let label = "instructions, under a heading with the agent's name";
        blocks.push(SystemPrompt.text(label, agent.path, instructions(agent)));
    }
    for skill in &child.skills {
        if skill.verdict.takes_effect() {
            blocks.push(skill_block(skill));
        }
    }
    if let Some(memory) = &child.memory
        && memory.verdict.takes_effect()
    {
        let label = "a heading, a caution that memory is only data, and fences; Mecatl redacts lines of memory that imitate these";
        blocks.push(SystemPrompt.fixed(label, None));
        blocks.push(memory_block(memory));
    }
    add_closing_notes(mecatl, agent, Delegation::of(call), &mut blocks);
    blocks.extend(context::gather(mecatl).blocks);
    add_first_message(call, &mut blocks);
    blocks
}

/// The files that may be part of the prompt, and that muster could not examine.
pub(super) fn surroundings(mecatl: &Mecatl, child: &Child<'_>) -> Surroundings {
    let mut unexamined = context::gather(mecatl).unexamined;
    for skill in &child.skills {
        if let Some(file) = skills::unexamined(mecatl, skill) {
            unexamined.push(file);
        }
    }
    if let Some(file) = child.memory.as_ref().and_then(memory::unexamined) {
        unexamined.push(file);
    }
    Surroundings {
        // Mecatl's settings have no hooks.
        hooks: Vec::new(),
        unexamined,
    }
}

fn with_line_feeds(body: &Body) -> String {
    body.masked().replace("\r\n", "\n")
}

fn skill_block(skill: &Skill<'_>) -> Block {
    if skill.verdict.outcome == Outcome::Unverified {
        return SystemPrompt.fixed(format!("skill {}: {}", skill.name, skill.verdict.why), None);
    }
    let text = Passage::whole(with_line_feeds(&skill.body));
    SystemPrompt.pulled(format!("skill {}", skill.name), &skill.body, text)
}

fn memory_block(memory: &Memory) -> Block {
    if memory.verdict.outcome == Outcome::Unverified {
        return SystemPrompt.fixed(format!("memory: {}", memory.verdict.why), None);
    }
    let text = caps::MEMORY.apply(memory.body.raw(), memory.body.masked());
    SystemPrompt.pulled("memory", &memory.body, text)
}

/// Adds Mecatl's own text at the end of the system prompt.
fn add_closing_notes(
    mecatl: &Mecatl,
    agent: Agent<'_>,
    delegation: Delegation,
    blocks: &mut Vec<Block>,
) {
    let is_trusted = mecatl.trust.is_trusted();
    if delegation == Delegation::ReadOnlyMember && !is_trusted {
        blocks.push(SystemPrompt.fixed("a note that there is no shell", None));
    }
    if !mecatl.config.settings.at(&["guardrails"]).is_null() {
        blocks.push(SystemPrompt.fixed("a note on guardrails, if they are switched on", None));
    }
    blocks.push(SystemPrompt.fixed("tone and working style", Some(3000)));
    blocks.push(SystemPrompt.fixed("tool hints and one line for each tool", None));
    if is_trusted {
        blocks.push(SystemPrompt.fixed("environment and git status", None));
    } else {
        blocks.push(SystemPrompt.fixed("environment", None));
    }
    blocks.push(SystemPrompt.fixed(
        "a profile of the user, if Mecatl has stored facts about them",
        None,
    ));
    if Mode::of_child(agent.definition, delegation) == Mode::Plan {
        blocks.push(SystemPrompt.fixed("a reminder of plan mode", None));
    }
}

fn add_first_message(call: &Call, blocks: &mut Vec<Block>) {
    if Delegation::of(call).is_member() {
        let opening = "who the member and its teammates are, a note on fenced data, the team's goal, and a lead's duties";
        let closing = "how to report, messages from teammates, the claimed task, and a reminder of the team tools";
        blocks.push(FirstMessage.fixed(opening, None));
        blocks.push(FirstMessage.task("role briefing", call));
        blocks.push(FirstMessage.fixed(closing, None));
        return;
    }
    if call.is_set("output_schema") {
        let label = "an instruction to answer through SubmitResult, wrapped around the task";
        blocks.push(FirstMessage.fixed(label, None));
    }
    blocks.push(FirstMessage.task("task", call));
}
