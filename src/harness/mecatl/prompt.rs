//! The blocks of a child's prompt.

use super::call::Delegation;
use super::memory::MEMORY_BYTES;
use super::{Mecatl, parse};
use crate::agent::Place::{FirstMessage, SystemPrompt};
use crate::agent::{Agent, Block, Body, Call, Child, Outcome, Passage, Scope};

fn capped(text: String, max: usize) -> Passage {
    match parse::capped(&text, max) {
        Some(short) => Passage {
            cut: Some(format!("cut from {} to {} bytes", text.len(), short.len())),
            text: short,
        },
        None => Passage::whole(text),
    }
}

fn with_line_feeds(body: &Body) -> String {
    body.masked().replace("\r\n", "\n")
}

pub fn instructions(agent: Agent<'_>) -> Passage {
    let body = &agent.definition.body;
    let text = if agent.source.scope == Scope::Remote {
        body.masked().to_owned()
    } else {
        with_line_feeds(body)
    };
    capped(text, parse::BODY_BYTES)
}

pub fn blocks(mecatl: &Mecatl, agent: Agent<'_>, child: &Child<'_>, call: &Call) -> Vec<Block> {
    let delegation = Delegation::of(call);
    let trusted = mecatl.trust.is_trusted();
    let mut blocks = vec![
        SystemPrompt.fixed("safety rules", Some(500)),
        SystemPrompt.fixed("harness role and a note to finish the task", Some(800)),
    ];
    if !agent.definition.body.raw().is_empty() {
        blocks.push(SystemPrompt.text(
            "instructions, under a heading with the agent's name",
            agent.path,
            instructions(agent),
        ));
    }
    for skill in child
        .skills
        .iter()
        .filter(|skill| skill.verdict.takes_effect())
    {
        if skill.verdict.outcome == Outcome::Unverified {
            let label = format!("skill {}: {}", skill.name, skill.verdict.why);
            blocks.push(SystemPrompt.fixed(label, None));
            continue;
        }
        blocks.push(SystemPrompt.pulled(
            format!("skill {}", skill.name),
            &skill.body,
            Passage::whole(with_line_feeds(&skill.body)),
        ));
    }
    if let Some(memory) = child
        .memory
        .as_ref()
        .filter(|memory| memory.verdict.takes_effect())
    {
        blocks.push(SystemPrompt.fixed(
            "memory heading, a caution that it is data, and fences; lines that imitate these are redacted",
            None,
        ));
        if memory.verdict.outcome == Outcome::Unverified {
            blocks.push(SystemPrompt.fixed(format!("memory: {}", memory.verdict.why), None));
        } else {
            let text = capped(memory.body.masked().to_owned(), MEMORY_BYTES);
            blocks.push(SystemPrompt.pulled("memory", &memory.body, text));
        }
    }
    let notes = [
        (
            delegation.is_member && !delegation.writes && !trusted,
            "note that there is no shell",
            None,
        ),
        (
            !mecatl.config.settings.at(&["guardrails"]).is_null(),
            "guardrail note, if guardrails are on",
            None,
        ),
        (true, "tone and working style", Some(3000)),
        (true, "tool hints and one line for each tool", None),
        (
            true,
            if trusted {
                "environment and git status"
            } else {
                "environment"
            },
            None,
        ),
        (
            true,
            "operator profile, if facts about the user are stored",
            None,
        ),
        (
            child
                .permission_mode
                .as_ref()
                .is_some_and(|(mode, _)| *mode == "plan"),
            "plan-mode reminder",
            None,
        ),
    ];
    blocks.extend(
        notes
            .into_iter()
            .filter(|(holds, ..)| *holds)
            .map(|(_, label, size)| SystemPrompt.fixed(label, size)),
    );
    blocks.extend(super::instructions::gather(mecatl).blocks);
    if delegation.is_member {
        blocks.push(FirstMessage.fixed(
            "identity, roster, a note on fenced data, the team's goal and any lead duties",
            None,
        ));
        blocks.push(FirstMessage.task("role briefing", call));
        blocks.push(FirstMessage.fixed(
            "reporting duties, messages, claimed task and a reminder of the team tools",
            None,
        ));
    } else {
        blocks.extend(call.is_set("output_schema").then(|| {
            FirstMessage.fixed(
                "instruction to answer through SubmitResult, around the task",
                None,
            )
        }));
        blocks.push(FirstMessage.task("task", call));
    }
    blocks
}
