//! Puts a child together from its parts.

mod authority;
mod model;
pub(super) mod permission_mode;
mod provider;
mod refusal;
mod router;
mod tools;

use serde_json::Value;

use super::call::Delegation;
use super::setup::Mecatl;
use super::{memory, skills};
use crate::agent::{Call, Child, Definition, Outcome, Server, Verdict};
use crate::harness::kit::servers;

const DEFAULT_MAX_TURNS: u64 = 500;
const DEFAULT_MAX_TOOL_CALLS: u64 = 2000;

/// The child that `call` gives.
pub(super) fn resolve<'a>(mecatl: &Mecatl, definition: &'a Definition, call: &Call) -> Child<'a> {
    let delegation = Delegation::of(call);
    let max_turns = definition.max_turns.unwrap_or(DEFAULT_MAX_TURNS);
    let max_tool_calls = definition.max_tool_calls.unwrap_or(DEFAULT_MAX_TOOL_CALLS);
    let mut child = Child {
        refusal: refusal::find(&mecatl.config, definition, call),
        read_only: Some(!delegation.writes()),
        max_turns: Some(lowered(max_turns, call, "max_turns")),
        max_tool_calls: Some(lowered(max_tool_calls, call, "max_tool_calls")),
        servers: servers::attach(definition, &mecatl.config.servers, judge_inline_server),
        ..Child::default()
    };
    for hook in &definition.hooks {
        child.hooks.push((hook, hook.verdict.clone()));
    }
    for name in &definition.skills {
        child.skills.push(skills::find(mecatl, name));
    }
    if let Some(scope) = definition.memory {
        child.memory = Some(memory::find(mecatl, definition.name.raw(), scope));
    }

    permission_mode::apply(definition, delegation, &mut child);
    tools::add(mecatl, definition, call, &mut child);
    if !delegation.is_member() {
        authority::narrow(call, &mut child);
    }
    model::choose(mecatl, definition, call, &mut child);
    child.works_in = working_folder(mecatl, delegation, &child);
    add_assumptions(definition, delegation, &mut child);
    child
}

/// `limit`, or the call's argument `key` if that is lower. A call can never raise a limit.
fn lowered(limit: u64, call: &Call, key: &str) -> u64 {
    match call.arguments.get(key).and_then(Value::as_u64) {
        Some(in_call) if in_call > 0 => limit.min(in_call),
        _ => limit,
    }
}

fn judge_inline_server(server: &Server) -> Verdict {
    // Two underscores separate the server from the tool in `mcp__server__tool`.
    if server.name.contains("__") {
        return Outcome::Dropped.because("Mecatl skips an inline server whose name holds `__`");
    }
    Outcome::Applies
        .because("it is contacted at start-up, before any call, and headers are sent as written")
}

fn working_folder(mecatl: &Mecatl, delegation: Delegation, child: &Child<'_>) -> &'static str {
    const WORKTREE: &str = "a throwaway git worktree";
    match delegation {
        Delegation::ReadWriteSubagent => "the real workspace",
        Delegation::MutatingMember => "a private copy of the workspace, which is never merged back",
        // A Subagent gets a worktree wherever a shell is possible, even if its own list has none.
        Delegation::ReadOnlySubagent if mecatl.trust.is_trusted() && mecatl.config.has_shell => {
            WORKTREE
        }
        Delegation::ReadOnlyMember if child.has_tool("Shell") => WORKTREE,
        Delegation::ReadOnlySubagent | Delegation::ReadOnlyMember => "the workspace",
    }
}

fn add_assumptions(definition: &Definition, delegation: Delegation, child: &mut Child<'_>) {
    if !definition.servers.is_empty() {
        child.assume(
            "the MCP servers answer, and ToolHive runs none; muster cannot see those that it runs",
        );
    }
    if delegation.is_member() {
        child.assume("a team member's limits apply to each round, and it has 200 turns in all");
    }
    child.assume(
        "the parent is in `default` mode, and has every built-in tool that the child is given",
    );
}
