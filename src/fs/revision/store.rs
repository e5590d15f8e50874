//! The objects of one git repository. No git program or repository setting is run.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use gix::ObjectId;
use gix::bstr::ByteSlice;
use gix::index::entry::Flags;
use gix::objs::tree::EntryKind;

use crate::base::error::{Error, Result};
use crate::fs::{Disk, FileSystem, git_path};

/// The entries of one git tree.
pub(super) type Folder = BTreeMap<OsString, (EntryKind, ObjectId)>;

/// One repository: the workspace's, or a submodule's.
pub(super) struct Store {
    pub root: PathBuf,
    repository: Mutex<gix::Repository>,
    /// The index, when revisions are to look as they would in this checkout.
    index: Option<gix::index::File>,
    folders: Mutex<HashMap<ObjectId, Arc<Folder>>>,
}

/// Opens the repository whose working tree is `root`.
pub(super) fn open(root: &Path) -> Result<gix::Repository> {
    let options = gix::open::Options::isolated().config_overrides(["core.useReplaceRefs=false"]);
    let mut repository =
        gix::open_opts(root, options).map_err(Error::during("cannot open the git repository"))?;
    repository.objects.ignore_replacements = true;
    Ok(repository)
}

impl Store {
    pub(super) fn new(root: &Path, repository: gix::Repository, follows_checkout: bool) -> Self {
        Self {
            root: root.to_owned(),
            // Without an index, nothing is checked out, and so nothing was converted.
            index: follows_checkout
                .then(|| repository.open_index().ok())
                .flatten(),
            repository: Mutex::new(repository),
            folders: Mutex::default(),
        }
    }

    fn repository(&self) -> MutexGuard<'_, gix::Repository> {
        self.repository
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn tree_of(&self, commit: ObjectId) -> Option<ObjectId> {
        Some(
            self.repository()
                .find_commit(commit)
                .ok()?
                .tree_id()
                .ok()?
                .detach(),
        )
    }

    pub(super) fn bytes(&self, id: ObjectId) -> io::Result<Vec<u8>> {
        Ok(self
            .repository()
            .find_object(id)
            .map_err(unreadable)?
            .detach()
            .data)
    }

    pub(super) fn size(&self, id: ObjectId) -> io::Result<u64> {
        Ok(self
            .repository()
            .find_header(id)
            .map_err(unreadable)?
            .size())
    }

    pub(super) fn folder(&self, id: ObjectId) -> io::Result<Arc<Folder>> {
        let mut folders = self.folders.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(folder) = folders.get(&id) {
            return Ok(folder.clone());
        }
        let repository = self.repository();
        let tree = repository.find_tree(id).map_err(unreadable)?;
        let mut folder = Folder::new();
        for entry in tree.decode().map_err(unreadable)?.entries {
            let name = entry.filename.to_os_str_lossy().into_owned();
            folder.insert(name, (entry.mode.kind(), entry.oid.to_owned()));
        }
        Ok(folders.entry(id).or_insert(Arc::new(folder)).clone())
    }

    fn index_entry(&self, path: &Path) -> Option<&gix::index::Entry> {
        let name = git_path(path.strip_prefix(&self.root).ok()?);
        let index = self.index.as_ref()?;
        // A sparse index holds a whole folder as one entry.
        index
            .entry_by_path(name.as_str().into())
            .or_else(|| index.entry_by_path(format!("{name}/").as_str().into()))
    }

    /// Whether a sparse checkout keeps `path` off the disk.
    pub(super) fn leaves_out(&self, path: &Path) -> bool {
        let is_skipped = self
            .index_entry(path)
            .is_some_and(|entry| entry.flags.contains(Flags::SKIP_WORKTREE));
        is_skipped && Disk.kind(path).is_err()
    }

    /// Whether git changes the file at `path` as it checks it out.
    ///
    /// The index holds the size that the file had on the disk, so this needs no attributes and runs no filter.
    pub(super) fn converts(&self, path: &Path) -> bool {
        self.index_entry(path).is_some_and(|entry| {
            self.size(entry.id)
                .is_ok_and(|size| size != u64::from(entry.stat.size))
        })
    }

    /// Whether the disk's run bits mean anything to git. On Windows they do not.
    pub(super) fn keeps_run_bits(&self) -> bool {
        self.index.is_none()
            || self.repository().config_snapshot().boolean("core.fileMode") != Some(false)
    }

    /// Whether git neither tracks `path` nor lists it as untracked.
    pub(super) fn ignores(&self, path: &Path) -> bool {
        use gix::worktree::stack::state::ignore::Source;
        let (Some(index), Ok(inside)) = (&self.index, path.strip_prefix(&self.root)) else {
            return false;
        };
        let repository = self.repository();
        let Ok(mut excludes) =
            repository.excludes(index, None, Source::WorktreeThenIdMappingIfNotSkipped)
        else {
            return false;
        };
        self.index_entry(path).is_none()
            && excludes
                .at_path(inside, None)
                .is_ok_and(|found| found.is_excluded())
    }
}

/// `blob` with the line ends that a checkout gave the file `on_disk`.
pub(super) fn with_line_ends_of(blob: Vec<u8>, on_disk: Vec<u8>) -> Vec<u8> {
    if on_disk.replace("\r\n", "\n") == blob {
        on_disk
    } else if on_disk.contains_str("\r\n") && !blob.contains_str("\r\n") {
        blob.replace("\n", "\r\n")
    } else {
        blob
    }
}

fn unreadable(error: impl std::fmt::Display) -> io::Error {
    io::Error::other(format!("the git object is missing or damaged: {error}"))
}
