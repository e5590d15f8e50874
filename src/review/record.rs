//! The approval record: one private file for each workspace, under the user's state folder.

use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::format_1;
use super::snapshot::Snapshot;
use crate::base::environment::Environment;
use crate::base::error::{Error, Result};
use crate::base::{hash, platform};
use crate::workspace::Workspace;

/// The format that is written. Every earlier one is still read.
const VERSION: u64 = 2;

/// What the user approved in one workspace.
#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    version: u64,
    pub workspace: String,
    /// The time of the latest approval, for any harness.
    pub approved_at: String,
    #[serde(flatten)]
    pub snapshot: Snapshot,
}

/// The one key that every format has.
#[derive(Deserialize)]
struct Versioned {
    version: u64,
}

/// The workspace's record, if it has one.
pub(super) fn load(workspace: &Workspace) -> Result<Option<Record>> {
    match path_of(workspace) {
        Ok(path) => read(&path),
        // Where no approval can be kept, there is none.
        Err(_) => Ok(None),
    }
}

/// Records `approved` for its harnesses, and keeps what the record holds for the others.
pub(super) fn save(workspace: &Workspace, mut approved: Snapshot) -> Result<()> {
    let path = path_of(workspace)?;
    let folder = path.parent().unwrap_or(&path);
    let action = format!("cannot save the approval in {}", folder.display());

    approved.keep_texts();
    // The lock is held until the new record is in place, so that no other run's approval is lost.
    let _lock = lock(folder).map_err(Error::during(&action))?;

    let approved_at = jiff::Timestamp::now()
        .strftime("%Y-%m-%d %H:%M UTC")
        .to_string();
    for part in approved.harnesses.values_mut() {
        part.approved_at = Some(approved_at.clone());
    }
    let mut snapshot = read(&path)?
        .map(|record| record.snapshot)
        .unwrap_or_default();
    snapshot.update(approved);

    let record = Record {
        version: VERSION,
        workspace: workspace.root.to_string_lossy().into_owned(),
        approved_at,
        snapshot,
    };
    write(&record, folder, &path).map_err(Error::during(&action))
}

/// One approval, as a list shows it.
pub(crate) struct Recorded {
    pub workspace: PathBuf,
    pub approved_at: String,
    /// The ids of the harnesses and editors that it covers.
    pub programs: Vec<String>,
    /// Whether its folder is still there.
    pub exists: bool,
}

/// Every approval of the user, in order of workspace, and then the error of each record that cannot be used.
pub(crate) fn all_recorded(environment: &Environment) -> Result<Vec<Result<Recorded>>> {
    let folder = folder_in(environment)?;
    let action = format!("cannot list {}", folder.display());
    let entries = match fs::read_dir(&folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        listing => listing.map_err(Error::during(&action))?,
    };
    let mut all = Vec::new();
    for entry in entries {
        let path = entry.map_err(Error::during(&action))?.path();
        if path
            .extension()
            .is_some_and(|extension| extension == "json")
        {
            all.extend(
                read(&path)
                    .transpose()
                    .map(|record| record.map(Recorded::of)),
            );
        }
    }
    all.sort_by_key(|recorded| {
        recorded
            .as_ref()
            .map(|recorded| recorded.workspace.clone())
            .map_err(Error::to_string)
    });
    Ok(all)
}

impl Recorded {
    fn of(record: Record) -> Self {
        Self {
            exists: Path::new(&record.workspace).is_dir(),
            workspace: record.workspace.into(),
            approved_at: record.approved_at,
            programs: record.snapshot.harnesses.into_keys().collect(),
        }
    }
}

/// Removes the workspace's record, and says whether there was one.
pub(crate) fn forget(workspace: &Workspace) -> Result<bool> {
    remove(&path_of(workspace)?)
}

/// The same for a workspace whose folder is gone.
pub(crate) fn forget_folder(environment: &Environment, folder: &Path) -> Result<bool> {
    remove(&folder_in(environment)?.join(name_for(folder)))
}

