//! Checks values against the types that OpenCode demands. The types are data.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::Value as Json;

use super::placeholders;
use crate::format::Node;
use crate::harness::kit::parse_asset;

static SHAPES: LazyLock<BTreeMap<String, Shape>> = LazyLock::new(|| {
    parse_asset(include_str!(
        "../../../assets/harnesses/opencode-schema.json"
    ))
});

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Shape {
    Null,
    Text,
    Boolean,
    Number,
    /// A whole number from 0.
    Count,
    /// A whole number from 1.
    Positive,
    /// `#RRGGBB`.
    Color,
    /// `provider/model`.
    Model,
    Values(Vec<Json>),
    List(Box<Shape>),
    Pair(Box<Shape>, Box<Shape>),
    Map(Mapping),
    Either(Vec<Shape>),
    /// Another entry of the table.
    Named(String),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Mapping {
    #[serde(default)]
    fields: BTreeMap<String, Shape>,
    #[serde(default)]
    required: Vec<String>,
    /// The shape under every other key. With none, anything goes there.
    rest: Option<Box<Shape>>,
}

/// A value that OpenCode refuses.
pub(super) struct Mismatch<'a> {
    /// The keys that lead to it.
    pub keys: Vec<&'a str>,
    pub node: &'a Node,
    /// What it should be, in words that follow "must be".
    wanted: String,
}

impl Mismatch<'_> {
    /// What is wrong. It names keys, and quotes no value.
    pub(super) fn cause(&self) -> String {
        let subject = match self.keys.as_slice() {
            [] => "the value".to_owned(),
            keys => format!("`{}`", keys.join(".")),
        };
        let found = self.node.shape();
        if self.node.is_map() || self.node.text().is_some() {
            return format!("{subject} must be {}", self.wanted);
        }
        format!("{subject} is {found}, but must be {}", self.wanted)
    }

    /// What to do.
    pub(super) fn fix(&self) -> &'static str {
        match self.keys.as_slice() {
            [.., "tools"] => {
                "remove `tools`, and deny what the agent may not use, as in `permission: {edit: deny}`"
            }
            [.., "color"] => "write a color in quotes, such as \"#3366FF\", or remove the key",
            _ if self.node.is_null() => "give the key a value, or remove it",
            _ => "correct the value, or remove the key",
        }
    }
}

/// Checks `node` against the shape called `name` in the table.
pub(super) fn check<'a>(name: &str, node: &'a Node) -> Result<(), Mismatch<'a>> {
    SHAPES[name].check(node)
}

impl Shape {
    fn resolved(&self) -> &Self {
        match self {
            Self::Named(name) => SHAPES[name].resolved(),
            _ => self,
        }
    }

