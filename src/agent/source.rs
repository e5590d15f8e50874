//! Where definitions come from.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Definition, Parsed, TrustRequirement, WithheldWithoutTrust};
use crate::fs::DirEntry;
use crate::text::Message;

/// Whose files a source holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// The workspace supplies them, so they are under review.
    Project,
    /// A remote source serves them, so they are under review.
    Remote,
    /// They are named on the command line.
    Explicit,
    User,
    /// They are installed or built in, and not the user's to edit.
    Vendor,
}

/// The kind of a source, which is what a harness ranks sources by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tier {
    Managed,
    CommandLine,
    Project,
    ParentFolder,
    /// A folder given with this flag, dashes included.
    Flag(&'static str),
    User,
    Plugin,
    /// A plugin that the workspace publishes, and that is not installed.
    Published,
    BuiltIn,
    /// A remote service.
    Driver,
    /// Files that the user named, and that are in no source.
    Named,
    /// A folder that people mistake for a source.
    NearMiss,
}

impl Tier {
    /// The words for it in text and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Managed => "managed",
            Self::CommandLine => "command line",
            Self::Project => "project",
            Self::ParentFolder => "parent folder",
            Self::Flag(flag) => flag,
            Self::User => "user",
            Self::Plugin => "plugin",
            Self::Published => "not installed",
            Self::BuiltIn => "built-in",
            Self::Driver => "driver",
            Self::Named => "named",
            Self::NearMiss => "not a source",
        }
    }
}

/// Whether a source is there to be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Presence {
    Present,
    Absent,
    /// The harness does not read it, for this reason.
    Unused(Message),
    /// It cannot be listed, for this reason.
    Unlistable(String),
}

/// The plugin or extension that a source belongs to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Package {
    pub name: String,
    pub root: PathBuf,
}

/// One place in which a harness looks for definitions.
#[derive(Clone, Debug)]
pub struct Source {
    /// Its folder or file, if it has one.
    pub path: Option<PathBuf>,
    pub label: String,
    pub tier: Tier,
    pub scope: Scope,
    pub presence: Presence,
    pub withheld_without_trust: WithheldWithoutTrust,
    /// Whether it has the trust that it needs.
    pub is_trusted: bool,
    pub package: Option<Package>,
}

impl Source {
    /// A source that is present, has no path and needs no trust.
    pub fn new(label: impl Into<String>, tier: Tier, scope: Scope) -> Self {
        Self {
            path: None,
            label: label.into(),
            tier,
            scope,
            presence: Presence::Present,
            withheld_without_trust: WithheldWithoutTrust::Nothing,
            is_trusted: true,
            package: None,
        }
    }

    /// Whether the harness leaves all of it unread for lack of trust.
    pub fn is_withheld(&self) -> bool {
        self.withheld_without_trust == WithheldWithoutTrust::Everything && !self.is_trusted
    }

    /// What its definitions wait for before they load.
    pub fn requirement(&self) -> TrustRequirement {
        match self.withheld_without_trust {
            WithheldWithoutTrust::Everything => TrustRequirement::Folder,
            _ => TrustRequirement::None,
        }
    }

    /// What the inline servers of its definitions wait for.
    pub fn requirement_for_servers(&self) -> TrustRequirement {
        match self.withheld_without_trust {
            WithheldWithoutTrust::Nothing | WithheldWithoutTrust::Hooks => TrustRequirement::None,
            _ => TrustRequirement::Folder,
        }
    }

    /// What the hooks of its definitions wait for.
    pub fn requirement_for_hooks(&self) -> TrustRequirement {
        match self.withheld_without_trust {
            WithheldWithoutTrust::Nothing => TrustRequirement::None,
            _ => TrustRequirement::Folder,
        }
    }

    /// Whether a review covers it.
    pub fn is_under_review(&self) -> bool {
        matches!(self.scope, Scope::Project | Scope::Remote)
    }
}

/// A source with what it holds, in the order that the harness meets them.
pub struct Discovered {
    pub source: Source,
    pub candidates: Vec<Candidate>,
}

/// Something in a source that may give definitions.
pub enum Candidate {
    /// A file, with the reason if the harness passes over it.
    File(Arc<DirEntry>, Option<Skip>),
    /// A folder that muster could not read whole, with the cause.
    Gap(Arc<Path>, String),
    /// A definition that has no file.
    Given(Parsed),
}

/// Why the harness passes over a file.
#[derive(Clone, Debug)]
pub struct Skip {
    pub why: Message,
    /// What would get it read. It is empty when leaving the file out is what the user chose.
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

impl<'a> Agent<'a> {
    /// Its exact name, for comparing with a call's.
    pub fn name(self) -> &'a str {
        self.definition.name.raw()
    }
}
