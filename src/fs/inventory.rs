//! The names of everything in the workspace, from one walk that obeys no ignore file.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::any_case::fold_case;
use super::walk::Gap;
use super::{FileSystem, NameKind};
use crate::base::{limits, parallel};
use crate::text::counted;

/// Folders that a package manager or an interpreter fills.
const DEPENDENCY_FOLDERS: [&str; 10] = [
    ".git",
    ".gradle",
    ".terraform",
    ".tox",
    ".venv",
    "__pycache__",
    "bower_components",
    "node_modules",
    "site-packages",
    "venv",
];

/// Folders that a build fills, or that hold copies of other projects.
const BUILD_FOLDERS: [&str; 6] = [".next", "Pods", "build", "dist", "target", "vendor"];

/// Whether a folder of this name holds installed dependencies, or git's own files.
pub(crate) fn holds_dependencies(name: &OsStr) -> bool {
    DEPENDENCY_FOLDERS.iter().any(|known| name == *known)
}

/// Whether a folder of this name is filled by an install or a build.
pub(crate) fn is_generated_folder(name: &OsStr) -> bool {
    holds_dependencies(name) || BUILD_FOLDERS.iter().any(|known| name == *known)
}

/// Every folder of the workspace, with the names in it. No link is followed.
#[derive(Default)]
pub struct Inventory {
    /// Nearest first, and then in order of path.
    folders: Vec<(PathBuf, Vec<(OsString, NameKind)>)>,
    /// The dependency and build folders, which were not entered.
    pub skipped: Vec<PathBuf>,
    pub gaps: Vec<Gap>,
}

impl Inventory {
    /// Lists one level of folders at a time, each level in parallel.
    pub(super) fn take(system: &dyn FileSystem, top: &Path) -> Self {
        let mut inventory = Self::default();
        let mut level = vec![top.to_owned()];
        let mut seen = 0;
        for depth in 0.. {
            if level.is_empty() {
                break;
            }
            if seen > limits::WORKSPACE_NAMES || depth > limits::FOLDER_DEPTH {
                let cause = format!(
                    "the search for subprojects stopped here and in {}, at muster's limit of {} files or {} levels",
                    counted(level.len() - 1, "other folder"),
                    limits::WORKSPACE_NAMES,
                    limits::FOLDER_DEPTH
                );
                inventory.add_gap(&level[0], cause, depth);
                break;
            }
            let listings = parallel::map(&level, parallel::MANY_FILES, |folder| {
                system.list_unwatched(folder)
            });
            for (folder, listing) in std::mem::take(&mut level).into_iter().zip(listings) {
                match listing {
                    Ok(names) => {
                        seen += names.len();
                        inventory.add_folder(folder, names, &mut level);
                    }
                    Err(error) => {
                        let cause = format!("the folder cannot be listed: {}", error.kind());
                        inventory.add_gap(&folder, cause, depth);
                    }
                }
            }
        }
        inventory
    }

    fn add_folder(
        &mut self,
        folder: PathBuf,
        names: Vec<(OsString, NameKind)>,
        next_level: &mut Vec<PathBuf>,
    ) {
        let mut subfolders: Vec<&OsString> = names
            .iter()
            .filter(|(_, kind)| *kind == NameKind::Folder)
            .map(|(name, _)| name)
            .collect();
        subfolders.sort_unstable();
        for name in subfolders {
            if !is_generated_folder(name) {
                next_level.push(folder.join(name));
            } else if name != ".git" {
                self.skipped.push(folder.join(name));
            }
        }
        self.folders.push((folder, names));
    }

    fn add_gap(&mut self, folder: &Path, cause: String, depth: usize) {
        self.gaps.push(Gap {
            path: folder.into(),
            cause,
            depth,
        });
    }

    /// The folders that hold any of `wanted`, in any letter case. Of a path, only the first name counts.
    pub fn folders_with(&self, wanted: &[&str]) -> Vec<&Path> {
        let firsts: Vec<&str> = wanted
            .iter()
            .filter_map(|path| path.split('/').next())
            .collect();
        self.folders_where(|name| firsts.iter().any(|first| is_same_name(name, first)))
    }

    /// The folders that hold a name for which `is_wanted` holds.
    pub fn folders_where(&self, is_wanted: impl Fn(&OsStr) -> bool) -> Vec<&Path> {
        let holders = self
            .folders
            .iter()
            .filter(|(_, names)| names.iter().any(|(name, _)| is_wanted(name)));
        holders.map(|(folder, _)| folder.as_path()).collect()
    }
}

fn is_same_name(name: &OsStr, ascii: &str) -> bool {
    // A letter that only folds to an ASCII one takes more bytes.
    name.eq_ignore_ascii_case(ascii)
        || (name.len() > ascii.len()
            && !name.is_ascii()
            && fold_case(name) == fold_case(ascii.as_ref()))
}
