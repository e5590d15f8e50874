//! The file system as it would be with a git revision checked out.

mod range;
mod store;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use gix::ObjectId;
use gix::bstr::ByteSlice;
use gix::objs::tree::EntryKind;

use self::store::Store;
use super::{Disk, FileSystem, Kind, NameKind, PartKind, TrackedPart};
use crate::base::error::{Error, Result};
use crate::base::limits;

pub(crate) use range::Sides;

const MAX_LINKS: usize = 40;

/// One entry of a git tree.
#[derive(Clone)]
struct Object {
    kind: EntryKind,
    id: ObjectId,
    store: Arc<Store>,
}

/// The files of one revision inside its repository, and the disk everywhere else.
pub(crate) struct Revision {
    top: Object,
    /// Whether files are converted and left out as they are in the working tree, to be compared with it.
    follows_checkout: bool,
    /// The submodules that have been met so far. One that could be opened has its tree.
    submodules: Mutex<BTreeMap<PathBuf, (TrackedPart, Option<Object>)>>,
    failure: OnceLock<String>,
}

impl Revision {
    fn of(
        root: &Path,
        repository: &gix::Repository,
        id: ObjectId,
        follows_checkout: bool,
    ) -> Result<Self> {
        let action = format!("cannot read revision {id}");
        let object = repository.find_object(id).map_err(Error::during(&action))?;
        let top = Object {
            kind: EntryKind::Tree,
            id: object.peel_to_tree().map_err(Error::during(&action))?.id,
            store: Arc::new(Store::new(root, repository.clone(), follows_checkout)),
        };
        Ok(Self {
            top,
            follows_checkout,
            submodules: Mutex::default(),
            failure: OnceLock::new(),
        })
    }

    /// The first object that could not be read, as in a partial clone.
    pub(crate) fn failure(&self) -> Option<&str> {
        self.failure.get().map(String::as_str)
    }

    /// The submodules that have been met, and the parts of a checkout that it leaves out, as they are in this revision.
    pub(crate) fn parts(&self, of_checkout: &[TrackedPart]) -> Vec<TrackedPart> {
        let mut parts: Vec<TrackedPart> = self
            .submodules()
            .values()
            .map(|(part, _)| part.clone())
            .collect();
        for part in of_checkout
            .iter()
            .filter(|part| self.follows_checkout && part.kind == PartKind::LeftOut)
        {
            if let Some(id) = self.id_of(&part.path) {
                parts.push(TrackedPart {
                    id: id.to_string(),
                    ..part.clone()
                });
            }
        }
        parts
    }

    fn id_of(&self, path: &Path) -> Option<ObjectId> {
        let folder = self.object(path.parent()?).ok()??;
        let (_, id) = *folder
            .store
            .folder(folder.id)
            .ok()?
            .get(path.file_name()?)?;
        Some(id)
    }

    /// Whether git ignores a file of the working tree.
    pub(crate) fn ignores(&self, path: &Path) -> bool {
        self.top.store.ignores(path)
    }

    fn submodules(&self) -> MutexGuard<'_, BTreeMap<PathBuf, (TrackedPart, Option<Object>)>> {
        self.submodules
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    /// Remembers an error of the repository for [`Revision::failure`].
    fn noting<T>(&self, result: io::Result<T>) -> io::Result<T> {
        result.inspect_err(|error| {
            self.failure.get_or_init(|| error.to_string());
        })
    }

    /// The entry of `folder` that is at `path`. A submodule gives its own tree, if its commit is to be had.
    fn child(&self, folder: &Object, path: &Path) -> io::Result<Object> {
        match folder.kind {
            EntryKind::Tree => {}
            EntryKind::Commit => return Err(io::ErrorKind::NotFound.into()),
            _ => return Err(io::ErrorKind::NotADirectory.into()),
        }
        let entries = self.noting(folder.store.folder(folder.id))?;
        let &(kind, id) = entries
            .get(path.file_name().unwrap_or_default())
            .ok_or(io::ErrorKind::NotFound)?;
        let object = Object {
            kind,
            id,
            store: folder.store.clone(),
        };
        let part = |kind| TrackedPart {
            path: path.to_owned(),
            kind,
            id: id.to_string(),
        };
        if kind == EntryKind::Commit {
            let mut submodules = self.submodules();
            let (_, tree) = submodules.entry(path.to_owned()).or_insert_with(|| {
                match self.open_submodule(path, id) {
                    Some(tree) => (part(PartKind::Submodule), Some(tree)),
                    None => (part(PartKind::AbsentSubmodule), None),
                }
            });
            return Ok(tree.clone().unwrap_or(object));
        }
        if folder.store.leaves_out(path) {
            return Err(io::ErrorKind::NotFound.into());
        }
        Ok(object)
    }

    fn open_submodule(&self, path: &Path, commit: ObjectId) -> Option<Object> {
        Disk.kind(&path.join(".git")).ok()?;
        let store = Store::new(path, store::open(path).ok()?, self.follows_checkout);
        Some(Object {
            kind: EntryKind::Tree,
            id: store.tree_of(commit)?,
            store: Arc::new(store),
        })
    }

