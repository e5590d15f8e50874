//! Skills and slash commands, which can carry hooks and shell commands that wait until they are invoked.

use std::path::PathBuf;
use std::sync::Arc;

use super::record;
use crate::agent::Survey;
use crate::format::ParseError;
use crate::fs::File;
use crate::harness::claude_code::header::{self, Document};
use crate::harness::claude_code::skill_commands;
use crate::harness::kit::surveyor::Surveyor;
use crate::text::counted;
use crate::workspace::Workspace;

/// Surveys the skills and commands among the files that are recorded so far.
///
/// `command_paths` are the files and folders that hold slash commands.
pub(super) fn survey(workspace: &Workspace, surveyor: &mut Surveyor, command_paths: &[PathBuf]) {
    let mut files_with_commands = 0;
    for file in invocable_files(workspace, &surveyor.survey, command_paths) {
        let document = Document::read(&file);
        match &document.frontmatter {
            Ok(frontmatter) => {
                let when = "may run it while the skill is in use; this was not observed";
                record::hooks(surveyor, &file.path, frontmatter.at(&["hooks"]), when);
            }
            Err(ParseError::Syntax(_)) if !seems_to_declare_hooks(&file) => {}
            Err(error) => {
                let cause = format!(
                    "its frontmatter may declare hooks, and muster cannot parse it: {error}"
                );
                surveyor.unexamined(&file.path, cause);
            }
        }
        if !skill_commands::find(&file, document.text).is_empty() {
            files_with_commands += 1;
        }
    }
    if files_with_commands > 0 {
        let files = counted(files_with_commands, "skill or command file");
        let left_alone = format!(
            "commands that run when invoked, in {files}; only those that an agent preloads are listed"
        );
        surveyor.survey.not_examined.push(left_alone.into());
    }
}

fn invocable_files(
    workspace: &Workspace,
    survey: &Survey,
    command_paths: &[PathBuf],
) -> Vec<Arc<File>> {
    let mut files = Vec::new();
    for (entry, _) in &survey.files {
        let is_skill = entry.path.ends_with("SKILL.md");
        let is_command = command_paths
            .iter()
            .any(|path| entry.path.starts_with(path));
        // The review itself reports each recorded file that cannot be read.
        if (is_skill || is_command)
            && let Ok(file) = workspace.files.read(entry)
        {
            files.push(file);
        }
    }
    // An instruction file may import a skill, which is then recorded twice.
    files.sort_by(|a, b| a.path.cmp(&b.path));
    files.dedup_by(|a, b| a.path == b.path);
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
