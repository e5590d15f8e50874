//! The parts of a definition that only Claude Code has.

use std::sync::Arc;

use serde::Deserialize;

use crate::agent::Definition;

/// How a definition asks for its child to be run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Options {
    /// Whether the child runs in the background, whatever the call says.
    pub forces_background: bool,
    pub isolation: Option<Isolation>,
    pub project_context: ProjectContext,
}

/// Where a child works, if not in the workspace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Isolation {
    Worktree,
    Remote,
}

/// What a child is told about the project.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum ProjectContext {
    /// Every instruction file, and git's status.
    #[default]
    Everything,
    /// Only the administrator's CLAUDE.md, and git's status. `omitClaudeMd` asks for this.
    ManagedOnly,
    /// No instruction file, and nothing from git.
    Nothing,
}

impl Isolation {
    /// The isolation that a file or a call names, if it is one.
    pub(super) fn parse(word: &str) -> Option<Self> {
        match word {
            "worktree" => Some(Self::Worktree),
            "remote" => Some(Self::Remote),
            _ => None,
        }
    }
}

impl Options {
    /// The options of a definition.
    pub(super) fn of(definition: &Definition) -> Self {
        definition.extras().copied().unwrap_or_default()
    }

    /// Gives a definition these options.
    pub(super) fn store_in(self, definition: &mut Definition) {
        // Most definitions set none, and so need no allocation.
        if self != Self::default() {
            definition.extras = Some(Arc::new(self));
        }
    }
}
