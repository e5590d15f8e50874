//! Claude Code's folders, merged settings and trust, for one workspace.

use std::path::{Path, PathBuf};

use super::store;
use crate::agent::{Trust, TrustState};
use crate::base::platform::Os;
use crate::format::{self, Node};
use crate::workspace::Workspace;

pub struct Config {
    pub user: Option<PathBuf>,
    pub managed: PathBuf,
    /// The folders whose `.claude` is read, nearest first.
    pub projects: Vec<PathBuf>,
    pub trust: Trust,
    pub in_repository: bool,
    /// The parent's MCP servers.
    pub servers: Vec<String>,
    pub deny: Vec<String>,
    trusted_folders: Vec<PathBuf>,
    /// Strongest first, each with whether it is managed.
    settings: Vec<(Node, bool)>,
}

pub fn folder(workspace: &Workspace) -> Option<PathBuf> {
    workspace
        .environment
        .path("CLAUDE_CONFIG_DIR")
        .or_else(|| Some(workspace.home()?.join(".claude")))
}

pub fn json_file(workspace: &Workspace, path: &Path) -> Option<Node> {
    format::json::parse(workspace.files.text(path)?.raw()).ok()
}

/// The settings files that the workspace supplies, strongest first.
pub fn project_settings(workspace: &Workspace) -> Vec<PathBuf> {
    let above = workspace
        .repository_root(&workspace.root)
        .filter(|root| *root != workspace.root);
    let local = [Some(workspace.root.as_path()), above]
        .into_iter()
        .flatten()
        .map(|folder| folder.join(".claude/settings.local.json"));
    local
        .chain([workspace.root.join(".claude/settings.json")])
        .collect()
}

fn projects(workspace: &Workspace) -> Vec<PathBuf> {
    let home = workspace
        .home()
        .and_then(|home| workspace.files.real_path(home));
    let mut folders = Vec::new();
    for folder in workspace
        .root
        .ancestors()
        .take_while(|folder| Some(*folder) != home.as_deref())
    {
        folders.push(folder.to_owned());
        if workspace.files.exists(&folder.join(".git")) {
            let main = store::main_checkout(workspace, folder);
            folders.extend(
                (main != folder && !workspace.files.exists(&folder.join(".claude/agents")))
                    .then_some(main),
            );
            break;
        }
    }
    folders
}

impl Config {
    pub fn load(workspace: &Workspace) -> Self {
        let managed = workspace
            .flag_paths("managed-dir")
            .pop()
            .unwrap_or_else(|| {
                PathBuf::from(match workspace.environment.os {
                    Os::Linux => "/etc/claude-code",
                    Os::MacOs => "/Library/Application Support/ClaudeCode",
                    Os::Windows => r"C:\Program Files\ClaudeCode",
                })
            });
        let (user, projects) = (folder(workspace), projects(workspace));
        let drop_ins = workspace
            .files
            .entries(&managed.join("managed-settings.d"))
            .into_iter()
            .rev()
            .map(|found| found.path.to_path_buf());
        let managed_files = drop_ins.filter(|path| {
            path.extension()
                .is_some_and(|extension| extension == "json")
        });
        let managed_files = managed_files
            .chain([managed.join("managed-settings.json")])
            .map(|path| (path, true));
        let other_files = project_settings(workspace)
            .into_iter()
            .chain(user.as_ref().map(|user| user.join("settings.json")));
        let files = managed_files.chain(other_files.map(|path| (path, false)));
        let settings: Vec<_> = files
            .filter_map(|(path, is_managed)| Some((json_file(workspace, &path)?, is_managed)))
            .collect();
        let added = workspace.flag_paths("add-dir");
        let store = store::read(
            workspace,
            projects.iter().chain(&added).chain([&workspace.root]),
        );
        let shared = projects
            .iter()
            .filter_map(|folder| json_file(workspace, &folder.join(".mcp.json")));
        let mut servers = store.servers;
        servers.extend(shared.flat_map(|root| {
            root.at(&["mcpServers"])
                .entries()
                .into_iter()
                .map(|(name, _)| name.to_owned())
                .collect::<Vec<_>>()
        }));
        servers.sort();
        servers.dedup();
        let (stored, reason) = match store.trusted.contains(&workspace.root) {
            true => (TrustState::Trusted, "its trust dialog was accepted"),
            false => (
                TrustState::Untrusted,
                "no accepted trust dialog is recorded for it",
            ),
        };
        Self {
            trust: Trust {
                stored,
                reason: reason.to_owned(),
                what_if: workspace.trust,
            },
            in_repository: workspace.repository_root(&workspace.root).is_some(),
            deny: settings
                .iter()
                .flat_map(|(root, _)| root.at(&["permissions", "deny"]).texts())
                .map(str::to_owned)
                .collect(),
            trusted_folders: store.trusted,
            user,
            managed,
            projects,
            servers,
            settings,
        }
    }

    /// Each added or parent folder needs a record of its own.
    pub fn trusts(&self, folder: &Path) -> bool {
        self.trust
            .what_if
            .unwrap_or_else(|| self.trusted_folders.iter().any(|trusted| trusted == folder))
    }

    /// A setting from every file that has it, strongest first.
    pub fn every<'a>(&'a self, path: &[&str]) -> impl Iterator<Item = &'a Node> {
        self.settings
            .iter()
            .map(move |(root, _)| root.at(path))
            .filter(|node| !node.is_null())
    }

    pub fn setting(&self, path: &[&str]) -> &Node {
        self.every(path).next().unwrap_or(Node::null())
    }

    pub fn managed_setting(&self, key: &str) -> &Node {
        self.settings
            .iter()
            .filter(|(_, is_managed)| *is_managed)
            .find_map(|(root, _)| root.get(key))
            .unwrap_or(Node::null())
    }

    /// The settings' `env` beats the process environment.
    pub fn variable(&self, workspace: &Workspace, name: &str) -> Option<String> {
        let value = self
            .setting(&["env", name])
            .scalar()
            .or_else(|| workspace.environment.text(name).map(str::to_owned));
        value.filter(|value| !value.is_empty())
    }

    pub fn switch(&self, workspace: &Workspace, name: &str) -> Option<bool> {
        self.variable(workspace, name)
            .map(|value| !["0", "false", "no", "off"].contains(&value.to_lowercase().as_str()))
    }
}
