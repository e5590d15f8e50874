//! What a workspace's files give a harness the power to do.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Hook, Server};
use crate::fs::DirEntry;
use crate::text::{Message, Untrusted};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TrustRequirement {
    NeedsTrust,
    Unknown,
    AppliesAlready,
}

impl TrustRequirement {
    pub fn name(self) -> &'static str {
        match self {
            Self::NeedsTrust => "needs trust",
            Self::Unknown => "may apply already",
            Self::AppliesAlready => "applies already",
        }
    }
}

#[derive(Clone, Debug)]
pub enum Capability {
    Hook(Hook),
    Server(Server),
    Setting {
        key: String,
        line: usize,
        effect: &'static str,
        value: Untrusted,
        runs: bool,
    },
    /// The harness may act on this file, and muster could not examine it.
    Unexamined(String),
}

#[derive(Clone, Debug)]
pub struct WorkspaceCapability {
    pub power: Capability,
    pub path: Arc<Path>,
    pub gate: TrustRequirement,
    /// When it takes effect.
    pub when: Message,
    /// A folder besides the workspace from which its command may name scripts.
    pub base: Option<PathBuf>,
}

/// All that a harness takes from a workspace apart from definitions.
#[derive(Default)]
pub struct Survey {
    pub grants: Vec<WorkspaceCapability>,
    /// Settings and prompt text, with whether reading each needs trust.
    pub files: Vec<(Arc<DirEntry>, TrustRequirement)>,
    /// Rules that deny or ask, whose removal loosens things.
    pub guards: Vec<(Arc<Path>, Untrusted)>,
    pub not_examined: Vec<Message>,
}
