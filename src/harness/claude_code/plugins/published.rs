//! The plugins and marketplaces that a workspace publishes. Claude Code loads none until the user installs it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::marketplace::CATALOGUE;
use super::plugin::{MANIFEST, Plugin};
use crate::agent::Scope;
use crate::format::{Format, Node};
use crate::fs::without_dots;
use crate::harness::kit::config::ConfigReader;
use crate::workspace::Workspace;

/// What the workspace offers for installing.
#[derive(Default)]
pub(crate) struct Published {
    pub plugins: Vec<Plugin>,
    /// The catalogue of each marketplace.
    pub catalogues: Vec<PathBuf>,
    pub listings: Vec<Listing>,
}

/// One entry of a catalogue. It can declare all that a plugin's manifest can.
pub(crate) struct Listing {
    pub catalogue: PathBuf,
    pub entry: Node,
    /// The plugin's folder, if that is in the workspace.
    pub root: Option<PathBuf>,
}

/// Searches the whole workspace. `known` are the plugins that Claude Code has already.
pub(crate) fn published(
    workspace: &Workspace,
    user_folder: Option<&Path>,
    known: &[Plugin],
) -> Published {
    let mut found = Published::default();
    let mut roots = BTreeMap::new();
    for folder in workspace.folders_with(&[MANIFEST]) {
        // In the home folder, the plugins that the user has installed are under the workspace too.
        if user_folder.is_some_and(|user| folder.starts_with(user)) {
            continue;
        }
        if workspace.files.exists(&folder.join(MANIFEST)) {
            roots.entry(folder.to_owned()).or_insert(None);
        }
        if workspace.files.exists(&folder.join(CATALOGUE)) {
            found.catalogues.push(folder.join(CATALOGUE));
            found.listings.extend(listings_in(workspace, folder));
        }
    }
    for listing in &found.listings {
        if let Some(root) = &listing.root {
            roots.insert(root.clone(), listing.entry.at(&["name"]).text());
        }
    }

    // The survey reports what is wrong with these files. They are no problem of the user's own set-up.
    let mut reader = ConfigReader::new(workspace);
    for (root, listed_name) in roots {
        if !known
            .iter()
            .any(|plugin| plugin.root == root && plugin.loads())
        {
            let mut plugin = Plugin::open(&mut reader, root, listed_name, Scope::Project);
            plugin.needs_trust = true;
            found.plugins.push(plugin);
        }
    }
    found
}

fn listings_in(workspace: &Workspace, folder: &Path) -> Vec<Listing> {
    let path = folder.join(CATALOGUE);
    let Some(catalogue) = workspace
        .files
        .text(&path)
        .and_then(|file| Format::Jsonc.parse(file.raw()).ok())
    else {
        return Vec::new();
    };
    let usual_folder = folder.join(
        catalogue
            .at(&["metadata", "pluginRoot"])
            .text()
            .unwrap_or_default(),
    );
    let mut listings = Vec::new();
    for entry in catalogue.at(&["plugins"]).items() {
        let mut root = None;
        if let Some(source) = entry.at(&["source"]).text() {
            let mut candidates = [&usual_folder, folder]
                .into_iter()
                .map(|base| without_dots(&base.join(source)));
            root = candidates
                .find(|path| path.starts_with(&workspace.root) && workspace.files.exists(path));
        }
        listings.push(Listing {
            catalogue: path.clone(),
            entry: entry.clone(),
            root,
        });
    }
    listings
}
