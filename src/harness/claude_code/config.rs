//! Claude Code's folders, merged settings and trust, for one workspace.

use std::path::{Path, PathBuf};

use super::settings::{self, Origin, SettingsFile};
use super::{servers, store};
use crate::agent::{Transport, Trust, TrustState};
use crate::base::platform::Os;
use crate::format::{Format, Node, ParseError};
use crate::harness::kit::config::{ConfigReader, OnError};
use crate::text::{Position, Untrusted};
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
    /// The files that Claude Code keeps, strongest first.
    pub settings: Vec<SettingsFile>,
}

pub fn folder(workspace: &Workspace) -> Option<PathBuf> {
    workspace
        .environment
        .path("CLAUDE_CONFIG_DIR")
        .or_else(|| Some(workspace.home()?.join(".claude")))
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

fn read_settings(
    workspace: &Workspace,
    reader: &mut ConfigReader,
    managed: &Path,
) -> Vec<SettingsFile> {
    let mut paths = Vec::new();
    for found in reader
        .entries(&managed.join("managed-settings.d"))
        .iter()
        .rev()
    {
        if found
            .path
            .extension()
            .is_some_and(|ending| ending == "json")
        {
            paths.push((found.path.to_path_buf(), Origin::Managed));
        }
    }
    paths.push((managed.join("managed-settings.json"), Origin::Managed));
    let user = folder(workspace).map(|user| user.join("settings.json"));
    for path in project_settings(workspace) {
        // In the home folder, the project's file is the user's.
        if Some(&path) != user.as_ref() {
            paths.push((path, Origin::Project));
        }
    }
    paths.extend(user.map(|path| (path, Origin::User)));
    paths
        .iter()
        .filter_map(|(path, origin)| settings::read(workspace, reader, path, *origin))
        .collect()
}

/// The names of the usable servers in a `.mcp.json`.
fn shared_servers(reader: &mut ConfigReader, path: &Path) -> Vec<String> {
    let on_error = OnError::drops_file("Claude Code starts none of the MCP servers in this file");
    let Some(root) = reader.read(path, Format::Json, &on_error) else {
        return Vec::new();
    };
    let listed = root.at(&["mcpServers"]);
    let is_empty = root.is_map() && root.pairs().is_empty();
    if !listed.is_map() && !is_empty {
        let error = ParseError::syntax(
            Position::line(listed.line),
            "the file has no object under `mcpServers`",
            r#"write `{"mcpServers": {"NAME": {…}}}`"#,
        );
        reader.reject(path, error, &on_error);
    }
    let mut names = Vec::new();
    for (name, entry) in listed.entries() {
        if let Transport::Rejected(why) = servers::configured(name, entry).transport {
            let name = Untrusted::command(name);
            let cause = format!("the server `{}` is not usable: {why}", name.masked());
            let error = ParseError::syntax(Position::line(entry.line), cause, "correct its entry");
            let skips = OnError::drops_value("Claude Code skips that server and keeps the others");
            reader.reject(path, error, &skips);
        } else {
            names.push(name.to_owned());
        }
    }
    names
}

impl Config {
    pub fn load(workspace: &Workspace, reader: &mut ConfigReader) -> Self {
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
        let settings = read_settings(workspace, reader, &managed);
        let added = workspace.flag_paths("add-dir");
        let store = store::read(
            workspace,
            reader,
            projects.iter().chain(&added).chain([&workspace.root]),
        );
        let mut servers = store.servers;
        for folder in &projects {
            servers.extend(shared_servers(reader, &folder.join(".mcp.json")));
        }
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
                .flat_map(|file| file.root.at(&["permissions", "deny"]).texts())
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
            .map(move |file| file.root.at(path))
            .filter(|node| !node.is_null())
    }

    pub fn setting(&self, path: &[&str]) -> &Node {
        self.every(path).next().unwrap_or(Node::null())
    }

    /// The parent's permission mode, if the settings give one.
    pub fn default_mode(&self) -> Option<&str> {
        self.settings.iter().find_map(|file| {
            let mode = file.root.at(&["permissions", "defaultMode"]).text()?;
            // A project cannot switch the prompts off, trusted or not.
            (file.origin != Origin::Project || mode != "bypassPermissions").then_some(mode)
        })
    }

    pub fn managed_setting(&self, key: &str) -> &Node {
        self.settings
            .iter()
            .filter(|file| file.origin == Origin::Managed)
            .find_map(|file| file.root.get(key))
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
