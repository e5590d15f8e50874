//! What is wrong with the configuration. Most errors keep Codex from starting.

use std::path::Path;

use super::config::{Config, DOES_NOT_START, Layer};
use super::data::DATA;
use super::schema::{self, Violation, pairs};
use super::{folders, hooks, rules};
use crate::agent::{ConfigEffect, ConfigProblem};
use crate::format::Value;
use crate::fs::Kind;
use crate::harness::kit::config::{ConfigReader, OnError};
use crate::text::{Message, Position, listed, nearest};
use crate::workspace::Workspace;

const MAX_KEYS_NAMED: usize = 5;

/// Every problem in the active layers, with those that stop Codex first.
pub(super) fn find(workspace: &Workspace, config: &Config) -> Vec<ConfigProblem> {
    let mut reader = ConfigReader::new(workspace);
    for layer in config.active() {
        reader.problems.extend(layer.problem.clone());
    }
    // Codex checks the merged settings, and those are not known while a file gives no tree.
    if reader.problems.is_empty()
        && let Err(violation) = check_merged(workspace, config)
    {
        reader.problems.extend(stopping(config, violation));
    }
    for layer in config.active() {
        reader.problems.extend(unknown_keys(layer));
        reader.problems.extend(dropped_keys(layer));
        if let Some(folder) = &layer.folder {
            check_folder(workspace, folder, &mut reader);
        }
    }
    let mut problems = reader.problems;
    problems.sort_by_key(|problem| problem.effect != ConfigEffect::StopsHarness);
    problems
}

/// The errors in untrusted layers that will stop Codex once those are trusted.
pub(super) fn once_trusted(workspace: &Workspace, config: &Config) -> Vec<ConfigProblem> {
    let withheld = config.layers.iter().filter(|layer| !layer.is_active);
    let folders: Vec<_> = withheld
        .filter_map(|layer| layer.folder.as_deref())
        .filter(|folder| workspace.files.exists(folder))
        .collect();
    if folders.is_empty() {
        return Vec::new();
    }
    let trusted = workspace.with_trust(Some(true));
    let mut problems = find(&trusted, &Config::load(&trusted));
    problems.retain(|problem| {
        problem.effect == ConfigEffect::StopsHarness
            && folders
                .iter()
                .any(|folder| problem.path.starts_with(folder))
    });
    problems
}

/// An error from [`once_trusted`], as one that stops nothing yet. A `config.toml` is listed with its own.
pub(super) fn as_warning(problem: ConfigProblem) -> Option<ConfigProblem> {
    (!problem.path.ends_with("config.toml")).then(|| ConfigProblem {
        effect: ConfigEffect::DropsFile,
        consequence: "Codex will not start once the folder is trusted".into(),
        ..problem
    })
}

fn check_merged(workspace: &Workspace, config: &Config) -> Result<(), Violation> {
    schema::check_settings(&config.settings)?;
    for key in ["max_threads", "max_concurrent_threads_per_session"] {
        let node = config.get(&["agents", key]);
        if node.value == Value::Integer(0) {
            let violation = Violation::new(node, "is 0", "write a number from 1");
            return Err(violation.under(key).under("agents"));
        }
    }
    let policy = config.get(&["approval_policy"]);
    if policy.text() == Some("untrusted") {
        let complaint = "has a value that Codex no longer supports";
        let violation = Violation::new(policy, complaint, "write \"on-request\"");
        return Err(violation.under("approval_policy"));
    }
    if let Some(profile) = config.settings.get("profile") {
        let fix = "remove it, and start Codex with `--profile`";
        return Err(Violation::new(profile, "is no longer supported", fix).under("profile"));
    }
    for key in ["model_instructions_file", "model_catalog_json"] {
        check_named_file(workspace, config, key).map_err(|violation| violation.under(key))?;
    }
    check_permission_profile(config)
}

fn check_named_file(workspace: &Workspace, config: &Config, key: &str) -> Result<(), Violation> {
    let node = config.get(&[key]);
    let (Some(written), Some(layer)) = (node.text(), config.origin(&[key])) else {
        return Ok(());
    };
    let path = folders::resolve(workspace, &layer.path, written);
    if !workspace.files.exists(&path) {
        let fix = "write the path from the folder that config.toml is in";
        return Err(Violation::new(
            node,
            "names a file that does not exist",
            fix,
        ));
    }
    match workspace.files.text(&path) {
        Some(file) if file.raw().trim().is_empty() => Err(Violation::new(
            node,
            "names an empty file",
            "fill the file, or remove the key",
        )),
        _ => Ok(()),
    }
}

