//! Quirks of a harness that a definition meets.

use crate::text::Message;

/// What a quirk does to the definition. Each kind but the last is reported by a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RemarkKind {
    /// Text is cut.
    Cut,
    /// The agent loads, and every call to it fails.
    FailsCalls,
    /// The file looks like a limit that is not applied.
    Widens,
    /// The file asks for fewer permission prompts.
    Loosens,
    /// The file loads only because the harness is forgiving.
    Fragile,
    /// A surprise that needs no action.
    Note,
}

/// One quirk at one place.
#[derive(Clone, Debug)]
pub struct Remark {
    pub kind: RemarkKind,
    pub line: usize,
    /// The word on that line to point at. It also tells the remark from others of its kind in an
    /// approval, so it is taken from the file and is never a phrase of muster's.
    pub word: Message,
    /// What the file says, in words that hold for any harness.
    pub cause: Message,
    /// What the harness does. It follows the harness's name: "counts the whole key as absent".
    pub consequence: Message,
    pub fix: Message,
}

impl RemarkKind {
    /// A remark that has no consequence or fix yet.
    pub fn at(self, line: usize, word: impl Into<Message>, cause: impl Into<Message>) -> Remark {
        Remark {
            kind: self,
            line,
            word: word.into(),
            cause: cause.into(),
            consequence: Message::default(),
            fix: Message::default(),
        }
    }
}

impl Remark {
    /// Says what the harness does, in words that follow its name.
    pub fn consequence(mut self, consequence: impl Into<Message>) -> Self {
        self.consequence = consequence.into();
        self
    }

    /// Says what the author can do.
    pub fn fix(mut self, fix: impl Into<Message>) -> Self {
        self.fix = fix.into();
        self
    }
}
