//! A home folder with a workspace in it, embedded from `assets/demo`. Nothing touches the disk.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use include_dir::{DirEntry as Embedded, include_dir};

use super::{FileSystem, Kind, NameKind};

static HOME: Embedded = Embedded::Dir(include_dir!("$CARGO_MANIFEST_DIR/assets/demo"));

/// The files of `--demo`.
pub(crate) struct Demo;

impl Demo {
    pub(crate) const HOME: &str = "/demo";
    pub(crate) const WORKSPACE: &str = "/demo/shop";
}

fn find(path: &Path) -> io::Result<&'static Embedded<'static>> {
    let steps = path
        .strip_prefix(Demo::HOME)
        .or(Err(io::ErrorKind::NotFound))?;
    let mut entry = &HOME;
    for step in steps {
        let child = entry.children().iter().find(|child| name(child) == step);
        entry = child.ok_or(io::ErrorKind::NotFound)?;
    }
    Ok(entry)
}

/// Dot folders are stored as `dot-name`, so that no harness takes the demo for this project's own settings.
fn name(entry: &Embedded) -> OsString {
    let stored = entry.path().file_name().unwrap_or_default();
    stored.to_string_lossy().replace("dot-", ".").into()
}

impl FileSystem for Demo {
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, NameKind)>> {
        let children = find(folder)?.children().iter();
        let names = children.map(|child| match child {
            Embedded::Dir(_) => (name(child), NameKind::Folder),
            Embedded::File(_) => (name(child), NameKind::Other),
        });
        Ok(names.collect())
    }

    fn kind(&self, path: &Path) -> io::Result<Kind> {
        Ok(match find(path)? {
            Embedded::Dir(_) => Kind::Folder,
            Embedded::File(file) => Kind::file_of_size(file.contents().len() as u64),
        })
    }

    fn link_target(&self, _: &Path) -> Option<PathBuf> {
        None
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        find(path)?;
        Ok(path.components().collect())
    }

    fn read(&self, path: &Path, _: u64, _: u64) -> io::Result<Vec<u8>> {
        let file = find(path)?.as_file().ok_or(io::ErrorKind::IsADirectory)?;
        Ok(file.contents().to_vec())
    }
}
