//! Whether a harness trusts a workspace, and what waits for that.

use strum::IntoStaticStr;

/// What must happen before a harness acts on something in a workspace. The strictest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum TrustRequirement {
    /// The user approves this very content, and is asked again when its hash changes.
    Content,
    /// The user trusts the folder.
    Folder,
    /// Whether it waits was not observed.
    Unknown,
    /// Nothing: it applies as soon as the harness is started there.
    None,
}

impl TrustRequirement {
    /// Whether the harness is known to wait for the user.
    pub fn needs_trust(self) -> bool {
        matches!(self, Self::Content | Self::Folder)
    }

    /// The words for it in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Content | Self::Folder => "needs trust",
            Self::Unknown => "may apply already",
            Self::None => "applies already",
        }
    }
}

/// What a source loses while its workspace is not trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WithheldWithoutTrust {
    Nothing,
    Hooks,
    HooksAndServers,
    Everything,
}

/// What a harness's own store says of a workspace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum TrustState {
    Trusted,
    Untrusted,
    /// It was trusted once, and has changed since.
    Drifted,
    /// The harness never asks.
    Ungated,
}

/// A harness's trust in a workspace.
#[derive(Clone, Debug)]
pub struct Trust {
    pub stored: TrustState,
    /// Why the store says so.
    pub reason: String,
    /// What the user asked muster to assume instead.
    pub what_if: Option<bool>,
}

impl Trust {
    /// The state that predictions follow.
    pub fn effective(&self) -> TrustState {
        match (self.stored, self.what_if) {
            (TrustState::Ungated, _) | (_, None) => self.stored,
            (_, Some(true)) => TrustState::Trusted,
            (_, Some(false)) => TrustState::Untrusted,
        }
    }

    /// Whether the workspace's files are used.
    pub fn is_trusted(&self) -> bool {
        matches!(self.effective(), TrustState::Trusted | TrustState::Ungated)
    }

    /// Whether predictions follow something other than the store.
    pub fn is_what_if(&self) -> bool {
        self.effective() != self.stored
    }
}
