//! The four settings files, merged key by key.

use std::path::PathBuf;

use super::folders;
use super::json::{self, Comments};
use super::variables::Variables;
use crate::agent::{PermissionMode, Tier};
use crate::format::Node;
use crate::harness::kit::config::{ConfigReader, OnError};
use crate::harness::kit::layers::Layers;
use crate::workspace::Workspace;

/// The approval modes, with the default first.
pub(super) const MODES: &[&str] = &[DEFAULT_MODE, "auto_edit", YOLO_MODE, PLAN_MODE];
const DEFAULT_MODE: &str = "default";
pub(super) const YOLO_MODE: &str = "yolo";
pub(super) const PLAN_MODE: &str = "plan";

/// The settings files that parse, strongest first, before trust is known.
pub(super) struct SettingsFiles(Vec<(PathBuf, Tier, Node)>);

/// The settings that apply.
pub(super) struct Settings {
    pub layers: Layers,
}

/// What Gemini CLI does about most errors in its configuration.
pub(super) fn stops() -> OnError {
    OnError::stops("Gemini CLI does not start")
}

impl SettingsFiles {
    /// Reads all four. The project's file is parsed, and can stop the program, even without trust.
    pub(super) fn read(workspace: &Workspace, reader: &mut ConfigReader<'_>) -> Self {
        let (system, defaults) = folders::system_settings(workspace);
        let project = folders::project(workspace, "settings.json");
        let places = [
            (Some(system), Tier::Managed),
            (
                Some(project).filter(|_| !folders::is_home(workspace)),
                Tier::Project,
            ),
            (folders::user(workspace, "settings.json"), Tier::User),
            (Some(defaults), Tier::Managed),
        ];
        let mut files = Vec::new();
        for (path, tier) in places {
            if let Some(path) = path
                && let Some(root) =
                    json::read_object(workspace, reader, &path, Comments::Allowed, &stops())
            {
                files.push((path, tier, root));
            }
        }
        Self(files)
    }

    /// Whether Gemini CLI asks about folders at all. A project has no say in that.
    pub(super) fn checks_folder_trust(&self) -> bool {
        let mut outside_project = self.0.iter().filter(|(_, tier, _)| *tier != Tier::Project);
        outside_project
            .find_map(|(_, _, root)| flag(root.at(&["security", "folderTrust", "enabled"])))
            .unwrap_or(true)
    }

    /// The files that apply, with their variables filled in.
    pub(super) fn apply(self, is_trusted: bool, variables: &Variables) -> Settings {
        let mut layers = Layers::default();
        for (path, tier, mut root) in self.0 {
            if is_trusted || tier != Tier::Project {
                variables.expand_values(&mut root);
                layers.push(&path, tier, root);
            }
        }
        Settings { layers }
    }
}

impl Settings {
    /// The value that counts, or null.
    pub(super) fn get(&self, keys: &[&str]) -> &Node {
        self.layers.get(keys)
    }

    /// A setting that is true or false.
    pub(super) fn flag(&self, keys: &[&str]) -> Option<bool> {
        flag(self.get(keys))
    }

    /// The texts of a list to which every file adds.
    pub(super) fn union<'a>(&'a self, keys: &[&str]) -> impl Iterator<Item = &'a str> {
        self.layers.every(keys).flat_map(Node::texts)
    }

    /// The session's approval mode, which a child shares. `asked` is the mode that it is started with.
    pub(super) fn mode(&self, asked: Option<&str>, is_trusted: bool) -> PermissionMode {
        let current = self.get(&["general", "defaultApprovalMode"]).text();
        let configured = current
            .or(self.get(&["tools", "approvalMode"]).text())
            .filter(|mode| *mode != YOLO_MODE);
        let (name, reason) = match (asked, configured) {
            _ if !is_trusted => (DEFAULT_MODE, "without trust there is no other mode"),
            (None, Some(mode)) => (mode, "the settings choose it for the whole session"),
            (asked, _) => (
                asked.unwrap_or(DEFAULT_MODE),
                "a child shares the session's mode",
            ),
        };
        let known = MODES.iter().find(|known| **known == name);
        PermissionMode {
            name: known.unwrap_or(&DEFAULT_MODE),
            reason: reason.into(),
        }
    }
}

/// A boolean. Settings may also spell one as text, since a variable can supply it.
pub(super) fn flag(node: &Node) -> Option<bool> {
    match node.text() {
        Some(text) => text.to_ascii_lowercase().parse().ok(),
        None if node.is_true() => Some(true),
        None if node.is_false() => Some(false),
        None => None,
    }
}
