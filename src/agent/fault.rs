//! Why a text gives no definition.

use std::fmt;

use crate::format::{ParseError, SyntaxKind};
use crate::text::{Message, Position, Untrusted};

/// The kinds of fault that lead to different statuses or findings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// The harness skips the definition.
    Invalid,
    /// It does so because the text does not parse.
    Syntax(SyntaxKind),
    /// It does so, and the file was apparently never meant as a definition.
    Documentation,
    /// It does so because the file cannot be read.
    Unreadable,
    /// The fault takes every other definition with it.
    Fatal,
    /// muster cannot tell what the harness does.
    Unchecked,
}

/// What is wrong with one definition.
#[derive(Clone, Debug)]
pub struct Fault {
    pub kind: FaultKind,
    pub position: Option<Position>,
    /// What is wrong, in words that hold for any harness that finds the same.
    pub cause: Message,
    /// What to do. It is empty if muster has no advice.
    pub fix: Message,
    /// The name that it gave itself, where a file's name does not identify it.
    pub name: Option<Untrusted>,
    /// Where it stands in a file that holds several definitions.
    pub key_path: Option<Box<str>>,
}

impl Fault {
    /// A fault of the file as a whole.
    pub fn new(kind: FaultKind, cause: impl Into<Message>) -> Box<Self> {
        Box::new(Self {
            kind,
            position: None,
            cause: cause.into(),
            fix: Message::default(),
            name: None,
            key_path: None,
        })
    }

    /// An [`FaultKind::Invalid`] fault at one place.
    pub fn at(position: Position, cause: impl Into<Message>, fix: impl Into<Message>) -> Box<Self> {
        let mut fault = Self::new(FaultKind::Invalid, cause);
        fault.position = Some(position);
        fault.fix = fix.into();
        fault
    }

    /// The same fault, of another kind.
    pub fn of_kind(mut self: Box<Self>, kind: FaultKind) -> Box<Self> {
        self.kind = kind;
        self
    }

    /// Whether muster has not seen what the file holds.
    pub fn is_unexamined(&self) -> bool {
        matches!(self.kind, FaultKind::Unchecked | FaultKind::Unreadable)
    }
}

impl From<ParseError> for Box<Fault> {
    fn from(error: ParseError) -> Self {
        match error {
            ParseError::Syntax(error) => Fault::at(error.position, error.cause, error.fix)
                .of_kind(FaultKind::Syntax(error.kind)),
            ParseError::Undecided(cause) => Fault::new(FaultKind::Unchecked, cause),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.position {
            Some(position) => write!(f, "{position}: {}", self.cause),
            None => f.write_str(&self.cause),
        }
    }
}
