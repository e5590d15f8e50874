//! Why a file gives no definition.

use std::fmt;

use crate::format::ParseError;
use crate::text::{Message, Position, Untrusted};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    Invalid,
    /// Invalid by the YAML parser's judgement.
    Syntax,
    /// Invalid, and apparently never meant as a definition.
    Documentation,
    /// Invalid because it cannot be read.
    Unreadable,
    /// Invalid, and takes every other definition with it.
    Fatal,
    /// muster cannot tell.
    Unchecked,
}

#[derive(Clone, Debug)]
pub struct Fault {
    pub kind: FaultKind,
    pub position: Option<Position>,
    pub cause: Message,
    pub fix: Message,
    /// The name that a definition with no file gave itself.
    pub name: Option<Untrusted>,
}

impl Fault {
    pub fn new(kind: FaultKind, cause: impl Into<Message>) -> Box<Self> {
        Box::new(Self {
            kind,
            position: None,
            cause: cause.into(),
            fix: "".into(),
            name: None,
        })
    }

    pub fn at(position: Position, cause: impl Into<Message>, fix: impl Into<Message>) -> Box<Self> {
        Box::new(Self {
            position: Some(position),
            fix: fix.into(),
            ..*Self::new(FaultKind::Invalid, cause)
        })
    }

    pub fn of_kind(mut self: Box<Self>, kind: FaultKind) -> Box<Self> {
        self.kind = kind;
        self
    }
}

impl From<ParseError> for Box<Fault> {
    fn from(error: ParseError) -> Self {
        match error {
            ParseError::Syntax(error) => {
                Fault::at(error.position, error.cause, error.fix).of_kind(FaultKind::Syntax)
            }
            ParseError::Undecided(cause) => Fault::new(FaultKind::Unchecked, cause),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.position {
            Some(Position { line, column }) => write!(f, "{line}:{column}: {}", self.cause),
            None => f.write_str(&self.cause),
        }
    }
}
