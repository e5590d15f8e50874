//! The JSON files that hold the hooks of a whole session.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::folders::{Folders, in_user_folder};
use super::hooks::{self, Holder};
use super::{json, settings};
use crate::agent::{Hook, Tier};
use crate::format::{Node, ParseError};
use crate::fs::{Kind, Links, Walk};
use crate::harness::kit::config::{ConfigReader, OnError};
use crate::harness::kit::layers::Layers;
use crate::text::Position;
use crate::workspace::Workspace;

/// The hooks that Copilot CLI takes from one file.
pub(super) struct HookFile {
    pub path: Arc<Path>,
    pub tier: Tier,
    pub hooks: Vec<Hook>,
}

/// The project's folders of hook files.
pub(super) fn project_folders(folders: &Folders, layers: &Layers) -> Vec<PathBuf> {
    let mut found = Vec::new();
    found.extend(
        folders
            .root_in_view()
            .map(|root| root.join(".github/hooks")),
    );
    for added in settings::added_folders(layers, folders, "hookDirectories") {
        if !found.contains(&added) {
            found.push(added);
        }
    }
    found
}

/// The files under `folder` that Copilot CLI reads: those that end in `.json`, apart from dot files.
pub(super) fn list(workspace: &Workspace, folder: &Path) -> Walk {
    let walk = workspace.files.walk(folder, Links::Follow);
    let mut walk = walk.unwrap_or_else(|cause| Walk::of_unlistable(folder, cause));
    walk.found.retain(|(entry, _)| {
        let name = entry.name().as_encoded_bytes();
        entry.kind != Kind::Folder && name.ends_with(b".json") && !name.starts_with(b".")
    });
    walk
}

/// The hooks in settings and in folders of hook files. `reader` keeps what is wrong with them.
pub(super) fn read(
    workspace: &Workspace,
    reader: &mut ConfigReader,
    folders: &Folders,
    layers: &Layers,
) -> Vec<HookFile> {
    let mut files = Vec::new();
    for layer in layers.iter() {
        files.push(usable_hooks(reader, &layer.path, layer.tier, &layer.root));
    }
    let project = project_folders(folders, layers).into_iter();
    let user = in_user_folder("hooks").resolve(workspace);
    let tiers = project
        .map(|folder| (folder, Tier::Project))
        .chain(user.map(|folder| (folder, Tier::User)));

    let on_error = OnError::drops_file("Copilot CLI runs none of the hooks in this file");
    for (folder, tier) in tiers {
        let walk = list(workspace, &folder);
        for gap in walk.gaps {
            reader.reject(&gap.path, ParseError::Undecided(gap.cause), &on_error);
        }
        for (entry, _) in walk.found {
            let Some(root) = json::read_strictly(workspace, reader, &entry.path, &on_error) else {
                continue;
            };
            if let Some(version) = root.get("version")
                && version.number() != Some(1.0)
            {
                let position = Position::line(version.line);
                let error = ParseError::syntax(position, "`version` is not 1", "write 1");
                reader.reject(&entry.path, error, &on_error);
            } else if !root.at(&["disableAllHooks"]).is_true() {
                files.push(usable_hooks(reader, &entry.path, tier, &root));
            }
        }
    }
    files
}

fn usable_hooks(reader: &mut ConfigReader, path: &Arc<Path>, tier: Tier, root: &Node) -> HookFile {
    let events = root.at(&["hooks"]);
    // Claude Code has events of its own, which are no mistake in its file.
    if !settings::is_claude_file(path) {
        let on_error = OnError::drops_value("Copilot CLI never runs what is written there");
        for mistake in hooks::mistakes(events, Holder::JsonFile) {
            reader.reject(path, mistake.in_json(), &on_error);
        }
    }
    HookFile {
        path: path.clone(),
        tier,
        hooks: hooks::on_known_events(events),
    }
}
