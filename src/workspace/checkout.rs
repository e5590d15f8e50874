//! What git's index says of the working tree: which files it tracks, and which of them are not on the disk.

use std::path::{Path, PathBuf};

use gix::bstr::ByteSlice;
use gix::index::entry::{Flags, Mode};

use super::Workspace;
use crate::base::limits;
use crate::fs::{PartKind, TrackedPart, git_path, without_dots};

/// Repositories inside repositories are followed up to this number.
const MAX_REPOSITORIES: usize = 1_000;

/// The repository around a workspace, with its submodules at any depth.
#[derive(Default)]
pub(crate) struct Checkout {
    pub parts: Vec<TrackedPart>,
    /// The repositories whose index cannot be read.
    pub unreadable: Vec<PathBuf>,
    indexes: Vec<(PathBuf, gix::index::File)>,
}

impl Checkout {
    pub(super) fn read(workspace: &Workspace) -> Self {
        let mut checkout = Self::default();
        let top = workspace.repository_root(workspace.files.top());
        let mut waiting: Vec<PathBuf> = top.into_iter().map(Path::to_owned).collect();
        while let Some(root) = waiting.pop() {
            let (own, common) = workspace.git_folders(&root);
            if !workspace.files.exists(&own.join("index")) {
                continue;
            }
            match read_index(workspace, &own, &common) {
                Some(index) if checkout.indexes.len() < MAX_REPOSITORIES => {
                    checkout.add_parts(workspace, &root, &index, &mut waiting);
                    checkout.indexes.push((root, index));
                }
                _ => checkout.unreadable.push(root),
            }
        }
        checkout
    }

    fn add_parts(
        &mut self,
        workspace: &Workspace,
        root: &Path,
        index: &gix::index::File,
        waiting: &mut Vec<PathBuf>,
    ) {
        let system = workspace.files.system();
        for entry in index.entries() {
            let is_submodule = entry.mode == Mode::COMMIT;
            if !is_submodule && !entry.flags.contains(Flags::SKIP_WORKTREE) {
                continue;
            }
            let path = without_dots(&root.join(entry.path(index).to_path_lossy()));
            if !path.starts_with(root) || path == root {
                continue;
            }
            let mut id = entry.id.to_string();
            let kind = if !is_submodule {
                if system.kind(&path).is_ok() {
                    continue;
                }
                PartKind::LeftOut
            } else if system.kind(&path.join(".git")).is_ok() {
                id = head_of(workspace, &path).unwrap_or(id);
                waiting.push(path.clone());
                PartKind::Submodule
            } else {
                PartKind::AbsentSubmodule
            };
            self.parts.push(TrackedPart { path, kind, id });
        }
    }

    /// Whether git tracks the file at `path`.
    pub(crate) fn tracks(&self, path: &Path) -> bool {
        self.indexes.iter().any(|(root, index)| {
            let inside = path.strip_prefix(root).ok();
            inside.is_some_and(|inside| {
                index
                    .entry_by_path(git_path(inside).as_str().into())
                    .is_some()
            })
        })
    }
}

fn read_index(workspace: &Workspace, own: &Path, common: &Path) -> Option<gix::index::File> {
    let files = &workspace.files;
    // The library opens the index and the files that it shares, and would wait for ever on a named pipe.
    for (name, _) in files.system().list_unwatched(own).ok()? {
        if name == "index" || name.as_encoded_bytes().starts_with(b"sharedindex") {
            files
                .find(&own.join(name))
                .filter(|entry| entry.is_file() && entry.size() <= limits::STORE_BYTES)?;
        }
    }
    let config = files.text(&common.join("config"));
    let is_sha256 = config.is_some_and(|config| {
        let mut lines = config
            .raw()
            .lines()
            .map(|line| line.trim().to_ascii_lowercase());
        lines.any(|line| line.starts_with("objectformat") && line.contains("sha256"))
    });
    let hash = if is_sha256 {
        gix::hash::Kind::Sha256
    } else {
        gix::hash::Kind::Sha1
    };
    let options = gix::index::decode::Options {
        alloc_limit_bytes: Some(limits::STORE_BYTES as usize),
        ..Default::default()
    };
    gix::index::File::at(own.join("index"), hash, true, options).ok()
}

/// The commit that is checked out in the repository at `root`.
fn head_of(workspace: &Workspace, root: &Path) -> Option<String> {
    let (own, common) = workspace.git_folders(root);
    let head = workspace.files.text(&own.join("HEAD"))?;
    let id = match head.raw().trim().strip_prefix("ref: ") {
        None => head.raw().trim().to_owned(),
        Some(branch) => match workspace.files.text(&common.join(branch)) {
            Some(loose) => loose.raw().trim().to_owned(),
            None => {
                let packed = workspace.files.text(&common.join("packed-refs"))?;
                let mut lines = packed.raw().lines().filter_map(|line| line.split_once(' '));
                lines.find(|(_, name)| *name == branch)?.0.to_owned()
            }
        },
    };
    // The branch's name is the workspace's to choose, and may lead to any file.
    gix::ObjectId::from_hex(id.as_bytes())
        .ok()
        .map(|id| id.to_string())
}
