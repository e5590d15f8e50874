//! Reads the settings files as Claude Code does: each one whole, in part, or not at all.

use std::path::Path;

use super::{folders, guards, hooks, schema};
use crate::agent::Tier;
use crate::format::{self, Format, Node, ParseError, Value};
use crate::harness::kit::config::{ConfigReader, OnError};
use crate::harness::kit::layers::Layers;
use crate::text::{Position, and_list, counted, without_bom};
use crate::workspace::Workspace;

const CORRECT_IT: &str = "correct the value, or remove it";

/// The lists of rules under `permissions`.
const RULE_KINDS: [&str; 3] = ["deny", "ask", "allow"];

/// The settings files that Claude Code accepts. `reader` keeps what was wrong with each file.
pub(super) fn read_all(workspace: &Workspace, reader: &mut ConfigReader, managed: &Path) -> Layers {
    let mut files = Vec::new();
    // Of the administrator's drop-in files, the one whose name sorts last is the strongest.
    let drop_ins = reader.entries(&managed.join("managed-settings.d"));
    for entry in drop_ins.iter().rev() {
        if folders::has_extension(&entry.path, "json") {
            files.push((entry.path.to_path_buf(), Tier::Managed));
        }
    }
    files.push((managed.join("managed-settings.json"), Tier::Managed));

    let user_file = folders::user(workspace).map(|user| user.join("settings.json"));
    for path in folders::project_settings(workspace) {
        // In the home folder, the project's file is the user's.
        if Some(&path) != user_file.as_ref() {
            files.push((path, Tier::Project));
        }
    }
    if let Some(path) = user_file {
        files.push((path, Tier::User));
    }

    let mut layers = Layers::default();
    for (path, tier) in files {
        if let Some(root) = read_one(workspace, reader, &path, tier) {
            layers.push(&path, tier, root);
        }
    }
    layers
}

/// What Claude Code keeps of the file at `path`, if anything.
fn read_one(
    workspace: &Workspace,
    reader: &mut ConfigReader,
    path: &Path,
    tier: Tier,
) -> Option<Node> {
    let file = workspace.files.text(path);
    let text = file.as_ref().map_or("", |file| file.raw());
    if file.is_some() && without_bom(text).trim().is_empty() {
        return None;
    }
    let on_error = if tier == Tier::Managed {
        OnError::stops("Claude Code does not start")
    } else {
        OnError::drops_file(describe_loss(text))
    };
    let mut root = reader.read(path, Format::Json, &on_error)?;
    if !root.is_map() {
        let cause = "the file is not a JSON object";
        let error = ParseError::syntax(Position::START, cause, "put the settings inside `{}`");
        reader.reject(path, error, &on_error);
        return None;
    }

    // A wrong value costs the administrator only that value. It costs anyone else the whole file.
    if tier == Tier::Managed {
        drop_refused_values(reader, path, text, &mut root);
    } else {
        let errors = reasons_to_refuse(text, &root);
        if !errors.is_empty() {
            for error in errors {
                reader.reject(path, error, &on_error);
            }
            return None;
        }
    }
    hooks::report_skipped(reader, path, root.at(&["hooks"]));
    report_skipped_rules(reader, path, &root);
    Some(root)
}

fn reasons_to_refuse(text: &str, root: &Node) -> Vec<ParseError> {
    let mut errors = Vec::new();
    // One wrong value is enough to explain the loss, and a file could hold thousands.
    if let Some(first) = schema::mismatches(root).first() {
        errors.push(mismatch_error(text, first));
    }
    if let Some(error) = guards::broken_in_settings(root) {
        errors.push(error.in_json());
    }
    errors
}

fn mismatch_error(text: &str, mismatch: &schema::Mismatch) -> ParseError {
    let position = Position::of(text, mismatch.offset);
    ParseError::syntax(position, mismatch.cause.clone(), CORRECT_IT)
}

/// Takes out of managed settings the values that Claude Code refuses.
fn drop_refused_values(reader: &mut ConfigReader, path: &Path, text: &str, root: &mut Node) {
    for mismatch in schema::mismatches(root) {
        let consequence = replace_managed_value(root, &mismatch.keys);
        let error = mismatch_error(text, &mismatch);
        reader.reject(path, error, &OnError::drops_value(consequence));
    }
    if let Some(error) = guards::broken_in_settings(root) {
        remove(root, &["hooks".to_owned()]);
        let consequence = "Claude Code runs none of this file's hooks";
        reader.reject(path, error.in_json(), &OnError::drops_value(consequence));
    }
}

/// Does what Claude Code does with a refused value in managed settings, and says what that is.
fn replace_managed_value(root: &mut Node, keys: &[String]) -> &'static str {
    remove(root, keys);
    // A restriction that cannot be read is taken at its strictest.
    match keys.first().map(String::as_str) {
        Some(key @ "allowManagedHooksOnly") => {
            insert(root, key, Value::Bool(true));
            "Claude Code runs only managed hooks"
        }
        Some(key @ "availableModels") => {
            insert(root, key, Value::List(Vec::new()));
            "Claude Code allows only the default model"
        }
        _ => "Claude Code does not use this value, and applies the rest of the file",
    }
}

fn insert(node: &mut Node, key: &str, value: Value) {
    if let Value::Map(pairs) = &mut node.value {
        pairs.push((Node::new(Value::Text(key.to_owned())), Node::new(value)));
    }
}

/// Removes the value at a path of keys, with every repeat of it.
fn remove(node: &mut Node, keys: &[String]) {
    let Value::Map(pairs) = &mut node.value else {
        return;
    };
    let Some((first, rest)) = keys.split_first() else {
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

/// What goes with a dropped file, as far as a forgiving parser can tell.
fn describe_loss(text: &str) -> String {
    const WHOLE: &str = "Claude Code ignores the whole file";
    let Ok(root) = format::json::parse_with_comments(text) else {
        return format!("{WHOLE}, including any deny rules and hooks in it");
    };
    let mut lost = Vec::new();
    for kind in RULE_KINDS {
        let rule_count = root.at(&["permissions", kind]).texts().count();
        if rule_count > 0 {
            lost.push(counted(rule_count, &format!("{kind} rule")));
        }
    }
    let hook_count = hooks::as_written(root.at(&["hooks"])).len();
    if hook_count > 0 {
        lost.push(counted(hook_count, "hook"));
    }
    if lost.is_empty() {
        return WHOLE.to_owned();
    }
    format!("{WHOLE}, including its {}", and_list(lost))
}

fn report_skipped_rules(reader: &mut ConfigReader, path: &Path, root: &Node) {
    for kind in RULE_KINDS {
        let rules = root.at(&["permissions", kind]).items();
        if let Some(rule) = rules.iter().find(|rule| rule.text().is_none()) {
            let cause = format!("a rule in `permissions.{kind}` is not text");
            let error = ParseError::syntax(Position::line(rule.line), cause, CORRECT_IT);
            let skips = OnError::drops_value("Claude Code skips that rule and keeps the others");
            reader.reject(path, error, &skips);
        }
    }
}
