//! The values that Claude Code refuses in a settings file.
//!
//! The table lists only the settings for which a wrong value was seen to cost the whole file.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::format::{Node, Value};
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
    #[serde(default)]
    whole: bool,
    /// The keys that an object must have.
    #[serde(default)]
    requires: Vec<&'static str>,
    /// Keys joined by dots. `*` stands for any key, and `[]` for any item of a list.
    paths: Vec<&'static str>,
}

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
    let json = include_str!("../../../assets/harnesses/claude-code-settings.json");
    serde_json::from_str(json).expect("an embedded table is well formed")
});

static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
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
});

/// A value that Claude Code refuses.
pub struct Mismatch {
    /// The keys that lead to it, up to the first list.
    pub keys: Vec<String>,
    /// Where it starts in the file.
    pub offset: usize,
    pub cause: String,
}

/// Every refused value in a settings file, in written order.
pub fn mismatches(root: &Node) -> Vec<Mismatch> {
    let mut found = Vec::new();
    check(root, &SCHEMA, &mut Vec::new(), &mut found);
    found
}

fn check<'a>(node: &'a Node, schema: &Schema, path: &mut Vec<&'a str>, found: &mut Vec<Mismatch>) {
    if let Some(complaint) = schema.rule.and_then(|rule| rule.complaint(node)) {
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
        if !self.words.is_empty() && !self.accepts.contains(&kind) {
            let is_listed = node.text().is_some_and(|text| self.words.contains(&text));
            return (!is_listed).then(|| format!("must be one of: {}", self.words.join(", ")));
        }
        if !self.accepts.contains(&kind) {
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
        if let Some(bound) = self.above.filter(|bound| number <= *bound) {
            return Some(format!("must be more than {bound}"));
        }
        if let Some(bound) = self.at_least.filter(|bound| number < *bound) {
            return Some(format!("must be at least {bound}"));
        }
        let bound = self.at_most.filter(|bound| number > *bound)?;
        Some(format!("must be at most {bound}"))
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
