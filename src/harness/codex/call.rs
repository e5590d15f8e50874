//! The arguments of `spawn_agent`, and the calls that Codex refuses whichever agent they name.

use serde_json::Value;

use super::config::Config;
use super::data::{DATA, ModelClass};
use super::model;
use crate::agent::{Call, Refusal};

/// Which of its two tools for delegation Codex gives the parent.
#[derive(Clone, Copy, PartialEq, Eq)]
enum SpawnTool {
    /// `collaboration.spawn_agent`.
    Newer,
    /// `multi_agent_v1.spawn_agent`.
    Older,
}

fn spawn_tool(config: &Config, call: &Call) -> SpawnTool {
    let class = model::class_of(model::of_parent(config, call));
    if class >= ModelClass::Delegating || config.feature("multi_agent_v2") == Some(true) {
        return SpawnTool::Newer;
    }
    SpawnTool::Older
}

/// Whether the call was given whole. One that is made of flags has no arguments to be wrong.
pub(super) fn is_pasted(call: &Call) -> bool {
    !call.arguments.is_empty()
}

/// Whether the child gets the parent's conversation.
pub(super) fn forks(config: &Config, call: &Call) -> bool {
    match spawn_tool(config, call) {
        SpawnTool::Newer => {
            is_pasted(call) && call.text("fork_turns").map(str::trim) != Some("none")
        }
        SpawnTool::Older => call.is_set("fork_context"),
    }
}

/// Why Codex refuses the call, whichever agent it names.
pub(super) fn refusal(config: &Config, call: &Call) -> Option<Refusal> {
    let tool = spawn_tool(config, call);
    if config.get(&["agents", "enabled"]).is_false()
        && config.feature("multi_agent_v2") != Some(true)
    {
        return Some(switched_off("agents.enabled"));
    }
    if tool == SpawnTool::Older && config.feature("multi_agent") == Some(false) {
        return Some(switched_off("features.multi_agent"));
    }
    let has_no_task = match &call.prompt {
        Some(task) => task.trim().is_empty(),
        None => is_pasted(call),
    };
    if has_no_task {
        return Some(refused(
            "its `message` is missing or blank",
            "give the call a `message`",
        ));
    }
    match tool {
        SpawnTool::Newer if is_pasted(call) => refusal_of_newer(call),
        SpawnTool::Older if call.is_set("fork_context") && call.agent.is_some() => Some(refused(
            "a child that gets the parent's conversation cannot be another agent",
            "leave out `fork_context` or `agent_type`",
        )),
        _ => None,
    }
}

fn refusal_of_newer(call: &Call) -> Option<Refusal> {
    for key in call.arguments.keys() {
        let is_known = DATA.table.call.iter().any(|argument| argument.name == key);
        if !is_known || key == "fork_context" {
            return Some(refused(
                &format!("this parent's tool has no `{key}`"),
                "leave it out",
            ));
        }
    }
    let task_name = call.arguments.get("task_name").and_then(Value::as_str);
    if !task_name.is_some_and(is_task_name) {
        return Some(refused(
            "its `task_name` is missing or is not a name that Codex allows",
            "give it a `task_name` of lower-case letters, digits and underscores, other than `root`",
        ));
    }
    match call.text("fork_turns").map(str::trim) {
        None | Some("all" | "none") => None,
        Some(_) => Some(refused(
            "it does not know this value of `fork_turns`",
            "write `all` or `none`",
        )),
    }
}

fn is_task_name(name: &str) -> bool {
    let is_plain = name
        .bytes()
        .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'));
    is_plain && !matches!(name, "" | "root")
}

fn refused(why: &str, remedy: &'static str) -> Refusal {
    Refusal::new(format!("Codex refuses the call because {why}"), remedy)
}

fn switched_off(key: &str) -> Refusal {
    Refusal::new(
        format!("the parent cannot delegate, because config.toml sets `{key}` to false"),
        "remove that setting",
    )
}
