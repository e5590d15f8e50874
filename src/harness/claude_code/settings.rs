//! Reads one settings file as Claude Code does: whole, in part, or not at all.

use std::path::Path;
use std::sync::Arc;

use super::{hooks, schema};
use crate::agent::Outcome;
use crate::format::{self, Format, Node, ParseError, Value};
use crate::harness::kit::config::{ConfigReader, OnError};
use crate::harness::kit::hooks::under_event;
use crate::text::{Position, counted, without_bom};
use crate::workspace::Workspace;

const CORRECT_IT: &str = "correct the value, or remove it";

/// Who supplies a settings file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Managed,
    Project,
    User,
}

/// What Claude Code keeps of a settings file.
pub struct SettingsFile {
    pub path: Arc<Path>,
    pub root: Node,
    pub origin: Origin,
}

/// The settings at `path`, unless there are none or Claude Code drops them. `reader` keeps the reason.
pub fn read(
    workspace: &Workspace,
    reader: &mut ConfigReader,
    path: &Path,
    origin: Origin,
) -> Option<SettingsFile> {
    let file = workspace.files.text(path);
    let text = file.as_ref().map(|file| file.raw());
    if text.is_some_and(|text| without_bom(text).trim().is_empty()) {
        return None;
    }
    let text = text.unwrap_or_default();
    let on_error = match origin {
        Origin::Managed => OnError::stops("Claude Code does not start"),
        Origin::Project | Origin::User => OnError::drops_file(loss(text)),
    };
    let mut root = reader.read(path, Format::Json, &on_error)?;
    if !root.is_map() {
        let cause = "the file is not a JSON object";
        let error = ParseError::syntax(Position::START, cause, "put the settings inside `{}`");
        reader.reject(path, error, &on_error);
        return None;
    }

    let mut is_refused = false;
    for mismatch in schema::mismatches(&root) {
        let position = Position::of(text, mismatch.offset);
        let error = ParseError::syntax(position, mismatch.cause, CORRECT_IT);
        if origin == Origin::Managed {
            let consequence = replace_managed_value(&mut root, &mismatch.keys);
            reader.reject(path, error, &OnError::drops_value(consequence));
        } else {
            // One cause is enough to explain the loss, and a file could hold thousands.
            reader.reject(path, error, &on_error);
            is_refused = true;
            break;
        }
    }
    if let Some((line, cause)) = hooks::broken_guard(&root) {
        let error = ParseError::syntax(Position::line(line), cause, hooks::JSON_SHAPE);
        if origin == Origin::Managed {
            remove(&mut root, &["hooks".to_owned()]);
            let consequence = "Claude Code runs none of this file's hooks";
            reader.reject(path, error, &OnError::drops_value(consequence));
        } else {
            reader.reject(path, error, &on_error);
            is_refused = true;
        }
    }
    if is_refused {
        return None;
    }
    report_skipped_hooks(reader, path, root.at(&["hooks"]));
    report_skipped_rules(reader, path, &root);
    Some(SettingsFile {
        path: path.into(),
        root,
        origin,
    })
}

/// What goes with a dropped file, as far as a forgiving parser can tell.
fn loss(text: &str) -> String {
    const WHOLE: &str = "Claude Code ignores the whole file";
    let Ok(root) = format::json::parse_with_comments(text) else {
        return format!("{WHOLE}, including any deny rules and hooks in it");
    };
    let mut lost = Vec::new();
    for kind in ["deny", "ask", "allow"] {
        let rules = root.at(&["permissions", kind]).texts().count();
        if rules > 0 {
            lost.push(counted(rules, &format!("{kind} rule")));
        }
    }
    let mut handlers = 0;
    for (event, groups) in root.at(&["hooks"]).entries() {
        let (hooks, _) = under_event(event, groups, &Outcome::Dropped.because(""), false);
        handlers += hooks.len();
    }
    if handlers > 0 {
        lost.push(counted(handlers, "hook"));
    }
    match lost.as_slice() {
        [] => WHOLE.to_owned(),
        [only] => format!("{WHOLE}, including its {only}"),
        [others @ .., last] => format!("{WHOLE}, including its {} and {last}", others.join(", ")),
    }
}

/// Does what Claude Code does with a refused value in managed settings, and says what that is.
fn replace_managed_value(root: &mut Node, keys: &[String]) -> &'static str {
    remove(root, keys);
    let (strictest, consequence) = match keys[0].as_str() {
        "allowManagedHooksOnly" => (Value::Bool(true), "Claude Code runs only managed hooks"),
        "availableModels" => (
            Value::List(Vec::new()),
            "Claude Code allows only the default model",
        ),
        _ => return "Claude Code does not use this value, and applies the rest of the file",
    };
    if let Value::Map(pairs) = &mut root.value {
        let key = Node::new(Value::Text(keys[0].clone()));
        pairs.push((key, Node::new(strictest)));
    }
    consequence
}

fn remove(node: &mut Node, keys: &[String]) {
    let (Value::Map(pairs), [first, rest @ ..]) = (&mut node.value, keys) else {
        return;
    };
    if rest.is_empty() {
        pairs.retain(|(key, _)| key.text() != Some(first));
        return;
    }
    for (key, value) in pairs {
        if key.text() == Some(first) {
            remove(value, rest);
        }
    }
}

/// Records the parts of `events` that Claude Code skips because of their shape.
pub fn report_skipped_hooks(reader: &mut ConfigReader, path: &Path, events: &Node) {
    let skips = OnError::drops_value("Claude Code never runs what is written there");
    let is_empty_list = events.is_list() && events.items().is_empty();
    if !events.is_map() && !events.is_null() && !is_empty_list {
        let cause = format!("`hooks` is {}, not an object of events", events.shape());
        let error = ParseError::syntax(Position::line(events.line), cause, hooks::JSON_SHAPE);
        reader.reject(path, error, &skips);
    }
    for (event, groups) in events.entries() {
        let (_, misshapen) = under_event(event, groups, &Outcome::Dropped.because(""), true);
        if let Some(line) = misshapen.filter(|_| hooks::is_event(event)) {
            let cause = format!("a hook under `{event}` is malformed");
            let error = ParseError::syntax(Position::line(line), cause, hooks::JSON_SHAPE);
            reader.reject(path, error, &skips);
        }
    }
}

fn report_skipped_rules(reader: &mut ConfigReader, path: &Path, root: &Node) {
    for kind in ["deny", "ask", "allow"] {
        let rules = root.at(&["permissions", kind]).items();
        if let Some(rule) = rules.iter().find(|rule| rule.text().is_none()) {
            let cause = format!("a rule in `permissions.{kind}` is not text");
            let error = ParseError::syntax(Position::line(rule.line), cause, CORRECT_IT);
            let skips = OnError::drops_value("Claude Code skips that rule and keeps the others");
            reader.reject(path, error, &skips);
        }
    }
}
