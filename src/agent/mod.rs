//! The harness-neutral vocabulary. Harnesses produce these values and everything else reads them.

mod call;
mod child;
mod config;
mod definition;
mod fault;
mod grant;
mod host;
mod origin;
mod prompt;
mod remark;

pub use call::*;
pub use child::*;
pub use config::*;
pub use definition::*;
pub use fault::*;
pub use grant::*;
pub use host::*;
pub use origin::*;
pub use prompt::*;
pub use remark::*;

use crate::text::Message;

/// What becomes of one thing that a definition asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Applies,
    /// It may apply; finding out would mean running something.
    Unverified,
    /// The file is fine, but this call or the settings leave it out.
    Withheld,
    /// Left out for lack of trust.
    Untrusted,
    /// The harness cannot use it as written.
    Dropped,
    /// It names something that does not exist.
    Missing,
}

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Applies => "applied",
            Self::Unverified => "unverified",
            Self::Withheld => "withheld",
            Self::Untrusted => "untrusted",
            Self::Dropped => "dropped",
            Self::Missing => "missing",
        }
    }

    pub fn because(self, why: impl Into<Message>) -> Verdict {
        Verdict {
            outcome: self,
            why: why.into(),
            suggestion: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub outcome: Outcome,
    pub why: Message,
    /// The name that was probably meant.
    pub suggestion: Option<Message>,
}

impl Verdict {
    /// The reason for a tool that the file itself removes.
    pub const DISALLOWED: &str = "in disallowedTools";

    pub fn suggesting(self, suggestion: Option<impl Into<Message>>) -> Self {
        Self {
            suggestion: suggestion.map(Into::into),
            ..self
        }
    }

    /// The reason, with the suggestion if there is one.
    pub fn explained(&self) -> Message {
        self.suggestion.as_ref().map_or_else(
            || self.why.clone(),
            |guess| format!("{}; did you mean `{guess}`?", self.why).into(),
        )
    }

    pub fn takes_effect(&self) -> bool {
        matches!(self.outcome, Outcome::Applies | Outcome::Unverified)
    }
}
