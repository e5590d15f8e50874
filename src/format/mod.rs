//! YAML and JSON as one tree, built within muster's limits and with the line of each part.

mod builder;
mod syntax;
pub mod yaml;

use serde::de::DeserializeSeed;

use crate::text::{Position, without_bom};

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Null,
    Bool(bool),
    Integer(i128),
    Float(f64),
    Text(String),
    List(Vec<Node>),
    /// In written order, repeats included: harnesses disagree on what a repeat means.
    Map(Vec<(Node, Node)>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub value: Value,
    pub line: usize,
    /// `&`, `!` or `*`, for a key's value that has an anchor or a tag, or is an alias.
    pub property: Option<char>,
    /// The first character as written, such as a quote or `|`. A space when unknown.
    pub opener: char,
    /// How a number, boolean or null was spelt, when it is the value of a key.
    pub spelling: Option<Box<str>>,
    /// The parser let it pass, though YAML 1.2 does not.
    pub lax: bool,
}

static NULL: Node = Node {
    value: Value::Null,
    line: 1,
    property: None,
    opener: ' ',
    spelling: None,
    lax: false,
};

impl Node {
    pub fn null() -> &'static Self {
        &NULL
    }

    pub fn of_text(text: &str) -> Self {
        Self {
            value: Value::Text(text.to_owned()),
            ..NULL.clone()
        }
    }

    pub fn text(&self) -> Option<&str> {
        if let Value::Text(text) = &self.value {
            Some(text)
        } else {
            None
        }
    }

    pub fn is_true(&self) -> bool {
        self.value == Value::Bool(true)
    }

    pub fn is_false(&self) -> bool {
        self.value == Value::Bool(false)
    }

    pub fn is_null(&self) -> bool {
        self.value == Value::Null
    }

    pub fn is_map(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    pub fn is_list(&self) -> bool {
        matches!(self.value, Value::List(_))
    }

    pub fn is_quoted_or_block(&self) -> bool {
        matches!(self.opener, '"' | '\'' | '|' | '>')
    }

    pub fn number(&self) -> Option<f64> {
        match self.value {
            Value::Integer(number) => Some(number as f64),
            Value::Float(number) => Some(number),
            _ => None,
        }
    }

    /// The items of a list, or none.
    pub fn items(&self) -> &[Self] {
        if let Value::List(items) = &self.value {
            items
        } else {
            &[]
        }
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.items().iter().filter_map(Self::text)
    }

    /// The pairs of a mapping as written, or none.
    pub fn pairs(&self) -> &[(Self, Self)] {
        if let Value::Map(pairs) = &self.value {
            pairs
        } else {
            &[]
        }
    }

    /// The text keys of a mapping with their values. Of a repeated key only the last counts.
    pub fn entries(&self) -> Vec<(&str, &Self)> {
        let mut seen = std::collections::HashSet::new();
        let keyed = self
            .pairs()
            .iter()
            .rev()
            .filter_map(|(key, value)| Some((key.text()?, value)));
        let mut entries: Vec<_> = keyed.filter(|(key, _)| seen.insert(*key)).collect();
        entries.reverse();
        entries
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.pairs()
            .iter()
            .rev()
            .find(|(name, _)| name.text() == Some(key))
            .map(|(_, value)| value)
    }

    /// The node at a path of keys, or null.
    pub fn at(&self, path: &[&str]) -> &Self {
        path.iter()
            .try_fold(self, |node, key| node.get(key))
            .unwrap_or(&NULL)
    }

    /// Any scalar as text.
    pub fn scalar(&self) -> Option<String> {
        match &self.value {
            Value::Text(text) => Some(text.clone()),
            Value::Bool(truth) => Some(truth.to_string()),
            Value::Integer(number) => Some(number.to_string()),
            Value::Float(number) => Some(number.to_string()),
            Value::Null | Value::List(_) | Value::Map(_) => None,
        }
    }

    /// The first thing that `test` finds in this node or below it.
    pub fn search<'a, T>(&'a self, test: &impl Fn(&'a Self) -> Option<T>) -> Option<T> {
        let mut children = self
            .items()
            .iter()
            .chain(self.pairs().iter().map(|(_, value)| value));
        test(self).or_else(|| children.find_map(|child| child.search(test)))
    }

    /// Inside brackets, indentation is judged for the outermost pair only.
    fn forgive(&mut self) {
        let forgive = |node: &mut Self| {
            node.lax = false;
            node.forgive();
        };
        match &mut self.value {
            Value::List(items) => items.iter_mut().for_each(forgive),
            Value::Map(pairs) => pairs.iter_mut().map(|(_, value)| value).for_each(forgive),
            _ => {}
        }
    }

    /// The kind of value, for a message that must not quote it.
    pub fn shape(&self) -> &'static str {
        match self.value {
            Value::Null => "empty",
            Value::Bool(_) => "a boolean",
            Value::Integer(_) | Value::Float(_) => "a number",
            Value::Text(_) => "text",
            Value::List(_) => "a list",
            Value::Map(_) => "a mapping",
        }
    }
}

/// Why a text gave no tree. No message quotes a value, which could be a secret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ParseError {
    Syntax {
        position: Position,
        cause: String,
        fix: &'static str,
    },
    /// Past one of muster's limits, or valid in a way that its parser cannot follow.
    Undecided(String),
}

impl std::fmt::Display for ParseError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Syntax {
                position, cause, ..
            } => write!(f, "{}:{}: {cause}", position.line, position.column),
            Self::Undecided(cause) => f.write_str(cause),
        }
    }
}

pub fn json(text: &str) -> Result<Node, ParseError> {
    let text = without_bom(text);
    let state = builder::State::new(text, 1, false);
    let mut reader = serde_json::Deserializer::from_str(text);
    builder::Builder::new(&state)
        .deserialize(&mut reader)
        .and_then(|node| reader.end().map(|()| node))
        .map_err(|error| {
            state.limit().unwrap_or_else(|| ParseError::Syntax {
                position: Position {
                    line: error.line().max(1),
                    column: error.column().max(1),
                },
                cause: format!(
                    "not valid JSON: {}",
                    error
                        .to_string()
                        .split(" at line ")
                        .next()
                        .unwrap_or_default()
                ),
                fix: "correct the JSON",
            })
        })
}
