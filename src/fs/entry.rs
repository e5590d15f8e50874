//! Something that exists at a path, and why it may not be readable.

use std::ffi::OsStr;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::{File, Kind};
use crate::base::limits;

/// Why a path gave no text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ReadError {
    Folder,
    Special,
    Dangling,
    TooLarge,
    OverTotal,
    Io(String),
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Folder => f.write_str("this is a folder, not a file"),
            Self::Special => {
                f.write_str("this is a named pipe, socket or device, which muster does not open")
            }
            Self::Dangling => f.write_str("this link leads nowhere, or in a circle"),
            Self::TooLarge => write!(
                f,
                "the file is larger than muster's limit of {} MiB",
                limits::FILE_BYTES >> 20
            ),
            Self::OverTotal => write!(
                f,
                "the file is past muster's limit of {} MiB for all files together",
                limits::TOTAL_BYTES >> 20
            ),
            Self::Io(cause) => write!(f, "the file cannot be read: {cause}"),
        }
    }
}

/// Something that exists at a path. [`Files`](super::Files) makes one for each path, and keeps its content in it.
#[derive(Debug)]
pub struct DirEntry {
    pub path: Arc<Path>,
    pub kind: Kind,
    pub is_link: bool,
    /// Where the links on the way lead, when that is out of the workspace.
    pub outside: Option<PathBuf>,
    pub(super) content: OnceLock<Result<Arc<File>, ReadError>>,
}

impl DirEntry {
    /// The last part of its path.
    pub fn name(&self) -> &OsStr {
        self.path.file_name().unwrap_or_default()
    }

    /// Whether it is a regular file, or a link to one.
    pub fn is_file(&self) -> bool {
        matches!(self.kind, Kind::File { .. })
    }

    /// The size of a file. Anything else has none.
    pub fn size(&self) -> u64 {
        self.kind.size()
    }

    /// Whether it is itself a link that leads out of the workspace.
    pub fn is_link_out(&self) -> bool {
        self.is_link && self.outside.is_some()
    }
}
