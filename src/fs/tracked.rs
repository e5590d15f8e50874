//! The parts of a repository that are more, or less, than the files on the disk.

use std::path::{Path, PathBuf};

/// A submodule, or a file or folder that a sparse checkout leaves out.
#[derive(Clone, Debug)]
pub(crate) struct TrackedPart {
    pub path: PathBuf,
    pub kind: PartKind,
    /// The id of its commit or its content.
    pub id: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PartKind {
    Submodule,
    /// A submodule whose files are not to be had.
    AbsentSubmodule,
    /// Outside the sparse checkout.
    LeftOut,
}

/// A relative path as git writes it, with `/` on every system.
pub(crate) fn git_path(inside: &Path) -> String {
    let names: Vec<_> = inside.iter().map(|name| name.to_string_lossy()).collect();
    names.join("/")
}
