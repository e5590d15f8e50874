//! The instruction files and rules that a child gets as context.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::{Mecatl, config};
use crate::agent::{Block, Body, Passage, Place, Unexamined};
use crate::fs::{File, ReadError};
use crate::workspace::Workspace;

/// The names of an instruction file. The first that is not blank is used.
pub const FILE_NAMES: [&str; 2] = ["AGENTS.md", "CLAUDE.md"];

/// The text that a child gets, and the files that could add to it.
#[derive(Default)]
pub struct Context {
    pub blocks: Vec<Block>,
    pub unexamined: Vec<Unexamined>,
}

/// The project's instructions, and then each rule.
pub fn gather(mecatl: &Mecatl) -> Context {
    let mut context = Context::default();
    if mecatl.trust.is_trusted() {
        context.add_project_instructions(&mecatl.workspace);
    }
    context.add_rules(&mecatl.workspace, &rule_folders(mecatl));
    context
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

impl Context {
    fn add_project_instructions(&mut self, workspace: &Workspace) {
        const LABEL: &str = "project instructions (recent versions only; those of a subfolder follow once the child uses a file there)";
        for name in FILE_NAMES {
            let Some(entry) = workspace.files.find(&workspace.root.join(name)) else {
                continue;
            };
            match workspace.files.read(&entry) {
                Ok(file) if file.raw().trim().is_empty() => continue,
                Err(ReadError::Dangling | ReadError::Folder) => continue,
                Ok(file) => self.add_file(LABEL, &file),
                Err(cause) => self.unexamined.push(Unexamined::new(&entry.path, cause)),
            }
            return;
        }
    }

    fn add_rules(&mut self, workspace: &Workspace, folders: &[PathBuf]) {
        let mut names = HashSet::new();
        for folder in folders {
            let listing = match workspace.files.list(folder) {
                Ok(listing) => listing,
                Err(_) if !workspace.files.exists(folder) => continue,
                Err(cause) => {
                    self.unexamined.push(Unexamined::new(folder, cause));
                    continue;
                }
            };
            for entry in &listing.entries {
                let is_markdown = entry.path.extension().is_some_and(|ending| ending == "md");
                if !is_markdown || names.contains(entry.name()) {
                    continue;
                }
                match workspace.files.read(entry) {
                    Ok(file) => self.add_file("rule (recent versions only)", &file),
                    Err(ReadError::Dangling | ReadError::Folder) => continue,
                    Err(cause) => self.unexamined.push(Unexamined::new(&entry.path, cause)),
                }
                names.insert(entry.name().to_owned());
            }
            if listing.left_out > 0 {
                let cause = "the folder holds more files than muster's limit";
                self.unexamined.push(Unexamined::new(folder, cause));
            }
        }
    }

    fn add_file(&mut self, label: &'static str, file: &Arc<File>) {
        let body = Body::of(file, file.raw());
        let passage = Passage::whole(body.masked());
        self.blocks
            .push(Place::Context.pulled(label, &body, passage));
    }
}
