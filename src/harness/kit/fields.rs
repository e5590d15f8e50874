//! Reads the fields of a definition by type, with a fault that points at a value of the wrong one.

use std::borrow::Cow;

use super::faults;
use crate::agent::Fault;
use crate::format::Node;
use crate::fs::File;

/// A value, or the fault that makes its definition invalid.
pub(crate) type Checked<T> = Result<T, Box<Fault>>;

/// The mapping of one definition, or of one entry inside it.
#[derive(Clone, Copy)]
pub(crate) struct Fields<'a> {
    pub file: &'a File,
    pub mapping: &'a Node,
    /// The text that the harness's parser gives a text field for a node, or `None` if it gives none.
    /// Parsers differ on numbers, dates and tags.
    pub as_text: fn(&Node) -> Option<Cow<'_, str>>,
}

impl<'a> Fields<'a> {
    /// The fields of a mapping inside this one.
    pub(crate) fn within(self, mapping: &'a Node) -> Self {
        Self { mapping, ..self }
    }

    /// The value of a key, or null.
    pub(crate) fn node(self, key: &str) -> &'a Node {
        self.mapping.at(&[key])
    }

    /// A text field. Null counts as absent, and any other value that gives no text is a fault.
    pub(crate) fn text(self, key: &str) -> Checked<Option<Cow<'a, str>>> {
        let node = self.node(key);
        match (self.as_text)(node) {
            Some(text) => Ok(Some(text)),
            None if node.is_null() => Ok(None),
            None => Err(faults::not_text(self.file, key, node)),
        }
    }

    /// A text field that must be there and not be empty.
    pub(crate) fn required(self, key: &str) -> Checked<Cow<'a, str>> {
        match self.text(key)? {
            Some(text) if !text.is_empty() => Ok(text),
            _ => Err(self.missing(key)),
        }
    }

    /// The fault for a required key that is absent or empty.
    pub(crate) fn missing(self, key: &str) -> Box<Fault> {
        let pairs = self.mapping.pairs().iter();
        let present: Vec<_> = pairs
            .filter_map(|(name, _)| Some((name.text()?, name.line)))
            .collect();
        faults::missing(key, &present)
    }

    /// The fault for `node`, which stands at or under `key`, when it should be `wanted`.
    pub(crate) fn wrong_type(
        self,
        key: &str,
        node: &Node,
        wanted: &str,
        fix: &'static str,
    ) -> Box<Fault> {
        let cause = format!("`{key}` holds {}, but must be {wanted}", node.shape());
        faults::in_value(self.file, node.line, cause, fix)
    }
}
