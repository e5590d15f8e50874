//! What the plugins inside a workspace can run.

use std::path::Path;

use super::record;
use crate::agent::{Scope, TrustRequirement};
use crate::format::Node;
use crate::harness::copilot_cli::config::Config;
use crate::harness::copilot_cli::hooks;
use crate::harness::copilot_cli::plugin::{Gate, Part, Plugin};
use crate::harness::kit::surveyor::Surveyor;
use crate::text::listed;

/// The folders of a plugin that hold what it runs.
const SCRIPT_FOLDERS: [&str; 5] = ["agents", "commands", "hooks", "scripts", "skills"];

/// Surveys the plugins and marketplaces that the project supplies.
pub(super) fn survey(config: &Config, surveyor: &mut Surveyor) {
    let project = &config.folders.root;
    for path in &config.plugins.catalogues {
        if path.starts_with(project) {
            record::json(&config.workspace, surveyor, path);
        }
    }
    for plugin in &config.plugins.all {
        if plugin.root.starts_with(project) && plugin.scope != Scope::Vendor {
            survey_plugin(config, surveyor, plugin);
        }
    }
    if !config.plugins.elsewhere.is_empty() {
        let names = listed(&config.plugins.elsewhere, 5);
        let phrase = format!("the plugins that a marketplace takes from elsewhere: {names}");
        surveyor.survey.not_examined.push(phrase.into());
    }
}

fn survey_plugin(config: &Config, surveyor: &mut Surveyor, plugin: &Plugin) {
    let workspace = &config.workspace;
    let (requirement, when) = match plugin.gate {
        Gate::Nothing => (TrustRequirement::None, "uses it when the plugin loads"),
        Gate::Trust => (
            TrustRequirement::Folder,
            "uses it when the project's plugin loads",
        ),
        Gate::Installation => (
            TrustRequirement::Folder,
            "uses it once you install the plugin",
        ),
    };
    surveyor.requirement = requirement;
    surveyor.base = Some(plugin.root.clone());
    let manifest = record::json(workspace, surveyor, &plugin.manifest_path).unwrap_or_default();
    for part in Part::ALL {
        let inline = manifest.at(&[part.key()]);
        record_part(surveyor, &plugin.manifest_path, inline, part, when);
        for path in plugin.files_of(part) {
            if let Some(root) = record::json(workspace, surveyor, &path) {
                record_part(surveyor, &path, &root, part, when);
            }
        }
    }
    surveyor.base = None;
    for key in ["skills", "commands"] {
        for place in plugin.places(key) {
            surveyor.prompt_text(&place);
        }
    }
    let folders = SCRIPT_FOLDERS.map(|name| plugin.root.join(name));
    surveyor.survey.script_folders.extend(folders);
}

fn record_part(
    surveyor: &mut Surveyor,
    path: &Path,
    content: &Node,
    part: Part,
    when: &'static str,
) {
    match part {
        Part::Hooks => {
            let events = content.get("hooks").unwrap_or(content);
            record::hooks(surveyor, path, hooks::on_known_events(events), when);
        }
        Part::McpServers => record::servers(surveyor, path, content, when),
        Part::LanguageServers => record::language_servers(surveyor, path, content, when),
    }
}
