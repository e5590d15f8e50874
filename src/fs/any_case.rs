//! A file system as macOS or Windows would open it: a name finds a file in any letter case.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::{FileSystem, Kind, NameKind};

/// A name in the form in which such a disk compares it. The long s and the Kelvin sign are letters too.
pub(super) fn fold_case(name: &OsStr) -> String {
    name.to_string_lossy().to_uppercase().to_lowercase()
}

/// The names in one folder, by their folded form.
type Spellings = HashMap<String, Vec<OsString>>;

/// Another file system, in which a path under `top` that is not there finds one that differs only in case.
pub(crate) struct AnyCase {
    inner: Arc<dyn FileSystem>,
    top: PathBuf,
    folders: Mutex<HashMap<PathBuf, Arc<Spellings>>>,
}

impl AnyCase {
    pub(crate) fn new(inner: Arc<dyn FileSystem>, top: &Path) -> Self {
        Self {
            inner,
            top: top.to_owned(),
            folders: Mutex::default(),
        }
    }

    /// Every path that is there and differs from `path` at most in case, in order. It is empty outside `top`.
    pub(crate) fn spellings(&self, path: &Path) -> Vec<PathBuf> {
        // Links between rival folders could double the number at each step.
        const MAX_SPELLINGS: usize = 64;
        let Ok(inside) = path.strip_prefix(&self.top) else {
            return Vec::new();
        };
        let mut paths = vec![self.top.clone()];
        for step in inside {
            let folded = fold_case(step);
            for folder in std::mem::take(&mut paths) {
                let names = self.names_in(&folder);
                paths.extend(
                    names
                        .get(&folded)
                        .into_iter()
                        .flatten()
                        .map(|name| folder.join(name)),
                );
            }
            paths.truncate(MAX_SPELLINGS);
        }
        paths.sort();
        paths
    }

    /// The path that `path` opens.
    pub(crate) fn spelt(&self, path: &Path) -> PathBuf {
        let spellings = self.spellings(path);
        match spellings.first() {
            Some(first) if !spellings.iter().any(|other| other == path) => first.clone(),
            _ => path.to_owned(),
        }
    }

    fn names_in(&self, folder: &Path) -> Arc<Spellings> {
        let mut folders = self.folders.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(names) = folders.get(folder) {
            return names.clone();
        }
        let mut names = Spellings::new();
        // The walk of the workspace reports a folder that cannot be listed.
        for (name, _) in self.inner.list_unwatched(folder).unwrap_or_default() {
            names.entry(fold_case(&name)).or_default().push(name);
        }
        folders
            .entry(folder.to_owned())
            .or_insert(Arc::new(names))
            .clone()
    }
}

impl FileSystem for AnyCase {
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, NameKind)>> {
        self.inner.list(&self.spelt(folder))
    }

    fn list_unwatched(&self, folder: &Path) -> io::Result<Vec<(OsString, NameKind)>> {
        self.inner.list_unwatched(&self.spelt(folder))
    }

    fn kind(&self, path: &Path) -> io::Result<Kind> {
        self.inner.kind(&self.spelt(path))
    }

    fn link_target(&self, path: &Path) -> Option<PathBuf> {
        self.inner.link_target(&self.spelt(path))
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        self.inner.real_path(&self.spelt(path))
    }

    fn read(&self, path: &Path, size: u64, max: u64) -> io::Result<Vec<u8>> {
        self.inner.read(&self.spelt(path), size, max)
    }
}
