//! Checks the types of values. Copilot CLI converts none, and null is of no type.

use crate::agent::Fault;
use crate::format::{Node, ParseError};
use crate::fs::File;
use crate::harness::kit::faults;
use crate::text::{Message, Position};

/// A type that a key must have.
#[derive(Clone, Copy)]
pub(super) enum Type {
    Text,
    Boolean,
    Seconds,
    TextList,
    TextOrList,
    TextMapping,
    Mapping,
}

/// A value that Copilot CLI does not accept, in a definition or in a JSON file.
#[derive(Debug)]
pub(super) struct Mistake {
    line: usize,
    cause: Message,
    fix: &'static str,
}

impl Type {
    /// The part of `node` that is not of this type, if any.
    fn misfit(self, node: &Node) -> Option<&Node> {
        let fits = match self {
            Self::Text => node.text().is_some(),
            Self::Boolean => node.is_true() || node.is_false(),
            Self::Seconds => node.number() > Some(0.0),
            Self::TextList => node.is_list(),
            Self::TextOrList => node.is_list() || node.text().is_some(),
            Self::TextMapping | Self::Mapping => node.is_map(),
        };
        match self {
            _ if !fits => Some(node),
            Self::Mapping => None,
            _ => node.children().find(|child| child.text().is_none()),
        }
    }

    /// The type in words, and how to write a value of it.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Text => ("text", "write the value in quotes"),
            Self::Boolean => ("true or false", "write true or false, without quotes"),
            Self::Seconds => ("a number above zero", "write a number of seconds"),
            Self::TextList => ("a list of text", "write a list such as [\"a\", \"b\"]"),
            Self::TextOrList => (
                "text or a list of text",
                "write a list such as [\"a\", \"b\"], or remove the key",
            ),
            Self::TextMapping => ("a mapping of names to text", "write each value in quotes"),
            Self::Mapping => ("a mapping", "write a mapping, or remove the key"),
        }
    }
}

/// Checks each of the `keys` that `mapping` has.
pub(super) fn check(mapping: &Node, keys: &[(&str, Type)]) -> Result<(), Mistake> {
    for (key, wanted) in keys {
        let Some(value) = mapping.get(key) else {
            continue;
        };
        let Some(misfit) = wanted.misfit(value) else {
            continue;
        };
        let (name, fix) = wanted.words();
        let found = if std::ptr::eq(misfit, value) {
            "is"
        } else {
            "has an entry that is"
        };
        let cause = format!("`{key}` {found} {}, but must be {name}", misfit.shape());
        return Err(Mistake::new(misfit, cause, fix));
    }
    Ok(())
}

impl Mistake {
    pub(super) fn new(node: &Node, cause: impl Into<Message>, fix: &'static str) -> Self {
        Self {
            line: node.line,
            cause: cause.into(),
            fix,
        }
    }

    /// As the fault of the definition in `file`.
    pub(super) fn in_definition(self, file: &File) -> Box<Fault> {
        faults::in_value(file, self.line, self.cause, self.fix)
    }

    /// As an error in a configuration file.
    pub(super) fn in_json(self) -> ParseError {
        ParseError::syntax(Position::line(self.line), self.cause, self.fix)
    }
}
