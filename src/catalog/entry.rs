//! One file, or one definition that has none, with its status.

use std::path::Path;
use std::sync::Arc;

use crate::agent::{Definition, Fault, Parsed, Skip};
use crate::fs::{DirEntry, File};
use crate::text::Untrusted;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Active,
    Shadowed,
    Untrusted,
    Invalid,
    Unchecked,
    Lost,
    Ignored,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Active => "active",
            Self::Shadowed => "shadowed",
            Self::Untrusted => "untrusted",
            Self::Invalid => "invalid",
            Self::Unchecked => "unchecked",
            Self::Lost => "lost",
            Self::Ignored => "ignored",
        }
    }
}

pub struct Entry {
    /// An index into the catalog's sources.
    pub source: usize,
    pub path: Option<Arc<Path>>,
    pub found: Option<Arc<DirEntry>>,
    pub file: Option<Arc<File>>,
    pub status: Status,
    /// What the harness makes of the text, or would if it read it. `None` for a file that is plainly something else.
    pub parsed: Option<Parsed>,
    pub skip: Option<Skip>,
    /// Indexes into the catalog's entries.
    pub shadowed_by: Option<usize>,
    pub shadows: Vec<usize>,
}

impl Entry {
    pub fn definition(&self) -> Option<&Definition> {
        self.parsed.as_ref()?.as_deref().ok()
    }

    pub fn fault(&self) -> Option<&Fault> {
        self.parsed.as_ref()?.as_ref().err().map(Box::as_ref)
    }

    pub fn name(&self) -> Option<&Untrusted> {
        self.definition()
            .map(|definition| &definition.name)
            .or_else(|| self.fault()?.name.as_ref())
    }

    /// What would get it loaded.
    pub fn remedy(&self) -> Option<&str> {
        let own = self
            .skip
            .as_ref()
            .map(|skip| &*skip.fix)
            .or(self.fault().map(|fault| &*fault.fix))
            .filter(|fix| !fix.is_empty());
        own.or((self.status == Status::Untrusted).then_some(
            "review the workspace, then trust it in the harness; --trust trusted shows the result",
        ))
    }

    /// The file, unless it is some private file that a link leads to. One that loads as an agent is no such file.
    pub fn showable_file(&self) -> Option<&Arc<File>> {
        self.file
            .as_ref()
            .filter(|file| !file.outside || self.definition().is_some())
    }
}
