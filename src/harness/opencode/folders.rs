//! The folders and settings files that OpenCode reads, in order of strength.

use std::path::{Path, PathBuf};

use crate::agent::{Scope, Tier};
use crate::base::platform::Os;
use crate::harness::kit::flags::MANAGED_DIR;
use crate::workspace::{Extent, Location, Workspace};

/// The user's own folder.
pub(super) const USER_FOLDER: Location = Location::XdgConfig("opencode");

/// The names of settings files, strongest first.
const SETTINGS_NAMES: [&str; 2] = ["opencode.jsonc", "opencode.json"];

/// One place that OpenCode reads.
#[derive(Clone)]
pub(super) struct Place {
    pub kind: PlaceKind,
    pub path: PathBuf,
    pub tier: Tier,
    pub scope: Scope,
}

/// What a place holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PlaceKind {
    /// Folders of agents, commands, plugins and tools.
    Folder,
    SettingsFile,
    /// Settings as the text of a variable. The place's path is the variable's name.
    SettingsText,
}

/// Whether one of OpenCode's switches is on in the environment.
pub(super) fn is_on(workspace: &Workspace, variable: &str) -> bool {
    let value = workspace.environment.text(variable);
    value.is_some_and(|value| value == "1" || value.eq_ignore_ascii_case("true"))
}

/// Whether the user has told OpenCode to leave the project's files alone.
///
/// A review covers them all the same, since that holds for one shell and does not stop their code.
pub(super) fn ignores_project(workspace: &Workspace) -> bool {
    workspace.extent == Extent::Harness && is_on(workspace, "OPENCODE_DISABLE_PROJECT_CONFIG")
}

/// The workspace and the folders above it, nearest first, up to the repository's root if there is one.
pub(super) fn climb(workspace: &Workspace) -> Vec<&Path> {
    let mut folders = Vec::new();
    for folder in workspace.root.ancestors() {
        folders.push(folder);
        if workspace.extent == Extent::Subfolder || is_repository(workspace, folder) {
            break;
        }
    }
    folders
}

/// OpenCode asks git, for which an empty or broken `.git` is no repository.
fn is_repository(workspace: &Workspace, folder: &Path) -> bool {
    let files = &workspace.files;
    if !files.exists(&folder.join(".git")) {
        return false;
    }
    let (own, common) = workspace.git_folders(folder);
    files.exists(&own.join("HEAD"))
        && files.exists(&common.join("objects"))
        && files.exists(&common.join("refs"))
}

/// Whose files one of the folders of the climb holds. The home folder and those above it are the user's.
pub(super) fn scope_of(workspace: &Workspace, folder: &Path) -> Scope {
    let home = workspace
        .home()
        .and_then(|home| workspace.files.real_path(home));
    if folder != workspace.root && home.is_some_and(|home| home.starts_with(folder)) {
        Scope::User
    } else {
        Scope::Project
    }
}

/// Every place that exists, strongest first.
pub(super) fn places(workspace: &Workspace) -> Vec<Place> {
    let environment = &workspace.environment;
    let mut found = Places {
        workspace,
        list: Vec::new(),
    };
    found.add_settings(&managed(workspace), Tier::Managed, Scope::Vendor);
    if environment.text("OPENCODE_CONFIG_CONTENT").is_some() {
        found.list.push(Place {
            kind: PlaceKind::SettingsText,
            path: "OPENCODE_CONFIG_CONTENT".into(),
            tier: Tier::CommandLine,
            scope: Scope::Explicit,
        });
    }
    if let Some(folder) = environment.path("OPENCODE_CONFIG_DIR") {
        found.add_folder(folder, Tier::Flag("$OPENCODE_CONFIG_DIR"), Scope::Explicit);
    }
    if let Some(folder) = Location::Home(".opencode").resolve(workspace) {
        found.add_folder(folder, Tier::User, Scope::User);
    }

    let mut projects = climb(workspace);
    if ignores_project(workspace) {
        projects.clear();
    }
    for &folder in projects.iter().rev() {
        let scope = scope_of(workspace, folder);
        found.add_folder(folder.join(".opencode"), tier_of(workspace, folder), scope);
    }
    let user_folder = USER_FOLDER.resolve(workspace);
    if let Some(folder) = &user_folder {
        found.add(PlaceKind::Folder, folder.clone(), Tier::User, Scope::User);
    }
    for &folder in &projects {
        let scope = scope_of(workspace, folder);
        found.add_settings(folder, tier_of(workspace, folder), scope);
    }

    if let Some(file) = environment.path("OPENCODE_CONFIG") {
        let tier = Tier::Flag("$OPENCODE_CONFIG");
        found.add(PlaceKind::SettingsFile, file, tier, Scope::Explicit);
    }
    if let Some(folder) = &user_folder {
        found.add_settings(folder, Tier::User, Scope::User);
        let oldest = folder.join("config.json");
        found.add(PlaceKind::SettingsFile, oldest, Tier::User, Scope::User);
    }
    found.list
}

fn tier_of(workspace: &Workspace, folder: &Path) -> Tier {
    match scope_of(workspace, folder) {
        Scope::Project if folder == workspace.root => Tier::Project,
        Scope::Project => Tier::ParentFolder,
        _ => Tier::User,
    }
}

/// The administrator's folder.
fn managed(workspace: &Workspace) -> PathBuf {
    if let Some(given) = MANAGED_DIR.paths(workspace).pop() {
        return given;
    }
    PathBuf::from(match workspace.environment.os {
        Os::Linux => "/etc/opencode",
        Os::MacOs => "/Library/Application Support/opencode",
        Os::Windows => r"C:\ProgramData\opencode",
    })
}

/// The places that have been found so far.
struct Places<'a> {
    workspace: &'a Workspace,
    list: Vec<Place>,
}

impl Places<'_> {
    fn add(&mut self, kind: PlaceKind, path: PathBuf, tier: Tier, scope: Scope) {
        if !self.workspace.files.exists(&path) {
            return;
        }
        let place = Place {
            kind,
            path,
            tier,
            scope,
        };
        match self.list.iter().position(|known| known.path == place.path) {
            // A folder that is reached twice is read once, in its weaker place.
            Some(at) if kind == PlaceKind::Folder => {
                self.list.remove(at);
                self.list.push(place);
            }
            // A settings file is read both times, so its stronger place counts.
            Some(at) if scope == Scope::Project => self.list[at].scope = scope,
            Some(_) => {}
            None => self.list.push(place),
        }
    }

    fn add_settings(&mut self, folder: &Path, tier: Tier, scope: Scope) {
        for name in SETTINGS_NAMES {
            self.add(PlaceKind::SettingsFile, folder.join(name), tier, scope);
        }
    }

    /// Adds a folder whose settings files are read with it.
    fn add_folder(&mut self, folder: PathBuf, tier: Tier, scope: Scope) {
        if !self.workspace.files.exists(&folder) {
            return;
        }
        self.list.retain(|known| {
            known.kind != PlaceKind::SettingsFile || known.path.parent() != Some(&folder)
        });
        self.add(PlaceKind::Folder, folder.clone(), tier, scope);
        self.add_settings(&folder, tier, scope);
    }
}
