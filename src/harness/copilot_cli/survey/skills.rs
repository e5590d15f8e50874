//! The tools that a skill approves once it is invoked.

use std::sync::Arc;

use super::record;
use crate::agent::{FaultKind, SettingEffect, TrustRequirement, split_rule};
use crate::format::Node;
use crate::fs::File;
use crate::harness::copilot_cli::config::Config;
use crate::harness::copilot_cli::parse::header_and_body;
use crate::harness::copilot_cli::skills::{COMMANDS, is_skill_file};
use crate::harness::kit::surveyor::Surveyor;

const KEY: &str = "allowed-tools";

/// Surveys the skills among the files that are recorded so far.
pub(super) fn survey(config: &Config, surveyor: &mut Surveyor) {
    let mut files: Vec<Arc<File>> = Vec::new();
    for (entry, _) in &surveyor.survey.files {
        let is_command = entry
            .path
            .parent()
            .is_some_and(|top| top.ends_with(COMMANDS));
        // The review itself reports each recorded file that cannot be read.
        if is_command || is_skill_file(&entry.path) {
            files.extend(config.workspace.files.read(entry).ok());
        }
    }
    surveyor.requirement = TrustRequirement::Folder;
    for file in files.iter().filter(|file| file.raw().contains(KEY)) {
        match header_and_body(file) {
            Ok((header, _)) => record_rules(surveyor, file, header.at(&[KEY])),
            Err(fault) if fault.kind == FaultKind::Unchecked => {
                surveyor.unexamined(&file.path, fault)
            }
            Err(_) => {}
        }
    }
}

fn record_rules(surveyor: &mut Surveyor, file: &File, list: &Node) {
    let when = "approves it once the skill is invoked in a terminal";
    for rule in list.one_or_many().flat_map(rules_in) {
        let found = record::setting(
            KEY,
            list.line,
            SettingEffect::AllowsTool,
            &graded_form(rule),
        );
        surveyor.add(&file.path, found, when);
    }
}

/// Cuts `read, shell(git log:*) write` at the commas and spaces that are outside brackets.
fn rules_in(list: &str) -> impl Iterator<Item = &str> {
    let mut in_brackets = false;
    let rules = list.split(move |c: char| {
        in_brackets = c == '(' || (in_brackets && c != ')');
        !in_brackets && (c == ',' || c.is_whitespace())
    });
    rules.filter(|rule| !rule.is_empty())
}

/// A rule as the review grades it: `Shell(git:*)` for `shell(git:*)`.
fn graded_form(rule: &str) -> String {
    let (tool, _) = split_rule(rule);
    let graded = match tool {
        "shell" | "bash" => "Shell",
        "write" | "edit" | "create" => "Write",
        "read" | "view" => "Read",
        "grep" => "Grep",
        "glob" => "Glob",
        "url" | "web_fetch" => "WebFetch",
        _ => tool,
    };
    rule.replacen(tool, graded, 1)
}