    /// The object at a path whose folders are no links, or `None` for a path that only the disk knows.
    fn object(&self, path: &Path) -> io::Result<Option<Object>> {
        let mut walked = self.top.store.root.clone();
        let Ok(inside) = path.strip_prefix(&walked) else {
            return Ok(None);
        };
        let mut object = self.top.clone();
        for name in inside {
            if name == ".git" {
                return Ok(None);
            }
            walked.push(name);
            object = self.child(&object, &walked)?;
        }
        Ok(Some(object))
    }

    /// A file's bytes as a checkout here would write them.
    fn content(&self, path: &Path, file: &Object) -> io::Result<Vec<u8>> {
        let blob = self.noting(file.store.bytes(file.id))?;
        if file.store.converts(path)
            && let Ok(Kind::File { size, .. }) = Disk.kind(path)
        {
            return Ok(store::with_line_ends_of(
                blob,
                Disk.read(path, size, limits::FILE_BYTES)?,
            ));
        }
        Ok(blob)
    }

    /// What a link points to, for a path whose folders are no links.
    fn direct_target(&self, path: &Path) -> Option<PathBuf> {
        match self.object(path).ok()? {
            None => Disk.link_target(path),
            Some(link) if link.kind == EntryKind::Link => Some(
                self.noting(link.store.bytes(link.id))
                    .ok()?
                    .to_path_lossy()
                    .into_owned(),
            ),
            Some(_) => None,
        }
    }

    fn resolve_links(&self, path: &Path) -> io::Result<PathBuf> {
        let mut links_left = MAX_LINKS;
        self.resolve_within(path, &mut links_left)
    }

    fn resolve_within(&self, path: &Path, links_left: &mut usize) -> io::Result<PathBuf> {
        let mut real = PathBuf::new();
        for step in path.components() {
            if step == Component::ParentDir {
                real.pop();
                continue;
            }
            real.push(step);
            if let Some(target) = self.direct_target(&real) {
                if *links_left == 0 {
                    return Err(io::Error::other("too many links"));
                }
                *links_left -= 1;
                real.pop();
                real = self.resolve_within(&real.join(target), links_left)?;
            }
        }
        Ok(real)
    }
}

impl FileSystem for Revision {
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, NameKind)>> {
        let real = self.resolve_links(folder)?;
        let Some(object) = self.object(&real)? else {
            return Disk.list(&real);
        };
        match object.kind {
            EntryKind::Tree => {}
            EntryKind::Commit => return Ok(Vec::new()),
            _ => return Err(io::ErrorKind::NotADirectory.into()),
        }
        let mut names = Vec::new();
        for name in self.noting(object.store.folder(object.id))?.keys() {
            // The only entries that fail here are those that a sparse checkout leaves out.
            let Ok(child) = self.child(&object, &real.join(name)) else {
                continue;
            };
            let kind = match child.kind {
                EntryKind::Tree | EntryKind::Commit => NameKind::Folder,
                EntryKind::Link => NameKind::Link,
                EntryKind::Blob | EntryKind::BlobExecutable => NameKind::Other,
            };
            names.push((name.clone(), kind));
        }
        // Git's own files are in no revision, and are the same for both sides of a comparison.
        if Disk.kind(&real.join(".git")).is_ok() {
            names.push((".git".into(), NameKind::Other));
        }
        Ok(names)
    }

    fn kind(&self, path: &Path) -> io::Result<Kind> {
        let real = self.resolve_links(path)?;
        let Some(object) = self.object(&real)? else {
            return Disk.kind(&real);
        };
        if matches!(object.kind, EntryKind::Tree | EntryKind::Commit) {
            return Ok(Kind::Folder);
        }
        let is_executable = if object.store.keeps_run_bits() {
            object.kind == EntryKind::BlobExecutable
        } else {
            matches!(
                Disk.kind(&real),
                Ok(Kind::File {
                    is_executable: true,
                    ..
                })
            )
        };
        Ok(Kind::File {
            size: self.noting(object.store.size(object.id))?,
            changed: None,
            is_executable,
        })
    }

    fn link_target(&self, path: &Path) -> Option<PathBuf> {
        let folder = self.resolve_links(path.parent()?).ok()?;
        self.direct_target(&folder.join(path.file_name()?))
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        let real = self.resolve_links(path)?;
        match self.object(&real)? {
            Some(_) => Ok(real),
            None => Disk.real_path(&real),
        }
    }

    fn read(&self, path: &Path, size: u64, max: u64) -> io::Result<Vec<u8>> {
        let real = self.resolve_links(path)?;
        let Some(object) = self.object(&real)? else {
            return Disk.read(&real, size, max);
        };
        let mut bytes = self.content(&real, &object)?;
        bytes.truncate(usize::try_from(max).unwrap_or(usize::MAX));
        Ok(bytes)
    }
}
