//! Hooks that may guard tool calls, and that are written so that they cannot be loaded.
//!
//! Claude Code refuses a whole file for one of these, rather than apply the rest of it unguarded.

use super::asset::ASSET;
use crate::agent::Verdict;
use crate::format::{Node, ParseError, Value};
use crate::harness::kit::hooks::{Shape, under_event};
use crate::text::Position;

/// How to write hooks in frontmatter.
pub(super) const YAML_SHAPE: &str =
    "write `hooks: {Event: [{matcher: …, hooks: [{type: command, command: …}]}]}`";

/// How to write hooks in JSON.
pub(super) const JSON_SHAPE: &str =
    r#"write `"hooks": {"Event": [{"hooks": [{"type": "command", "command": …}]}]}`"#;

/// What is wrong with the hooks of a file.
pub(super) struct HookError {
    pub line: usize,
    pub cause: String,
}

impl HookError {
    pub(super) fn new(line: usize, cause: impl Into<String>) -> Self {
        Self {
            line,
            cause: cause.into(),
        }
    }

    /// For a hook of the wrong shape under `event`.
    pub(super) fn malformed(line: usize, event: &str) -> Self {
        Self::new(line, format!("a hook under `{event}` is malformed"))
    }

    /// The error, with the advice that suits a JSON file.
    pub(super) fn in_json(self) -> ParseError {
        ParseError::syntax(Position::line(self.line), self.cause, JSON_SHAPE)
    }
}

/// The first guard in a settings file that cannot be loaded.
pub(super) fn broken_in_settings(root: &Node) -> Option<HookError> {
    let events = root.at(&["hooks"]);
    if events.is_list() && (events.search(&handler_list).is_some() || guard_below(events).is_some())
    {
        let cause = "`hooks` is a list, not an object of events";
        return Some(HookError::new(events.line, cause));
    }
    misplaced(root).or_else(|| malformed(events))
}

/// The first hook of the wrong shape under an event that can block a tool call.
pub(super) fn malformed(events: &Node) -> Option<HookError> {
    for event in &ASSET.events.guards {
        let handlers = under_event(event, events.at(&[event]), &Verdict::APPLIES, Shape::Strict);
        if let Some(line) = handlers.misshapen {
            return Some(HookError::malformed(line, event));
        }
    }
    None
}

/// The first thing that looks like a guard and stands in the wrong place.
///
/// `PreToolUse: [...]` at the top level is one, and so is `settings: {hooks: [...]}`.
pub(super) fn misplaced(root: &Node) -> Option<HookError> {
    for (key, value) in root.pairs() {
        if key.text() != Some("hooks")
            && let Some(error) = guard_at(key, value)
        {
            return Some(error);
        }
    }
    // The keys directly under `hooks` are where guards belong, so the search starts below them.
    if let Some(error) = root.at(&["hooks"]).children().find_map(guard_below) {
        return Some(error);
    }
    let line = stray_handler_list(root)?;
    let cause = "a list of hooks stands outside the top-level `hooks`";
    Some(HookError::new(line, cause))
}

/// A guard event that has content, at this key or below it. Anything may stand under `metadata`.
fn guard_at(key: &Node, value: &Node) -> Option<HookError> {
    match key.text() {
        Some("metadata") => None,
        Some(event) if ASSET.events.is_guard(event) && (has_content(value) || value.is_false()) => {
            let cause = format!("`{event}` is not directly under `hooks`");
            Some(HookError::new(key.line, cause))
        }
        _ => guard_below(value),
    }
}

fn guard_below(node: &Node) -> Option<HookError> {
    for (key, value) in node.pairs() {
        if let Some(error) = guard_at(key, value) {
            return Some(error);
        }
    }
    node.items().iter().find_map(guard_below)
}

/// The line of a list of handlers below `node`, outside the keys under which one is tolerated.
fn stray_handler_list(node: &Node) -> Option<usize> {
    for (key, value) in node.pairs() {
        if !value.is_list() && !value.is_map() {
            continue;
        }
        let key = key.text().unwrap_or_default();
        if matches!(key, "hooks" | "metadata" | "mcpServers") || ASSET.events.contains(key) {
            continue;
        }
        if let Some(line) = handler_list_at_or_below(value) {
            return Some(line);
        }
    }
    node.items().iter().find_map(handler_list_at_or_below)
}

fn handler_list_at_or_below(node: &Node) -> Option<usize> {
    handler_list(node).or_else(|| stray_handler_list(node))
}

/// The line of this mapping's own `hooks`, if that is a list with items.
fn handler_list(node: &Node) -> Option<usize> {
    let list = node.get("hooks")?;
    (!list.items().is_empty()).then_some(list.line)
}

/// Whether a value is anything but null, false, zero or empty.
pub(super) fn has_content(node: &Node) -> bool {
    match &node.value {
        Value::Null => false,
        Value::Bool(truth) => *truth,
        Value::Text(text) => !text.is_empty(),
        Value::List(items) => !items.is_empty(),
        Value::Map(pairs) => !pairs.is_empty(),
        Value::Integer(_) | Value::Float(_) => node.number() != Some(0.0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::yaml;

    #[test]
    fn a_guard_is_misplaced_anywhere_but_under_hooks_or_metadata() {
        for (text, line) in [
            ("hooks:\n  PreToolUse: [x]\n", None),
            ("metadata:\n  PreToolUse: [x]\n", None),
            ("PreToolUse: []\n", None),
            ("mcpServers:\n  - hooks: [x]\n", None),
            ("a: 1\nPreToolUse: [x]\n", Some(2)),
            ("hooks:\n  Stop:\n    PreToolUse: [x]\n", Some(3)),
            ("settings:\n  hooks: [x]\n", Some(2)),
        ] {
            let error = misplaced(&yaml::document(text).unwrap());
            assert_eq!(error.map(|error| error.line), line, "{text:?}");
        }
    }
}
