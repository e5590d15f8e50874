//! The three places that plugins come from: the command line, the skills folders and marketplaces.

use std::collections::HashSet;
use std::path::Path;

use super::marketplace;
use super::plugin::{MANIFEST, Plugin};
use crate::agent::Scope;
use crate::fs::Kind;
use crate::harness::claude_code::config::Config;
use crate::harness::kit::config::ConfigReader;
use crate::harness::kit::flags::PLUGIN_DIR;
use crate::workspace::Workspace;

/// Every plugin that Claude Code knows of, whether it loads or not.
pub(crate) fn find(
    workspace: &Workspace,
    config: &Config,
    reader: &mut ConfigReader,
) -> Vec<Plugin> {
    let mut plugins = Vec::new();
    for root in PLUGIN_DIR.paths(workspace) {
        plugins.push(Plugin::open(reader, root, None, Scope::Explicit));
    }
    let given_names: HashSet<String> = plugins.iter().map(|plugin| plugin.name.clone()).collect();

    for mut plugin in installed(workspace, config, reader) {
        if given_names.contains(&plugin.name) {
            plugin.disable("--plugin-dir replaces this plugin", "");
        }
        plugins.push(plugin);
    }
    for plugin in &mut plugins {
        if plugin.loads() {
            plugin.read_hooks(reader);
            if plugin.scope != Scope::Vendor {
                plugin.check_paths(workspace, reader);
            }
        }
    }
    plugins
}

fn installed(workspace: &Workspace, config: &Config, reader: &mut ConfigReader) -> Vec<Plugin> {
    let mut plugins = Vec::new();
    if let Some(user) = &config.user {
        plugins.extend(among_skills(workspace, reader, user, Scope::User));
    }
    // In the home folder, the project's `.claude` is the user's.
    let project = workspace.root.join(".claude");
    if config.user.as_ref() != Some(&project) {
        for mut plugin in among_skills(workspace, reader, &project, Scope::Project) {
            plugin.needs_trust = true;
            if !config.trust.is_trusted() {
                plugin.disable(
                    "a project's plugin loads only in a trusted workspace",
                    "run `muster review`, then trust the workspace",
                );
            }
            plugins.push(plugin);
        }
    }
    plugins.extend(marketplace::plugins(workspace, config, reader));
    plugins
}

/// The folders directly under `base/skills` that have a plugin's manifest.
fn among_skills(
    workspace: &Workspace,
    reader: &mut ConfigReader,
    base: &Path,
    scope: Scope,
) -> Vec<Plugin> {
    let mut plugins = Vec::new();
    for entry in reader.entries(&base.join("skills")) {
        if entry.kind == Kind::Folder && workspace.files.exists(&entry.path.join(MANIFEST)) {
            plugins.push(Plugin::open(reader, entry.path.to_path_buf(), None, scope));
        }
    }
    plugins
}
