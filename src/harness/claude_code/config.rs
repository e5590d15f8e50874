//! Claude Code's folders, merged settings and trust, for one workspace.

use std::path::{Path, PathBuf};

use super::store;
use crate::agent::{Trust, TrustState};
use crate::base::platform::Os;
use crate::format::{self, Node};
use crate::workspace::Context;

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

pub fn folder(context: &Context) -> Option<PathBuf> {
    context
        .environment
        .path("CLAUDE_CONFIG_DIR")
        .or_else(|| Some(context.home()?.join(".claude")))
}

pub fn json_file(context: &Context, path: &Path) -> Option<Node> {
    format::json(context.files.text(path)?.raw()).ok()
}

/// The settings files that the workspace supplies, strongest first.
pub fn project_settings(context: &Context) -> Vec<PathBuf> {
    let above = context
        .repository_root(&context.workspace)
        .filter(|root| *root != context.workspace);
    let local = [Some(context.workspace.as_path()), above]
        .into_iter()
        .flatten()
        .map(|folder| folder.join(".claude/settings.local.json"));
    local
        .chain([context.workspace.join(".claude/settings.json")])
        .collect()
}

fn projects(context: &Context) -> Vec<PathBuf> {
    let home = context
        .home()
        .and_then(|home| context.files.real_path(home));
    let mut folders = Vec::new();
    for folder in context
        .workspace
        .ancestors()
        .take_while(|folder| Some(*folder) != home.as_deref())
    {
        folders.push(folder.to_owned());
        if context.files.exists(&folder.join(".git")) {
            let main = store::main_checkout(context, folder);
            folders.extend(
                (main != folder && !context.files.exists(&folder.join(".claude/agents")))
                    .then_some(main),
            );
            break;
        }
    }
    folders
}

impl Config {
    pub fn load(context: &Context) -> Self {
        let managed = context.flag_paths("managed-dir").pop().unwrap_or_else(|| {
            PathBuf::from(match context.environment.os {
                Os::Linux => "/etc/claude-code",
                Os::MacOs => "/Library/Application Support/ClaudeCode",
                Os::Windows => r"C:\Program Files\ClaudeCode",
            })
        });
        let (user, projects) = (folder(context), projects(context));
        let drop_ins = context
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
        let other_files = project_settings(context)
            .into_iter()
            .chain(user.as_ref().map(|user| user.join("settings.json")));
        let files = managed_files.chain(other_files.map(|path| (path, false)));
        let settings: Vec<_> = files
            .filter_map(|(path, is_managed)| Some((json_file(context, &path)?, is_managed)))
            .collect();
        let added = context.flag_paths("add-dir");
        let store = store::read(
            context,
            projects.iter().chain(&added).chain([&context.workspace]),
        );
        let shared = projects
            .iter()
            .filter_map(|folder| json_file(context, &folder.join(".mcp.json")));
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
        let (stored, reason) = match store.trusted.contains(&context.workspace) {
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
                what_if: context.trust,
            },
            in_repository: context.repository_root(&context.workspace).is_some(),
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
    pub fn variable(&self, context: &Context, name: &str) -> Option<String> {
        let value = self
            .setting(&["env", name])
            .scalar()
            .or_else(|| context.environment.text(name).map(str::to_owned));
        value.filter(|value| !value.is_empty())
    }

    pub fn switch(&self, context: &Context, name: &str) -> Option<bool> {
        self.variable(context, name)
            .map(|value| !["0", "false", "no", "off"].contains(&value.to_lowercase().as_str()))
    }
}
