//! Claude Code's folders, merged settings and trust, for one workspace.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::store::Store;
use super::{folders, servers, settings};
use crate::agent::{Outcome, Tier, Trust, TrustState, Verdict};
use crate::base::environment::Environment;
use crate::format::Node;
use crate::harness::kit::config::ConfigReader;
use crate::harness::kit::flags::ADD_DIR;
use crate::harness::kit::layers::Layers;
use crate::workspace::Workspace;

/// What Claude Code takes from its settings, its store and the environment.
pub(super) struct Config {
    /// The user's folder, usually `~/.claude`.
    pub user: Option<PathBuf>,
    /// The administrator's folder.
    pub managed: PathBuf,
    /// The folders whose `.claude` is read, nearest first.
    pub projects: Vec<PathBuf>,
    pub trust: Trust,
    pub in_repository: bool,
    /// The names of the parent's MCP servers.
    pub servers: Vec<String>,
    /// The deny rules of all the settings files together.
    pub deny_rules: Vec<String>,
    /// The settings files that Claude Code accepts.
    pub settings: Layers,
    trusted_folders: Vec<PathBuf>,
    environment: Arc<Environment>,
}

impl Config {
    /// Reads the configuration. `reader` keeps what was wrong with any file.
    pub(super) fn load(workspace: &Workspace, reader: &mut ConfigReader) -> Self {
        let managed = folders::managed(workspace);
        let projects = folders::projects(workspace);
        let settings = settings::read_all(workspace, reader, &managed);

        let mut needing_trust = projects.clone();
        needing_trust.extend(ADD_DIR.paths(workspace));
        // When the workspace is the home folder, it is not among the projects.
        needing_trust.push(workspace.root.clone());
        let store = Store::read(workspace, reader, &needing_trust);

        let mut servers = store.servers;
        for folder in &projects {
            servers.extend(servers::usable_names(reader, &folder.join(".mcp.json")));
        }
        servers.sort();
        servers.dedup();

        let deny_rules = settings
            .every(&["permissions", "deny"])
            .flat_map(Node::texts)
            .map(str::to_owned)
            .collect();
        Self {
            user: folders::user(workspace),
            managed,
            projects,
            trust: workspace_trust(workspace, &store.trusted),
            in_repository: workspace.repository_root(&workspace.root).is_some(),
            servers,
            deny_rules,
            settings,
            trusted_folders: store.trusted,
            environment: workspace.environment.clone(),
        }
    }

    /// Whether a folder is trusted. Each added or parent folder needs a record of its own.
    pub(super) fn trusts(&self, folder: &Path) -> bool {
        match self.trust.what_if {
            Some(assumed) => assumed,
            None => self.trusted_folders.iter().any(|trusted| trusted == folder),
        }
    }

    /// The name of the agent that the settings make the parent.
    pub(super) fn main_agent(&self) -> Option<&str> {
        self.settings.get(&["agent"]).text()
    }

    /// The parent's permission mode, if the settings give one.
    pub(super) fn default_mode(&self) -> Option<&str> {
        for layer in self.settings.iter() {
            match layer.root.at(&["permissions", "defaultMode"]).text() {
                // A project cannot switch the prompts off, trusted or not.
                Some("bypassPermissions") if layer.tier == Tier::Project => {}
                Some(mode) => return Some(mode),
                None => {}
            }
        }
        None
    }

    /// A top-level setting that only the administrator can make, or null.
    pub(super) fn managed_setting(&self, key: &str) -> &Node {
        self.settings.get_in(Tier::Managed, &[key])
    }

    /// The verdict on a hook from a file of this tier, if the settings switch such hooks off.
    pub(super) fn hooks_switched_off(&self, tier: Tier) -> Option<Verdict> {
        let is_managed = tier == Tier::Managed;
        // Only managed settings can switch off managed hooks.
        let disable_all = if is_managed {
            self.managed_setting("disableAllHooks")
        } else {
            self.settings.get(&["disableAllHooks"])
        };
        if disable_all.is_true() {
            return Some(all_hooks_disabled());
        }
        if !is_managed && self.managed_setting("allowManagedHooksOnly").is_true() {
            let why = "the setting `allowManagedHooksOnly` switches it off";
            return Some(Outcome::Withheld.because(why));
        }
        None
    }

    /// An environment variable that is not empty. The settings' `env` beats the process environment.
    pub(super) fn variable(&self, name: &str) -> Option<String> {
        let value = match self.settings.get(&["env", name]).scalar() {
            Some(value) => value,
            None => self.environment.text(name)?.to_owned(),
        };
        (!value.is_empty()).then_some(value)
    }

    /// Whether a variable is set to anything but a word for "off".
    pub(super) fn is_switched_on(&self, name: &str) -> bool {
        self.variable(name).is_some_and(|value| !means_off(&value))
    }

    /// Whether a variable is set to a word for "off". One that is not set is neither on nor off.
    pub(super) fn is_switched_off(&self, name: &str) -> bool {
        self.variable(name).is_some_and(|value| means_off(&value))
    }
}

/// The verdict on a hook when `disableAllHooks` applies to it.
pub(super) fn all_hooks_disabled() -> Verdict {
    Outcome::Withheld.because("the setting `disableAllHooks` switches it off")
}

fn means_off(value: &str) -> bool {
    ["0", "false", "no", "off"]
        .iter()
        .any(|word| word.eq_ignore_ascii_case(value))
}

fn workspace_trust(workspace: &Workspace, trusted_folders: &[PathBuf]) -> Trust {
    let (stored, reason) = if trusted_folders.contains(&workspace.root) {
        (
            TrustState::Trusted,
            "you accepted Claude Code's trust dialog for this folder",
        )
    } else {
        (
            TrustState::Untrusted,
            "Claude Code has no record that you trust this folder",
        )
    };
    Trust {
        stored,
        reason: reason.to_owned(),
        what_if: workspace.trust,
    }
}
