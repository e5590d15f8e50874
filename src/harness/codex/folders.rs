//! The folders that Codex reads, and how it resolves a path in one of them.

use std::path::{Path, PathBuf};

use crate::base::platform::Os;
use crate::format::Node;
use crate::fs::{Kind, without_dots};
use crate::harness::FileRule;
use crate::harness::kit::flags::MANAGED_DIR;
use crate::workspace::{Extent, Location, Workspace};

/// The folder of a project's configuration.
pub(super) const PROJECT: &str = ".codex";

/// The folder of the user's configuration.
pub(super) const USER: Location = Location::Variable {
    name: "CODEX_HOME",
    default: ".codex",
    path: "",
};

/// The files that hold agents.
pub(super) const FILES: FileRule = FileRule {
    project_folders: &[".codex/agents"],
    extension: "toml",
    any_case: false,
    max_bytes: None,
};

/// The administrator's folder.
pub(super) fn system(workspace: &Workspace) -> PathBuf {
    if let Some(given) = MANAGED_DIR.paths(workspace).pop() {
        return given;
    }
    PathBuf::from(match workspace.environment.os {
        Os::Linux | Os::MacOs => "/etc/codex",
        Os::Windows => r"C:\ProgramData\OpenAI\Codex",
    })
}

/// The top of the project, given the user's `project_root_markers`. Without a marker it is the workspace.
pub(super) fn project_root<'a>(workspace: &'a Workspace, markers: &Node) -> &'a Path {
    if workspace.extent == Extent::Subfolder {
        return &workspace.root;
    }
    let names: Vec<&str> = if markers.is_list() {
        markers.texts().collect()
    } else {
        vec![".git"]
    };
    nearest_with(workspace, &names).unwrap_or(&workspace.root)
}

/// The top of the repository, or for a linked worktree that of its main checkout.
pub(super) fn main_checkout(workspace: &Workspace) -> Option<PathBuf> {
    let top = nearest_with(workspace, &[".git"])?;
    Some(workspace.main_checkout(top))
}

/// In a linked worktree, the folder of the main checkout that corresponds to `folder`.
pub(super) fn in_main_checkout(workspace: &Workspace, folder: &Path) -> Option<PathBuf> {
    let top = nearest_with(workspace, &[".git"])?;
    let main = main_checkout(workspace).filter(|main| main != top)?;
    Some(main.join(folder.strip_prefix(top).ok()?))
}

fn nearest_with<'a>(workspace: &'a Workspace, names: &[&str]) -> Option<&'a Path> {
    let mut folders = workspace.root.ancestors();
    folders.find(|folder| names.iter().any(|name| has_marker(workspace, folder, name)))
}

fn has_marker(workspace: &Workspace, folder: &Path, name: &str) -> bool {
    match workspace.files.find(&folder.join(name)) {
        Some(entry) if name == ".git" && entry.kind == Kind::Folder => {
            workspace.files.exists(&entry.path.join("HEAD"))
        }
        entry => entry.is_some(),
    }
}

/// The file that a setting in `config` names. It is relative to that file's folder, or starts with `~`.
pub(super) fn resolve(workspace: &Workspace, config: &Path, written: &str) -> PathBuf {
    let path = match (Path::new(written).strip_prefix("~"), workspace.home()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => config.parent().unwrap_or(config).join(written),
    };
    without_dots(&path)
}
