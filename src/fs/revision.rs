//! The file system as it would be with a git revision checked out. No git program or repository setting is run.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use gix::ObjectId;
use gix::bstr::ByteSlice;
use gix::objs::tree::EntryKind;

use super::{Disk, FileSystem, Kind, NameKind};
use crate::base::error::{Error, Result};

const MAX_LINKS: usize = 40;

/// One entry of a git tree.
#[derive(Clone, Copy)]
struct Object {
    kind: EntryKind,
    id: ObjectId,
}

type Folder = BTreeMap<OsString, Object>;

/// The files of one revision inside its repository, and the disk everywhere else.
pub(crate) struct Revision {
    root: PathBuf,
    tree: ObjectId,
    repository: Mutex<gix::Repository>,
    folders: Mutex<HashMap<ObjectId, Arc<Folder>>>,
    failure: OnceLock<String>,
}

impl Revision {
    /// Opens `revision` of the repository whose working tree is `root`.
    pub(crate) fn open(root: &Path, revision: &str) -> Result<Self> {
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
    pub(crate) fn failure(&self) -> Option<&str> {
        self.failure.get().map(String::as_str)
    }

    /// Runs `work` on the repository, and remembers its error for [`Revision::failure`].
    fn with_repository<T>(
        &self,
        work: impl FnOnce(&gix::Repository) -> io::Result<T>,
    ) -> io::Result<T> {
        let repository = self
            .repository
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let result = work(&repository);
        if let Err(error) = &result {
            self.failure.get_or_init(|| error.to_string());
        }
        result
    }

    fn bytes(&self, id: ObjectId) -> io::Result<Vec<u8>> {
        self.with_repository(|repository| {
            let object = repository.find_object(id).map_err(unreadable)?;
            Ok(object.detach().data)
        })
    }

    fn folder(&self, object: Object) -> io::Result<Arc<Folder>> {
        match object.kind {
            EntryKind::Tree => {}
            // A submodule's files are not in this repository, so all of them count as added.
            EntryKind::Commit => return Ok(Arc::default()),
            _ => return Err(io::ErrorKind::NotADirectory.into()),
        }
        let mut folders = self.folders.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(folder) = folders.get(&object.id) {
            return Ok(folder.clone());
        }
        let folder = Arc::new(self.with_repository(|repository| read_tree(repository, object.id))?);
        folders.insert(object.id, folder.clone());
        Ok(folder)
    }

    /// The object at a path whose folders are no links, or `None` for a path that only the disk knows.
    fn object(&self, path: &Path) -> io::Result<Option<Object>> {
        let inside = match path.strip_prefix(&self.root) {
            Ok(inside) if !inside.starts_with(".git") => inside,
            _ => return Ok(None),
        };
        let mut object = Object {
            kind: EntryKind::Tree,
            id: self.tree,
        };
        for name in inside {
            object = *self
                .folder(object)?
                .get(name)
                .ok_or(io::ErrorKind::NotFound)?;
        }
        Ok(Some(object))
    }

    /// What a link points to, for a path whose folders are no links.
    fn direct_target(&self, path: &Path) -> Option<PathBuf> {
        match self.object(path).ok()? {
            None => Disk.link_target(path),
            Some(Object {
                kind: EntryKind::Link,
                id,
            }) => Some(self.bytes(id).ok()?.to_path_lossy().into_owned()),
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

fn read_tree(repository: &gix::Repository, id: ObjectId) -> io::Result<Folder> {
    let tree = repository.find_tree(id).map_err(unreadable)?;
    let mut folder = Folder::new();
    for entry in tree.decode().map_err(unreadable)?.entries {
        let object = Object {
            kind: entry.mode.kind(),
            id: entry.oid.to_owned(),
        };
        folder.insert(entry.filename.to_os_str_lossy().into_owned(), object);
    }
    Ok(folder)
}

fn unreadable(error: impl std::fmt::Display) -> io::Error {
    io::Error::other(format!("the git object is missing or damaged: {error}"))
}

impl FileSystem for Revision {
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, NameKind)>> {
        let real = self.resolve_links(folder)?;
        let Some(object) = self.object(&real)? else {
            return Disk.list(&real);
        };
        let mut names = Vec::new();
        for (name, object) in self.folder(object)?.iter() {
            let kind = match object.kind {
                EntryKind::Tree | EntryKind::Commit => NameKind::Folder,
                EntryKind::Link => NameKind::Link,
                EntryKind::Blob | EntryKind::BlobExecutable => NameKind::Other,
            };
            names.push((name.clone(), kind));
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
        self.with_repository(|repository| {
            Ok(Kind::File {
                size: repository
                    .find_header(object.id)
                    .map_err(unreadable)?
                    .size(),
                changed: None,
                is_executable: object.kind == EntryKind::BlobExecutable,
            })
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
        match self.object(&real)? {
            Some(object) => self.bytes(object.id),
            None => Disk.read(&real, size, max),
        }
    }
}
