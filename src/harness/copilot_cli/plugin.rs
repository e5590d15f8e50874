//! One plugin: its manifest, and where its parts are.

use std::path::{Path, PathBuf};

use super::folders::inside;
use crate::agent::Scope;
use crate::format::{Format, Node};
use crate::harness::kit::config::{ConfigReader, OnError};
use crate::workspace::Workspace;

/// The places of a plugin's manifest, in the order in which they are tried.
const MANIFESTS: [&str; 4] = [
    ".plugin/plugin.json",
    "plugin.json",
    ".github/plugin/plugin.json",
    ".claude-plugin/plugin.json",
];

/// What a plugin waits for before it loads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Gate {
    /// The user has installed or named it.
    Nothing,
    /// The project's settings enable it.
    Trust,
    /// The workspace publishes it.
    Installation,
}

/// A folder with a manifest.
pub(super) struct Plugin {
    pub name: String,
    pub root: PathBuf,
    pub manifest_path: PathBuf,
    /// Null if the manifest does not parse, which does not keep the plugin from loading.
    pub manifest: Node,
    pub scope: Scope,
    pub gate: Gate,
}

/// The parts of a plugin that run programs.
#[derive(Clone, Copy)]
pub(super) enum Part {
    Hooks,
    McpServers,
    LanguageServers,
}

impl Part {
    pub(super) const ALL: [Self; 3] = [Self::Hooks, Self::McpServers, Self::LanguageServers];

    /// The key under which a manifest or a file holds it.
    pub(super) fn key(self) -> &'static str {
        match self {
            Self::Hooks => "hooks",
            Self::McpServers => "mcpServers",
            Self::LanguageServers => "lspServers",
        }
    }

    fn default_files(self) -> [&'static str; 2] {
        match self {
            Self::Hooks => ["hooks.json", "hooks/hooks.json"],
            Self::McpServers => [".mcp.json", ".github/mcp.json"],
            Self::LanguageServers => ["lsp.json", ".github/lsp.json"],
        }
    }
}

/// The manifest of the plugin in `root`, if it is one.
pub(super) fn manifest_in(workspace: &Workspace, root: &Path) -> Option<PathBuf> {
    let mut paths = MANIFESTS.iter().map(|name| root.join(name));
    paths.find(|path| workspace.files.exists(path))
}

impl Plugin {
    /// The plugin in `root`, unless the folder has no manifest.
    pub(super) fn open(
        workspace: &Workspace,
        reader: &mut ConfigReader,
        root: &Path,
        scope: Scope,
        gate: Gate,
    ) -> Option<Self> {
        let manifest_path = manifest_in(workspace, root)?;
        let on_error = OnError::drops_file(
            "Copilot CLI loads the plugin under its folder's name, and ignores the manifest",
        );
        let manifest = reader.read(&manifest_path, Format::Json, &on_error);
        let manifest = manifest.unwrap_or_default();
        let name = match manifest.at(&["name"]).text() {
            Some(name) => name.to_owned(),
            None => root.file_name()?.to_string_lossy().into_owned(),
        };
        Some(Self {
            name,
            root: root.to_owned(),
            manifest_path,
            manifest,
            scope,
            gate,
        })
    }

    /// The files and folders that the manifest lists under `key`, or else the folder of that name.
    pub(super) fn places(&self, key: &str) -> Vec<PathBuf> {
        match self.manifest.get(key) {
            Some(_) => self.listed(key),
            None => vec![self.root.join(key)],
        }
    }

    /// Every file that may hold a part: those that the manifest names, and the usual ones.
    pub(super) fn files_of(&self, part: Part) -> Vec<PathBuf> {
        let mut files = self.listed(part.key());
        for usual in part.default_files().map(|name| self.root.join(name)) {
            if !files.contains(&usual) {
                files.push(usual);
            }
        }
        files
    }

    fn listed(&self, key: &str) -> Vec<PathBuf> {
        let written = self.manifest.at(&[key]).one_or_many();
        written
            .filter_map(|name| inside(&self.root, name))
            .collect()
    }
}
