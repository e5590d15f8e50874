//! The hooks of the configuration that concern one child. An agent's own file can add none.

use regex_lite::Regex;

use super::data::Occasion;
use super::hooks::{self, Approval, Handler};
use super::session::Codex;
use crate::agent::{Agent, Child, Hook, Outcome, SessionHook, Verdict};
use crate::harness::wiring::miscased_matcher;

/// The names by which a matcher knows a tool, where they differ from the model's.
const MATCHER_NAMES: [(&str, &[&str]); 3] = [
    ("exec_command", &["Bash"]),
    ("apply_patch", &["Edit", "Write"]),
    ("collaboration.spawn_agent", &["spawn_agent", "Agent"]),
];

/// Each hook that could concern this child, with whether it fires.
pub(super) fn for_child(codex: &Codex, agent: Agent<'_>, child: &Child<'_>) -> Vec<SessionHook> {
    let config = &codex.config;
    let are_off = config.feature("hooks").or(config.feature("codex_hooks")) == Some(false);
    let mut found = Vec::new();
    for layer in config.layers.iter().rev() {
        let holder = layer.in_main_checkout.as_deref().unwrap_or(layer);
        for mut handler in hooks::of_layer(&codex.workspace, config, holder) {
            let Some(verdict) = verdict_if_approved(&handler, agent, child) else {
                continue;
            };
            handler.hook.verdict = if !layer.is_active {
                Outcome::Untrusted.because("the folder is not trusted")
            } else if are_off {
                Outcome::Withheld.because("config.toml switches hooks off")
            } else {
                with_approval(handler.approval, verdict)
            };
            found.push(SessionHook {
                hook: handler.hook,
                path: handler.path,
            });
        }
    }
    found
}

fn with_approval(approval: Approval, verdict: Verdict) -> Verdict {
    match approval {
        Approval::Given => verdict,
        Approval::Absent => Outcome::Untrusted
            .because("you have not approved this hook, so Codex skips it in silence"),
        Approval::Outdated => Outcome::Untrusted
            .because("it has changed since you approved it, so Codex skips it in silence"),
        Approval::Unverified => {
            Outcome::Unverified.because("muster cannot tell whether your approval still holds")
        }
        Approval::SwitchedOff => Outcome::Withheld.because("you have switched this hook off"),
    }
}

/// Whether the hook fires for this child. It is `None` for a hook on the parent or on other agents.
fn verdict_if_approved(handler: &Handler, agent: Agent<'_>, child: &Child<'_>) -> Option<Verdict> {
    let matcher = handler.hook.matcher.as_deref();
    let unknown = Outcome::Unverified.because("muster cannot evaluate its matcher");
    match handler.event.about {
        Occasion::Session | Occasion::Ending | Occasion::Turn => None,
        Occasion::Request | Occasion::Compaction => {
            Some(Outcome::Unverified.because("whether it fires for a child was not observed"))
        }
        Occasion::Agent => match selects(matcher, &[agent.name()]) {
            Some(true) => Some(Outcome::Applies.because("it matches this agent")),
            Some(false) => None,
            None => Some(unknown),
        },
        Occasion::Tool => Some(match selects(matcher, &names_for_matchers(child)) {
            Some(true) => Outcome::Applies.because("it fires for the child's tool calls too"),
            Some(false) => Outcome::Unverified
                .because("it matches none of the tools that muster knows the child to have"),
            None => unknown,
        }),
    }
}

fn names_for_matchers<'a>(child: &'a Child<'_>) -> Vec<&'a str> {
    let mut names = child.tool_names();
    for (tool, aliases) in MATCHER_NAMES {
        if child.has_tool(tool) {
            names.extend(aliases);
        }
    }
    // A hook sees the shell only as `Bash`.
    names.retain(|name| *name != "exec_command");
    names
}

/// Whether `matcher` selects one of `names`, or `None` if muster cannot compile it.
///
/// `Edit|Write` is a list of exact names, and `Ed.t` is a pattern that may match anywhere in a name.
fn selects(matcher: Option<&str>, names: &[&str]) -> Option<bool> {
    let Some(matcher) = matcher else {
        return Some(true);
    };
    if matcher
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "_|".contains(c))
    {
        return Some(matcher.split('|').any(|name| names.contains(&name)));
    }
    let pattern = Regex::new(matcher).ok()?;
    Some(names.iter().any(|name| pattern.is_match(name)))
}

/// Why a hook's matcher can match no tool, if that is certain.
pub(super) fn why_dead(hook: &Hook) -> Option<Verdict> {
    if !hook.event.ends_with("ToolUse") {
        return None;
    }
    let mut names = vec!["apply_patch"];
    names.extend(MATCHER_NAMES.iter().flat_map(|(_, aliases)| *aliases));
    miscased_matcher(hook.matcher.as_deref()?, &names)
}
