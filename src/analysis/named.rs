//! Files that the user names on the command line. They are judged even where no harness would look for them.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::error::{Error, Result};
use crate::catalog::Catalog;
use crate::fs::{DirEntry, Kind, Links};
use crate::harness::Harness;
use crate::workspace::Workspace;

/// The files at `paths`, folder by folder. A folder stands for the files under it in a format of `harnesses`.
pub(crate) fn files_at(
    workspace: &Workspace,
    harnesses: &[&Harness],
    paths: &[PathBuf],
) -> Result<Vec<Arc<DirEntry>>> {
    let mut files = Vec::new();
    for typed in paths {
        let Some(named) = workspace.files.find(&workspace.locate(typed)) else {
            return Err(Error::new(format!(
                "{}: no such file or folder",
                typed.display()
            )));
        };
        if named.kind != Kind::Folder {
            files.push(named);
            continue;
        }
        let walk = workspace
            .files
            .walk(&named.path, Links::Stop)
            .map_err(Error::during(typed.display()))?;
        if let Some(gap) = walk.gaps.first() {
            return Err(Error::new(format!("{}: {}", gap.path.display(), gap.cause)));
        }
        for (file, _) in walk.found {
            if harnesses
                .iter()
                .any(|harness| harness.files.is_of_format(&file.path))
            {
                files.push(file);
            }
        }
    }
    files.sort_by(|a, b| folder_and_name(a).cmp(&folder_and_name(b)));
    files.dedup_by(|a, b| a.path == b.path);
    Ok(files)
}

fn folder_and_name(file: &DirEntry) -> (Option<&Path>, &OsStr) {
    (file.path.parent(), file.name())
}

/// Those of `files` that are in no source of `catalogs`.
pub(crate) fn in_no_source(catalogs: &[Catalog], files: &[Arc<DirEntry>]) -> Vec<Arc<DirEntry>> {
    if files.is_empty() {
        return Vec::new();
    }
    let known: HashSet<&OsStr> = catalogs
        .iter()
        .flat_map(|catalog| &catalog.entries)
        .filter_map(|entry| Some(entry.path.as_ref()?.as_os_str()))
        .collect();
    files
        .iter()
        .filter(|file| !known.contains(file.path.as_os_str()))
        .cloned()
        .collect()
}

/// Adds each of `files` that is in no source to the catalogs whose harness reads its format.
///
/// A file in a format that none reads goes to all, so that each says what is wrong with it.
pub(crate) fn add_to(catalogs: &mut [Catalog], files: &[Arc<DirEntry>]) {
    let loose = in_no_source(catalogs, files);
    let harnesses: Vec<&Harness> = catalogs.iter().map(|catalog| catalog.harness).collect();
    for catalog in catalogs {
        let mut own = loose.clone();
        own.retain(|file| {
            catalog.harness.files.is_of_format(&file.path)
                || !harnesses
                    .iter()
                    .any(|other| other.files.is_of_format(&file.path))
        });
        catalog.add_loose(&own);
    }
}