fn name_for(root: &Path) -> String {
    format!("{}.json", hash::sha256(root.as_os_str().as_encoded_bytes()))
}

fn remove(path: &Path) -> Result<bool> {
    match fs::remove_file(path) {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        Err(error) => Err(Error::new(format!(
            "cannot remove {}: {error}",
            path.display()
        ))),
    }
}

fn path_of(workspace: &Workspace) -> Result<PathBuf> {
    if workspace.is_demo {
        return Err(Error::new("the demo keeps no approvals"));
    }
    let folder = folder_in(&workspace.environment)?;
    if could_forge(workspace, &folder) {
        return Err(Error::new(format!(
            "approvals cannot be kept in {}, which is inside the workspace",
            folder.display()
        )));
    }
    Ok(folder.join(name_for(&workspace.root)))
}

fn folder_in(environment: &Environment) -> Result<PathBuf> {
    match environment.state() {
        Some(state) => Ok(state.join("muster/approvals")),
        None => Err(Error::new(
            "there is no folder for approvals: set HOME or XDG_STATE_HOME",
        )),
    }
}

/// A workspace that held its own record could forge it. The home folder is the exception, since it
/// holds everything and is the user's own.
fn could_forge(workspace: &Workspace, folder: &Path) -> bool {
    let real_folder = folder
        .ancestors()
        .find_map(|folder| platform::real_path(folder).ok());
    let real_home = workspace
        .home()
        .and_then(|home| platform::real_path(home).ok());
    let holds_folder = real_folder.is_some_and(|folder| folder.starts_with(&workspace.root));
    let holds_home = real_home.is_some_and(|home| home.starts_with(&workspace.root));
    holds_folder && !holds_home
}

fn read(path: &Path) -> Result<Option<Record>> {
    let (bytes, written_at) = match read_with_time(path) {
        Ok(content) => content,
        Err(error)
            if matches!(
                error.kind(),
                io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
            ) =>
        {
            return Ok(None);
        }
        Err(error) => return Err(unusable(path, &format!("cannot be read: {error}"))),
    };

    let version = serde_json::from_slice(&bytes)
        .ok()
        .map(|Versioned { version }| version);
    let record = match version {
        Some(1) => serde_json::from_slice(&bytes)
            .ok()
            .map(|old| migrate(old, written_at)),
        Some(VERSION) => serde_json::from_slice(&bytes).ok(),
        Some(newer) if newer > VERSION => {
            return Err(unusable(
                path,
                &format!("has format {newer}, from a newer muster, and was left as it is"),
            ));
        }
        _ => None,
    };
    match record {
        Some(record) => Ok(Some(record)),
        None => Err(unusable(
            path,
            "is damaged, and was left as it is; `muster review --forget` removes it",
        )),
    }
}

fn read_with_time(path: &Path) -> io::Result<(Vec<u8>, SystemTime)> {
    Ok((fs::read(path)?, fs::metadata(path)?.modified()?))
}

fn migrate(old: format_1::Record, written_at: SystemTime) -> Record {
    Record {
        version: VERSION,
        snapshot: old.to_snapshot(written_at),
        workspace: old.workspace,
        approved_at: old.approved_at,
    }
}

fn unusable(path: &Path, cause: &str) -> Error {
    Error::new(format!("the approval record {} {cause}", path.display()))
}

fn lock(folder: &Path) -> io::Result<fs::File> {
    platform::create_private_folder(folder)?;
    let file = platform::private_file(&folder.with_extension("lock"))?;
    file.lock()?;
    Ok(file)
}

/// Renames a finished file into place, so that a crash leaves the old record whole.
fn write(record: &Record, folder: &Path, path: &Path) -> io::Result<()> {
    use std::io::Write;

    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.as_file_mut().write_all(&serde_json::to_vec(record)?)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}
