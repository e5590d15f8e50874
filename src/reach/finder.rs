//! Finds the files that a written name may stand for.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::programs::{Language, PROGRAMS};
use crate::format::Format;
use crate::format::shell::UNKNOWN;
use crate::fs::{self, DirEntry, Files, Gap, Links, Walk, without_dots};
use crate::text::{wildcard, without_bom};
use crate::workspace::Workspace;

/// Looks up names in one workspace.
pub(crate) struct Finder<'a> {
    workspace: &'a Workspace,
    /// Nothing above this folder is opened.
    boundary: &'a Path,
    /// The names in each folder, in lower case.
    names: Mutex<HashMap<PathBuf, Arc<HashSet<OsString>>>>,
    trees: Mutex<HashMap<PathBuf, Arc<Walk>>>,
}

impl<'a> Finder<'a> {
    pub(super) fn new(workspace: &'a Workspace) -> Self {
        let top = workspace.files.top();
        // A repository in the home folder holds the user's private files too.
        let repository = workspace
            .repository_root(top)
            .filter(|root| Some(*root) != workspace.home());
        Self {
            workspace,
            boundary: repository.unwrap_or(top),
            names: Mutex::default(),
            trees: Mutex::default(),
        }
    }

    pub(super) fn files(&self) -> &'a Files {
        &self.workspace.files
    }

    /// The folders from which any command may name a file.
    pub(super) fn usual_folders(&self) -> [&Path; 2] {
        [&self.workspace.root, self.boundary]
    }

    pub(super) fn is_inside(&self, path: &Path) -> bool {
        path.starts_with(self.boundary)
    }

    /// A script's folder, unless that is the whole workspace.
    pub(super) fn folder_to_watch(&self, script: &Path) -> Option<PathBuf> {
        let folder = script.parent()?;
        (!self.workspace.root.starts_with(folder)).then(|| folder.to_owned())
    }

    /// All that `written` names from any of `folders`. An unknown start stands for each of them.
    pub(super) fn find(&self, folders: &[PathBuf], written: &str) -> Vec<Arc<DirEntry>> {
        let relative = without_unknown_start(written);
        let is_pattern = wildcard::is_pattern(relative) || relative.contains([UNKNOWN, '{']);
        let mut found = Vec::new();
        for folder in folders {
            let path = without_dots(&folder.join(relative));
            if relative.is_empty() || !self.is_inside(&path) {
                continue;
            }
            found.extend(self.files().find(&path));
            if is_pattern {
                found.extend(self.matching(folder, relative));
            }
        }
        found
    }

    /// The same as [`Finder::find`], for the many words that are most likely no name at all.
    ///
    /// One listing of a folder rules those out, where asking the disk for each would be slow.
    pub(super) fn find_mention(&self, folders: &[PathBuf], written: &str) -> Vec<Arc<DirEntry>> {
        let relative = without_unknown_start(written).trim_start_matches("./");
        if relative.contains([UNKNOWN, '*', '?', '{']) {
            return Vec::new();
        }
        let first = relative.split('/').next().unwrap_or_default();
        let mut likely = folders.to_vec();
        if !matches!(first, "" | "..") {
            let first = OsString::from(first.to_ascii_lowercase());
            likely.retain(|folder| self.names_in(folder).contains(&first));
        }
        self.find(&likely, relative)
    }

    fn names_in(&self, folder: &Path) -> Arc<HashSet<OsString>> {
        let mut known = self.names.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(names) = known.get(folder) {
            return names.clone();
        }
        // Nothing can be run from a folder that cannot be listed or entered.
        let listing = self
            .files()
            .system()
            .list_unwatched(folder)
            .unwrap_or_default();
        let names: HashSet<OsString> = listing
            .iter()
            .map(|(name, _)| name.to_ascii_lowercase())
            .collect();
        known
            .entry(folder.to_owned())
            .or_insert(Arc::new(names))
            .clone()
    }

    /// The files that fit a pattern, in which an unknown part or `{a,b}` is taken for a star.
    fn matching(&self, folder: &Path, written: &str) -> Vec<Arc<DirEntry>> {
        let mut pattern = written.replace(UNKNOWN, "*");
        if let Some((before, rest)) = pattern.split_once('{')
            && let Some((_, after)) = rest.rsplit_once('}')
        {
            pattern = format!("{before}*{after}");
        }
        // A name that is all unknown would make a script of every file in the workspace.
        if written.starts_with(UNKNOWN) && Path::new(&pattern).extension().is_none() {
            return Vec::new();
        }
        let mut found = self.files().glob(folder, &pattern, self.boundary);
        found.retain(|entry| entry.is_file());
        found
    }

    /// The files under `folder` whose path ends with `ending`.
    pub(super) fn find_below(&self, folder: &Path, ending: &str) -> Vec<Arc<DirEntry>> {
        let tree = self.tree(folder);
        let entries = tree.found.iter().map(|(entry, _)| entry);
        // Comparing bytes first is much faster than comparing components.
        let alike = entries.filter(|entry| {
            entry
                .path
                .as_os_str()
                .as_encoded_bytes()
                .ends_with(ending.as_bytes())
        });
        alike
            .filter(|entry| entry.path.ends_with(ending))
            .cloned()
            .collect()
    }

    /// Everything under `folder`, apart from dependencies and further checkouts of the repository.
    pub(crate) fn tree(&self, folder: &Path) -> Arc<Walk> {
        let memory = || self.trees.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(tree) = memory().get(folder) {
            return tree.clone();
        }
        // A link that leads out is reported itself, and may lead to the whole disk.
        if self
            .files()
            .find(folder)
            .is_none_or(|entry| entry.outside.is_some())
        {
            return Arc::default();
        }
        let walk = self.files().walk_where(folder, Links::Stop, |inner| {
            !fs::holds_dependencies(inner.name()) && !self.workspace.is_linked_worktree(&inner.path)
        });
        let tree = Arc::new(walk.unwrap_or_else(|cause| Walk::of_unlistable(folder, cause)));
        memory().insert(folder.to_owned(), tree.clone());
        tree
    }

    /// The folders that [`Finder::tree`] could not list whole.
    pub(crate) fn gaps(&self) -> Vec<Gap> {
        let trees = self.trees.lock().unwrap_or_else(PoisonError::into_inner);
        trees.values().flat_map(|tree| tree.gaps.clone()).collect()
    }

    /// Whether a file is a program, by its name or its first line.
    pub(crate) fn is_program(&self, entry: &DirEntry) -> bool {
        self.language_of(entry).is_some()
    }

    /// The language that a file's name or first line gives it.
    pub(super) fn language_of(&self, entry: &DirEntry) -> Option<Language> {
        const LONGEST_FIRST_LINE: u64 = 256;
        if let Some(language) = PROGRAMS.language_of(&entry.path) {
            return Some(language);
        }
        if Format::of_path(&entry.path) != Format::Other {
            return None;
        }
        let start = self.files().read_start(entry, LONGEST_FIRST_LINE).ok()?;
        let start = String::from_utf8_lossy(&start);
        let mut words = without_bom(&start)
            .strip_prefix("#!")?
            .lines()
            .next()?
            .split_whitespace();
        let interpreter = words.find_map(|word| PROGRAMS.interpreter(word));
        Some(interpreter.map_or(Language::Shell, |interpreter| interpreter.language))
    }
}

/// `$ROOT/a.sh` gives `a.sh`, and `$NAME.sh` stays as it is.
pub(super) fn without_unknown_start(written: &str) -> &str {
    let rest = written.trim_start_matches(UNKNOWN);
    match rest.strip_prefix('/') {
        Some(relative) if rest.len() < written.len() => relative.trim_start_matches('/'),
        _ => written,
    }
}
