//! All that a repository can switch on in Codex, apart from its agents.

mod servers;
mod settings;

use std::path::Path;

use super::config::Layer;
use super::hooks::{self, Approval};
use super::prompt;
use super::rules::{self, Decision, Rule, Subject};
use super::session::Codex;
use crate::agent::{Capability, Hook, Setting, SettingEffect, Survey, TrustRequirement};
use crate::format::{Format, ParseError};
use crate::harness::kit::config::listing_gap;
use crate::harness::kit::surveyor::Surveyor;
use crate::reach::PROGRAMS;
use crate::text::Untrusted;
use crate::workspace::Workspace;

/// The survey of the workspace, and of the folders above it that Codex reads.
pub(super) fn survey(codex: &Codex) -> Survey {
    let workspace = &codex.workspace;
    let mut surveyor = Surveyor::new(workspace, TrustRequirement::Folder);
    for (index, layer) in codex.config.layers.iter().enumerate() {
        let Some(folder) = layer.folder.as_ref().filter(|_| layer.is_project()) else {
            continue;
        };
        let weaker = &codex.config.layers[index + 1..];
        if surveyor.settings(&layer.path, Format::Toml).is_some() {
            servers::add(layer, weaker, &mut surveyor);
            settings::add(workspace, layer, weaker, &mut surveyor);
        }
        // A worktree's own hooks do not run in it, but they will in any ordinary checkout of its branch.
        add_hooks(codex, layer, &mut surveyor);
        if let Some(main) = &layer.in_main_checkout {
            surveyor.settings(&main.path, Format::Toml);
            add_hooks(codex, main, &mut surveyor);
        }
        add_rules(workspace, &folder.join(rules::FOLDER), &mut surveyor);
    }

    surveyor.requirement = TrustRequirement::None;
    let names = prompt::instruction_names(&codex.config);
    surveyor.instruction_files(&names, 0);
    for folder in codex.config.project_folders(workspace) {
        surveyor.prompt_texts(folder, &[".agents/skills", ".codex/skills"]);
        if folder != workspace.root {
            surveyor.prompt_texts(folder, &names);
        }
    }
    surveyor.survey
}

fn add_hooks(codex: &Codex, layer: &Layer, surveyor: &mut Surveyor<'_>) {
    surveyor.settings(&layer.path.with_file_name(hooks::FILE), Format::Json);
    for handler in hooks::of_layer(&codex.workspace, &codex.config, layer) {
        let when = match handler.approval {
            Approval::Given => {
                "runs it outside the sandbox; you have approved the hook, but that does not cover a script that it runs"
            }
            Approval::Outdated => {
                "runs it outside the sandbox once you approve it again; it has changed since you did"
            }
            _ => "runs it outside the sandbox once you trust the folder and approve the hook",
        };
        let mut hooks = vec![handler.hook.clone()];
        if let Some((command, line)) = handler.on_windows {
            hooks.push(Hook {
                action: Untrusted::command(command),
                line,
                ..handler.hook
            });
        }
        for hook in hooks {
            surveyor.add_waiting(
                &handler.path,
                Capability::Hook(hook),
                TrustRequirement::Content,
                when,
            );
        }
    }
}

fn add_rules(workspace: &Workspace, folder: &Path, surveyor: &mut Surveyor<'_>) {
    if let Some(cause) = listing_gap(workspace, folder) {
        surveyor.unexamined(folder, cause);
    }
    for entry in workspace.files.entries(folder) {
        if !rules::is_rules_file(&entry) {
            continue;
        }
        surveyor.prompt_text(&entry.path);
        match rules::read(workspace, &entry) {
            Ok(rules) => add_rule_file(&entry.path, &rules, surveyor),
            // The survey's own list of files reports one that cannot be read.
            Err(ParseError::Undecided(_)) if workspace.files.read(&entry).is_err() => {}
            Err(error) => surveyor.unexamined(&entry.path, error),
        }
    }
}

fn add_rule_file(path: &Path, rules: &[Rule], surveyor: &mut Surveyor<'_>) {
    for (decision, kind) in [(Decision::Forbidden, "deny"), (Decision::Prompt, "ask")] {
        let restricting = rules.iter().filter(|rule| rule.decision == decision);
        let written: Vec<String> = restricting
            .map(|rule| as_permission(&rule.subject))
            .collect();
        surveyor.guards(path, kind, written.iter().map(String::as_str));
    }
    for rule in rules.iter().filter(|rule| rule.decision == Decision::Allow) {
        let (key, when) = match &rule.subject {
            Subject::Prefix(_) => (
                "prefix_rule",
                "runs such commands outside the sandbox, without asking",
            ),
            Subject::Host(_) => (
                "network_rule",
                "lets commands reach this host without asking",
            ),
        };
        let setting = Setting {
            key: key.to_owned(),
            line: rule.line,
            effect: effect_of(&rule.subject),
            value: Untrusted::command(as_permission(&rule.subject)),
        };
        surveyor.add(path, Capability::Setting(setting), when);
    }
}

/// An allow rule also lifts the sandbox, so a command that changes files can change any of the user's.
fn effect_of(subject: &Subject) -> SettingEffect {
    if let Subject::Prefix(words) = subject {
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        if PROGRAMS.changes_files.starts(&words) {
            return SettingEffect::WeakensSandbox;
        }
    }
    SettingEffect::AllowsTool
}

/// A rule in the form by which allow rules are graded.
fn as_permission(subject: &Subject) -> String {
    match subject {
        Subject::Prefix(words) => format!("Shell({}:*)", words.join(" ")),
        Subject::Host(host) => format!("WebFetch(domain:{host})"),
    }
}