    fn check<'a>(&self, node: &'a Node) -> Result<(), Mismatch<'a>> {
        match self.resolved() {
            Self::Map(mapping) if node.is_map() => mapping.check(node),
            Self::List(item) if node.is_list() => {
                node.items().iter().try_for_each(|node| item.check(node))
            }
            Self::Pair(first, second) if node.items().len() == 2 => {
                first.check(&node.items()[0])?;
                second.check(&node.items()[1])
            }
            Self::Either(shapes) if shapes.iter().any(|shape| shape.check(node).is_ok()) => Ok(()),
            Self::Either(shapes) => match shapes.iter().find(|shape| shape.is_meant_by(node)) {
                Some(meant) => meant.check(node),
                None => Err(self.mismatch(node)),
            },
            shape if shape.accepts_scalar(node) => Ok(()),
            _ => Err(self.mismatch(node)),
        }
    }

    /// Whether the author of `node` aimed at this shape, among several that are allowed.
    fn is_meant_by(&self, node: &Node) -> bool {
        match self.resolved() {
            Self::Map(mapping) => node.is_map() && mapping.has_required_keys(node),
            Self::List(_) => node.is_list(),
            Self::Either(shapes) => shapes.iter().any(|shape| shape.is_meant_by(node)),
            _ => false,
        }
    }

    fn accepts_scalar(&self, node: &Node) -> bool {
        let text = node.text().unwrap_or_default();
        let number = node.number().filter(|number| number.is_finite());
        let whole = number.filter(|number| number.fract() == 0.0);
        match self {
            Self::Null => node.is_null(),
            Self::Text => node.text().is_some(),
            Self::Boolean => node.is_true() || node.is_false(),
            Self::Number => number.is_some(),
            Self::Count => whole >= Some(0.0),
            Self::Positive => whole >= Some(1.0),
            // A placeholder whose value muster withholds may stand for any text.
            Self::Color | Self::Model | Self::Values(_) if placeholders::has_any(text) => true,
            Self::Color => text.strip_prefix('#').is_some_and(|digits| {
                digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
            }),
            Self::Model => is_model(text),
            Self::Values(values) => values.iter().any(|value| match value {
                Json::Bool(true) => node.is_true(),
                Json::Bool(false) => node.is_false(),
                _ => value.as_str() == node.text(),
            }),
            _ => false,
        }
    }

    fn mismatch<'a>(&self, node: &'a Node) -> Mismatch<'a> {
        Mismatch {
            keys: Vec::new(),
            node,
            wanted: self.describe(),
        }
    }

    fn describe(&self) -> String {
        match self {
            Self::Null => "empty".to_owned(),
            Self::Text => "text".to_owned(),
            Self::Boolean => "true or false".to_owned(),
            Self::Number => "a number".to_owned(),
            Self::Count => "a whole number from 0".to_owned(),
            Self::Positive => "a whole number from 1".to_owned(),
            Self::Color => "a color written as \"#RRGGBB\"".to_owned(),
            Self::Model => "written as provider/model".to_owned(),
            Self::Values(values) => {
                let words: Vec<String> = values.iter().map(Json::to_string).collect();
                let list = words.join(", ").replace('"', "`");
                match words.len() {
                    1 => list,
                    _ => format!("one of {list}"),
                }
            }
            Self::List(_) => "a list".to_owned(),
            Self::Pair(..) => "a list of two items".to_owned(),
            Self::Map(mapping) => mapping.describe(),
            Self::Either(shapes) => {
                let choices: Vec<String> = shapes.iter().map(Self::describe).collect();
                choices.join(", or ")
            }
            Self::Named(_) => self.resolved().describe(),
        }
    }
}

impl Mapping {
    fn has_required_keys(&self, node: &Node) -> bool {
        self.required.iter().all(|key| node.get(key).is_some())
    }

    fn check<'a>(&self, node: &'a Node) -> Result<(), Mismatch<'a>> {
        if !self.has_required_keys(node) {
            return Err(Mismatch {
                keys: Vec::new(),
                node,
                wanted: self.describe(),
            });
        }
        for (key, value) in node.entries() {
            if let Some(shape) = self.fields.get(key).or(self.rest.as_deref())
                && let Err(mut mismatch) = shape.check(value)
            {
                mismatch.keys.insert(0, key);
                return Err(mismatch);
            }
        }
        Ok(())
    }

    fn describe(&self) -> String {
        match self.rest.as_deref() {
            _ if !self.required.is_empty() => {
                format!("a mapping with `{}`", self.required.join("` and `"))
            }
            Some(Shape::Boolean) => "a mapping of names to true or false".to_owned(),
            _ => "a mapping".to_owned(),
        }
    }
}

/// Whether a text is `provider/model` or `provider/model#variant`, with no part empty.
fn is_model(text: &str) -> bool {
    let parts: Vec<&str> = text.split('#').collect();
    let Some((provider, model)) = parts[0].split_once('/') else {
        return false;
    };
    parts.len() <= 2 && !parts.contains(&"") && !provider.is_empty() && !model.is_empty()
}
