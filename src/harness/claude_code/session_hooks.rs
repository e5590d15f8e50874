//! The hooks in settings and plugins, which fire for a child although its definition does not name them.

use std::path::Path;
use std::sync::Arc;

use super::asset::{ASSET, EventClass};
use super::hooks;
use super::matcher::{Match, match_any};
use super::session::ClaudeCode;
use crate::agent::{Agent, Child, Hook, Outcome, SessionHook, Tier, Verdict};
use crate::format::Node;
use crate::harness::kit::hooks::{Shape, under_event};

/// The event whose hooks can add to a child's prompt.
pub(super) const START_EVENT: &str = "SubagentStart";

const FIRES_FOR_TOOLS: &str = "it fires for the child's tool calls too";
const UNKNOWN_MATCHER: &str = "muster cannot evaluate its matcher";

/// A mapping of events to hooks, and where it is written.
struct HookFile<'a> {
    path: &'a Arc<Path>,
    tier: Tier,
    events: &'a Node,
}

/// Each hook that could concern this child, with whether it fires.
pub(super) fn for_child(
    claude: &ClaudeCode,
    agent: Agent<'_>,
    child: &Child<'_>,
) -> Vec<SessionHook> {
    let mut found = Vec::new();
    for file in hook_files(claude) {
        let switched_off = claude.config.hooks_switched_off(file.tier);
        for (event, groups) in file.events.entries() {
            for mut hook in under_event(event, groups, &Verdict::APPLIES, Shape::Strict).hooks {
                let Some(verdict) = verdict(&hook, agent, child) else {
                    continue;
                };
                hook.verdict = switched_off.clone().unwrap_or(verdict);
                found.push(SessionHook {
                    hook,
                    path: file.path.clone(),
                });
            }
        }
    }
    found
}

fn hook_files(claude: &ClaudeCode) -> Vec<HookFile<'_>> {
    let mut files = Vec::new();
    for layer in claude.config.settings.iter() {
        files.push(HookFile {
            path: &layer.path,
            tier: layer.tier,
            events: layer.root.at(&["hooks"]),
        });
    }
    for plugin in claude.plugins.iter().filter(|plugin| plugin.loads()) {
        for (path, events) in &plugin.hooks {
            files.push(HookFile {
                path,
                tier: Tier::Plugin,
                events,
            });
        }
    }
    files
}

/// Whether the hook fires for this child. It is `None` for a hook on the parent or on other agents.
fn verdict(hook: &Hook, agent: Agent<'_>, child: &Child<'_>) -> Option<Verdict> {
    let matcher = hook.matcher.as_deref();
    match hook.event.as_str() {
        START_EVENT | "SubagentStop" => verdict_by_agent(matcher, agent),
        // Outside a definition, Stop is the end of the parent's turn.
        "Stop" => None,
        // A batch is of several tools, so its matcher is not consulted.
        "PostToolBatch" => Some(Outcome::Applies.because(FIRES_FOR_TOOLS)),
        event => match ASSET.events.class_of(event)? {
            EventClass::Firing => Some(verdict_by_tools(matcher, child)),
            EventClass::Unobserved => Some(hooks::verdict_for(EventClass::Unobserved)),
            EventClass::Silent => None,
        },
    }
}

fn verdict_by_agent(matcher: Option<&str>, agent: Agent<'_>) -> Option<Verdict> {
    match match_any(matcher, &[agent.name()]) {
        Match::Yes => Some(Outcome::Applies.because("it matches this agent")),
        Match::No => None,
        Match::Unknown => Some(Outcome::Unverified.because(UNKNOWN_MATCHER)),
    }
}

fn verdict_by_tools(matcher: Option<&str>, child: &Child<'_>) -> Verdict {
    let mut tools = child.tool_names();
    // A matcher may still use this tool's old name.
    if tools.contains(&"Agent") {
        tools.push("Task");
    }
    match match_any(matcher, &tools) {
        Match::Yes => Outcome::Applies.because(FIRES_FOR_TOOLS),
        Match::No if child.granted().any(|tool| !tool.is_named) => {
            Outcome::Unverified.because("it fires only if it matches one of the child's MCP tools")
        }
        Match::No => Outcome::Withheld.because("it matches none of the child's tools"),
        Match::Unknown => Outcome::Unverified.because(UNKNOWN_MATCHER),
    }
}
