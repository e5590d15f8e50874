//! Writes a repair into the file itself.
//!
//! Renaming a new file into place would lose the owner, the group, ACLs, extended attributes and hard
//! links, and would replace a file that the user may not write. Writing in place keeps them all.

use std::fs;
use std::io::{self, Read, Seek, SeekFrom, Write};

use crate::base::error::{Error, Result};
use crate::base::platform;
use crate::fs::File;
use crate::workspace::Workspace;

/// Gives `original`'s file the content `repaired`, or leaves it as it is and says why.
pub(super) fn replace(workspace: &Workspace, original: &File, repaired: &[u8]) -> Result<()> {
    let action = format!("{} was not written", workspace.short(&original.path));
    try_replace(workspace, original, repaired).map_err(Error::during(action))
}

fn try_replace(workspace: &Workspace, original: &File, repaired: &[u8]) -> io::Result<()> {
    if workspace.is_demo {
        return Err(io::Error::other("the demo is read-only"));
    }
    // The path is looked at afresh, since a link may have taken the file's place since it was read.
    let fresh = workspace.reopened();
    let entry = fresh
        .files
        .find(&original.path)
        .filter(|entry| entry.is_file());
    match entry {
        None => return Err(io::Error::other("it is gone")),
        Some(entry) if entry.outside.is_some() => {
            return Err(io::Error::other("a link to it leaves the workspace"));
        }
        Some(_) => {}
    }
    let mut file = fs::File::options()
        .read(true)
        .write(true)
        .open(&original.path)?;
    // The superuser can open a read-only file, and whoever marked it so still meant it.
    if file.metadata()?.permissions().readonly() {
        return Err(io::Error::other("it is marked as read-only"));
    }
    // Two links to one file are repaired in parallel, and the second must see the first's work.
    file.lock()?;
    let mut current = Vec::new();
    file.read_to_end(&mut current)?;
    if current == repaired {
        return Ok(());
    }
    if current != original.bytes() {
        return Err(io::Error::other("it changed since it was read"));
    }
    platform::without_interruption(|| overwrite(&mut file, &current, repaired))
}

/// Replaces the content `old` with `new`, and puts `old` back if that fails.
fn overwrite(file: &mut fs::File, old: &[u8], new: &[u8]) -> io::Result<()> {
    // A full disk or a size limit strikes at the end of the file. The end is therefore written first,
    // while the old content is still whole: its last byte again, and whatever the new content adds.
    let last = old.len().saturating_sub(1);
    let end = [&old[last..], new.get(old.len()..).unwrap_or_default()].concat();
    if let Err(error) = write_at(file, last, &end) {
        file.set_len(old.len() as u64)?;
        return Err(error);
    }
    if let Err(error) = set_content(file, new) {
        set_content(file, old)?;
        return Err(error);
    }
    Ok(())
}

fn set_content(file: &mut fs::File, bytes: &[u8]) -> io::Result<()> {
    write_at(file, 0, bytes)?;
    file.set_len(bytes.len() as u64)?;
    file.sync_all()
}

fn write_at(file: &mut fs::File, offset: usize, bytes: &[u8]) -> io::Result<()> {
    file.seek(SeekFrom::Start(offset as u64))?;
    file.write_all(bytes)
}
