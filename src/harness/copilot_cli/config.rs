//! All of Copilot CLI's configuration for one workspace.

use std::path::PathBuf;

use super::folders::{Folders, in_user_folder};
use super::hook_files::{self, HookFile};
use super::parent_servers::ParentServers;
use super::plugin::{Gate, Plugin};
use super::plugins::{self, Plugins};
use super::settings;
use super::trust::TrustedFolders;
use crate::agent::{ConfigProblem, Tier};
use crate::format::{Format, Node};
use crate::harness::kit::config::{ConfigReader, OnError};
use crate::harness::kit::layers::Layers;
use crate::workspace::Workspace;

/// What Copilot CLI reads when it starts, apart from agents and skills.
pub(super) struct Config {
    pub workspace: Workspace,
    pub folders: Folders,
    pub trust: TrustedFolders,
    pub settings: Layers,
    pub plugins: Plugins,
    pub servers: ParentServers,
    pub hook_files: Vec<HookFile>,
    pub problems: Vec<ConfigProblem>,
}

impl Config {
    pub(super) fn read(workspace: &Workspace) -> Self {
        let mut reader = ConfigReader::new(workspace);
        let folders = Folders::of(workspace);
        let store = read_store(workspace, &mut reader).unwrap_or_default();
        let trust = TrustedFolders::read(workspace, &store);
        let settings = settings::read(workspace, &mut reader, &folders);
        let plugins = plugins::find(workspace, &mut reader, &folders, &store, &settings);
        Self {
            workspace: workspace.clone(),
            servers: ParentServers::read(workspace, &mut reader, &folders, &trust, &plugins.all),
            hook_files: hook_files::read(workspace, &mut reader, &folders, &settings),
            problems: reader.problems,
            folders,
            trust,
            settings,
            plugins,
        }
    }

    pub(super) fn is_trusted(&self) -> bool {
        self.trust.of_workspace.is_trusted()
    }

    /// Whether a plugin is part of a session in this workspace.
    pub(super) fn loads(&self, plugin: &Plugin) -> bool {
        match plugin.gate {
            Gate::Nothing => true,
            Gate::Trust => self.is_trusted(),
            Gate::Installation => false,
        }
    }

    /// The folders that the project's settings add under `key`, whether or not it is trusted.
    pub(super) fn added_folders(&self, key: &str) -> Vec<PathBuf> {
        settings::added_folders(&self.settings, &self.folders, key)
    }

    /// The model that the user's settings give the agent `name`.
    pub(super) fn model_for(&self, name: &str) -> Option<&str> {
        let keys = ["subagents", "agents", name, "model"];
        self.settings.get_in(Tier::User, &keys).text()
    }

    /// Whether the user's settings switch the agent `name` off.
    pub(super) fn disables(&self, name: &str) -> bool {
        let keys = ["subagents", "disabledSubagents"];
        let mut disabled = self.settings.get_in(Tier::User, &keys).texts();
        disabled.any(|listed| listed == name)
    }

    /// Whether the project's settings switch hooks off. The same key in the user's does nothing.
    pub(super) fn disables_hooks(&self) -> bool {
        let switch = self.settings.get_in(Tier::Project, &["disableAllHooks"]);
        self.is_trusted() && switch.is_true()
    }
}

fn read_store(workspace: &Workspace, reader: &mut ConfigReader) -> Option<Node> {
    let path = in_user_folder("config.json").resolve(workspace)?;
    let on_error =
        OnError::drops_file("Copilot CLI trusts no folder, and loads no installed plugin");
    reader.read(&path, Format::Jsonc, &on_error)
}
