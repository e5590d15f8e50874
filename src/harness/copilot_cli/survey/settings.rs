//! What a project's settings and its files of hooks switch on.

use std::path::Path;

use super::record;
use crate::agent::{Hook, SettingEffect};
use crate::format::Node;
use crate::harness::copilot_cli::config::Config;
use crate::harness::copilot_cli::settings::{PROJECT_FILES, is_claude_file};
use crate::harness::copilot_cli::{hook_files, hooks};
use crate::harness::kit::surveyor::Surveyor;
use crate::text::Untrusted;

const APPLIES: &str = "applies it once the folder is trusted";

/// Surveys the settings files under `root`.
pub(super) fn survey_settings(config: &Config, surveyor: &mut Surveyor, root: &Path) {
    for path in PROJECT_FILES.map(|name| root.join(name)) {
        let Some(tree) = record::json(&config.workspace, surveyor, &path) else {
            continue;
        };
        let events = tree.at(&["hooks"]);
        // In Copilot CLI's own files, an event that muster does not know may be a new one.
        let hooks = if is_claude_file(&path) {
            hooks::on_known_events(events)
        } else {
            hooks::as_written(events)
        };
        record_hooks(config, surveyor, &path, hooks);

        for (key, effect) in [
            ("enabledPlugins", SettingEffect::EnablesPlugin),
            ("extraKnownMarketplaces", SettingEffect::AddsMarketplace),
        ] {
            for (name, entry) in tree.at(&[key]).entries() {
                if !entry.is_false() {
                    let found = record::setting(key, entry.line, effect, &with_origin(name, entry));
                    surveyor.add(&path, found, APPLIES);
                }
            }
        }
        let switch = tree.at(&["disableAllHooks"]);
        if switch.is_true() {
            let effect = SettingEffect::DisablesHooks;
            let found = record::setting("disableAllHooks", switch.line, effect, "true");
            surveyor.add(&path, found, APPLIES);
        }
    }
}

/// Surveys every file in the project's folders of hooks.
pub(super) fn survey_hook_files(config: &Config, surveyor: &mut Surveyor) {
    for folder in hook_files::project_folders(&config.folders, &config.settings) {
        let walk = hook_files::list(&config.workspace, &folder);
        for gap in walk.gaps {
            surveyor.unexamined(&gap.path, gap.cause);
        }
        for (entry, _) in walk.found {
            if let Some(tree) = record::json(&config.workspace, surveyor, &entry.path)
                && !tree.at(&["disableAllHooks"]).is_true()
            {
                let hooks = hooks::as_written(tree.at(&["hooks"]));
                record_hooks(config, surveyor, &entry.path, hooks);
            }
        }
        if folder != config.folders.root {
            surveyor.survey.script_folders.push(folder);
        }
    }
}

fn record_hooks(config: &Config, surveyor: &mut Surveyor, path: &Path, hooks: Vec<Hook>) {
    // Nothing in a dropped file guards, so a change that breaks the file removes its guards.
    let is_accepted = config.hook_files.iter().any(|file| *file.path == *path);
    // A comparison pools the guards of all harnesses. Under the usual name, one that Copilot CLI
    // keeps in Claude Code's file would hide that Claude Code has lost it.
    surveyor.is_in_effect = is_accepted && !is_claude_file(path);
    if is_accepted && is_claude_file(path) && config.folders.is_in_use {
        let guards: Vec<Untrusted> = hooks.iter().filter_map(Hook::as_guard).collect();
        surveyor.guards(path, "Copilot CLI's", guards.iter().map(Untrusted::raw));
    }
    let when = if is_accepted {
        "runs it without asking once the folder is trusted"
    } else {
        "drops the file as it is written, and would run this hook once that is corrected"
    };
    record::hooks(surveyor, path, hooks, when);
    surveyor.is_in_effect = true;
}

/// A marketplace's name with where it comes from, so that a change of either shows.
fn with_origin(name: &str, entry: &Node) -> String {
    let keys = ["repo", "url", "path", "package"];
    match keys
        .iter()
        .find_map(|key| entry.at(&["source", key]).text())
    {
        Some(origin) => format!("{name} from {origin}"),
        None => name.to_owned(),
    }
}