fn check_permission_profile(config: &Config) -> Result<(), Violation> {
    let chosen = config.get(&["default_permissions"]);
    let profiles = config.get(&["permissions"]);
    let has_mode = !config.get(&["sandbox_mode"]).is_null();
    match chosen.text() {
        // With a `sandbox_mode`, Codex may never look at the profiles.
        _ if has_mode => Ok(()),
        Some(name) if !name.starts_with(':') && profiles.get(name).is_none() => {
            let fix = "add the profile under `[permissions]`";
            let violation = Violation::new(chosen, "names a profile that is not defined", fix);
            Err(violation.under("default_permissions"))
        }
        None if !profiles.pairs().is_empty() => {
            let fix = "name one of them in `default_permissions`";
            let violation = Violation::new(profiles, "defines profiles, and none is chosen", fix);
            Err(violation.under("permissions"))
        }
        _ => Ok(()),
    }
}

/// A violation in the merged settings, placed in the strongest file that has its keys.
fn stopping(config: &Config, violation: Violation) -> Option<ConfigProblem> {
    let keys: Vec<&str> = violation.keys.iter().map(String::as_str).collect();
    let layer = (1..=keys.len())
        .rev()
        .find_map(|length| config.origin(&keys[..length]))?;
    Some(ConfigProblem {
        path: layer.path.clone(),
        position: Some(Position::line(violation.line)),
        effect: ConfigEffect::StopsHarness,
        cause: violation.cause().into(),
        consequence: DOES_NOT_START.into(),
        fix: violation.fix.into(),
    })
}

fn unknown_keys(layer: &Layer) -> Option<ConfigProblem> {
    let keys = keys_where(layer, |key| !DATA.settings.contains_key(key));
    let first = keys.first()?;
    let fix = match nearest(first, DATA.settings.keys().map(String::as_str)) {
        Some(known) => format!("rename `{first}` to `{known}`").into(),
        None => "remove what is not meant for another version of Codex".into(),
    };
    Some(ignoring(layer, &keys, "Codex has no such setting", fix))
}

fn dropped_keys(layer: &Layer) -> Option<ConfigProblem> {
    let keys = keys_where(layer, |key| layer.drops(key));
    let fix = "move it to your own config.toml".into();
    (!keys.is_empty()).then(|| ignoring(layer, &keys, "a project may not set this", fix))
}

fn keys_where(layer: &Layer, holds: impl Fn(&str) -> bool) -> Vec<&str> {
    let keys = pairs(&layer.root).map(|(key, _)| key);
    keys.filter(|key| holds(key)).collect()
}

fn ignoring(layer: &Layer, keys: &[&str], why: &str, fix: Message) -> ConfigProblem {
    let names = listed(keys.iter().map(|key| format!("`{key}`")), MAX_KEYS_NAMED);
    ConfigProblem {
        path: layer.path.clone(),
        position: Some(Position::line(layer.root.at(&keys[..1]).line)),
        effect: ConfigEffect::DropsValue,
        cause: format!("{why}: {names}").into(),
        consequence: "Codex warns, and goes on without it".into(),
        fix,
    }
}

fn check_folder(workspace: &Workspace, folder: &Path, reader: &mut ConfigReader<'_>) {
    if workspace
        .files
        .find(folder)
        .is_none_or(|entry| entry.kind != Kind::Folder)
    {
        return;
    }
    for name in ["agents", rules::FOLDER] {
        if let Some(entry) = workspace.files.find(&folder.join(name))
            && entry.is_file()
        {
            reader.problems.push(ConfigProblem {
                path: entry.path.clone(),
                position: None,
                effect: ConfigEffect::StopsHarness,
                cause: "this is a file, where Codex expects a folder".into(),
                consequence: DOES_NOT_START.into(),
                fix: "remove the file. If it stands for a link, have git check out links".into(),
            });
        }
    }
    for entry in reader.entries(&folder.join(rules::FOLDER)) {
        if rules::is_rules_file(&entry)
            && let Err(error) = rules::read(workspace, &entry)
        {
            reader.reject(&entry.path, error, &OnError::stops(DOES_NOT_START));
        }
    }
    hooks::read_json(workspace, &folder.join(hooks::FILE), reader);
}
