//! Tells a file that muster cannot read from one that is not there.

use std::path::Path;

use crate::agent::Unexamined;
use crate::fs::ReadError;
use crate::workspace::Workspace;

/// Why muster cannot read the file at `path`, if there is one that Claude Code may read.
pub(super) fn unreadable(workspace: &Workspace, path: &Path) -> Option<Unexamined> {
    let entry = workspace.files.find(path)?;
    match workspace.files.read(&entry) {
        // A folder or a broken link gives Claude Code no text either.
        Ok(_) | Err(ReadError::Folder | ReadError::Dangling) => None,
        Err(error) => Some(Unexamined::new(path, error)),
    }
}
