//! Bytes from the disk, a git revision or the embedded demo.

mod any_case;
mod demo;
mod disk;
mod dropped;
mod entry;
mod file;
mod files;
mod glob;
mod inventory;
mod revision;
mod tracked;
mod visibility;
mod walk;
mod watched;

pub(crate) use any_case::AnyCase;
pub(crate) use demo::Demo;
pub use disk::Disk;
pub(crate) use dropped::Keep;
pub(crate) use entry::{DirEntry, ReadError};
pub use file::File;
pub(crate) use files::Files;
pub(crate) use inventory::{holds_dependencies, is_generated_folder};
pub(crate) use revision::{Revision, Sides};
pub(crate) use tracked::{PartKind, TrackedPart, git_path};
pub(crate) use visibility::{Hidden, ShowAs, ShownFile};
pub(crate) use walk::{Gap, Links, Walk};
pub use watched::Notice;
pub(crate) use watched::Watched;

use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

/// What is at a path, through any links.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    File {
        size: u64,
        /// When its content or its place last changed, where that is known.
        changed: Option<SystemTime>,
        is_executable: bool,
    },
    Folder,
    /// A named pipe, socket or device. It is never opened.
    Special,
    /// A link that leads nowhere or in a circle.
    Dangling,
}

impl Kind {
    /// The size of a file. Anything else has none.
    fn size(self) -> u64 {
        match self {
            Self::File { size, .. } => size,
            _ => 0,
        }
    }

    /// A file of which only the size is known.
    const fn file_of_size(size: u64) -> Self {
        Self::File {
            size,
            changed: None,
            is_executable: false,
        }
    }
}

/// What a name in a folder is, before any link is followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameKind {
    Folder,
    Link,
    Other,
}

/// A hierarchy of files, addressed by absolute path.
pub trait FileSystem: Send + Sync {
    /// The names in a folder, in any order.
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, NameKind)>>;

    /// The same, for a search that passes through. A change in the folder is then of no interest.
    fn list_unwatched(&self, folder: &Path) -> io::Result<Vec<(OsString, NameKind)>> {
        self.list(folder)
    }

    /// What is at `path`, through links.
    fn kind(&self, path: &Path) -> io::Result<Kind>;

    /// What `path` points to, if it is a link.
    fn link_target(&self, path: &Path) -> Option<PathBuf>;

    /// `path` with every link resolved.
    fn real_path(&self, path: &Path) -> io::Result<PathBuf>;

    /// At most `max` bytes of a regular file of about `size` bytes.
    fn read(&self, path: &Path, size: u64, max: u64) -> io::Result<Vec<u8>>;
}

/// `path` with `.` and `..` worked out, without regard to links.
pub(crate) fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for step in path.components() {
        if step == Component::ParentDir {
            plain.pop();
        } else {
            plain.push(step);
        }
    }
    plain
}
