//! The approval record: one private file for each workspace, under the user's state folder.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::snapshot::Snapshot;
use crate::base::error::{Error, Result};
use crate::base::platform;
use crate::fs::sha256;
use crate::workspace::Workspace;

const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
pub struct Record {
    version: u64,
    workspace: String,
    pub approved_at: String,
    #[serde(flatten)]
    pub snapshot: Snapshot,
}

fn path(workspace: &Workspace) -> Result<PathBuf> {
    if workspace.is_demo {
        return Err(Error::new("the demo keeps no approvals"));
    }
    let state = workspace.environment.state().ok_or_else(|| {
        Error::new("there is no folder for approvals: set HOME or XDG_STATE_HOME")
    })?;
    let real = state
        .ancestors()
        .find_map(|folder| platform::real_path(folder).ok())
        .unwrap_or_default();
    // A workspace that held the record could forge it. The home folder holds everything, and is the user's own.
    let is_home = workspace
        .home()
        .and_then(|home| platform::real_path(home).ok())
        .is_some_and(|home| home.starts_with(&workspace.root));
    if real.starts_with(&workspace.root) && !is_home {
        return Err(Error::new(format!(
            "approvals cannot be kept in {}, which is inside the workspace",
            state.display()
        )));
    }
    Ok(state.join("muster/approvals").join(format!(
        "{}.json",
        sha256(workspace.root.as_os_str().as_encoded_bytes())
    )))
}

pub fn load(workspace: &Workspace) -> Result<Option<Record>> {
    path(workspace).ok().map_or(Ok(None), |path| read(&path))
}

fn read(path: &Path) -> Result<Option<Record>> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u64,
    }
    let unusable =
        |cause: String| Error::new(format!("the approval record {} {cause}", path.display()));
    let bytes = match fs::read(path) {
        Err(error)
            if matches!(
                error.kind(),
                io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
            ) =>
        {
            return Ok(None);
        }
        read => read.map_err(|error| unusable(format!("cannot be read: {error}")))?,
    };
    let damaged = || {
        unusable(
            "is damaged, and was left as it is; `muster review --forget` removes it".to_owned(),
        )
    };
    match serde_json::from_slice::<Versioned>(&bytes)
        .map_err(|_| damaged())?
        .version
    {
        VERSION => serde_json::from_slice(&bytes)
            .map(Some)
            .map_err(|_| damaged()),
        newer if newer > VERSION => Err(unusable(format!(
            "has format {newer}, from a newer muster, and was left as it is"
        ))),
        _ => Err(damaged()),
    }
}

pub fn save(workspace: &Workspace, snapshot: Snapshot) -> Result<()> {
    let path = path(workspace)?;
    let folder = path.parent().unwrap_or(&path);
    let failed = |error: io::Error| {
        Error::new(format!(
            "cannot save the approval in {}: {error}",
            folder.display()
        ))
    };
    platform::create_private_folder(folder).map_err(failed)?;
    // Held until the new record is in place, so that another run cannot slip one in after the check.
    let _lock = lock(folder).map_err(failed)?;
    read(&path)?;
    let approved_at = jiff::Timestamp::now()
        .strftime("%Y-%m-%d %H:%M UTC")
        .to_string();
    let record = Record {
        version: VERSION,
        workspace: workspace.root.to_string_lossy().into_owned(),
        approved_at,
        snapshot,
    };
    let write = || {
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.as_file_mut()
            .write_all(&serde_json::to_vec(&record)?)?;
        file.as_file().sync_all()?;
        file.persist(&path)
            .map(drop)
            .map_err(|failure| failure.error)
    };
    write().map_err(failed)
}

fn lock(folder: &Path) -> io::Result<fs::File> {
    let file = platform::private_file(&folder.with_extension("lock"))?;
    file.lock()?;
    Ok(file)
}

/// Removes the record, and says whether there was one.
pub fn forget(workspace: &Workspace) -> Result<bool> {
    let path = path(workspace)?;
    match fs::remove_file(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        removed => removed
            .map(|()| true)
            .map_err(Error::during(format!("cannot remove {}", path.display()))),
    }
}
