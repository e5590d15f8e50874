//! The hooks in settings and plugins, which fire for a child although its definition does not name them.

use std::path::Path;
use std::sync::Arc;

use regex_lite::Regex;

use super::settings::Origin;
use super::{ClaudeCode, TABLE};
use crate::agent::{Agent, Child, Hook, Outcome, SessionHook, Verdict};
use crate::format::Node;
use crate::harness::kit::hooks::under_event;

/// The event whose hooks can add to a child's prompt.
pub const START: &str = "SubagentStart";

/// Each hook that could concern this child, with whether it fires.
pub fn for_child(claude: &ClaudeCode, agent: Agent<'_>, child: &Child<'_>) -> Vec<SessionHook> {
    let mut sources: Vec<(&Arc<Path>, &Node, Option<Origin>)> = Vec::new();
    for file in &claude.config.settings {
        sources.push((&file.path, file.root.at(&["hooks"]), Some(file.origin)));
    }
    for plugin in claude.plugins.iter().filter(|plugin| plugin.off.is_none()) {
        for (path, events) in &plugin.hooks {
            sources.push((path, events, None));
        }
    }

    let mut found = Vec::new();
    for (path, events, origin) in sources {
        for (event, groups) in events.entries() {
            let (hooks, _) = under_event(event, groups, &Outcome::Applies.because(""), true);
            for mut hook in hooks {
                let Some(verdict) = verdict(&hook, agent, child) else {
                    continue;
                };
                hook.verdict = switched_off(claude, origin).unwrap_or(verdict);
                found.push(SessionHook {
                    hook,
                    path: path.clone(),
                });
            }
        }
    }
    found
}

fn switched_off(claude: &ClaudeCode, origin: Option<Origin>) -> Option<Verdict> {
    let config = &claude.config;
    // Only managed settings can switch off managed hooks.
    let disabling = match origin {
        Some(Origin::Managed) => config.managed_setting("disableAllHooks"),
        _ => config.setting(&["disableAllHooks"]),
    };
    if disabling.is_true() {
        return Some(Outcome::Withheld.because("`disableAllHooks` is set"));
    }
    if origin != Some(Origin::Managed) && config.managed_setting("allowManagedHooksOnly").is_true()
    {
        return Some(Outcome::Withheld.because("`allowManagedHooksOnly` is set"));
    }
    None
}

/// Whether the hook fires for this child. It is `None` for a hook on the parent or on other agents.
fn verdict(hook: &Hook, agent: Agent<'_>, child: &Child<'_>) -> Option<Verdict> {
    let event = hook.event.as_str();
    let matcher = hook.matcher.as_deref();
    if TABLE.list("unobserved_events").contains(&event) {
        return Some(Outcome::Unverified.because("whether it fires for a child is not known"));
    }
    let undecided = Outcome::Unverified.because("muster cannot evaluate its matcher");
    if matches!(event, START | "SubagentStop") {
        return match selects_any(matcher, &[agent.definition.name.raw()]) {
            Some(true) => Some(Outcome::Applies.because("it matches this agent")),
            Some(false) => None,
            None => Some(undecided),
        };
    }
    // Outside a definition, Stop is the end of the parent's turn.
    if event == "Stop" || !TABLE.list("firing_events").contains(&event) {
        return None;
    }
    if event == "PostToolBatch" {
        return Some(Outcome::Applies.because("it fires for the child's tool calls too"));
    }
    let mut tools = child.tool_names();
    if tools.contains(&"Agent") {
        tools.push("Task");
    }
    Some(match selects_any(matcher, &tools) {
        Some(true) => Outcome::Applies.because("it fires for the child's tool calls too"),
        Some(false) if child.granted().any(|tool| !tool.is_named) => {
            Outcome::Unverified.because("it fires only if it matches one of the child's MCP tools")
        }
        Some(false) => Outcome::Withheld.because("it matches none of the child's tools"),
        None => undecided,
    })
}

/// Whether `matcher` selects one of `names`. It is `None` for a pattern that muster cannot compile.
///
/// `Edit|Write` and `Edit, Write` are lists of exact names, and `Ed.t` is an unanchored pattern.
fn selects_any(matcher: Option<&str>, names: &[&str]) -> Option<bool> {
    let Some(matcher) = matcher else {
        return Some(true);
    };
    if matcher
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "_-|, ".contains(c))
    {
        let mut listed = matcher.split(['|', ',']);
        return Some(listed.any(|name| names.contains(&name.trim())));
    }
    let pattern = Regex::new(matcher).ok()?;
    Some(names.iter().any(|name| pattern.is_match(name)))
}
