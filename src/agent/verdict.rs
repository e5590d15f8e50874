//! What becomes of one thing that a definition asks for, and why.

use strum::IntoStaticStr;

use crate::text::{Message, did_you_mean};

/// What becomes of a tool, hook, server, skill or memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Outcome {
    #[strum(serialize = "applied")]
    Applies,
    /// It may apply. Finding out would mean running something.
    Unverified,
    /// The file is fine, but the file itself, this call or the settings leave it out.
    Withheld,
    /// It is left out for lack of trust.
    Untrusted,
    /// The harness cannot use it as it is written.
    Dropped,
    /// The harness uses it as it is written, and that ends in an error each time.
    Fails,
    /// It names something that does not exist.
    Missing,
}

impl Outcome {
    /// This outcome, with its reason.
    pub fn because(self, why: impl Into<Message>) -> Verdict {
        Verdict {
            outcome: self,
            why: why.into(),
            suggestion: None,
        }
    }
}

/// An outcome with its reason.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub outcome: Outcome,
    /// A short sentence that stands alone: "a read-only call has no writing tools". It may be empty
    /// for something that simply applies.
    pub why: Message,
    /// The name that was probably meant.
    pub suggestion: Option<Message>,
}

impl Verdict {
    /// For something that applies, with nothing to add.
    pub const APPLIES: Self = Self {
        outcome: Outcome::Applies,
        why: Message::Borrowed(""),
        suggestion: None,
    };

    /// The same verdict, with the name that was probably meant.
    pub fn suggesting(mut self, suggestion: Option<impl Into<Message>>) -> Self {
        self.suggestion = suggestion.map(Into::into);
        self
    }

    /// The reason, with the suggestion if there is one.
    pub fn explained(&self) -> Message {
        match &self.suggestion {
            Some(guess) => format!("{}{}", self.why, did_you_mean(Some(guess))).into(),
            None => self.why.clone(),
        }
    }

    /// Whether the child gets it, as far as muster can know.
    pub fn takes_effect(&self) -> bool {
        matches!(self.outcome, Outcome::Applies | Outcome::Unverified)
    }
}
