//! The instruction files and rules that a child gets as context.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::paths;
use super::setup::Mecatl;
use crate::agent::{Block, Body, Passage, Place, Unexamined};
use crate::fs::{File, ReadError};
use crate::workspace::Workspace;

/// The text that a child gets, and the files that could add to it.
#[derive(Default)]
pub(super) struct Context {
    pub blocks: Vec<Block>,
    pub unexamined: Vec<Unexamined>,
}

/// The project's instructions, and then each rule.
pub(super) fn gather(mecatl: &Mecatl) -> Context {
    let mut context = Context::default();
    if mecatl.trust.is_trusted() {
        context.add_project_instructions(&mecatl.workspace);
    }
    let mut taken = HashSet::new();
    for folder in rule_folders(mecatl) {
        context.add_rules(&mecatl.workspace, &folder, &mut taken);
    }
    context
}

/// The folders of rules. Of two rules with one name, the one in the earlier folder is used.
fn rule_folders(mecatl: &Mecatl) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for &location in paths::RULES {
        if paths::needs_trust(location) && !mecatl.trust.is_trusted() {
            continue;
        }
        if let Some(folder) = location.resolve(&mecatl.workspace) {
            folders.push(folder);
        }
    }
    folders
}

impl Context {
    /// Adds the first of the workspace's instruction files that is not blank.
    fn add_project_instructions(&mut self, workspace: &Workspace) {
        const LABEL: &str = "project instructions (only in recent versions of Mecatl; a subfolder's follow once the child uses a file there)";
        for name in paths::INSTRUCTION_FILES {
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

    /// Adds the rules in `folder`, except those whose file names are in `taken`.
    fn add_rules(&mut self, workspace: &Workspace, folder: &Path, taken: &mut HashSet<OsString>) {
        let listing = match workspace.files.list(folder) {
            Ok(listing) => listing,
            Err(_) if !workspace.files.exists(folder) => return,
            Err(cause) => return self.unexamined.push(Unexamined::new(folder, cause)),
        };
        for entry in &listing.entries {
            let is_markdown = entry.path.extension().is_some_and(|ending| ending == "md");
            if !is_markdown || taken.contains(entry.name()) {
                continue;
            }
            match workspace.files.read(entry) {
                Ok(file) => self.add_file("rule (only in recent versions of Mecatl)", &file),
                Err(ReadError::Dangling | ReadError::Folder) => continue,
                Err(cause) => self.unexamined.push(Unexamined::new(&entry.path, cause)),
            }
            taken.insert(entry.name().to_owned());
        }
        if listing.left_out > 0 {
            let cause = "the folder holds more files than muster's limit";
            self.unexamined.push(Unexamined::new(folder, cause));
        }
    }

    fn add_file(&mut self, label: &'static str, file: &Arc<File>) {
        let body = Body::of(file, file.raw());
        let passage = Passage::whole(body.masked());
        self.blocks
            .push(Place::Context.pulled(label, &body, passage));
    }
}
