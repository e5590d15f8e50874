//! The keys of a Toy agent for which a [`Definition`] has no field.

use crate::agent::Definition;

/// Toy's own part of a definition.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct ToyExtras {
    pub is_enabled: bool,
    /// The tools whose every call asks the user.
    pub ask_before: Vec<String>,
    /// The only commands that the shell tool may run. `None` sets no limit.
    pub only_commands: Option<Vec<String>>,
}

impl ToyExtras {
    /// The extras of a definition that Toy has read.
    pub(super) fn of(definition: &Definition) -> &Self {
        definition
            .extras()
            .expect("Toy gives every definition its extras")
    }
}
