//! One definition, or one file that gives none, with its status.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use strum::IntoStaticStr;

use crate::agent::{Abilities, Definition, Fault, Parsed, Remark, RemarkKind, Skip};
use crate::fs::{DirEntry, File, Hidden, ShowAs, ShownFile};
use crate::text::Untrusted;

/// What a harness does with an entry. The most useful comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Status {
    /// It loads, and a call can reach it.
    Active,
    /// Another definition has its name.
    Shadowed,
    /// It loads, and is switched off.
    Disabled,
    /// It is not read for lack of trust.
    Untrusted,
    /// The harness tries it, and skips it.
    Invalid,
    /// muster could not examine it.
    Unchecked,
    /// It is valid, and the harness starts with no agents or not at all.
    Lost,
    /// The harness does not look at it.
    Ignored,
}

impl Status {
    /// The word for it in text and JSON.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether it is active, or would be once something outside it changed, such as trust.
    pub fn could_be_called(self) -> bool {
        matches!(
            self,
            Self::Active | Self::Disabled | Self::Untrusted | Self::Lost
        )
    }
}

/// One row of a catalog. A file that holds several definitions has an entry for each.
pub struct Entry {
    /// An index into the catalog's sources.
    pub source: usize,
    pub path: Option<Arc<Path>>,
    pub dir_entry: Option<Arc<DirEntry>>,
    /// The file's content, if it was read.
    pub file: Option<Arc<File>>,
    pub status: Status,
    /// What the harness makes of the text, or would if it read it. `None` for a file that is plainly something else.
    pub parsed: Option<Parsed>,
    /// The definition with what it takes from its rivals, where the harness merges them.
    pub merged: Option<Parsed>,
    pub skip: Option<Box<Skip>>,
    /// Why the harness withholds or disables this one definition.
    pub obstacle: Option<Box<str>>,
    /// The index of the entry that has its name.
    pub shadowed_by: Option<usize>,
    /// The indexes of the entries that lose their name to it, strongest first.
    pub shadows: Vec<usize>,
    /// What its fullest child can do, once that child has been resolved.
    pub(super) abilities: OnceLock<Abilities>,
}

impl Entry {
    fn effective(&self) -> Option<&Parsed> {
        self.merged.as_ref().or(self.parsed.as_ref())
    }

    /// Its definition, if its text gives one.
    pub fn definition(&self) -> Option<&Definition> {
        self.effective()?.as_deref().ok()
    }

    /// The surprises in its definition that need no action.
    pub fn notes(&self) -> impl Iterator<Item = &Remark> {
        let remarks = self
            .definition()
            .into_iter()
            .flat_map(|definition| &definition.remarks);
        remarks.filter(|remark| remark.kind == RemarkKind::Note)
    }

    /// Why its text gives no definition.
    pub fn fault(&self) -> Option<&Fault> {
        self.effective()?.as_ref().err().map(Box::as_ref)
    }

    /// Its name. A definition that fails may still have one.
    pub fn name(&self) -> Option<&Untrusted> {
        match self.effective()? {
            Ok(definition) => Some(&definition.name),
            Err(fault) => fault.name.as_ref(),
        }
    }

    /// Where it stands in a file that holds several definitions.
    pub fn key_path(&self) -> Option<&str> {
        key_path_of(self.parsed.as_ref()?)
    }

    /// Whether it comes from the file at `path`.
    pub fn is_at(&self, path: &Path) -> bool {
        self.path.as_deref().map(Path::as_os_str) == Some(path.as_os_str())
    }

    /// What would get it loaded.
    pub fn remedy(&self) -> Option<&str> {
        let fix = match (&self.skip, self.fault()) {
            (Some(skip), _) => &skip.fix,
            (None, Some(fault)) => &fault.fix,
            (None, None) => "",
        };
        if !fix.is_empty() {
            return Some(fix);
        }
        (self.status == Status::Untrusted).then_some(
            "review the workspace, then trust it in the harness; --trust trusted shows the result",
        )
    }

    /// The capacity in which its file is shown to its user.
    pub fn capacity(&self) -> ShowAs {
        match self.definition() {
            Some(_) => ShowAs::Agent,
            None => ShowAs::Text,
        }
    }

    /// Its file, or why that is not shown. `None` if it has no file that was read.
    pub fn shown_file(&self) -> Option<Result<ShownFile, Hidden>> {
        Some(self.file.as_ref()?.show(self.capacity()))
    }
}

/// Where a definition, or the fault in its place, stands in its file.
pub(crate) fn key_path_of(parsed: &Parsed) -> Option<&str> {
    match parsed {
        Ok(definition) => definition.key_path.as_deref(),
        Err(fault) => fault.key_path.as_deref(),
    }
}
