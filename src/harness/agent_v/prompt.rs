//! The instance's prompt. A type's instructions go into the first message, after the brief.

use super::call::path_scope;
use super::instructions;
use crate::agent::Place::{FirstMessage, SystemPrompt};
use crate::agent::{Agent, Block, Call};

/// The size of `<agent_type>` with the fixed line under it.
const OPENING_BYTES: usize = 135;
const CLOSING_BYTES: usize = "</agent_type>".len();

/// The blocks of the prompt, in order.
pub(super) fn blocks(agent: Agent<'_>, call: &Call) -> Vec<Block> {
    let call_with_brief = Call {
        prompt: call.prompt.as_deref().map(|goal| brief(goal, call)),
        ..Call::default()
    };
    let mut blocks = vec![
        SystemPrompt.fixed(
            "Agent V's usual system prompt, to which the agent adds nothing",
            None,
        ),
        FirstMessage.task("brief", &call_with_brief),
    ];
    // A call that names no type starts the general helper, which gets only the brief.
    if call.agent.is_none() {
        return blocks;
    }

    blocks.push(FirstMessage.fixed(
        "an opening agent_type tag, and a line that names the agent",
        Some(OPENING_BYTES),
    ));
    let body = &agent.definition.body;
    if !body.raw().is_empty() {
        let passage = instructions::as_delivered(body);
        blocks.push(FirstMessage.text("instructions", agent.path, passage));
    }
    blocks.push(FirstMessage.fixed("the closing agent_type tag", Some(CLOSING_BYTES)));
    blocks
}

/// The text that Agent V makes of the call's arguments. What a call leaves out is copied from its goal.
///
/// A call with only the goal `Fix it` gives:
///
/// ```text
/// Outcome: Fix it
///
/// Sub-tasks:
/// 1. Fix it
///
/// Done when: Fix it
/// ```
fn brief(goal: &str, call: &Call) -> String {
    let outcome = call.text("outcome").unwrap_or(goal);
    let done_when = call.text("done_when").unwrap_or(goal);
    let mut sub_tasks = call.texts("sub_tasks");
    if sub_tasks.is_empty() {
        sub_tasks.push(goal);
    }

    let mut lines = vec![format!("Outcome: {outcome}\n\nSub-tasks:")];
    for (index, sub_task) in sub_tasks.iter().enumerate() {
        lines.push(format!("{}. {sub_task}", index + 1));
    }
    lines.push(format!("\nDone when: {done_when}"));

    let paths = path_scope(call);
    if !paths.is_empty() {
        lines.push(format!("Paths: {}", paths.join(", ")));
    }
    let is_goal_said = goal == outcome || goal == done_when || sub_tasks.contains(&goal);
    if !is_goal_said {
        lines.push(goal.to_owned());
    }
    lines.join("\n")
}
