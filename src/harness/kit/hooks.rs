//! The nested form of hooks: an event, then groups with a matcher, then handlers.

use super::headers_of;
use crate::agent::{Hook, Outcome, Verdict};
use crate::format::Node;
use crate::text::Untrusted;

/// The handlers under one event, each with `verdict`, and the line of the first part that is misshapen.
///
/// Unless `strict`, a bad matcher or option is overlooked, so that it cannot hide a command from a review.
pub fn under_event(
    event: &str,
    groups: &Node,
    verdict: &Verdict,
    strict: bool,
) -> (Vec<Hook>, Option<usize>) {
    let mut hooks = Vec::new();
    let mut misshapen = (!groups.is_list() && !groups.is_null()).then_some(groups.line);
    for group in groups.items() {
        let (matcher, handlers) = (group.get("matcher"), group.at(&["hooks"]));
        if !handlers.is_list()
            || (strict && matcher.is_some_and(|matcher| matcher.text().is_none()))
        {
            misshapen.get_or_insert(group.line);
            continue;
        }
        let matcher = matcher
            .and_then(Node::text)
            .filter(|matcher| !matches!(matcher.trim(), "" | "*"));
        for node in handlers.items() {
            match handler(event, node, verdict).filter(|_| !strict || has_valid_options(node)) {
                Some(hook) => hooks.push(Hook {
                    matcher: matcher.map(str::to_owned),
                    ..hook
                }),
                None => _ = misshapen.get_or_insert(node.line),
            }
        }
    }
    (hooks, misshapen)
}

fn has_valid_options(node: &Node) -> bool {
    node.get("timeout")
        .is_none_or(|timeout| timeout.number() > Some(0.0))
        && node
            .get("async")
            .is_none_or(|flag| flag.is_true() || flag.is_false())
        && (node.at(&["type"]).text() != Some("http")
            || node
                .at(&["url"])
                .text()
                .is_some_and(|url| url.contains(':')))
}

fn handler(event: &str, node: &Node, verdict: &Verdict) -> Option<Hook> {
    let (verb, key) = match node.at(&["type"]).text()? {
        "command" => (Hook::RUNS, "command"),
        "prompt" => ("asks a model", "prompt"),
        "agent" => ("starts an agent with", "prompt"),
        "http" => ("posts to", "url"),
        "mcp_tool" => ("calls the MCP tool", "tool"),
        _ => return None,
    };
    let value = node.get(key)?;
    let action = match key {
        "tool" => format!("{} of {}", value.text()?, node.at(&["server"]).text()?),
        _ => command_line(value.text()?, node.at(&["args"])),
    };
    let (action, headers) = (
        Untrusted::command(action),
        headers_of(node.at(&["headers"])),
    );
    Some(Hook {
        verb,
        action,
        headers,
        ..Hook::command(event, "", value.line, verdict.clone())
    })
}

/// A program and its list of arguments, as a shell would be given them.
pub fn command_line(program: &str, arguments: &Node) -> String {
    arguments
        .items()
        .iter()
        .filter_map(Node::scalar)
        .fold(program.to_owned(), |line, argument| {
            let is_plain = !argument.is_empty()
                && !argument.contains(|c: char| c.is_whitespace() || "'\";&|<>()".contains(c));
            let quoted = shlex::try_quote(&argument).ok().filter(|_| !is_plain);
            format!("{line} {}", quoted.as_deref().unwrap_or(&argument))
        })
}

/// A stand-in for something under `hooks` that the harness drops.
pub fn dropped(event: &str, node: &Node, why: &'static str, guess: Option<&'static str>) -> Hook {
    Hook::command(
        event,
        node.text().unwrap_or_default(),
        node.line,
        Outcome::Dropped.because(why).suggesting(guess),
    )
}
