//! One file that differs from a baseline.

use std::sync::Arc;

use crate::agent::Abilities;
use crate::harness::{Harness, Program};
use crate::lint::Severity;
use crate::text::{changed_lines, unified_diff};

/// A file that was added, changed or removed.
pub struct Change {
    /// Its path from the workspace.
    pub name: String,
    pub kind: ChangeKind,
    /// How much it matters, and why. `None` for a change that needs no attention.
    pub weight: Option<Weight>,
    /// Whether a command can reach it.
    pub is_run: bool,
    /// Whether it is reported as `content-changed`, and not through a finding that it brings.
    pub has_own_finding: bool,
    /// Its run bit, if that has changed.
    pub new_run_bit: Option<bool>,
    /// The rules, hooks and settings that guarded, and that are gone.
    pub lost_guards: Vec<String>,
    /// What its agents can do now and could not before, by harness.
    pub gains: Vec<(&'static Harness, Abilities)>,
    /// Whether a command could reach it before.
    pub(super) was_run: bool,
    pub(super) is_in_subfolder: bool,
    /// The harnesses and editors that read it, or did.
    pub(super) readers: Vec<Program>,
    /// The masked text before and after. `None` if either may not be shown.
    pub(super) texts: Option<(Arc<str>, Arc<str>)>,
}

/// How a file differs from the baseline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChangeKind {
    Added,
    Changed,
    Removed,
    /// The file may be old, but the approval was made without looking at it.
    NewlyExamined,
}

/// How much a change matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Weight {
    pub severity: Severity,
    /// Why, as a sentence about the file.
    pub reason: &'static str,
}

impl ChangeKind {
    /// The words for it in a report.
    pub fn name(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Changed => "changed",
            Self::Removed => "removed",
            Self::NewlyExamined => "newly examined",
        }
    }
}

impl Change {
    /// The lines of the file that a diff would show as added, or as standing next to a removal.
    pub fn lines(&self) -> Vec<usize> {
        self.texts
            .as_ref()
            .map(|(old, new)| changed_lines(old, new))
            .unwrap_or_default()
    }

    /// The hunks of a unified diff, unless the text may not be shown.
    pub fn diff(&self) -> Option<String> {
        let (old, new) = self.texts.as_ref()?;
        Some(unified_diff(old, new))
    }
}
