//! The one tree that every format is read into.

use std::collections::HashSet;
use std::ops::Range;

/// What a node holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Integer(i128),
    Float(f64),
    Text(String),
    List(Vec<Node>),
    /// In written order, repeats included, because harnesses disagree on what a repeat means.
    Map(Vec<(Node, Node)>),
}

/// How a value was written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    /// With no quotes or brackets.
    #[default]
    Plain,
    SingleQuoted,
    DoubleQuoted,
    /// A YAML `|` or `>` block.
    Block,
    /// A list or mapping in brackets.
    Flow,
}

/// What YAML can attach to a value.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Properties {
    pub has_anchor: bool,
    /// The value was written as `*name`. Its span is that of the anchored value.
    pub is_alias: bool,
    /// The tag in its short form, such as `!!str` or `!note`.
    pub tag: Option<Box<str>>,
}

impl Properties {
    /// Whether the value has no anchor or tag, and is no alias.
    pub fn is_empty(&self) -> bool {
        !self.has_anchor && !self.is_alias && self.tag.is_none()
    }
}

/// A value, with where and how it was written.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub value: Value,
    /// The line that it starts on. A value in a mapping has the line of its key.
    pub line: usize,
    /// Its bytes in the text that was parsed, quotes included.
    pub span: Range<usize>,
    pub style: Style,
    pub properties: Properties,
    /// How a YAML number, boolean or null was spelt.
    pub spelling: Option<Box<str>>,
}

static NULL: Node = Node::new(Value::Null);

impl Default for Node {
    fn default() -> Self {
        Self::new(Value::Null)
    }
}

impl Node {
    /// A value that has no place in a text yet.
    pub const fn new(value: Value) -> Self {
        Self {
            value,
            line: 1,
            span: 0..0,
            style: Style::Plain,
            properties: Properties {
                has_anchor: false,
                is_alias: false,
                tag: None,
            },
            spelling: None,
        }
    }

    /// The node that stands for anything absent.
    pub fn null() -> &'static Self {
        &NULL
    }

    /// The text, if the value is text.
    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text) => Some(text),
            _ => None,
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

    /// Whether the way it was written makes it text, whatever it spells.
    pub fn is_quoted_or_block(&self) -> bool {
        matches!(
            self.style,
            Style::SingleQuoted | Style::DoubleQuoted | Style::Block
        )
    }

    /// The number, if the value is one.
    pub fn number(&self) -> Option<f64> {
        match self.value {
            Value::Integer(number) => Some(number as f64),
            Value::Float(number) => Some(number),
            _ => None,
        }
    }

    /// The items of a list. Any other value has none.
    pub fn items(&self) -> &[Self] {
        match &self.value {
            Value::List(items) => items,
            _ => &[],
        }
    }

    /// The items of a list that are text.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.items().iter().filter_map(Self::text)
    }

    /// The texts of a value that may be written as one text or as a list of them.
    pub fn one_or_many(&self) -> impl Iterator<Item = &str> {
        self.texts().chain(self.text())
    }

    /// The pairs of a mapping as written. Any other value has none.
    pub fn pairs(&self) -> &[(Self, Self)] {
        match &self.value {
            Value::Map(pairs) => pairs,
            _ => &[],
        }
    }

    /// The text keys of a mapping with their values. Of a repeated key only the last counts.
    pub fn entries(&self) -> Vec<(&str, &Self)> {
        let mut seen = HashSet::new();
        let mut entries = Vec::new();
        for (key, value) in self.pairs().iter().rev() {
            if let Some(key) = key.text()
                && seen.insert(key)
            {
                entries.push((key, value));
            }
        }
        entries.reverse();
        entries
    }

    /// The value of a key in a mapping. Of a repeated key the last counts.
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

    /// Text, a number or a boolean, as text.
    pub fn scalar(&self) -> Option<String> {
        match &self.value {
            Value::Text(text) => Some(text.clone()),
            Value::Bool(truth) => Some(truth.to_string()),
            Value::Integer(number) => Some(number.to_string()),
            Value::Float(number) => Some(number.to_string()),
            Value::Null | Value::List(_) | Value::Map(_) => None,
        }
    }

    /// The items of a list, or the values of a mapping.
    pub fn children(&self) -> impl Iterator<Item = &Self> {
        let values = self.pairs().iter().map(|(_, value)| value);
        self.items().iter().chain(values)
    }

    /// The first thing that `test` finds in this node or in a value below it.
    pub fn search<'a, T>(&'a self, test: &impl Fn(&'a Self) -> Option<T>) -> Option<T> {
        test(self).or_else(|| self.children().find_map(|child| child.search(test)))
    }

    /// Calls `visit` for this node and for every key and value below it, in written order.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        for item in self.items() {
            item.walk(visit);
        }
        for (key, value) in self.pairs() {
            key.walk(visit);
            value.walk(visit);
        }
    }

    /// Calls `visit` for every key and value below this node, and then for the node itself.
    pub fn walk_mut(&mut self, visit: &mut impl FnMut(&mut Self)) {
        match &mut self.value {
            Value::List(items) => {
                for item in items {
                    item.walk_mut(visit);
                }
            }
            Value::Map(pairs) => {
                for (key, value) in pairs {
                    key.walk_mut(visit);
                    value.walk_mut(visit);
                }
            }
            _ => {}
        }
        visit(self);
    }

    /// Moves every span, for a tree that was parsed from a part of a file.
    pub fn shift_spans(&mut self, bytes: usize) {
        if bytes > 0 {
            self.walk_mut(&mut |node| node.span = node.span.start + bytes..node.span.end + bytes);
        }
    }

    /// Gives every node the line on which its span starts in `text`.
    pub(super) fn number_lines(&mut self, text: &str, first_line: usize) {
        let line_feeds: Vec<usize> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
        self.walk_mut(&mut |node| {
            node.line = first_line + line_feeds.partition_point(|&at| at < node.span.start);
            if let Value::Map(pairs) = &mut node.value {
                for (key, value) in pairs {
                    value.line = key.line;
                }
            }
        });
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
