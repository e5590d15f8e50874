//! Where definitions come from, and whether the workspace is trusted to supply them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Definition, Parsed, TrustRequirement};
use crate::fs::DirEntry;
use crate::text::Message;

/// Whose files a source holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// Supplied by the workspace, so under review.
    Project,
    /// Served by a remote source, so under review.
    Remote,
    /// Named on the command line.
    Explicit,
    User,
    /// Installed or built in: not the user's to edit.
    Vendor,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Presence {
    Present,
    Absent,
    /// Not read, for this reason.
    Unused(Message),
    /// It cannot be listed, for this reason.
    Unlistable(String),
}

/// What a source loses without trust.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WithheldWithoutTrust {
    Nothing,
    HooksAndServers,
    Everything,
}

#[derive(Clone, Debug)]
pub struct Source {
    /// The folder, for a source that has one.
    pub path: Option<PathBuf>,
    pub label: String,
    pub tier: &'static str,
    pub scope: Scope,
    pub presence: Presence,
    pub withheld_without_trust: WithheldWithoutTrust,
    pub trusted: bool,
    /// The prefix of its definitions' names, and the folder that it belongs to.
    pub package: Option<(String, PathBuf)>,
}

impl Source {
    pub fn new(label: impl Into<String>, tier: &'static str, scope: Scope) -> Self {
        let (presence, withheld_without_trust) = (Presence::Present, WithheldWithoutTrust::Nothing);
        Self {
            path: None,
            label: label.into(),
            tier,
            scope,
            presence,
            withheld_without_trust,
            trusted: true,
            package: None,
        }
    }

    /// Whether its files load at all without trust.
    pub fn gate(&self) -> TrustRequirement {
        if self.withheld_without_trust == WithheldWithoutTrust::Everything {
            TrustRequirement::NeedsTrust
        } else {
            TrustRequirement::AppliesAlready
        }
    }

    pub fn is_under_review(&self) -> bool {
        matches!(self.scope, Scope::Project | Scope::Remote)
    }
}

/// A source with what it holds, in the order that the harness meets them.
pub struct Discovered {
    pub source: Source,
    pub candidates: Vec<Candidate>,
}

pub enum Candidate {
    File(Arc<DirEntry>, Option<Skip>),
    /// A folder that muster could not read whole.
    Gap(Arc<Path>, String),
    /// A definition that has no file.
    Given(Parsed),
}

/// Why the harness passes over a file.
#[derive(Clone, Debug)]
pub struct Skip {
    pub why: Message,
    /// What would get it read. Empty when leaving it out is what the user chose.
    pub fix: Message,
}

impl Skip {
    pub fn new(why: impl Into<Message>, fix: impl Into<Message>) -> Self {
        Self {
            why: why.into(),
            fix: fix.into(),
        }
    }
}

/// A definition in its place.
#[derive(Clone, Copy)]
pub struct Agent<'a> {
    pub definition: &'a Definition,
    pub source: &'a Source,
    pub path: Option<&'a Path>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TrustState {
    Trusted,
    Untrusted,
    /// Trusted once, and changed since.
    Drifted,
    /// The harness has no gate.
    Ungated,
}

impl TrustState {
    pub fn name(self) -> &'static str {
        match self {
            Self::Trusted => "trusted",
            Self::Untrusted => "untrusted",
            Self::Drifted => "drifted",
            Self::Ungated => "ungated",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Trust {
    /// What the harness's own store says.
    pub stored: TrustState,
    pub reason: String,
    pub what_if: Option<bool>,
}

impl Trust {
    /// The state that results follow.
    pub fn effective(&self) -> TrustState {
        match (self.stored, self.what_if) {
            (TrustState::Ungated, _) | (_, None) => self.stored,
            (_, Some(true)) => TrustState::Trusted,
            (_, Some(false)) => TrustState::Untrusted,
        }
    }

    pub fn is_trusted(&self) -> bool {
        matches!(self.effective(), TrustState::Trusted | TrustState::Ungated)
    }

    pub fn is_what_if(&self) -> bool {
        self.effective() != self.stored
    }
}
