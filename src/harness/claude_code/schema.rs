//! The values that Claude Code refuses in a settings file.
//!
//! The table lists only the settings for which a wrong value was seen to cost the whole file.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::format::{Node, Value};
use crate::harness::kit::parse_asset;
use crate::text::Untrusted;

/// What a group of settings may hold.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'static"))]
struct Rule {
    accepts: Vec<Kind>,
    /// The only texts that are allowed, if there are any.
    #[serde(default)]
    words: Vec<&'static str>,
    above: Option<f64>,
    at_least: Option<f64>,
    at_most: Option<f64>,
    /// Whether a number must have no fraction.
    #[serde(default)]
    whole: bool,
    /// The keys that an object must have.
    #[serde(default)]
    requires: Vec<&'static str>,
    /// Keys joined by dots. `*` stands for any key, and `[]` for any item of a list.
    paths: Vec<&'static str>,
}

/// The type of a JSON value.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Boolean,
    Number,
    Text,
    List,
    Object,
    Null,
}

/// The rule for one setting, and the settings inside it.
#[derive(Default)]
struct Schema {
    rule: Option<&'static Rule>,
    inner: HashMap<&'static str, Schema>,
}

static RULES: LazyLock<Vec<Rule>> = LazyLock::new(|| {
    parse_asset(include_str!(
        "../../../assets/harnesses/claude-code-settings.json"
    ))
});

static SCHEMA: LazyLock<Schema> = LazyLock::new(build_schema);

/// Arranges the rules as a tree, so that one walk checks a whole file.
fn build_schema() -> Schema {
    let mut top = Schema::default();
    for rule in RULES.iter() {
        for path in &rule.paths {
            let mut schema = &mut top;
            for step in path.split('.') {
                schema = schema.inner.entry(step).or_default();
            }
            schema.rule = Some(rule);
        }
    }
    top
}

/// A value that Claude Code refuses.
pub(super) struct Mismatch {
    /// The keys that lead to it, up to the first list.
    pub keys: Vec<String>,
    /// Where it starts in the file.
    pub offset: usize,
    pub cause: String,
}

/// Every refused value in a settings file, in written order.
pub(super) fn mismatches(root: &Node) -> Vec<Mismatch> {
    let mut found = Vec::new();
    check(root, &SCHEMA, &mut Vec::new(), &mut found);
    found
}

/// Adds the refused values at or below `node`, which `path` leads to.
///
/// For `{"permissions": {"allow": "Bash"}}` it descends twice, and finds text where a list belongs.
fn check<'a>(node: &'a Node, schema: &Schema, path: &mut Vec<&'a str>, found: &mut Vec<Mismatch>) {
    if let Some(complaint) = schema.rule.and_then(|rule| rule.complaint(node)) {
        // A key that `*` matched is the file's own text, and could hold a secret.
        let name = Untrusted::command(path.join(".").replace(".[]", "[]"));
        let keys = path.iter().take_while(|step| **step != "[]");
        found.push(Mismatch {
            keys: keys.map(|key| (*key).to_owned()).collect(),
            offset: node.span.start,
            cause: format!("`{}` {complaint}", name.masked()),
        });
        return;
    }
    for (key, value) in node.entries() {
        if let Some(inner) = schema.inner.get(key).or(schema.inner.get("*")) {
            path.push(key);
            check(value, inner, path, found);
            path.pop();
        }
    }
    if let Some(inner) = schema.inner.get("[]") {
        path.push("[]");
        for item in node.items() {
            check(item, inner, path, found);
        }
        path.pop();
    }
}

impl Rule {
    /// What is wrong with `node`, as the rest of a sentence about it.
    fn complaint(&self, node: &Node) -> Option<String> {
        let kind = Kind::of(node);
        if node.text().is_some_and(|text| self.words.contains(&text)) {
            return None;
        }
        if !self.accepts.contains(&kind) {
            if !self.words.is_empty() {
                return Some(format!("must be one of: {}", self.words.join(", ")));
            }
            let wanted: Vec<_> = self.accepts.iter().map(|kind| kind.name()).collect();
            let wanted = wanted.join(" or ");
            return Some(format!("is {}, but must be {wanted}", kind.name()));
        }
        if let Some(number) = node.number() {
            return self.range_complaint(number);
        }
        let missing = self.requires.iter().find(|key| node.get(key).is_none())?;
        Some(format!("has no `{missing}`"))
    }

    fn range_complaint(&self, number: f64) -> Option<String> {
        if self.whole && number.fract() != 0.0 {
            return Some("must be a whole number".to_owned());
        }
        if let Some(bound) = self.above
            && number <= bound
        {
            return Some(format!("must be more than {bound}"));
        }
        if let Some(bound) = self.at_least
            && number < bound
        {
            return Some(format!("must be at least {bound}"));
        }
        if let Some(bound) = self.at_most
            && number > bound
        {
            return Some(format!("must be at most {bound}"));
        }
        None
    }
}

impl Kind {
    fn of(node: &Node) -> Self {
        match node.value {
            Value::Null => Self::Null,
            Value::Bool(_) => Self::Boolean,
            Value::Integer(_) | Value::Float(_) => Self::Number,
            Value::Text(_) => Self::Text,
            Value::List(_) => Self::List,
            Value::Map(_) => Self::Object,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Boolean => "a boolean",
            Self::Number => "a number",
            Self::Text => "text",
            Self::List => "a list",
            Self::Object => "an object",
            Self::Null => "null",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::json;

    #[test]
    fn only_known_settings_of_the_wrong_type_are_refused() {
        for (text, refused_keys) in [
            (r#"{"model": "opus", "somethingNew": 1}"#, vec![]),
            (r#"{"model": 1}"#, vec!["model"]),
            (
                r#"{"permissions": {"allow": "Bash"}}"#,
                vec!["permissions.allow"],
            ),
            (r#"{"permissions": {"defaultMode": "plan"}}"#, vec![]),
            (
                r#"{"permissions": {"defaultMode": "any"}}"#,
                vec!["permissions.defaultMode"],
            ),
            (r#"{"env": [], "agent": []}"#, vec!["env", "agent"]),
        ] {
            let found = mismatches(&json::parse(text).unwrap());
            let keys: Vec<String> = found.iter().map(|one| one.keys.join(".")).collect();
            assert_eq!(keys, refused_keys, "{text}");
        }
    }
}
