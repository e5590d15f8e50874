//! The file system as it would be with a git revision checked out. No git program or repository setting is run.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use gix::ObjectId;
use gix::bstr::ByteSlice;
use gix::objs::tree::EntryKind;

use super::{Disk, FileSystem, Kind};
use crate::base::error::{Error, Result};

const MAX_LINKS: usize = 40;

type Folder = BTreeMap<OsString, (EntryKind, ObjectId)>;

pub struct Revision {
    root: PathBuf,
    tree: ObjectId,
    repository: Mutex<gix::Repository>,
    folders: Mutex<HashMap<ObjectId, Arc<Folder>>>,
    failure: OnceLock<String>,
}

impl Revision {
    /// Opens `revision` of the repository whose working tree is `root`.
    pub fn open(root: &Path, revision: &str) -> Result<Self> {
        let options =
            gix::open::Options::isolated().config_overrides(["core.useReplaceRefs=false"]);
        let mut repository = gix::open_opts(root, options)
            .map_err(Error::during("cannot open the git repository"))?;
        repository.objects.ignore_replacements = true;
        let unknown = format!("cannot read revision `{revision}`");
        let object = repository
            .rev_parse_single(revision)
            .map_err(|_| Error::new(format!("{unknown}: no such branch, tag or commit here")))?
            .object();
        let tree = object
            .map_err(Error::during(&unknown))?
            .peel_to_tree()
            .map_err(Error::during(&unknown))?
            .id;
        Ok(Self {
            root: root.to_owned(),
            tree,
            repository: Mutex::new(repository),
            folders: Mutex::default(),
            failure: OnceLock::new(),
        })
    }

    /// The first object that could not be read, as in a partial clone.
    pub fn failure(&self) -> Option<&str> {
        self.failure.get().map(String::as_str)
    }

    fn with_repository<T>(
        &self,
        work: impl FnOnce(&gix::Repository) -> io::Result<T>,
    ) -> io::Result<T> {
        let repository = self
            .repository
            .lock()
            .unwrap_or_else(|poisoned| poisoned.into_inner());
        work(&repository).inspect_err(|error| _ = self.failure.set(error.to_string()))
    }

    fn bytes(&self, id: ObjectId) -> io::Result<Vec<u8>> {
        self.with_repository(|repository| {
            Ok(repository
                .find_object(id)
                .map_err(unreadable)?
                .detach()
                .data)
        })
    }

    fn folder(&self, (kind, id): (EntryKind, ObjectId)) -> io::Result<Arc<Folder>> {
        match kind {
            EntryKind::Tree => {}
            // A submodule's files are not in this repository, so all of them count as added.
            EntryKind::Commit => return Ok(Arc::default()),
            _ => return Err(io::ErrorKind::NotADirectory.into()),
        }
        let mut folders = self
            .folders
            .lock()
            .unwrap_or_else(|poisoned| poisoned.into_inner());
        if let Some(folder) = folders.get(&id) {
            return Ok(folder.clone());
        }
        let folder = self.with_repository(|repository| {
            let tree = repository.find_tree(id).map_err(unreadable)?;
            let entries = tree.decode().map_err(unreadable)?.entries.into_iter();
            let named = entries.map(|e| {
                (
                    e.filename.to_os_str_lossy().into_owned(),
                    (e.mode.kind(), e.oid.to_owned()),
                )
            });
            Ok(Arc::new(named.collect::<Folder>()))
        })?;
        folders.insert(id, folder.clone());
        Ok(folder)
    }

    /// The object at a path whose folders are no links, or `None` for a path that only the disk knows.
    fn object(&self, path: &Path) -> Option<io::Result<(EntryKind, ObjectId)>> {
        let inside = path
            .strip_prefix(&self.root)
            .ok()
            .filter(|inside| !inside.starts_with(".git"))?;
        Some(
            inside
                .iter()
                .try_fold((EntryKind::Tree, self.tree), |parent, name| {
                    self.folder(parent)?
                        .get(name)
                        .copied()
                        .ok_or_else(|| io::ErrorKind::NotFound.into())
                }),
        )
    }

    fn direct_target(&self, path: &Path) -> Option<PathBuf> {
        match self.object(path) {
            None => Disk.link_target(path),
            Some(Ok((EntryKind::Link, id))) => {
                Some(self.bytes(id).ok()?.to_path_lossy().into_owned())
            }
            Some(_) => None,
        }
    }

    fn resolve(&self, path: &Path, links_left: &mut usize) -> io::Result<PathBuf> {
        let mut real = PathBuf::new();
        for step in path.components() {
            if step == Component::ParentDir {
                real.pop();
                continue;
            }
            real.push(step);
            if let Some(target) = self.direct_target(&real) {
                *links_left = links_left
                    .checked_sub(1)
                    .ok_or_else(|| io::Error::other("too many links"))?;
                real.pop();
                real = self.resolve(&real.join(target), links_left)?;
            }
        }
        Ok(real)
    }

    fn resolved(&self, path: &Path) -> io::Result<(PathBuf, Option<(EntryKind, ObjectId)>)> {
        let real = self.resolve(path, &mut { MAX_LINKS })?;
        let object = self.object(&real).transpose()?;
        Ok((real, object))
    }
}

fn unreadable(error: impl std::fmt::Display) -> io::Error {
    io::Error::other(format!("the git object is missing or damaged: {error}"))
}

impl FileSystem for Revision {
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, bool)>> {
        match self.resolved(folder)? {
            (real, None) => Disk.list(&real),
            (_, Some(object)) => Ok(self
                .folder(object)?
                .iter()
                .map(|(name, (kind, _))| (name.clone(), *kind == EntryKind::Link))
                .collect()),
        }
    }

    fn kind(&self, path: &Path) -> io::Result<Kind> {
        match self.resolved(path)? {
            (real, None) => Disk.kind(&real),
            (_, Some((EntryKind::Tree | EntryKind::Commit, _))) => Ok(Kind::Folder),
            (_, Some((_, id))) => self.with_repository(|repository| {
                Ok(Kind::File {
                    size: repository.find_header(id).map_err(unreadable)?.size(),
                    changed: None,
                })
            }),
        }
    }

    fn link_target(&self, path: &Path) -> Option<PathBuf> {
        self.direct_target(
            &self
                .resolve(path.parent()?, &mut { MAX_LINKS })
                .ok()?
                .join(path.file_name()?),
        )
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        match self.resolved(path)? {
            (real, None) => Disk.real_path(&real),
            (real, Some(_)) => Ok(real),
        }
    }

    fn read(&self, path: &Path, size: u64, max: u64) -> io::Result<Vec<u8>> {
        match self.resolved(path)? {
            (real, None) => Disk.read(&real, size, max),
            (_, Some((_, id))) => self.bytes(id),
        }
    }
}
