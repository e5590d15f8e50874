//! The plugins and marketplaces that a workspace publishes. Claude Code loads none until the user installs it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::marketplace::{CATALOGUE, read_catalogue};
use super::plugin::{MANIFEST, Plugin};
use crate::agent::Scope;
use crate::format::{Node, ParseError};
use crate::fs::without_dots;
use crate::harness::kit::config::{ConfigReader, OnError};
use crate::text::{Position, Untrusted};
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

/// Searches the top of the workspace, or all of it for a review. `known` are the plugins that Claude Code has already.
pub(crate) fn published(
    workspace: &Workspace,
    reader: &mut ConfigReader,
    user_folder: Option<&Path>,
    known: &[Plugin],
) -> Published {
    let mut found = Published::default();
    let mut with_manifest = Vec::new();
    for folder in workspace.folders_with(&[MANIFEST]) {
        // In the home folder, the plugins that the user has installed are under the workspace too.
        if user_folder.is_some_and(|user| folder.starts_with(user)) {
            continue;
        }
        if workspace.files.exists(&folder.join(MANIFEST)) {
            with_manifest.push(folder);
        }
        if workspace.files.exists(&folder.join(CATALOGUE)) {
            found.catalogues.push(folder.join(CATALOGUE));
            found
                .listings
                .extend(listings_in(workspace, reader, folder));
        }
    }
    let mut plugins = BTreeMap::new();
    for listing in &found.listings {
        if let Some(root) = &listing.root {
            let plugin = Plugin::listed(reader, root.clone(), &listing.catalogue, &listing.entry);
            plugins
                .entry((root.clone(), plugin.name.clone()))
                .or_insert(plugin);
        }
    }
    for root in with_manifest {
        if !found
            .listings
            .iter()
            .any(|listing| listing.root.as_deref() == Some(root))
        {
            let plugin = Plugin::open(reader, root.to_owned(), None, Scope::Project);
            plugins.insert((root.to_owned(), plugin.name.clone()), plugin);
        }
    }
    for mut plugin in plugins.into_values() {
        if known
            .iter()
            .any(|other| other.root == plugin.root && other.loads())
        {
            continue;
        }
        plugin.is_installed = false;
        plugin.needs_trust = true;
        if plugin.loads() {
            plugin.read_hooks(reader);
            plugin.check_paths(workspace, reader);
        }
        found.plugins.push(plugin);
    }
    found
}

fn listings_in(workspace: &Workspace, reader: &mut ConfigReader, folder: &Path) -> Vec<Listing> {
    let path = folder.join(CATALOGUE);
    let catalogue = read_catalogue(reader, folder);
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
            if root.is_none() {
                let cause = format!(
                    "the plugin's folder `{}` is not in the workspace",
                    Untrusted::command(source)
                );
                let error = ParseError::syntax(
                    Position::line(entry.at(&["source"]).line),
                    cause,
                    "correct the path",
                );
                reader.reject(
                    &path,
                    error,
                    &OnError::drops_value("Claude Code cannot install this plugin"),
                );
            }
        }
        listings.push(Listing {
            catalogue: path.clone(),
            entry: entry.clone(),
            root,
        });
    }
    listings
}
