//! Where the git repository around a folder is.

use std::path::{Path, PathBuf};

use super::Workspace;

impl Workspace {
    /// The nearest folder, from `start` up, that has a `.git` entry.
    pub fn repository_root<'a>(&self, start: &'a Path) -> Option<&'a Path> {
        start
            .ancestors()
            .find(|folder| self.files.exists(&folder.join(".git")))
    }

    /// The git folder of the repository at `root`, and the one that it shares with its main checkout.
    ///
    /// The two differ only for a linked worktree.
    pub fn git_folders(&self, root: &Path) -> (PathBuf, PathBuf) {
        let dot_git = root.join(".git");
        let own = self.follow_pointer(&dot_git, "gitdir:").unwrap_or(dot_git);
        let common = self.common_git_folder(&own);
        (own, common)
    }

    /// The checkout that the linked worktree at `root` was made from, or else `root` itself.
    pub fn main_checkout(&self, root: &Path) -> PathBuf {
        let (own, common) = self.git_folders(root);
        match common.parent() {
            Some(main) if own != common => main.to_owned(),
            _ => root.to_owned(),
        }
    }

    /// The git folder that `own` shares with its main checkout, or else `own` itself.
    pub fn common_git_folder(&self, own: &Path) -> PathBuf {
        self.follow_pointer(&own.join("commondir"), "")
            .unwrap_or_else(|| own.to_owned())
    }

    /// Whether `folder` is a further checkout of some repository, as harnesses make for their agents.
    pub fn is_linked_worktree(&self, folder: &Path) -> bool {
        if self.files.system().kind(&folder.join(".git")).is_err() {
            return false;
        }
        let (own, common) = self.git_folders(folder);
        own != common
    }

    /// The folder that one of git's one-line files names after `prefix`.
    fn follow_pointer(&self, pointer: &Path, prefix: &str) -> Option<PathBuf> {
        let file = self.files.text(pointer)?;
        let target = file.raw().strip_prefix(prefix)?.trim();
        self.files.real_path(&pointer.with_file_name(target))
    }
}
