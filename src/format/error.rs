//! Why a text gave no tree. No message quotes a value, because a value could be a secret.

use std::fmt;

use crate::base::limits;
use crate::text::{Message, Position};

/// Why a text gave no tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ParseError {
    /// The text is not valid in its format.
    Syntax(SyntaxError),
    /// muster cannot tell: the text is past one of its limits, or parsers disagree on it.
    Undecided(String),
}

/// A mistake in a file's syntax, in words that its author can act on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub kind: SyntaxKind,
    pub position: Position,
    pub cause: Message,
    pub fix: &'static str,
}

/// The kinds of syntax error that a caller treats differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SyntaxKind {
    /// The text ends inside a quoted value.
    UnclosedQuote,
    Other,
}

impl ParseError {
    /// A syntax error of no special kind.
    pub fn syntax(position: Position, cause: impl Into<Message>, fix: &'static str) -> Self {
        Self::Syntax(SyntaxError {
            kind: SyntaxKind::Other,
            position,
            cause: cause.into(),
            fix,
        })
    }

    pub(super) fn too_deep() -> Self {
        Self::Undecided(format!(
            "the file is nested deeper than muster's limit of {} levels",
            limits::NESTING
        ))
    }

    /// Refuses a JSON or TOML text whose tree could take too much memory.
    pub(super) fn check_size(text: &str) -> Result<(), Self> {
        let separators = text.bytes().filter(|byte| b",=.[{".contains(byte));
        if text.len() > limits::VALUES && separators.count() > limits::VALUES {
            return Err(Self::Undecided(format!(
                "the file holds more than muster's limit of {} values",
                limits::VALUES
            )));
        }
        Ok(())
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Syntax(error) => write!(f, "{}: {}", error.position, error.cause),
            Self::Undecided(cause) => f.write_str(cause),
        }
    }
}
