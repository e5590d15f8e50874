//! What Toy takes from a workspace apart from agents: its settings and its plugins.

use crate::agent::{Capability, ConfigProblem, Setting, SettingEffect, Survey, TrustRequirement};
use crate::format::Format;
use crate::harness::kit::config::{ConfigReader, OnError, listing_gap};
use crate::harness::kit::surveyor::Surveyor;
use crate::text::Untrusted;
use crate::workspace::Workspace;

const CONFIG_FILE: &str = ".toy/config.toml";
const PLUGIN_FOLDER: &str = ".toy/plugins";

/// What is wrong with the settings file.
pub(super) fn problems(workspace: &Workspace) -> Vec<ConfigProblem> {
    let mut reader = ConfigReader::new(workspace);
    let on_error = OnError::stops("Toy does not start");
    // No setting changes a child, so the tree that this returns is not kept.
    reader.read(&workspace.root.join(CONFIG_FILE), Format::Toml, &on_error);
    reader.problems
}

/// All that the workspace can make Toy run, for a review.
pub(super) fn survey(workspace: &Workspace) -> Survey {
    let mut surveyor = Surveyor::new(workspace, TrustRequirement::None);
    survey_settings(workspace, &mut surveyor);
    survey_plugins(workspace, &mut surveyor);
    surveyor.survey
}

fn survey_settings(workspace: &Workspace, surveyor: &mut Surveyor<'_>) {
    let path = workspace.root.join(CONFIG_FILE);
    let Some(root) = surveyor.settings(&path, Format::Toml) else {
        return;
    };
    let notify = root.at(&["notify"]);
    if let Some(command) = notify.text() {
        let setting = Setting {
            key: "notify".to_owned(),
            line: notify.line,
            effect: SettingEffect::RunsProgram,
            value: Untrusted::command(command),
        };
        let when = "runs it without asking whenever a child finishes";
        surveyor.add(&path, Capability::Setting(setting), when);
    }
}

fn survey_plugins(workspace: &Workspace, surveyor: &mut Surveyor<'_>) {
    let folder = workspace.root.join(PLUGIN_FOLDER);
    // A folder that muster cannot list must not pass for an empty one.
    if let Some(cause) = listing_gap(workspace, &folder) {
        surveyor.unexamined(&folder, cause);
    }
    for entry in workspace.files.entries(&folder) {
        if entry.is_file() {
            let when = "imports it without asking when it starts";
            surveyor.add(&entry.path, Capability::Code { line: 1 }, when);
        }
    }
}
