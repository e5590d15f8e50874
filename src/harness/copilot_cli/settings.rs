//! The settings of the project and of the user.

use std::path::{Path, PathBuf};

use super::folders::{self, Folders, in_user_folder};
use super::hooks::{self, Holder};
use super::json;
use super::types::{self, Mistake, Type};
use crate::agent::Tier;
use crate::format::{Format, Node};
use crate::harness::kit::config::{ConfigReader, OnError};
use crate::harness::kit::layers::{Layer, Layers};
use crate::workspace::Workspace;

/// A project's settings files under its root, strongest first.
pub(super) const PROJECT_FILES: [&str; 4] = [
    ".github/copilot/settings.local.json",
    ".github/copilot/settings.json",
    ".claude/settings.local.json",
    ".claude/settings.json",
];

const SHARED_TYPES: &[(&str, Type)] = &[
    ("hooks", Type::Mapping),
    ("disableAllHooks", Type::Boolean),
    ("enabledPlugins", Type::Mapping),
    ("extraKnownMarketplaces", Type::Mapping),
];

/// These keys count only in Copilot CLI's own files.
const FOLDER_TYPES: &[(&str, Type)] = &[
    ("agentDirectories", Type::TextList),
    ("skillDirectories", Type::TextList),
    ("hookDirectories", Type::TextList),
];

/// The settings files that Copilot CLI accepts, strongest first. The project's count only once it is trusted.
pub(super) fn read(workspace: &Workspace, reader: &mut ConfigReader, folders: &Folders) -> Layers {
    let on_error = OnError::drops_file("Copilot CLI ignores the whole file");
    let mut layers = Layers::default();
    if let Some(root) = folders.root_in_view() {
        for path in PROJECT_FILES.map(|name| root.join(name)) {
            let Some(tree) = json::read_strictly(workspace, reader, &path, &on_error) else {
                continue;
            };
            match check_project_file(&path, &tree) {
                Ok(()) => layers.push(&path, Tier::Project, tree),
                Err(mistake) => reader.reject(&path, mistake.in_json(), &on_error),
            }
        }
    }
    if let Some(path) = in_user_folder("settings.json").resolve(workspace)
        && let Some(tree) = reader.read(&path, Format::Jsonc, &on_error)
    {
        layers.push(&path, Tier::User, tree);
    }
    layers
}

/// A bad handler voids the file. An event that Copilot CLI does not have costs only itself.
fn check_project_file(path: &Path, tree: &Node) -> Result<(), Mistake> {
    types::check(tree, SHARED_TYPES)?;
    if !is_claude_file(path) {
        types::check(tree, FOLDER_TYPES)?;
    }
    let mistakes = hooks::bad_entries(tree.at(&["hooks"]), Holder::JsonFile);
    mistakes.into_iter().next().map_or(Ok(()), Err)
}

/// Whether a settings file is Claude Code's, of which Copilot CLI reads only a part.
pub(super) fn is_claude_file(path: &Path) -> bool {
    path.parent()
        .is_some_and(|folder| folder.ends_with(".claude"))
}

/// The folders that the project's settings add under `key`. The local list replaces the shared one.
pub(super) fn added_folders(layers: &Layers, folders: &Folders, key: &str) -> Vec<PathBuf> {
    let list = layers
        .iter()
        .filter(|layer| is_own_project_file(layer))
        .find_map(|layer| layer.root.get(key));
    let written = list.into_iter().flat_map(Node::texts);
    written
        .filter_map(|name| folders::inside(&folders.root, name))
        .collect()
}

fn is_own_project_file(layer: &Layer) -> bool {
    layer.tier == Tier::Project && !is_claude_file(&layer.path)
}
