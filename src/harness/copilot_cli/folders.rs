//! The folders in which Copilot CLI looks.

use std::path::{Path, PathBuf};

use crate::fs::{Kind, without_dots};
use crate::harness::FileRule;
use crate::workspace::{Extent, Location, Workspace};

pub(super) const GITHUB_AGENTS: &str = ".github/agents";
pub(super) const CLAUDE_AGENTS: &str = ".claude/agents";

/// The files that hold agents.
pub(super) const AGENT_FILES: FileRule = FileRule {
    project_folders: &[GITHUB_AGENTS, CLAUDE_AGENTS],
    extension: "md",
    any_case: false,
    max_bytes: Some(1 << 20),
};

/// Signs that somebody uses Copilot CLI here. The folders that it shares with other products are none.
pub(super) const MARKERS: &[Location] = &[
    Location::Workspace(GITHUB_AGENTS),
    Location::Workspace(".github/copilot"),
    Location::Workspace(".github/plugin"),
    Location::Workspace(".github/skills"),
    in_user_folder(""),
];

/// A path under `$COPILOT_HOME`, or else under `~/.copilot`.
pub(super) const fn in_user_folder(path: &'static str) -> Location {
    Location::Variable {
        name: "COPILOT_HOME",
        default: ".copilot",
        path,
    }
}

/// Where a workspace lies, as Copilot CLI sees it.
pub(super) struct Folders {
    /// The repository's root, or else the workspace.
    pub root: PathBuf,
    pub in_repository: bool,
    /// The workspace, and then each folder above it that is searched for agents.
    pub searched: Vec<PathBuf>,
    /// Whether any of the [`MARKERS`] exists.
    pub is_in_use: bool,
}

impl Folders {
    pub(super) fn of(workspace: &Workspace) -> Self {
        let mut above = workspace.root.ancestors();
        let repository = above.find(|folder| is_repository(workspace, folder));
        let last = match workspace.extent {
            Extent::Subfolder => Some(workspace.root.clone()),
            _ if repository.is_some() => repository.map(Path::to_owned),
            _ => real_home(workspace),
        };
        let mut searched = Vec::new();
        for folder in workspace.root.ancestors() {
            searched.push(folder.to_owned());
            if last.as_deref() == Some(folder) {
                break;
            }
        }
        Self {
            root: repository.unwrap_or(&workspace.root).to_owned(),
            in_repository: repository.is_some(),
            searched,
            is_in_use: MARKERS.iter().any(|marker| marker.exists(workspace)),
        }
    }

    /// The workspace and the folders above it, up to the root.
    pub(super) fn of_project(&self) -> impl Iterator<Item = &PathBuf> {
        let searched = self.searched.iter();
        searched.filter(|folder| folder.starts_with(&self.root))
    }

    /// The root, unless a review examines it apart from this subfolder.
    pub(super) fn root_in_view(&self) -> Option<&PathBuf> {
        self.searched.iter().find(|folder| **folder == self.root)
    }
}

/// The home folder with links resolved, so that it can be compared with the workspace.
pub(super) fn real_home(workspace: &Workspace) -> Option<PathBuf> {
    workspace.files.real_path(workspace.home()?)
}

/// A `.git` folder counts only if it has git's own entries. A file is the pointer of a worktree.
fn is_repository(workspace: &Workspace, folder: &Path) -> bool {
    let system = workspace.files.system();
    let git = folder.join(".git");
    match system.kind(&git) {
        Ok(Kind::Folder) => ["HEAD", "objects", "refs"]
            .iter()
            .all(|name| system.kind(&git.join(name)).is_ok()),
        Ok(_) => true,
        Err(_) => false,
    }
}

/// The path that `written` names from `base`, unless it leads out of `base`.
pub(super) fn inside(base: &Path, written: &str) -> Option<PathBuf> {
    let path = without_dots(&base.join(written));
    path.starts_with(base).then_some(path)
}
