//! The body of a definition file that has been let go of, and that is read again if it is wanted after all.
//!
//! Bodies are nine tenths of such files, and `list` and `check` have no use for them once they are parsed.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use super::{FileSystem, Kind};

/// What is kept of a definition's file once it has been parsed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    Everything,
    Frontmatter,
    /// The frontmatter, and what the scans for secrets and hidden text find in the whole.
    FrontmatterAndScans,
}

/// Where dropped bodies are read from again.
pub(super) struct Rereader {
    system: Arc<dyn FileSystem>,
    has_met_a_change: AtomicBool,
}

impl Rereader {
    pub(super) fn new(system: Arc<dyn FileSystem>) -> Self {
        Self {
            system,
            has_met_a_change: AtomicBool::new(false),
        }
    }

    /// Whether some file was no longer the same when it was read again.
    pub(super) fn has_met_a_change(&self) -> bool {
        self.has_met_a_change.load(Ordering::Relaxed)
    }

    fn read_if_unchanged(&self, path: &Path, kind: Kind, length: usize) -> Option<String> {
        let bytes = self.system.read(path, length as u64, length as u64).ok()?;
        let is_unchanged = bytes.len() == length && self.system.kind(path).ok() == Some(kind);
        String::from_utf8(bytes).ok().filter(|_| is_unchanged)
    }
}

/// What it takes to get one file's whole text back.
pub(super) struct DroppedBody {
    rereader: Arc<Rereader>,
    /// The file's size and time when it was first read.
    kind: Kind,
    /// The length of the whole text.
    length: usize,
    whole: OnceLock<Box<str>>,
}

impl DroppedBody {
    pub(super) fn new(rereader: Arc<Rereader>, kind: Kind, length: usize) -> Self {
        Self {
            rereader,
            kind,
            length,
            whole: OnceLock::new(),
        }
    }

    /// The whole text of the file at `path`, which starts with `kept`.
    ///
    /// If the file has changed, spaces stand in for its body, so that every offset still holds. The
    /// rereader notes that, and `Workspace::repeatably` then does the work again with whole files.
    pub(super) fn whole(&self, path: &Path, kept: &str) -> &str {
        self.whole.get_or_init(|| {
            match self
                .rereader
                .read_if_unchanged(path, self.kind, self.length)
            {
                Some(text) if text.starts_with(kept) => text.into(),
                _ => {
                    self.rereader
                        .has_met_a_change
                        .store(true, Ordering::Relaxed);
                    (kept.to_owned() + &" ".repeat(self.length - kept.len())).into()
                }
            }
        })
    }
}
