//! Everything under a folder, within the limits.

use std::collections::{HashSet, VecDeque};
use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;

use super::{DirEntry, Files, Kind};
use crate::base::limits;

/// Whether a walk enters folders that are links.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Links {
    Follow,
    Stop,
}

/// What a walk found.
#[derive(Default)]
pub struct Walk {
    /// All but the real folders, in byte order of path. Each has its depth, which is 0 in the top folder.
    pub found: Vec<(Arc<DirEntry>, usize)>,
    pub gaps: Vec<Gap>,
}

/// A folder that was not read whole.
#[derive(Clone, Debug)]
pub struct Gap {
    pub path: Arc<Path>,
    pub cause: String,
    /// The depth of what was missed.
    pub depth: usize,
}

impl Walk {
    /// The walk of a folder that could not be listed. One that is not there hides nothing.
    pub fn of_unlistable(folder: &Path, cause: ErrorKind) -> Self {
        let mut walk = Self::default();
        if !matches!(cause, ErrorKind::NotFound | ErrorKind::NotADirectory) {
            walk.add_gap(
                folder.into(),
                format!("the folder cannot be listed: {cause}"),
                0,
            );
        }
        walk
    }

    fn add_gap(&mut self, path: Arc<Path>, cause: String, depth: usize) {
        self.gaps.push(Gap { path, cause, depth });
    }
}

fn too_many_files() -> String {
    format!(
        "the folder holds more than muster's limit of {} files",
        limits::FILE_COUNT
    )
}

impl Files {
    /// Lists `top` and every folder under it. It fails only if `top` itself cannot be listed.
    pub fn walk(&self, top: &Path, links: Links) -> Result<Walk, ErrorKind> {
        self.walk_where(top, links, |_| true)
    }

    /// The same, entering only the folders for which `enters` holds.
    pub fn walk_where(
        &self,
        top: &Path,
        links: Links,
        enters: impl Fn(&DirEntry) -> bool,
    ) -> Result<Walk, ErrorKind> {
        self.list(top)?;
        let mut walk = Walk::default();
        let mut entered = HashSet::new();
        let mut seen = 0;
        // Links wait at the back, so that a folder reached both ways is listed under its real path.
        let mut waiting = VecDeque::from([(Arc::<Path>::from(top), 0)]);
        while let Some((folder, depth)) = waiting.pop_front() {
            if seen >= limits::FILE_COUNT {
                walk.add_gap(top.into(), too_many_files(), 1);
                break;
            }
            if links == Links::Follow && !entered.insert(self.real_path(&folder)) {
                continue;
            }
            if depth > limits::FOLDER_DEPTH {
                let cause = format!(
                    "the folder is deeper than muster's limit of {} levels",
                    limits::FOLDER_DEPTH
                );
                walk.add_gap(folder, cause, depth);
                continue;
            }
            let listing = match self.list(&folder) {
                Ok(listing) => listing,
                Err(cause) => {
                    walk.add_gap(
                        folder,
                        format!("the folder cannot be listed: {cause}"),
                        depth,
                    );
                    continue;
                }
            };
            if listing.left_out > 0 {
                walk.add_gap(folder, too_many_files(), depth);
            }
            seen += listing.entries.len();
            for entry in &listing.entries {
                if entry.kind == Kind::Folder && !enters(entry) {
                    continue;
                }
                if entry.kind == Kind::Folder && !entry.is_link {
                    waiting.push_front((entry.path.clone(), depth + 1));
                    continue;
                }
                if entry.kind == Kind::Folder && links == Links::Follow {
                    waiting.push_back((entry.path.clone(), depth + 1));
                }
                walk.found.push((entry.clone(), depth));
            }
        }
        walk.found
            .sort_by(|(a, _), (b, _)| a.path.as_os_str().cmp(b.path.as_os_str()));
        Ok(walk)
    }
}
