//! Editors and other tools whose agents muster does not predict, and which still run what a workspace names.
//!
//! All that is known of them is in `assets/editors.json`, and comes from their documentation.

mod commands;
mod settings;
mod table;

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use self::table::{Holds, Place, TABLE};
use super::kit::surveyor::Surveyor;
use crate::agent::{Survey, TrustRequirement};
use crate::format::{Format, Node};
use crate::harness::Program;
use crate::text::wildcard;
use crate::workspace::Workspace;

pub(crate) use table::Editor;

const WHEN: &str = "acts on it, according to its documentation; this was not observed";

/// The editors that a review covers.
pub(crate) fn all() -> &'static [Editor] {
    &TABLE.editors
}

/// The folders and files of the tools that muster knows of and does not examine.
pub(crate) fn names_not_examined() -> &'static [&'static str] {
    &TABLE.not_examined
}

impl Editor {
    /// Its name in findings.
    pub(crate) fn program(&self) -> Program {
        Program {
            id: self.id,
            title: self.title,
        }
    }

    /// Whether a folder that holds this name has files for the editor.
    pub(crate) fn is_project_name(&self, name: &OsStr) -> bool {
        let name = name.as_encoded_bytes();
        // Every name of the table starts with a dot or ends with this, which rules out most at once.
        if !name.starts_with(b".")
            && !name
                .last()
                .is_some_and(|last| last.eq_ignore_ascii_case(&b'e'))
        {
            return false;
        }
        let name = String::from_utf8_lossy(name);
        let patterns = self
            .places
            .iter()
            .flat_map(|place| &place.files)
            .chain(&self.prompt_text);
        let mut first_names = patterns.filter_map(|pattern| pattern.split('/').next());
        first_names.any(|pattern| wildcard::matches_path(pattern, &name))
    }

    /// All that it takes from a workspace.
    pub(crate) fn survey(&self, workspace: &Workspace) -> Survey {
        let requirement = if self.waits_for_trust {
            TrustRequirement::Folder
        } else {
            TrustRequirement::Unknown
        };
        let mut surveyor = Surveyor::new(workspace, requirement);
        let mut places_by_file: BTreeMap<PathBuf, Vec<&Place>> = BTreeMap::new();
        for place in &self.places {
            for path in place
                .files
                .iter()
                .flat_map(|pattern| paths_of(workspace, pattern))
            {
                places_by_file.entry(path).or_default().push(place);
            }
        }
        for (path, places) in places_by_file {
            if let Some(root) = surveyor.settings(&path, Format::Jsonc) {
                for place in places {
                    record(&mut surveyor, &path, place, root.at(&place.key));
                }
            }
        }
        surveyor.prompt_texts(&workspace.root, &self.prompt_text);
        surveyor.survey
    }
}

fn paths_of(workspace: &Workspace, pattern: &str) -> Vec<PathBuf> {
    let root = &workspace.root;
    if !wildcard::is_pattern(pattern) {
        return vec![root.join(pattern)];
    }
    if pattern.contains('/') {
        let found = workspace.files.glob(root, pattern, root);
        return found.iter().map(|entry| entry.path.to_path_buf()).collect();
    }
    // An ordinary listing would have the inspector reload for every file that is saved at the top.
    let names = workspace
        .files
        .system()
        .list_unwatched(root)
        .unwrap_or_default();
    let fitting = names
        .iter()
        .filter(|(name, _)| wildcard::matches_path(pattern, &name.to_string_lossy()));
    fitting.map(|(name, _)| root.join(name)).collect()
}

fn record(surveyor: &mut Surveyor, path: &Path, place: &Place, node: &Node) {
    let capabilities = match place.holds {
        Holds::Tasks => commands::tasks_on_opening(node),
        Holds::Hooks => commands::hooks(node),
        Holds::HookFile => commands::hook_file(node),
        Holds::Command => commands::named_after(place.key.last().unwrap_or(&""), node),
        Holds::Servers => settings::servers(node),
        Holds::Settings => settings::reviewed(node),
        Holds::AllowRules => settings::allow_rules(&place.key.join("."), node),
    };
    for capability in capabilities {
        surveyor.add(path, capability, WHEN);
    }
}
