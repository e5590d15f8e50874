//! A definition's hooks: which fire for a child, and which shapes cost the whole file.

use super::TABLE;
use crate::agent::{Hook, Outcome};
use crate::format::{Node, Value};
use crate::harness::kit::hooks::{dropped, under_event};
use crate::text::nearest;

pub const SHAPE: &str =
    "write `hooks: {Event: [{matcher: …, hooks: [{type: command, command: …}]}]}`";

pub const JSON_SHAPE: &str =
    r#"write `"hooks": {"Event": [{"hooks": [{"type": "command", "command": …}]}]}`"#;

/// An error is a line and a cause.
pub fn of_definition(root: &Node) -> Result<Vec<Hook>, (usize, String)> {
    let node = root.at(&["hooks"]);
    if !node.is_map() && (node.is_list() || has_content(node)) {
        return Err((
            node.line,
            format!("`hooks` is {}, not a mapping of events", node.shape()),
        ));
    }
    if let Some(fault) = misplaced_guard(root) {
        return Err(fault);
    }
    let mut hooks = Vec::new();
    for (event, groups) in node.entries() {
        let is_in = |list| TABLE.list(list).contains(&event);
        let verdict = if is_in("firing_events") {
            Outcome::Applies.because("on this machine, with no prompt")
        } else if is_in("silent_events") {
            Outcome::Dropped.because("does not fire for a child")
        } else if is_in("unobserved_events") {
            Outcome::Unverified.because("whether it fires for a child is not known")
        } else {
            hooks.push(dropped(
                event,
                groups,
                "not a hook event here; it never runs",
                nearest(event, TABLE.list("firing_events").iter().copied()),
            ));
            continue;
        };
        let (handlers, misshapen) = under_event(event, groups, &verdict, true);
        hooks.extend(handlers);
        match misshapen {
            Some(line) if is_guard(event) => {
                return Err((line, format!("the hook under `{event}` is malformed")));
            }
            Some(line) => hooks.push(Hook {
                line,
                ..dropped(event, groups, "malformed, so it never runs", None)
            }),
            None => {}
        }
    }
    Ok(hooks)
}

/// The line and cause of a hook in a JSON file that may be a guard and cannot be loaded.
///
/// Claude Code drops the file rather than apply the rest of it unguarded.
pub fn broken_guard(root: &Node) -> Option<(usize, String)> {
    let events = root.at(&["hooks"]);
    if events.is_list() && (events.search(&own_list).is_some() || guard_under(events).is_some()) {
        let cause = "`hooks` is a list, not an object of events";
        return Some((events.line, cause.to_owned()));
    }
    misplaced_guard(root).or_else(|| malformed_guard(events))
}

/// The line and cause of a malformed hook under an event that can block a tool call.
pub fn malformed_guard(events: &Node) -> Option<(usize, String)> {
    for event in TABLE.list("guard_events") {
        let verdict = Outcome::Dropped.because("");
        if let (_, Some(line)) = under_event(event, events.at(&[event]), &verdict, true) {
            return Some((line, format!("the hook under `{event}` is malformed")));
        }
    }
    None
}

/// Whether Claude Code has an event of this name.
pub fn is_event(name: &str) -> bool {
    ["firing_events", "silent_events", "unobserved_events"]
        .iter()
        .any(|list| TABLE.list(list).contains(&name))
}

fn misplaced_guard(root: &Node) -> Option<(usize, String)> {
    let outside = root
        .pairs()
        .iter()
        .filter(|(key, _)| key.text() != Some("hooks"))
        .find_map(guard_at);
    let mut below_events = root.at(&["hooks"]).children();
    if let Some((line, event)) = outside.or_else(|| below_events.find_map(guard_under)) {
        return Some((line, format!("`{event}` is not directly under `hooks`")));
    }
    let cause = "a list of hooks stands outside the top-level `hooks`";
    Some((stray_list(root)?, cause.to_owned()))
}

/// The line of a non-empty `hooks` list below `node`, outside the places where one is tolerated.
fn stray_list(node: &Node) -> Option<usize> {
    for (key, value) in node.pairs() {
        let key = key.text().unwrap_or_default();
        let is_scalar = !value.is_list() && !value.is_map();
        if is_scalar || matches!(key, "hooks" | "metadata" | "mcpServers") || is_event(key) {
            continue;
        }
        if let Some(line) = own_list(value).or_else(|| stray_list(value)) {
            return Some(line);
        }
    }
    node.items()
        .iter()
        .find_map(|item| own_list(item).or_else(|| stray_list(item)))
}

fn own_list(node: &Node) -> Option<usize> {
    let list = node.get("hooks")?;
    (!list.items().is_empty()).then_some(list.line)
}

fn is_guard(event: &str) -> bool {
    TABLE.list("guard_events").contains(&event)
}

/// A guard event with content at or under this key, unless under `metadata`.
fn guard_at((key, value): &(Node, Node)) -> Option<(usize, &str)> {
    match key.text() {
        Some("metadata") => None,
        Some(event) if is_guard(event) && (has_content(value) || value.is_false()) => {
            Some((key.line, event))
        }
        _ => guard_under(value),
    }
}

fn guard_under(node: &Node) -> Option<(usize, &str)> {
    node.pairs()
        .iter()
        .find_map(guard_at)
        .or_else(|| node.items().iter().find_map(guard_under))
}

fn has_content(node: &Node) -> bool {
    match &node.value {
        Value::Null | Value::Bool(false) => false,
        Value::Text(text) => !text.is_empty(),
        Value::List(items) => !items.is_empty(),
        Value::Map(pairs) => !pairs.is_empty(),
        _ => node.number() != Some(0.0),
    }
}
