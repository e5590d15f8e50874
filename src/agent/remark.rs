//! Quirks of a harness that a definition meets.

use crate::text::Message;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RemarkKind {
    /// Text is cut.
    Cut,
    /// The file reads as a limit that is not applied.
    Widens,
    /// The file asks for fewer permission prompts.
    Loosens,
    /// The file loads only because the harness is forgiving.
    Fragile,
    /// A surprise that needs no action.
    Note,
}

#[derive(Clone, Debug)]
pub struct Remark {
    pub kind: RemarkKind,
    pub line: usize,
    /// The word on that line to point at.
    pub word: Message,
    /// What the file says, in words that hold for any harness.
    pub cause: Message,
    pub consequence: Message,
    pub fix: Message,
}

impl RemarkKind {
    pub fn at(self, line: usize, word: impl Into<Message>, cause: impl Into<Message>) -> Remark {
        Remark {
            kind: self,
            line,
            word: word.into(),
            cause: cause.into(),
            consequence: "".into(),
            fix: "".into(),
        }
    }
}

impl Remark {
    pub fn consequence(self, consequence: impl Into<Message>) -> Self {
        Self {
            consequence: consequence.into(),
            ..self
        }
    }

    pub fn fix(self, fix: impl Into<Message>) -> Self {
        Self {
            fix: fix.into(),
            ..self
        }
    }
}
