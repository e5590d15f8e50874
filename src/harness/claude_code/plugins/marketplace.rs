//! Plugins that come from a marketplace. Each is known by an id of the form `plugin@marketplace`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::plugin::Plugin;
use crate::agent::Scope;
use crate::format::{Format, Node, ParseError};
use crate::harness::claude_code::config::Config;
use crate::harness::claude_code::folders;
use crate::harness::kit::config::{ConfigReader, OnError};
use crate::text::Position;
use crate::workspace::Workspace;

/// Where a marketplace lists its plugins, under its folder.
pub(super) const CATALOGUE: &str = ".claude-plugin/marketplace.json";

/// The plugins that the settings name or that are installed, whether they are enabled or not.
pub(super) fn plugins(
    workspace: &Workspace,
    config: &Config,
    reader: &mut ConfigReader,
) -> Vec<Plugin> {
    let Some(user) = &config.user else {
        return Vec::new();
    };
    let marketplaces = read_registry(reader, &user.join("plugins/known_marketplaces.json"));
    let installed = read_registry(reader, &user.join("plugins/installed_plugins.json"));
    let install_records: BTreeMap<&str, &Node> =
        installed.at(&["plugins"]).entries().into_iter().collect();

    // For each id, the strongest settings file that names it decides.
    let mut enabled_by_id = BTreeMap::new();
    for listed in config.settings.every(&["enabledPlugins"]) {
        for (id, value) in listed.entries() {
            enabled_by_id.entry(id).or_insert(value.is_true());
        }
    }
    for id in install_records.keys() {
        enabled_by_id.entry(id).or_insert(false);
    }

    let mut catalogues = Catalogues::default();
    let mut plugins = Vec::new();
    for (id, is_enabled) in enabled_by_id {
        let Some((name, marketplace_name)) = id.rsplit_once('@') else {
            continue;
        };
        let marketplace = marketplaces.at(&[marketplace_name]);
        // A plugin of a local marketplace is read in place, and needs no install record.
        let root = if marketplace.at(&["source", "source"]).text() == Some("directory") {
            let folder = marketplace.at(&["installLocation"]).text();
            folder.and_then(|folder| catalogues.locate(reader, Path::new(folder), name))
        } else {
            let records = install_records.get(id);
            records.and_then(|records| install_path(workspace, records))
        };
        let Some(root) = root else {
            continue;
        };
        let scope = if root.starts_with(&workspace.root) && !root.starts_with(user) {
            Scope::Project
        } else {
            Scope::Vendor
        };
        let mut plugin = Plugin::open(reader, root, Some(name), scope);
        if !is_enabled {
            plugin.disable("the plugin is not enabled in `enabledPlugins`", "");
        }
        if marketplace.is_null() {
            plugin.disable("Claude Code does not know the plugin's marketplace", "");
        }
        plugins.push(plugin);
    }
    plugins
}

fn read_registry(reader: &mut ConfigReader, path: &Path) -> Node {
    let on_error = OnError::drops_file("Claude Code cannot find the plugins that this file lists");
    reader
        .read(path, Format::Json, &on_error)
        .unwrap_or_default()
}

/// The folder of the first install record that counts for this workspace.
fn install_path(workspace: &Workspace, records: &Node) -> Option<PathBuf> {
    for record in records.items() {
        let is_for_one_project = matches!(record.at(&["scope"]).text(), Some("project" | "local"));
        let project = record.at(&["projectPath"]).text().map(Path::new);
        if !is_for_one_project || project == Some(&workspace.root) {
            return record.at(&["installPath"]).text().map(PathBuf::from);
        }
    }
    None
}

/// The catalogues of marketplaces that are local folders, each read once.
#[derive(Default)]
pub(crate) struct Catalogues(BTreeMap<PathBuf, Node>);

impl Catalogues {
    /// Where the marketplace in `folder` keeps the plugin `name`.
    pub(crate) fn locate(
        &mut self,
        reader: &mut ConfigReader,
        folder: &Path,
        name: &str,
    ) -> Option<PathBuf> {
        let catalogue = self
            .0
            .entry(folder.to_owned())
            .or_insert_with(|| read_catalogue(reader, folder));
        let mut entries = catalogue.at(&["plugins"]).items().iter();
        let entry = entries.find(|entry| entry.at(&["name"]).text() == Some(name))?;
        Some(folders::joined(folder, entry.at(&["source"]).text()?))
    }
}

/// The catalogue of the marketplace in `folder`. It is null if it cannot be used.
pub(super) fn read_catalogue(reader: &mut ConfigReader, folder: &Path) -> Node {
    let path = folders::joined(folder, CATALOGUE);
    let on_error = OnError::drops_file("Claude Code cannot find this marketplace's plugins");
    let Some(catalogue) = reader.read(&path, Format::Json, &on_error) else {
        return Node::default();
    };
    if !catalogue.at(&["plugins"]).is_list() {
        let cause = "the file has no list under `plugins`";
        let error = ParseError::syntax(Position::START, cause, "list the plugins there");
        reader.reject(&path, error, &on_error);
    }
    catalogue
}
