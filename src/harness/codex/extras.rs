//! The parts of a Codex agent for which a [`Definition`] has no field.

use std::path::Path;
use std::sync::Arc;

use crate::agent::Definition;

/// Codex's own part of a definition.
#[derive(Debug, PartialEq)]
pub(super) struct Extras {
    /// The file that its settings come from. A built-in agent and a table alone have none.
    pub file: Option<Arc<Path>>,
    pub effort: Option<String>,
    pub has_shell: bool,
    /// Whether the child is told which skills there are.
    pub lists_skills: bool,
    /// The names and paths of the skills that it hides.
    pub hidden_skills: Vec<String>,
}

static NOTHING_SET: Extras = Extras {
    file: None,
    effort: None,
    has_shell: true,
    lists_skills: true,
    hidden_skills: Vec::new(),
};

impl Extras {
    /// The extras of a definition that Codex has read.
    pub(super) fn of(definition: &Definition) -> &Self {
        definition.extras().unwrap_or(&NOTHING_SET)
    }
}
