//! The instruction files and rules that a child gets as context.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Mecatl, config};
use crate::agent::Place::Context;
use crate::agent::{Block, Body, Passage};
use crate::fs::{DirEntry, File, ReadError};
use crate::workspace::Workspace;

/// The names of an instruction file. The first that is not blank is used.
pub const FILE_NAMES: [&str; 2] = ["AGENTS.md", "CLAUDE.md"];

/// A block for the project's instructions, and one for each rule.
pub fn blocks(mecatl: &Mecatl) -> Vec<Block> {
    let workspace = &mecatl.workspace;
    let mut blocks = Vec::new();
    if mecatl.trust.is_trusted() {
        blocks.extend(project_instructions(workspace));
    }

    let mut names = HashSet::new();
    for folder in rule_folders(mecatl) {
        let listing = match workspace.files.list(&folder) {
            Ok(listing) => listing,
            Err(_) if !workspace.files.exists(&folder) => continue,
            Err(cause) => {
                blocks.push(not_examined(workspace, &folder, &cause.to_string()));
                continue;
            }
        };
        for entry in &listing.entries {
            let is_markdown = entry.path.extension().is_some_and(|ending| ending == "md");
            if is_markdown
                && !names.contains(entry.name())
                && let Some(block) = rule(workspace, entry)
            {
                names.insert(entry.name().to_owned());
                blocks.push(block);
            }
        }
        if listing.left_out > 0 {
            blocks.push(not_examined(
                workspace,
                &folder,
                "it holds more files than muster's limit",
            ));
        }
    }
    blocks
}

/// The folders of rules. Of two rules with one name, the one in the earlier folder is used.
fn rule_folders(mecatl: &Mecatl) -> Vec<PathBuf> {
    let workspace = &mecatl.workspace;
    let mut folders = Vec::new();
    if mecatl.trust.is_trusted() {
        folders.push(workspace.root.join(".mecatl/rules"));
        folders.push(workspace.root.join(".claude/rules"));
    }
    folders.extend(config::folder(workspace).map(|folder| folder.join("rules")));
    folders.extend(workspace.home().map(|home| home.join(".claude/rules")));
    folders
}

fn project_instructions(workspace: &Workspace) -> Option<Block> {
    const LABEL: &str = "project instructions (recent versions only; those of a subfolder follow once the child uses a file there)";
    for name in FILE_NAMES {
        let Some(entry) = workspace.files.find(&workspace.root.join(name)) else {
            continue;
        };
        match workspace.files.read(&entry) {
            Ok(file) if file.raw().trim().is_empty() => {}
            Ok(file) => return Some(whole(LABEL, &file)),
            Err(ReadError::Dangling | ReadError::Folder) => {}
            Err(cause) => return Some(not_examined(workspace, &entry.path, &cause.to_string())),
        }
    }
    None
}

fn rule(workspace: &Workspace, entry: &DirEntry) -> Option<Block> {
    match workspace.files.read(entry) {
        Ok(file) => Some(whole("rule (recent versions only)", &file)),
        Err(ReadError::Dangling | ReadError::Folder) => None,
        Err(cause) => Some(not_examined(workspace, &entry.path, &cause.to_string())),
    }
}

fn whole(label: &'static str, file: &Arc<File>) -> Block {
    let body = Body::of(file, file.raw());
    Context.pulled(label, &body, Passage::whole(body.masked()))
}

fn not_examined(workspace: &Workspace, path: &Path, cause: &str) -> Block {
    let path = workspace.short(path);
    Context.fixed(
        format!("muster could not examine {path}, whose text the child may get: {cause}"),
        None,
    )
}
