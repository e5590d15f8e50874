//! Where Gemini CLI keeps its files.

use std::path::{Path, PathBuf};

use crate::base::platform::Os;
use crate::fs::without_dots;
use crate::harness::FileRule;
use crate::harness::kit::flags::MANAGED_DIR;
use crate::workspace::{Location, Workspace};

/// Its folder in a project.
pub(super) const PROJECT: &str = ".gemini";
pub(super) const PROJECT_AGENTS: &str = ".gemini/agents";

/// The files that hold agents.
pub(super) const AGENT_FILES: FileRule = FileRule {
    project_folders: &[PROJECT_AGENTS],
    extension: "md",
    any_case: false,
    max_bytes: None,
};

/// A path under the home folder, for which `GEMINI_CLI_HOME` can stand in.
pub(super) const fn in_user_folder(path: &'static str) -> Location {
    Location::Variable {
        name: "GEMINI_CLI_HOME",
        default: "",
        path,
    }
}

/// The file or folder `name` in the user's `.gemini`.
pub(super) fn user(workspace: &Workspace, name: &str) -> Option<PathBuf> {
    let folder = in_user_folder(".gemini").resolve(workspace)?;
    Some(folder.join(name))
}

/// The file or folder `name` in the workspace's `.gemini`.
pub(super) fn project(workspace: &Workspace, name: &str) -> PathBuf {
    workspace.root.join(PROJECT).join(name)
}

/// Whether the workspace is the home folder. Its `.gemini` is then the user's, and not a project's.
pub(super) fn is_home(workspace: &Workspace) -> bool {
    let home = in_user_folder("").resolve(workspace);
    home.and_then(|home| workspace.files.real_path(&home))
        .is_some_and(|home| home == workspace.root)
}

/// The administrator's folder.
pub(super) fn managed(workspace: &Workspace) -> PathBuf {
    if let Some(given) = MANAGED_DIR.paths(workspace).pop() {
        return given;
    }
    PathBuf::from(match workspace.environment.os {
        Os::Linux => "/etc/gemini-cli",
        Os::MacOs => "/Library/Application Support/GeminiCli",
        Os::Windows => r"C:\ProgramData\gemini-cli",
    })
}

/// The administrator's strongest settings file, and the weakest one.
pub(super) fn system_settings(workspace: &Workspace) -> (PathBuf, PathBuf) {
    let environment = &workspace.environment;
    let settings = environment
        .path("GEMINI_CLI_SYSTEM_SETTINGS_PATH")
        .filter(|_| !MANAGED_DIR.is_given(workspace))
        .unwrap_or_else(|| managed(workspace).join("settings.json"));
    let defaults = environment
        .path("GEMINI_CLI_SYSTEM_DEFAULTS_PATH")
        .unwrap_or_else(|| settings.with_file_name("system-defaults.json"));
    (settings, defaults)
}

/// A path as the settings write it: absolute, from `~`, or from the workspace.
pub(super) fn from_settings(workspace: &Workspace, written: &str) -> PathBuf {
    let path = match (written.strip_prefix("~/"), workspace.home()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => workspace.root.join(written),
    };
    without_dots(&path)
}

/// The workspace and the folders above it, as far as its repository reaches.
pub(super) fn up_to_repository(workspace: &Workspace) -> Vec<&Path> {
    let root = workspace.root.as_path();
    let top = workspace.repository_root(root).unwrap_or(root);
    root.ancestors()
        .take_while(|folder| folder.starts_with(top))
        .collect()
}
