//! Slash commands, of which one bad file stops OpenCode, and which can run programs.

use std::path::Path;
use std::sync::Arc;

use super::header::{self, Header};
use super::schema;
use crate::format::ParseError;
use crate::fs::{DirEntry, File, Links, ReadError, Walk};
use crate::harness::kit::config::{ConfigReader, OnError};
use crate::text::count_lines;
use crate::workspace::Workspace;

/// The folders that hold commands.
pub(super) const FOLDERS: [&str; 2] = ["command", "commands"];

/// Everything under `folder`, through links.
pub(super) fn walk(workspace: &Workspace, folder: &Path) -> Walk {
    let walk = workspace.files.walk(folder, Links::Follow);
    walk.unwrap_or_else(|cause| Walk::of_unlistable(folder, cause))
}

/// Whether OpenCode takes an entry for Markdown.
pub(super) fn is_markdown(entry: &DirEntry) -> bool {
    entry.name().as_encoded_bytes().ends_with(b".md")
}

/// Records what is wrong with the command files in one of OpenCode's folders.
pub(super) fn check(workspace: &Workspace, folder: &Path, reader: &mut ConfigReader<'_>) {
    let stops = OnError::stops("OpenCode does not start");
    for name in FOLDERS {
        let found = walk(workspace, &folder.join(name));
        for gap in found.gaps {
            reader.reject(&gap.path, ParseError::Undecided(gap.cause), &stops);
        }
        for (entry, _) in found.found.iter().filter(|(entry, _)| is_markdown(entry)) {
            match workspace.files.read(entry) {
                Ok(file) => check_file(&file, &stops, reader),
                Err(ReadError::Dangling | ReadError::Folder) => {}
                Err(error) => {
                    reader.reject(
                        &entry.path,
                        ParseError::Undecided(error.to_string()),
                        &stops,
                    );
                }
            }
        }
    }
}

fn check_file(file: &Arc<File>, stops: &OnError, reader: &mut ConfigReader<'_>) {
    let root = match header::read(file.raw()).map(|document| document.header) {
        Ok(Header::Fields(root) | Header::Repaired(root, _)) if root.is_map() => root,
        Ok(_) => return,
        Err(error) => {
            let skips = OnError::drops_file("OpenCode skips this command");
            return reader.reject(&file.path, error, &skips);
        }
    };
    if let Err(mismatch) = schema::check("command-file", &root) {
        let position = file.locate(mismatch.node.line, "");
        let error = ParseError::syntax(position, mismatch.cause(), mismatch.fix());
        reader.reject(&file.path, error, stops);
    }
}

/// The shell commands in a template, each with the number of lines before it.
///
/// ``Today is !`date` `` gives `date`.
pub(super) fn shell_commands(template: &str) -> Vec<(usize, &str)> {
    let mut commands = Vec::new();
    let mut lines = 0;
    let mut rest = template;
    while let Some((before, after)) = rest.split_once("!`")
        && let Some((command, after_command)) = after.split_once('`')
    {
        lines += count_lines(before);
        if !command.trim().is_empty() {
            commands.push((lines, command));
        }
        lines += count_lines(command);
        rest = after_command;
    }
    commands
}
