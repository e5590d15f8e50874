//! Puts a child together from its parts.

use std::borrow::Cow;

use super::call::{self, Delegation};
use super::{Mecatl, authority, memory, model, skills, tools};
use crate::agent::{Agent, Call, Child, Definition, Effect, Outcome, Transport, Verdict};
use crate::harness::kit::{loosened_mode, no_such_server};

const DEFAULT_TURNS: u64 = 500;
const DEFAULT_TOOL_CALLS: u64 = 2000;

pub fn resolve<'a>(mecatl: &Mecatl, agent: Agent<'a>, call: &Call) -> Child<'a> {
    let definition = agent.definition;
    let delegation = Delegation::of(call);
    let limit = |written: Option<u64>, default: u64, key: &str| {
        let per_call = call
            .arguments
            .get(key)
            .and_then(|value| value.as_u64())
            .filter(|&limit| limit > 0);
        Some(written.unwrap_or(default).min(per_call.unwrap_or(u64::MAX)))
    };
    let mut child = Child {
        refusal: call::refusal(&mecatl.config, definition, call),
        read_only: Some(!delegation.writes),
        max_turns: limit(definition.max_turns, DEFAULT_TURNS, "max_turns"),
        max_tool_calls: limit(
            definition.max_tool_calls,
            DEFAULT_TOOL_CALLS,
            "max_tool_calls",
        ),
        servers: definition
            .servers
            .iter()
            .map(|server| {
                (
                    Cow::Borrowed(server),
                    attach(mecatl, &server.name, &server.transport),
                )
            })
            .collect(),
        hooks: definition
            .hooks
            .iter()
            .map(|hook| (hook, hook.verdict.clone()))
            .collect(),
        skills: definition
            .skills
            .iter()
            .map(|name| skills::find(mecatl, name))
            .collect(),
        memory: definition
            .memory
            .map(|tier| memory::find(mecatl, definition.name.raw(), tier)),
        ..Child::default()
    };
    permission_mode(definition, delegation, &mut child);
    tools::scope(mecatl, definition, call, &mut child);
    if !delegation.is_member {
        authority::narrow(call, &mut child);
    }
    model::choose(mecatl, definition, call, &mut child);
    let has_shell = child.granted().any(|tool| tool.name == "Shell");
    child.works_in = match (delegation.is_member, delegation.writes) {
        (false, true) => "the real workspace",
        (true, true) => "a private copy of the workspace, never merged back",
        (false, false) if mecatl.trust.is_trusted() && mecatl.config.has_shell => {
            "a throwaway git worktree"
        }
        (true, false) if has_shell => "a throwaway git worktree",
        _ => "the workspace",
    };
    let assumptions = [
        (
            !definition.servers.is_empty(),
            "MCP servers answer; servers that ToolHive runs cannot be seen from here",
        ),
        (
            delegation.is_member,
            "a member's limits apply per round, under a lifetime budget of 200 turns",
        ),
        (
            true,
            "the parent is in `default` mode and holds every built-in tool that the child is given",
        ),
    ];
    child.assumptions.extend(
        assumptions
            .into_iter()
            .filter(|(holds, _)| *holds)
            .map(|(_, text)| text.into()),
    );
    child
}

fn attach(mecatl: &Mecatl, name: &str, transport: &Transport) -> Verdict {
    match transport {
        Transport::Rejected(why) => Outcome::Dropped.because(why.clone()),
        Transport::Named if mecatl.config.servers.iter().any(|known| known == name) => {
            Outcome::Applies.because("a configured server")
        }
        Transport::Named => no_such_server(name, &mecatl.config.servers, Outcome::Missing),
        _ if name.contains("__") => {
            Outcome::Dropped.because("Mecatl skips an inline server whose name holds `__`")
        }
        _ => Outcome::Applies
            .because("at start-up, before any delegation; no variable in a header is expanded"),
    }
}

fn permission_mode(definition: &Definition, delegation: Delegation, child: &mut Child) {
    let written = definition.permission_mode.as_deref();
    let known = ["plan", "acceptEdits", "default"]
        .into_iter()
        .find(|mode| written == Some(mode));
    if known == Some("acceptEdits") {
        child.remarks.push(loosened_mode(
            definition.line_of("permissionMode"),
            "acceptEdits",
            "a team member edits files without asking",
        ));
    }
    let ignored = match (written, known) {
        (None, _) | (_, Some("default")) => None,
        (_, None) => Some("not `plan` or `acceptEdits`, so it means `default`"),
        _ if !delegation.is_member => {
            Some("applies to team members only; a Subagent runs in `default`")
        }
        _ => None,
    };
    child
        .effects
        .extend(ignored.map(|why| ("permissionMode", Effect::Ignored(why.into()))));
    child.permission_mode = Some(match (known, ignored) {
        (Some(mode), None) => (mode, "from the file".into()),
        (_, why) => (
            "default",
            why.map(|why| format!("the file's mode is ignored: {why}"))
                .unwrap_or_default()
                .into(),
        ),
    });
}
