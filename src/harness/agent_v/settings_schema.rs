//! What Agent V accepts in each setting that muster uses. It replaces an invalid value with the default.

use std::path::Path;

use super::providers::{self, Model};
use crate::format::{Format, Node, ParseError, Value};
use crate::harness::kit::config::{ConfigReader, OnError};
use crate::text::Position;

/// The rule for one top-level key.
struct Rule {
    key: &'static str,
    /// What the value must be, in words that follow "is not".
    expected: &'static str,
    is_valid: fn(&Node) -> bool,
}

const MODEL_OR_NULL: &str = "null, or an object with a known `provider` and a `model`";

const RULES: &[Rule] = &[
    Rule {
        key: "provider",
        expected: "the id of a provider that Agent V knows",
        is_valid: |node| node.text().is_some_and(providers::is_provider),
    },
    Rule {
        key: "model",
        expected: "a model id",
        is_valid: |node| node.text().is_some_and(|id| !id.is_empty()),
    },
    Rule {
        key: "helperModel",
        expected: MODEL_OR_NULL,
        is_valid: is_model_or_null,
    },
    Rule {
        key: "utilityModel",
        expected: MODEL_OR_NULL,
        is_valid: is_model_or_null,
    },
    Rule {
        key: "ollamaBaseUrl",
        expected: "a URL",
        is_valid: is_url,
    },
    Rule {
        key: "customOpenAiBaseUrl",
        expected: "a URL",
        is_valid: is_url,
    },
    Rule {
        key: "customProviders",
        expected: "a list of objects, each with an `id` such as `custom:lab` and a `baseUrl`",
        is_valid: |node| node.is_list() && node.items().iter().all(is_custom_provider),
    },
    Rule {
        key: "mcpServers",
        expected: "a list of objects, each with an `id` free of `__`, and with `enabled` as true or false and tool names in lists",
        is_valid: |node| node.is_list() && node.items().iter().all(is_server),
    },
    Rule {
        key: "autoModeSwitch",
        expected: "true or false",
        is_valid: is_boolean,
    },
    Rule {
        key: "settingsVersion",
        expected: "a number",
        is_valid: |node| node.number().is_some(),
    },
    Rule {
        key: "codeIndex",
        expected: "an object whose `enabled` is true or false",
        is_valid: |node| node.is_map() && node.get("enabled").is_none_or(is_boolean),
    },
];

/// The settings at `path` without their invalid keys, each of which is recorded as a problem.
pub(super) fn read_valid(path: &Path, reader: &mut ConfigReader) -> Option<Node> {
    let drops_file =
        OnError::drops_file("Agent V ignores the whole file and uses its default settings");
    let mut root = reader.read(path, Format::Json, &drops_file)?;
    if !root.is_map() {
        let error = ParseError::syntax(
            Position::line(root.line),
            format!("the file holds {} in place of an object", root.shape()),
            "write the settings as one JSON object",
        );
        reader.reject(path, error, &drops_file);
        return None;
    }
    for rule in RULES {
        if let Some(value) = root.get(rule.key)
            && !(rule.is_valid)(value)
        {
            report(path, rule, value.line, reader);
            remove_key(&mut root, rule.key);
        }
    }
    Some(root)
}

fn report(path: &Path, rule: &Rule, line: usize, reader: &mut ConfigReader) {
    let error = ParseError::syntax(
        Position::line(line),
        format!("`{}` is not {}", rule.key, rule.expected),
        "correct it or remove it",
    );
    let consequence = format!("Agent V uses the default for `{}`", rule.key);
    reader.reject(path, error, &OnError::drops_value(consequence));
}

fn remove_key(root: &mut Node, key: &str) {
    if let Value::Map(pairs) = &mut root.value {
        pairs.retain(|(name, _)| name.text() != Some(key));
    }
}

fn is_boolean(node: &Node) -> bool {
    node.is_true() || node.is_false()
}

fn is_url(node: &Node) -> bool {
    providers::host_of(node).is_some()
}

fn is_model_or_null(node: &Node) -> bool {
    node.is_null() || Model::from_setting(node).is_some()
}

fn is_custom_provider(entry: &Node) -> bool {
    let id = entry.at(&["id"]).text().unwrap_or_default();
    providers::is_custom_provider(id) && is_url(entry.at(&["baseUrl"]))
}

fn is_server(entry: &Node) -> bool {
    let id = entry.at(&["id"]).text().unwrap_or_default();
    !id.is_empty()
        && !id.contains("__")
        && entry.get("enabled").is_none_or(is_boolean)
        && entry.get("allowedTools").is_none_or(Node::is_list)
        && entry.get("deniedTools").is_none_or(Node::is_list)
}
