//! Replaces a file's content, whole or not at all.

use std::fs;
use std::io::{self, Write};

use crate::base::error::{Error, Result};
use crate::base::platform;
use crate::fs::File;
use crate::workspace::Workspace;

pub fn replace(workspace: &Workspace, original: &File, bytes: &[u8]) -> Result<()> {
    let refuse = |cause: &dyn std::fmt::Display| {
        Error::new(format!(
            "{} was not written: {cause}",
            workspace.short(&original.path)
        ))
    };
    if workspace.is_demo {
        return Err(refuse(&"the demo is read-only"));
    }
    // Looked at afresh each time, since the file may have been edited or replaced by a link.
    let target = || {
        let files = workspace.over(workspace.files.tree().clone()).files;
        let found = files
            .find(&original.path)
            .ok_or_else(|| refuse(&"it is gone"))?;
        if found.outside.is_some() {
            return Err(refuse(&"a link to it leaves the workspace"));
        }
        let now = files.read(&found).map_err(|error| refuse(&error))?;
        if now.bytes() != original.bytes() && now.bytes() != bytes {
            return Err(refuse(&"it changed since it was read"));
        }
        platform::real_path(&original.path).map_err(|error| refuse(&error))
    };
    let real = target()?;
    let stage = || -> io::Result<_> {
        let mut staged = tempfile::Builder::new()
            .prefix(".muster-")
            .tempfile_in(real.parent().unwrap_or(&real))?;
        staged.as_file_mut().write_all(bytes)?;
        platform::copy_access(&fs::metadata(&real)?, staged.as_file())?;
        staged.as_file().sync_all()?;
        Ok(staged)
    };
    let staged = stage().map_err(|error| refuse(&error))?;
    staged
        .persist(target()?)
        .map(drop)
        .map_err(|failure| refuse(&failure.error))
}
