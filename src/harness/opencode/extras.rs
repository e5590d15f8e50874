//! The parts of an OpenCode agent for which a [`Definition`] has no field.

use super::permissions::Permissions;
use super::visibility::Visibility;
use crate::agent::Definition;

/// OpenCode's own part of a definition.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct OwnFields {
    pub permissions: Permissions,
    pub visibility: Visibility,
    /// Whether it gives a description. An empty one still replaces a weaker definition's.
    pub sets_description: bool,
    /// Whether it gives a prompt. An empty one still replaces a weaker definition's.
    pub sets_prompt: bool,
    /// Whether some of its fields are made by JavaScript, and so are not known.
    pub is_computed: bool,
}

impl OwnFields {
    /// The own part of a definition that OpenCode has read.
    pub(super) fn of(definition: &Definition) -> &Self {
        definition
            .extras()
            .expect("OpenCode gives every definition its own fields")
    }
}
