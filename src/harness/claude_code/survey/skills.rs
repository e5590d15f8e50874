//! Skills and slash commands, which can carry hooks and shell commands that wait until they are invoked.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::record;
use crate::agent::{Capability, SkillCommand, Survey, TrustRequirement, split_rule};
use crate::base::parallel;
use crate::format::{ParseError, shell};
use crate::fs::File;
use crate::harness::claude_code::header::{self, Document};
use crate::harness::claude_code::session::ClaudeCode;
use crate::harness::claude_code::skill_commands;
use crate::harness::kit::surveyor::Surveyor;
use crate::reach::PROGRAMS;
use crate::workspace::Workspace;

/// Surveys the skills and commands among the files that are recorded so far.
///
/// `command_paths` are the files and folders that hold slash commands.
pub(super) fn survey(claude: &ClaudeCode, surveyor: &mut Surveyor, command_paths: &[PathBuf]) {
    let files = invocable_files(&claude.workspace, &surveyor.survey, command_paths);
    let documents = parallel::map(&files, parallel::MANY_FILES, |(file, _)| {
        Document::read(file)
    });
    for ((file, requirement), document) in files.iter().zip(documents) {
        // The strictest requirement is the least, so a plugin's own one holds.
        surveyor.requirement = TrustRequirement::Unknown.min(*requirement);
        record_hooks(surveyor, file, &document);
        surveyor.requirement = *requirement;
        record_commands(claude, surveyor, file, &document);
    }
}

fn record_hooks(surveyor: &mut Surveyor, file: &File, document: &Document) {
    match &document.frontmatter {
        Ok(frontmatter) => {
            let when =
                "may run it once the skill is invoked, and does not when an agent only preloads it";
            record::hooks(surveyor, &file.path, frontmatter.at(&["hooks"]), when);
        }
        Err(ParseError::Syntax(_)) if !seems_to_declare_hooks(file) => {}
        Err(error) => {
            let cause =
                format!("its frontmatter may declare hooks, and muster cannot parse it: {error}");
            surveyor.unexamined(&file.path, cause);
        }
    }
}

fn record_commands(claude: &ClaudeCode, surveyor: &mut Surveyor, file: &File, document: &Document) {
    let commands = skill_commands::find(file, document.text);
    if commands.is_empty() {
        return;
    }
    let patterns = permitted_patterns(claude, document);
    for (line, command) in commands {
        let found = SkillCommand {
            skill: name_of(&file.path),
            line,
            is_permitted: may_be_permitted(command.raw(), &patterns),
            command,
        };
        let when = "runs it when the skill is invoked or preloaded";
        surveyor.add(&file.path, Capability::SkillCommand(found), when);
    }
}

/// The patterns of the shell commands that the skill itself or any settings file allows.
fn permitted_patterns<'a>(claude: &'a ClaudeCode, document: &'a Document) -> Vec<&'a str> {
    // Claude Code's parser may find a list where muster's found an error.
    let Ok(frontmatter) = &document.frontmatter else {
        return vec!["*"];
    };
    let mut rules = Vec::new();
    for list in frontmatter.at(&["allowed-tools"]).one_or_many() {
        rules.extend(rules_in(list));
    }
    for allowed in claude.config.settings.every(&["permissions", "allow"]) {
        rules.extend(allowed.texts());
    }
    let split = rules.into_iter().map(split_rule);
    split
        .filter(|(tool, _)| matches!(*tool, "Bash" | "PowerShell" | "*"))
        .map(|(_, pattern)| pattern)
        .collect()
}

/// Cuts `Read, Bash(git log:*) Grep` at the commas and spaces that are outside brackets.
fn rules_in(list: &str) -> impl Iterator<Item = &str> {
    let mut in_brackets = false;
    list.split(move |c: char| {
        in_brackets = c == '(' || (in_brackets && c != ')');
        !in_brackets && (c == ',' || c.is_whitespace())
    })
}

/// Whether a pattern covers any part of the command that does more than read.
///
/// Claude Code wants every part covered. One is enough here, so that a doubt never lowers a grade.
fn may_be_permitted(command: &str, patterns: &[&str]) -> bool {
    let script = shell::parse(command);
    let is_plain = !script.has_errors && !script.writes_files && script.assignments.is_empty();
    for part in &script.commands {
        let words = part.texts();
        if is_plain && PROGRAMS.only_reads(&words) {
            continue;
        }
        if patterns.iter().any(|pattern| could_cover(pattern, &words)) {
            return true;
        }
    }
    patterns.contains(&"*")
}

/// Whether the words of a pattern, up to its first star, agree with those of a command.
fn could_cover(pattern: &str, words: &[&str]) -> bool {
    let fixed = pattern
        .split('*')
        .next()
        .unwrap_or_default()
        .trim_end_matches(':');
    let script = shell::parse(fixed);
    let Some(expected) = script.commands.first() else {
        return true;
    };
    let mut pairs = expected.texts().into_iter().zip(words);
    script.has_errors || pairs.all(|(start, word)| word.starts_with(start))
}

/// A skill is named after its folder, and a slash command after its file.
fn name_of(path: &Path) -> String {
    let named = if is_skill(path) {
        path.parent().and_then(Path::file_name)
    } else {
        path.file_stem()
    };
    named.unwrap_or_default().to_string_lossy().into_owned()
}

fn is_skill(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.eq_ignore_ascii_case("SKILL.md"))
}

fn invocable_files(
    workspace: &Workspace,
    survey: &Survey,
    command_paths: &[PathBuf],
) -> Vec<(Arc<File>, TrustRequirement)> {
    let command_paths: HashSet<&Path> = command_paths.iter().map(PathBuf::as_path).collect();
    let mut files = Vec::new();
    for (entry, requirement) in &survey.files {
        let is_command = entry
            .path
            .ancestors()
            .any(|folder| command_paths.contains(folder));
        // The review itself reports each recorded file that cannot be read.
        if (is_skill(&entry.path) || is_command)
            && let Ok(file) = workspace.files.read(entry)
        {
            files.push((file, *requirement));
        }
    }
    // An instruction file may import a skill, which is then recorded twice.
    files.sort_by(|(a, _), (b, _)| a.path.as_os_str().cmp(b.path.as_os_str()));
    files.dedup_by(|(a, _), (b, _)| a.path == b.path);
    files
}

/// Whether frontmatter that does not parse has something like a `hooks` key.
fn seems_to_declare_hooks(file: &File) -> bool {
    let Some(split) = header::split_if_any(file) else {
        return false;
    };
    let mut after_each_mention = split.header.split("hooks").skip(1);
    after_each_mention.any(|rest| {
        let after_quotes = rest.trim_start_matches(['"', '\'']);
        after_quotes.trim_start().starts_with(':')
    })
}
