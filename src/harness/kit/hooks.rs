//! The nested form of hooks: an event, then groups with a matcher, then handlers.

use super::servers::{command_line, headers_of};
use crate::agent::{Hook, HookKind, Outcome, Verdict};
use crate::format::Node;
use crate::text::Untrusted;

/// How closely a hook's shape is held to the harness's schema.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    /// As the harness does, to predict whether it accepts the hooks.
    Strict,
    /// A bad matcher or option is overlooked, so that it cannot hide a command from a review.
    Lenient,
}

/// What stands under one event.
#[derive(Default)]
pub(crate) struct Handlers {
    pub hooks: Vec<Hook>,
    /// The line of the first part that has the wrong shape.
    pub misshapen: Option<usize>,
}

/// The handlers in `groups`, each with `verdict`.
///
/// `[{matcher: Bash, hooks: [{type: command, command: ./check}]}]` gives one hook.
pub(crate) fn under_event(event: &str, groups: &Node, verdict: &Verdict, shape: Shape) -> Handlers {
    let mut found = Handlers::default();
    if !groups.is_list() && !groups.is_null() {
        found.misshapen = Some(groups.line);
    }
    for group in groups.items() {
        let matcher = group.get("matcher");
        let handlers = group.at(&["hooks"]);
        let has_bad_matcher = matcher.is_some_and(|matcher| matcher.text().is_none());
        if !handlers.is_list() || (shape == Shape::Strict && has_bad_matcher) {
            found.misshapen.get_or_insert(group.line);
            continue;
        }
        let matcher = matcher
            .and_then(Node::text)
            .filter(|matcher| !matches!(matcher.trim(), "" | "*"));
        for node in handlers.items() {
            match handler(event, node, verdict) {
                Some(mut hook) if shape == Shape::Lenient || has_valid_options(node) => {
                    hook.matcher = matcher.map(str::to_owned);
                    found.hooks.push(hook);
                }
                _ => {
                    found.misshapen.get_or_insert(node.line);
                }
            }
        }
    }
    found
}

fn has_valid_options(handler: &Node) -> bool {
    if let Some(timeout) = handler.get("timeout")
        && timeout.number() <= Some(0.0)
    {
        return false;
    }
    if let Some(flag) = handler.get("async")
        && !flag.is_true()
        && !flag.is_false()
    {
        return false;
    }
    if handler.at(&["type"]).text() == Some("http") {
        return handler
            .at(&["url"])
            .text()
            .is_some_and(|url| url.contains(':'));
    }
    true
}

fn handler(event: &str, node: &Node, verdict: &Verdict) -> Option<Hook> {
    let (kind, key) = match node.at(&["type"]).text()? {
        "command" => (HookKind::Command, "command"),
        "prompt" => (HookKind::Prompt, "prompt"),
        "agent" => (HookKind::Agent, "prompt"),
        "http" => (HookKind::Request, "url"),
        "mcp_tool" => (HookKind::ToolCall, "tool"),
        _ => return None,
    };
    let value = node.get(key)?;
    let action = match kind {
        HookKind::ToolCall => format!("{} of {}", value.text()?, node.at(&["server"]).text()?),
        _ => command_line(value.text()?, node.at(&["args"])),
    };
    Some(Hook {
        event: event.to_owned(),
        matcher: None,
        kind,
        action: Untrusted::command(action),
        headers: headers_of(node.at(&["headers"])),
        line: value.line,
        verdict: verdict.clone(),
    })
}

/// A stand-in for something under `hooks` that the harness drops.
pub(crate) fn dropped(
    event: &str,
    node: &Node,
    why: &'static str,
    guess: Option<&'static str>,
) -> Hook {
    let verdict = Outcome::Dropped.because(why).suggesting(guess);
    Hook::command(event, node.text().unwrap_or_default(), node.line, verdict)
}
