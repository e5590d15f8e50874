//! A home folder with a workspace in it, embedded from `assets/demo`. Nothing touches the disk.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use include_dir::{DirEntry, include_dir};

use super::{FileSystem, Kind};

static HOME: DirEntry = DirEntry::Dir(include_dir!("$CARGO_MANIFEST_DIR/assets/demo"));

pub struct Demo;

impl Demo {
    pub const HOME: &str = "/demo";
    pub const WORKSPACE: &str = "/demo/shop";

    fn entry(path: &Path) -> io::Result<&'static DirEntry<'static>> {
        let steps = path.strip_prefix(Self::HOME).ok();
        let child = |entry: &'static DirEntry, step| {
            entry.children().iter().find(|child| name(child) == step)
        };
        steps
            .and_then(|steps| steps.iter().try_fold(&HOME, child))
            .ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

/// Dot folders are stored as `dot-name`, so that no harness takes the demo for this project's own settings.
fn name(entry: &DirEntry) -> OsString {
    entry
        .path()
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .replace("dot-", ".")
        .into()
}

impl FileSystem for Demo {
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, bool)>> {
        Ok(Self::entry(folder)?
            .children()
            .iter()
            .map(|child| (name(child), false))
            .collect())
    }

    fn kind(&self, path: &Path) -> io::Result<Kind> {
        Ok(Self::entry(path)?
            .as_file()
            .map_or(Kind::Folder, |file| Kind::File {
                size: file.contents().len() as u64,
                changed: None,
            }))
    }

    fn link_target(&self, _: &Path) -> Option<PathBuf> {
        None
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        Self::entry(path).map(|_| path.components().collect())
    }

    fn read(&self, path: &Path, _: u64, _: u64) -> io::Result<Vec<u8>> {
        Ok(Self::entry(path)?
            .as_file()
            .ok_or(io::ErrorKind::IsADirectory)?
            .contents()
            .to_vec())
    }
}
