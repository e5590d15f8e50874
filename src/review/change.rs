//! One file that differs from a baseline.

use std::sync::Arc;

use crate::agent::Abilities;
use crate::harness::Harness;
use crate::lint::Severity;
use crate::text::unified_diff;

/// A file that was added, changed or removed.
pub struct Change {
    /// Its path from the workspace.
    pub name: String,
    pub kind: ChangeKind,
    /// How much it matters, and why. `None` for a change that needs no attention.
    pub weight: Option<Weight>,
    /// The rules that deny or ask, and that are gone.
    pub lost_guards: Vec<String>,
    /// What its agents can do now and could not before, by harness.
    pub gains: Vec<(&'static Harness, Abilities)>,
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
    /// The hunks of a unified diff, unless the text may not be shown.
    pub fn diff(&self) -> Option<String> {
        let (old, new) = self.texts.as_ref()?;
        Some(unified_diff(old, new))
    }
}
