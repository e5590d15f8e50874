//! Slash commands, whose prompts can run shell commands written as `!{command}`.

use std::io::ErrorKind;
use std::path::Path;

use super::permissions;
use crate::agent::{Capability, SkillCommand};
use crate::format::Format;
use crate::fs::Links;
use crate::harness::gemini_cli::folders;
use crate::harness::gemini_cli::policy_files::Rule;
use crate::harness::kit::surveyor::Surveyor;
use crate::text::Untrusted;
use crate::workspace::Workspace;

/// Records each file under `.gemini/commands`, and what it runs. `allowed` are the project's allow rules.
pub(super) fn survey(workspace: &Workspace, surveyor: &mut Surveyor<'_>, allowed: &[Rule]) {
    let folder = folders::project(workspace, "commands");
    let walk = match workspace.files.walk(&folder, Links::Follow) {
        Ok(walk) => walk,
        Err(ErrorKind::NotFound | ErrorKind::NotADirectory) => return,
        Err(cause) => {
            return surveyor.unexamined(&folder, format!("the folder cannot be listed: {cause}"));
        }
    };
    for gap in walk.gaps {
        surveyor.unexamined(&gap.path, gap.cause);
    }
    for (entry, _) in walk.found {
        if Format::of_path(&entry.path) != Format::Toml {
            continue;
        }
        let root = surveyor
            .settings(&entry.path, Format::Toml)
            .unwrap_or_default();
        let prompt = root.at(&["prompt"]);
        for command in shell_commands(prompt.text().unwrap_or_default()) {
            let found = SkillCommand {
                skill: name_of(&entry.path, &folder),
                line: prompt.line,
                command: Untrusted::command(command),
                is_permitted: permissions::permits(allowed, command),
            };
            let when = "runs it when you type the slash command";
            surveyor.add(&entry.path, Capability::SkillCommand(found), when);
        }
    }
}

/// `git/commit.toml` is the command `git:commit`.
fn name_of(path: &Path, folder: &Path) -> String {
    let inside = path.strip_prefix(folder).unwrap_or(path).with_extension("");
    inside.to_string_lossy().replace(['/', '\\'], ":")
}

/// The text of each `!{…}`, in which braces nest: `!{echo {{args}}}` gives `echo {{args}}`.
fn shell_commands(prompt: &str) -> Vec<&str> {
    let mut commands = Vec::new();
    let mut rest = prompt;
    while let Some((_, inside)) = rest.split_once("!{") {
        let Some(end) = closing_brace(inside) else {
            break;
        };
        commands.push(inside[..end].trim());
        rest = &inside[end..];
    }
    commands
}

fn closing_brace(text: &str) -> Option<usize> {
    let mut depth = 0;
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'{' => depth += 1,
            b'}' if depth == 0 => return Some(at),
            b'}' => depth -= 1,
            _ => {}
        }
    }
    None
}
