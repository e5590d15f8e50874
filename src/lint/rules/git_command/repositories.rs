//! The repositories whose configuration git may use in a workspace.

use std::path::{Path, PathBuf};

use crate::fs::PartKind;
use crate::workspace::{Extent, Workspace};

/// One repository.
pub(super) struct Repository {
    /// The folder in which its commands run.
    pub root: PathBuf,
    pub git_folder: PathBuf,
    /// The git folder that it shares with its main checkout. The two differ only for a linked worktree.
    pub common_folder: PathBuf,
    /// Whether git uses it only when it is started in that subfolder.
    pub is_apart: bool,
}

/// The repository around the workspace and its submodules, and then any other in a subfolder.
pub(super) fn find(workspace: &Workspace) -> Vec<Repository> {
    let mut found = Vec::new();
    // Git takes the nearest folder that has a `.git`, or that is itself laid out as one.
    for folder in workspace.root.ancestors() {
        if workspace.files.exists(&folder.join(".git")) {
            found.push(with_git_folder(workspace, folder, false));
            break;
        }
        found.extend(laid_out_as_bare(workspace, folder, false));
    }
    if workspace.extent != Extent::WholeTree {
        return found;
    }

    // `git status` enters each repository that the index lists.
    let checkout = workspace.checkout();
    for part in checkout
        .parts
        .iter()
        .filter(|part| part.kind == PartKind::Submodule)
    {
        found.push(with_git_folder(workspace, &part.path, false));
    }
    for folder in workspace.folders_with(&[".git", "HEAD"]) {
        if found.iter().any(|known| known.root == folder) {
            continue;
        }
        if workspace.files.exists(&folder.join(".git")) {
            // An index that cannot be read may list it.
            found.push(with_git_folder(
                workspace,
                folder,
                checkout.unreadable.is_empty(),
            ));
        } else {
            found.extend(laid_out_as_bare(workspace, folder, true));
        }
    }
    found
}

fn with_git_folder(workspace: &Workspace, root: &Path, is_apart: bool) -> Repository {
    let (git_folder, common_folder) = workspace.git_folders(root);
    Repository {
        root: root.to_owned(),
        git_folder,
        common_folder,
        is_apart,
    }
}

/// A folder with `HEAD`, `objects` and `refs` is a repository to git. Unlike a `.git`, it survives a clone.
fn laid_out_as_bare(workspace: &Workspace, folder: &Path, is_apart: bool) -> Option<Repository> {
    workspace.files.find(&folder.join("HEAD"))?;
    let common_folder = workspace.common_git_folder(folder);
    let has_layout = ["objects", "refs"]
        .iter()
        .all(|name| workspace.files.exists(&common_folder.join(name)));
    has_layout.then(|| Repository {
        root: folder.to_owned(),
        git_folder: folder.to_owned(),
        common_folder,
        is_apart,
    })
}
