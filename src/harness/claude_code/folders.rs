//! Where Claude Code keeps its files, and which of them it reads as agents.

use std::path::{Path, PathBuf};

use crate::base::platform::Os;
use crate::harness::FileRule;
use crate::harness::kit::flags::MANAGED_DIR;
use crate::workspace::{Extent, Location, Workspace};

/// The variable that moves the user's folder away from `~/.claude`.
pub(super) const CONFIG_VARIABLE: &str = "CLAUDE_CONFIG_DIR";

/// The folder of agents under a project, or under the administrator's folder.
pub(super) const AGENTS: &str = ".claude/agents";

/// The files that hold agents. A plugin's may also end in `.MD`.
pub(super) const AGENT_FILES: FileRule = FileRule {
    project_folders: &[AGENTS],
    extension: "md",
    any_case: false,
    max_bytes: Some(1 << 20),
};

/// A path under the user's folder.
pub(super) const fn in_user_folder(path: &'static str) -> Location {
    Location::Variable {
        name: CONFIG_VARIABLE,
        default: ".claude",
        path,
    }
}

/// The user's folder, if the home folder or the variable is known.
pub(super) fn user(workspace: &Workspace) -> Option<PathBuf> {
    in_user_folder("").resolve(workspace)
}

/// The administrator's folder.
pub(super) fn managed(workspace: &Workspace) -> PathBuf {
    if let Some(given) = MANAGED_DIR.paths(workspace).pop() {
        return given;
    }
    PathBuf::from(match workspace.environment.os {
        Os::Linux => "/etc/claude-code",
        Os::MacOs => "/Library/Application Support/ClaudeCode",
        Os::Windows => r"C:\Program Files\ClaudeCode",
    })
}

/// The folders whose `.claude` is read, nearest first.
///
/// The climb includes the repository's root and stops before the home folder. From `~/shop/api`, with a
/// `.git` in `~/shop`, it gives `~/shop/api` and `~/shop`.
pub(super) fn projects(workspace: &Workspace) -> Vec<PathBuf> {
    if workspace.extent == Extent::Subfolder {
        return vec![workspace.root.clone()];
    }
    let files = &workspace.files;
    let home = workspace.home().and_then(|home| files.real_path(home));
    let mut folders = Vec::new();
    for folder in workspace.root.ancestors() {
        if Some(folder) == home.as_deref() {
            break;
        }
        folders.push(folder.to_owned());
        if files.exists(&folder.join(".git")) {
            // A linked worktree that has no agents of its own uses those of the main checkout.
            let main = workspace.main_checkout(folder);
            if main != folder && !files.exists(&folder.join(AGENTS)) {
                folders.push(main);
            }
            break;
        }
    }
    folders
}

/// The settings files that the workspace supplies, strongest first.
pub(super) fn project_settings(workspace: &Workspace) -> Vec<PathBuf> {
    const LOCAL: &str = ".claude/settings.local.json";
    let mut paths = vec![workspace.root.join(LOCAL)];
    if let Some(repository) = workspace.repository_root(&workspace.root)
        && repository != workspace.root
    {
        paths.push(repository.join(LOCAL));
    }
    paths.push(workspace.root.join(".claude/settings.json"));
    paths
}

/// `path` under `base`, without any `.` steps, so that two spellings of it are equal and print alike.
pub(super) fn joined(base: &Path, path: impl AsRef<Path>) -> PathBuf {
    base.join(path).components().collect()
}

/// Whether the name ends in exactly this extension, which is given without its dot.
pub(super) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own == extension)
}
