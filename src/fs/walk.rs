//! Everything under a folder, within the limits.

use std::collections::{HashSet, VecDeque};
use std::io;
use std::path::Path;
use std::sync::Arc;

use super::{DirEntry, Files, Kind};
use crate::base::limits;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Links {
    Follow,
    Stop,
}

#[derive(Default)]
pub struct Walk {
    /// All but the real folders, in byte order of path, each with the number of folders between it and the top.
    pub found: Vec<(Arc<DirEntry>, usize)>,
    /// Folders that were not read whole, with the cause and their depth. The top has depth 0.
    pub gaps: Vec<(Arc<Path>, String, usize)>,
}

impl Files {
    pub fn walk(&self, top: &Path, links: Links) -> Result<Walk, io::ErrorKind> {
        self.list(top)?;
        let mut walk = Walk::default();
        let mut entered = HashSet::new();
        let mut seen = 0;
        let too_many = || {
            format!(
                "holds more than muster's limit of {} files",
                limits::FILE_COUNT
            )
        };
        // Links wait at the back, so that a folder reached both ways is listed under its real path.
        let mut waiting = VecDeque::from([(Arc::<Path>::from(top), 0)]);
        while let Some((folder, depth)) = waiting.pop_front() {
            if seen >= limits::FILE_COUNT {
                walk.gaps.push((top.into(), too_many(), 1));
                break;
            }
            if links == Links::Follow && !entered.insert(self.real_path(&folder)) {
                continue;
            }
            if depth > limits::FOLDER_DEPTH {
                walk.gaps.push((
                    folder,
                    format!(
                        "deeper than muster's limit of {} folders",
                        limits::FOLDER_DEPTH
                    ),
                    depth,
                ));
                continue;
            }
            let listing = match self.list(&folder) {
                Ok(listing) => listing,
                Err(cause) => {
                    walk.gaps
                        .push((folder, format!("cannot be listed: {cause}"), depth));
                    continue;
                }
            };
            if listing.left_out > 0 {
                walk.gaps.push((folder, too_many(), depth));
            }
            seen += listing.entries.len();
            for found in &listing.entries {
                match (found.kind, found.is_link, links) {
                    (Kind::Folder, false, _) => waiting.push_front((found.path.clone(), depth + 1)),
                    (Kind::Folder, true, Links::Follow) => {
                        waiting.push_back((found.path.clone(), depth + 1))
                    }
                    _ => {}
                }
                if found.kind != Kind::Folder || found.is_link {
                    walk.found.push((found.clone(), depth));
                }
            }
        }
        walk.found
            .sort_by(|(a, _), (b, _)| a.path.as_os_str().cmp(b.path.as_os_str()));
        Ok(walk)
    }
}
