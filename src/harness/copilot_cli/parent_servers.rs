//! The MCP servers and language servers that a session has before any agent is called.

use std::path::{Path, PathBuf};

use super::folders::{Folders, in_user_folder};
use super::options::ServerTools;
use super::plugin::{Gate, Part, Plugin};
use super::trust::TrustedFolders;
use super::types::Mistake;
use super::{json, servers};
use crate::agent::Transport;
use crate::format::{Format, Node};
use crate::harness::kit::config::{ConfigReader, OnError};
use crate::text::Untrusted;
use crate::workspace::Workspace;

/// What the parent's configuration offers a child.
#[derive(Default)]
pub(super) struct ParentServers {
    pub started: Vec<ServerTools>,
    /// The servers that start only once the project is trusted.
    pub untrusted: Vec<ServerTools>,
    pub has_language_server: bool,
}

/// The file of servers in a project's folder. `.mcp.json` hides the other one even if it is broken.
pub(super) fn mcp_file_in(workspace: &Workspace, folder: &Path) -> PathBuf {
    let usual = folder.join(".mcp.json");
    if workspace.files.exists(&usual) {
        return usual;
    }
    folder.join(".github/mcp.json")
}

/// The project's files of language servers: the workspace's and the root's.
pub(super) fn lsp_files(workspace: &Workspace, folders: &Folders) -> Vec<PathBuf> {
    let mut holders = vec![&workspace.root];
    holders.extend(folders.root_in_view());
    holders.dedup();
    let holders = holders.into_iter();
    holders.map(|top| top.join(".github/lsp.json")).collect()
}

impl ParentServers {
    /// Reads the project's files, the user's, and those of plugins.
    pub(super) fn read(
        workspace: &Workspace,
        reader: &mut ConfigReader,
        folders: &Folders,
        trust: &TrustedFolders,
        plugins: &[Plugin],
    ) -> Self {
        let mut found = Self::default();
        let on_error = OnError::drops_file("Copilot CLI starts none of the servers in this file");
        for folder in folders.of_project() {
            let path = mcp_file_in(workspace, folder);
            if let Some(root) = json::read_strictly(workspace, reader, &path, &on_error) {
                let usable = usable(reader, &path, servers::entries_in(&root));
                found.add(usable, trust.covers(folder));
            }
        }
        if let Some(path) = in_user_folder("mcp-config.json").resolve(workspace)
            && let Some(root) = reader.read(&path, Format::Jsonc, &on_error)
        {
            let entries = root.at(&["mcpServers"]).entries();
            found.add(usable(reader, &path, entries), true);
        }

        let mut lsp_paths = lsp_files(workspace, folders);
        lsp_paths.extend(in_user_folder("lsp-config.json").resolve(workspace));
        for plugin in plugins {
            if plugin.gate == Gate::Installation {
                continue;
            }
            let is_loaded = plugin.gate == Gate::Nothing || trust.of_workspace.is_trusted();
            found.add(of_plugin(reader, plugin, &on_error), is_loaded);
            if is_loaded {
                found.has_language_server |= has_language_server(&plugin.manifest);
                lsp_paths.extend(plugin.files_of(Part::LanguageServers));
            }
        }
        for path in lsp_paths {
            if let Some(root) = reader.read(&path, Format::Jsonc, &on_error) {
                found.has_language_server |= has_language_server(&root);
            }
        }
        found
    }

    fn add(&mut self, servers: Vec<ServerTools>, is_trusted: bool) {
        let list = if is_trusted {
            &mut self.started
        } else {
            &mut self.untrusted
        };
        for server in servers {
            if list.iter().all(|known| known.name != server.name) {
                list.push(server);
            }
        }
    }
}

/// A plugin's servers are those of its first file of them, or else those in its manifest.
fn of_plugin(reader: &mut ConfigReader, plugin: &Plugin, on_error: &OnError) -> Vec<ServerTools> {
    for path in plugin.files_of(Part::McpServers) {
        if let Some(root) = reader.read(&path, Format::Json, on_error) {
            return usable(reader, &path, servers::entries_in(&root));
        }
    }
    let entries = plugin.manifest.at(&["mcpServers"]).entries();
    usable(reader, &plugin.manifest_path, entries)
}

fn usable(reader: &mut ConfigReader, path: &Path, entries: Vec<(&str, &Node)>) -> Vec<ServerTools> {
    let mut found = Vec::new();
    for (name, entry) in entries {
        let Transport::Rejected(why) = servers::from_entry(name, entry).transport else {
            found.push(servers::tools_of(name, entry));
            continue;
        };
        if entry.is_map() {
            let name = Untrusted::command(name);
            let cause = format!("the server `{name}` is not usable: {why}");
            let error = Mistake::new(entry, cause, "correct its entry").in_json();
            let skips = OnError::drops_value("Copilot CLI skips that server and keeps the others");
            reader.reject(path, error, &skips);
        }
    }
    found
}

fn has_language_server(root: &Node) -> bool {
    !root.at(&["lspServers"]).pairs().is_empty()
}
