//! The model that a child runs on, and everything that had a say in it.

use strum::IntoStaticStr;

use super::{Outcome, Role, Verdict};
use crate::text::Message;

/// Where a model's name came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum ModelSource {
    Call,
    File,
    Environment,
    Settings,
    /// What an alias stands for.
    Alias,
    Parent,
    Fallback,
}

/// One thing that named a model.
#[derive(Clone, Debug)]
pub struct ModelInput {
    pub source: ModelSource,
    pub value: String,
    /// Whether the result follows it.
    pub decided: bool,
    pub note: Message,
}

/// The child's model, with the trace of how it was chosen.
#[derive(Clone, Debug, Default)]
pub struct ModelChoice {
    /// An id, an alias, or [`ModelChoice::INHERIT`].
    pub model: String,
    pub provider: Option<String>,
    /// Every input that had a say, strongest first.
    pub inputs: Vec<ModelInput>,
    /// Why the file's own model or provider is not used, and the role of the key that names it.
    pub fallback: Option<(Role, Verdict)>,
    /// Whether something may choose another model at run time, and among what.
    pub router: Option<String>,
}

impl ModelChoice {
    /// Stands for the parent's model or provider, when that is not known.
    pub const INHERIT: &str = "inherit";

    /// The model in words, with its provider where that is known.
    pub fn label(&self) -> String {
        // A harness that does not know the word sends it as a model's id, which then fails.
        let is_sent_as_written = self
            .fallback
            .as_ref()
            .is_some_and(|(_, verdict)| verdict.outcome == Outcome::Fails);
        let model = match self.model.as_str() {
            Self::INHERIT if !is_sent_as_written => "the parent's",
            model => model,
        };
        match self.provider.as_deref() {
            None | Some(Self::INHERIT) => model.to_owned(),
            Some(provider) => format!("{model} on {provider}"),
        }
    }

    /// Adds an input that the result follows.
    pub fn decided_by(&mut self, source: ModelSource, value: &str, note: impl Into<Message>) {
        self.inputs.push(ModelInput {
            source,
            value: value.to_owned(),
            decided: true,
            note: note.into(),
        });
    }

    /// Adds an input that lost.
    pub fn passed_over(&mut self, source: ModelSource, value: &str, note: impl Into<Message>) {
        self.inputs.push(ModelInput {
            source,
            value: value.to_owned(),
            decided: false,
            note: note.into(),
        });
    }
}
