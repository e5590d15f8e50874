//! The skills that a definition can preload.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::config::Config;
use super::folders::{AGENT_FILES, in_user_folder};
use super::parse::header_and_body;
use crate::agent::{Body, FaultKind, Outcome, Skill, Unexamined, Verdict};
use crate::fs::{DirEntry, File, Links, ReadError, Walk};
use crate::text::nearest;
use crate::workspace::{Location, Workspace};

/// A project's folders of skills, strongest first.
pub(super) const PROJECT_FOLDERS: [&str; 3] =
    [".github/skills", ".agents/skills", ".claude/skills"];
/// Each file at the top of this folder is a skill too.
pub(super) const COMMANDS: &str = ".claude/commands";

/// The text of every skill, by name.
#[derive(Default)]
pub(super) struct Skills {
    by_name: HashMap<String, Body>,
    /// What may hold a further skill, and muster could not examine.
    pub gaps: Vec<Unexamined>,
}

impl Skills {
    pub(super) fn read(config: &Config) -> Self {
        let workspace = &config.workspace;
        let mut skills = Self::default();
        for project in config.folders.of_project() {
            for name in PROJECT_FOLDERS {
                skills.add_folder(workspace, &project.join(name));
            }
            for (entry, depth) in skills.walk(workspace, &project.join(COMMANDS)) {
                if depth == 0 && AGENT_FILES.accepts(&entry.path) {
                    skills.add(workspace, &entry);
                }
            }
        }
        for folder in further_folders(config) {
            skills.add_folder(workspace, &folder);
        }
        skills
    }

    /// What becomes of a skill that a definition lists.
    pub(super) fn preload<'a>(&self, name: &'a str) -> Skill<'a> {
        if let Some(body) = self.by_name.get(name) {
            return Skill {
                body: body.clone(),
                ..Skill::new(name, Verdict::APPLIES)
            };
        }
        if !self.gaps.is_empty() {
            let why = "it may be among the skills that muster could not examine";
            return Skill::new(name, Outcome::Unverified.because(why));
        }
        let guess = nearest(name, self.by_name.keys().map(String::as_str));
        let verdict = Outcome::Missing.because("no skill that loads has exactly this name");
        Skill::new(name, verdict.suggesting(guess.map(str::to_owned)))
    }

    fn walk(&mut self, workspace: &Workspace, folder: &Path) -> Vec<(Arc<DirEntry>, usize)> {
        let walk = workspace.files.walk(folder, Links::Follow);
        let walk = walk.unwrap_or_else(|cause| Walk::of_unlistable(folder, cause));
        for gap in walk.gaps {
            self.gaps.push(Unexamined::new(&gap.path, gap.cause));
        }
        walk.found
    }

    fn add_folder(&mut self, workspace: &Workspace, folder: &Path) {
        for (entry, _) in self.walk(workspace, folder) {
            if is_skill_file(&entry.path) {
                self.add(workspace, &entry);
            }
        }
    }

    fn add(&mut self, workspace: &Workspace, entry: &DirEntry) {
        match workspace.files.read(entry) {
            Ok(file) => self.add_file(&file),
            Err(ReadError::Dangling | ReadError::Folder) => {}
            Err(error) => self.gaps.push(Unexamined::new(&entry.path, error)),
        }
    }

    fn add_file(&mut self, file: &Arc<File>) {
        let (name, text) = match header_and_body(file) {
            Ok((header, text)) => (header.at(&["name"]).text().map(str::to_owned), text),
            Err(fault) if fault.kind == FaultKind::Unchecked => {
                return self.gaps.push(Unexamined::new(&file.path, fault));
            }
            // A command needs no frontmatter.
            Err(_) if !is_skill_file(&file.path) && !file.has_frontmatter() => {
                (None, file.raw().trim())
            }
            Err(_) => return,
        };
        let name = name.unwrap_or_else(|| name_from_path(&file.path));
        self.by_name.entry(name).or_insert(Body::of(file, text));
    }
}

/// The folders of skills besides the project's usual ones, strongest first.
fn further_folders(config: &Config) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    if config.is_trusted() {
        folders.extend(config.added_folders("skillDirectories"));
    }
    for location in [in_user_folder("skills"), Location::Home(".agents/skills")] {
        folders.extend(location.resolve(&config.workspace));
    }
    for plugin in &config.plugins.all {
        if config.loads(plugin) {
            folders.extend(plugin.places("skills"));
        }
    }
    folders
}

pub(super) fn is_skill_file(path: &Path) -> bool {
    path.ends_with("SKILL.md")
}

/// A skill with no `name` is named after its folder, and a command after its file.
fn name_from_path(path: &Path) -> String {
    let name = if is_skill_file(path) {
        path.parent().and_then(Path::file_name)
    } else {
        path.file_stem()
    };
    name.unwrap_or_default().to_string_lossy().into_owned()
}
