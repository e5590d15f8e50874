//! Chooses a child's model among the things that name one, and keeps the trace.

use crate::agent::{Call, ModelChoice, ModelSource};
use crate::text::Message;

/// What a harness makes of one model name.
pub(crate) enum Resolution {
    /// The child runs on this id or alias.
    Use { model: String, note: Message },
    /// The name asks for the parent's model.
    Inherit,
    /// The name cannot be used, for this reason, and the next one is tried.
    Skip(Message),
    /// The name cannot be used, for this reason, and the weaker ones are not tried either.
    GiveUp(Message),
}

impl Resolution {
    /// The name is used as it stands.
    pub(crate) fn as_written(model: &str) -> Self {
        Self::Use {
            model: model.to_owned(),
            note: Message::default(),
        }
    }
}

/// Takes the names in order of strength. The first that decides wins, and the rest are noted as passed over.
#[derive(Default)]
pub(crate) struct ModelChooser {
    pub choice: ModelChoice,
    state: State,
}

#[derive(Default)]
enum State {
    #[default]
    Open,
    /// No further name counts, and the default is used.
    Closed,
    Chosen(String),
}

impl ModelChooser {
    /// Offers the name from one source, if it has one.
    ///
    /// `resolve` runs only while nothing stronger has decided. It gets the choice so far, to which it can
    /// add what an alias stands for, or why the file's model is not used.
    pub(crate) fn offer(
        &mut self,
        source: ModelSource,
        name: Option<&str>,
        resolve: impl FnOnce(&str, &mut ModelChoice) -> Resolution,
    ) {
        let Some(name) = name else { return };
        if !matches!(self.state, State::Open) {
            self.choice
                .passed_over(source, name, "a stronger choice comes first");
            return;
        }
        // The name's own line stands before any that `resolve` adds.
        let position = self.choice.inputs.len();
        match resolve(name, &mut self.choice) {
            Resolution::Use { model, note } => {
                self.choice.decided_by(source, name, note);
                self.state = State::Chosen(model);
            }
            Resolution::Inherit => {
                self.choice
                    .decided_by(source, name, "it asks for the parent's model");
                self.state = State::Closed;
            }
            Resolution::Skip(why) => self.choice.passed_over(source, name, why),
            Resolution::GiveUp(why) => {
                self.choice.passed_over(source, name, why);
                self.state = State::Closed;
            }
        }
        self.choice.inputs[position..].rotate_right(1);
    }

    /// Whether some name has given a model.
    pub(crate) fn has_chosen(&self) -> bool {
        matches!(self.state, State::Chosen(_))
    }

    /// Ends with `default`, which is used if no name gave a model.
    pub(crate) fn or_default(
        mut self,
        source: ModelSource,
        default: &str,
        note: impl Into<Message>,
    ) -> ModelChoice {
        match self.state {
            State::Chosen(model) => {
                self.choice.passed_over(source, default, note);
                self.choice.model = model;
            }
            State::Open | State::Closed => {
                self.choice.decided_by(source, default, note);
                self.choice.model = default.to_owned();
            }
        }
        self.choice
    }

    /// Ends with the parent's model as the default.
    pub(crate) fn or_parent(self, call: &Call, note: impl Into<Message>) -> ModelChoice {
        let parent = call.parent_model.as_deref().unwrap_or(ModelChoice::INHERIT);
        self.or_default(ModelSource::Parent, parent, note)
    }
}
