//! The instruction files that every agent receives.

use std::path::Path;
use std::sync::Arc;

use super::config::Config;
use super::folders::{self, USER_FOLDER};
use super::settings;
use crate::agent::Scope;
use crate::fs::{DirEntry, Kind, without_dots};
use crate::text::wildcard;
use crate::workspace::{Location, Workspace};

/// The names of a project's instruction files. Only the first name that is found counts.
pub(super) const NAMES: [&str; 3] = ["AGENTS.md", "CLAUDE.md", "CONTEXT.md"];

/// One file that is put into the prompt.
pub(super) struct Instructions {
    pub entry: Arc<DirEntry>,
    /// Whether a project names it, and it is none of that project's.
    pub is_private: bool,
}

/// Whether an item of a setting is fetched, and not read from the disk.
pub(super) fn is_address(written: &str) -> bool {
    let start = written.to_ascii_lowercase();
    start.starts_with("https://") || start.starts_with("http://")
}

/// The files, in the order in which they are sent.
pub(super) fn files(workspace: &Workspace, config: &Config) -> Vec<Instructions> {
    let mut found = Vec::new();
    for entry in users(workspace).into_iter().chain(projects(workspace)) {
        found.push(Instructions {
            entry,
            is_private: false,
        });
    }
    for place in config.places.iter().rev() {
        let Some(root) = config.root_of(&place.path) else {
            continue;
        };
        let expander = settings::expander(workspace, &place.path, place.scope);
        for written in root.at(&["instructions"]).texts() {
            for entry in named_by(workspace, written) {
                if found.iter().all(|known| known.entry.path != entry.path) {
                    let is_private =
                        place.scope == Scope::Project && !expander.is_in_project(&entry.path);
                    found.push(Instructions { entry, is_private });
                }
            }
        }
    }
    found
}

fn reads_claude_files(workspace: &Workspace) -> bool {
    !folders::is_on(workspace, "OPENCODE_DISABLE_CLAUDE_CODE")
        && !folders::is_on(workspace, "OPENCODE_DISABLE_CLAUDE_CODE_PROMPT")
}

fn users(workspace: &Workspace) -> Option<Arc<DirEntry>> {
    let own = USER_FOLDER.resolve(workspace)?.join("AGENTS.md");
    let found = workspace.files.find(&own);
    if found.is_some() || !reads_claude_files(workspace) {
        return found;
    }
    let borrowed = Location::Home(".claude/CLAUDE.md").resolve(workspace)?;
    workspace.files.find(&borrowed)
}

fn projects(workspace: &Workspace) -> Vec<Arc<DirEntry>> {
    if folders::ignores_project(workspace) {
        return Vec::new();
    }
    let climb = folders::climb(workspace);
    for name in NAMES {
        if name == "CLAUDE.md" && !reads_claude_files(workspace) {
            continue;
        }
        let paths = climb.iter().map(|folder| folder.join(name));
        let found: Vec<_> = paths
            .filter_map(|path| workspace.files.find(&path))
            .collect();
        if !found.is_empty() {
            return found;
        }
    }
    Vec::new()
}

/// The files that one item of the setting `instructions` names. A relative one is tried in each folder of the climb.
pub(super) fn named_by(workspace: &Workspace, written: &str) -> Vec<Arc<DirEntry>> {
    if is_address(written) {
        return Vec::new();
    }
    let absolute = match (written.strip_prefix("~/"), workspace.home()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => written.into(),
    };
    if absolute.is_absolute() {
        // Only the last part of an absolute path may be a pattern.
        let name = absolute.file_name().unwrap_or_default().to_string_lossy();
        let folder = without_dots(absolute.parent().unwrap_or(&absolute));
        return matching(workspace, &folder, &name.replace("**", "*"));
    }
    let mut found = Vec::new();
    for folder in folders::climb(workspace) {
        // Outside a repository the climb reaches folders that are too large to search.
        if !written.contains("**")
            || folder == workspace.root
            || is_in_repository(workspace, folder)
        {
            found.extend(matching(workspace, folder, written));
        }
    }
    found
}

fn is_in_repository(workspace: &Workspace, folder: &Path) -> bool {
    workspace.repository_root(folder).is_some()
}

fn matching(workspace: &Workspace, folder: &Path, written: &str) -> Vec<Arc<DirEntry>> {
    let files = &workspace.files;
    let mut found = Vec::new();
    for pattern in alternatives(written) {
        if wildcard::is_pattern(&pattern) {
            found.extend(files.glob(folder, &pattern, folder));
        } else {
            found.extend(files.find(&without_dots(&folder.join(&pattern))));
        }
    }
    found.retain(|entry| entry.kind != Kind::Folder);
    found
}

/// `a.{md,txt}` gives `a.md` and `a.txt`. Any further braces are taken for a star.
fn alternatives(pattern: &str) -> Vec<String> {
    let Some((before, rest)) = pattern.split_once('{') else {
        return vec![pattern.to_owned()];
    };
    let Some((choices, after)) = rest.split_once('}') else {
        return vec![pattern.to_owned()];
    };
    let after = match (after.find('{'), after.rfind('}')) {
        (Some(start), Some(end)) if start < end => {
            format!("{}*{}", &after[..start], &after[end + 1..])
        }
        _ => after.to_owned(),
    };
    let choices = choices.split(',');
    choices
        .map(|choice| format!("{before}{choice}{after}"))
        .collect()
}
