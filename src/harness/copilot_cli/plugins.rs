//! Finds the plugins that Copilot CLI loads, and those that the workspace publishes.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::folders::{Folders, inside};
use super::plugin::{Gate, Plugin, manifest_in};
use crate::agent::{Scope, Tier};
use crate::format::{Format, Node};
use crate::fs::without_dots;
use crate::harness::kit::config::{ConfigReader, OnError};
use crate::harness::kit::flags::PLUGIN_DIR;
use crate::harness::kit::layers::Layers;
use crate::workspace::Workspace;

const CATALOGUES: [&str; 2] = [
    ".github/plugin/marketplace.json",
    ".claude-plugin/marketplace.json",
];

/// The plugins of one workspace, strongest first.
#[derive(Default)]
pub(super) struct Plugins {
    pub all: Vec<Plugin>,
    /// The catalogues of marketplaces that were read.
    pub catalogues: Vec<PathBuf>,
    /// The names of plugins that the workspace's marketplace takes from elsewhere.
    pub elsewhere: Vec<String>,
}

struct Search<'a, 'r> {
    workspace: &'a Workspace,
    reader: &'a mut ConfigReader<'r>,
    folders: &'a Folders,
    found: Plugins,
    seen: HashSet<PathBuf>,
}

/// Every plugin. `store` is the tree of the user's `config.json`.
pub(super) fn find(
    workspace: &Workspace,
    reader: &mut ConfigReader,
    folders: &Folders,
    store: &Node,
    settings: &Layers,
) -> Plugins {
    let mut search = Search {
        workspace,
        reader,
        folders,
        found: Plugins::default(),
        seen: HashSet::new(),
    };
    for root in PLUGIN_DIR.paths(workspace) {
        search.add(&root, Scope::Explicit, Gate::Nothing);
    }
    for record in store.at(&["installedPlugins"]).items() {
        if record.at(&["enabled"]).is_true()
            && let Some(root) = record.at(&["cache_path"]).text()
        {
            search.add(Path::new(root), Scope::Vendor, Gate::Nothing);
        }
    }
    search.add_enabled(settings);
    search.add_published();
    search.found
}

impl Search<'_, '_> {
    fn add(&mut self, root: &Path, scope: Scope, gate: Gate) {
        if self.seen.insert(root.to_owned()) {
            let plugin = Plugin::open(self.workspace, self.reader, root, scope, gate);
            self.found.all.extend(plugin);
        }
    }

    /// Adds the plugins that settings enable from a marketplace in a folder.
    fn add_enabled(&mut self, settings: &Layers) {
        let mut decided = HashSet::new();
        for layer in settings.iter() {
            for (id, switch) in layer.root.at(&["enabledPlugins"]).entries() {
                if !decided.insert(id) || !switch.is_true() {
                    continue;
                }
                let Some(root) = self.locate(settings, id) else {
                    continue;
                };
                let scope = if root.starts_with(&self.folders.root) {
                    Scope::Project
                } else {
                    Scope::Vendor
                };
                let gate = match layer.tier {
                    Tier::Project => Gate::Trust,
                    _ => Gate::Nothing,
                };
                self.add(&root, scope, gate);
            }
        }
    }

    /// The folder of the plugin `name@marketplace`.
    fn locate(&mut self, settings: &Layers, id: &str) -> Option<PathBuf> {
        let (name, marketplace) = id.rsplit_once('@')?;
        let source = settings.get(&["extraKnownMarketplaces", marketplace, "source"]);
        let written = Path::new(source.at(&["path"]).text()?);
        let is_usable = written.is_absolute() || self.folders.in_repository;
        if source.at(&["source"]).text() != Some("directory") || !is_usable {
            return None;
        }
        let folder = without_dots(&self.folders.root.join(written));
        let catalogue = self.read_catalogue(&self.catalogue_in(&folder)?)?;
        let mut entries = catalogue.at(&["plugins"]).items().iter();
        let entry = entries.find(|entry| entry.at(&["name"]).text() == Some(name))?;
        self.root_of(&folder, &catalogue, entry)
    }

    /// Adds the plugin at the top of the workspace, and those of a marketplace there.
    fn add_published(&mut self) {
        let top = &self.workspace.root;
        if manifest_in(self.workspace, top).is_some_and(|path| self.is_meant_for_copilot(&path)) {
            self.add(top, Scope::Project, Gate::Installation);
        }
        let path = self.catalogue_in(top);
        let path = path.filter(|path| self.is_meant_for_copilot(path));
        let Some(catalogue) = path.and_then(|path| self.read_catalogue(&path)) else {
            return;
        };
        for entry in catalogue.at(&["plugins"]).items() {
            match self.root_of(top, &catalogue, entry) {
                Some(root) => self.add(&root, Scope::Project, Gate::Installation),
                None => self.found.elsewhere.extend(entry.at(&["name"]).scalar()),
            }
        }
    }

    /// A manifest for Claude Code is no sign that anybody will install the plugin in Copilot CLI.
    fn is_meant_for_copilot(&self, manifest: &Path) -> bool {
        let folder = manifest.parent();
        self.folders.is_in_use || !folder.is_some_and(|folder| folder.ends_with(".claude-plugin"))
    }

    fn catalogue_in(&self, folder: &Path) -> Option<PathBuf> {
        let mut paths = CATALOGUES.iter().map(|name| folder.join(name));
        paths.find(|path| self.workspace.files.exists(path))
    }

    fn read_catalogue(&mut self, path: &Path) -> Option<Node> {
        if self.found.catalogues.iter().any(|known| known == path) {
            // What is wrong with it has been recorded.
            let file = self.workspace.files.text(path)?;
            return Format::Json.parse(file.raw()).ok();
        }
        self.found.catalogues.push(path.to_owned());
        let on_error = OnError::drops_file("Copilot CLI loads no plugin from this marketplace");
        self.reader.read(path, Format::Json, &on_error)
    }

    /// The folder of a catalogue's entry, if it is inside the marketplace in `folder`.
    fn root_of(&self, folder: &Path, catalogue: &Node, entry: &Node) -> Option<PathBuf> {
        let source = entry.at(&["source"]).text()?;
        let usual = catalogue.at(&["metadata", "pluginRoot"]).text();
        let bases = [
            inside(folder, usual.unwrap_or(".")),
            Some(folder.to_owned()),
        ];
        let mut roots = bases
            .iter()
            .filter_map(|base| inside(base.as_deref()?, source));
        roots.find(|root| self.workspace.files.exists(root))
    }
}
