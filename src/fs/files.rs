//! Bounded access to a [`FileSystem`], with each folder listed once and each file read once.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::fmt;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};
use std::time::{Duration, SystemTime};

use super::{File, FileSystem, Kind};
use crate::base::limits;
use crate::base::parallel;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ReadError {
    Folder,
    Special,
    Dangling,
    TooLarge,
    OverTotal,
    Io(String),
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Folder => f.write_str("a folder, not a file"),
            Self::Special => {
                f.write_str("a named pipe, socket or device, which muster does not open")
            }
            Self::Dangling => f.write_str("a link that leads nowhere or in a circle"),
            Self::TooLarge => write!(
                f,
                "larger than muster's limit of {} MiB a file",
                limits::FILE_BYTES >> 20
            ),
            Self::OverTotal => write!(
                f,
                "past muster's limit of {} MiB for all files",
                limits::TOTAL_BYTES >> 20
            ),
            Self::Io(cause) => write!(f, "cannot be read: {cause}"),
        }
    }
}

/// Something that exists at a path.
#[derive(Debug)]
pub struct DirEntry {
    pub path: Arc<Path>,
    pub kind: Kind,
    pub is_link: bool,
    /// Where links on the way lead, when that is out of the workspace.
    pub outside: Option<PathBuf>,
    reserved: OnceLock<bool>,
    content: OnceLock<Result<Arc<File>, ReadError>>,
}

impl DirEntry {
    pub fn name(&self) -> &OsStr {
        self.path.file_name().unwrap_or_default()
    }

    pub fn is_file(&self) -> bool {
        matches!(self.kind, Kind::File { .. })
    }

    /// Whether it is unchanged. A change just before `opened` could have been followed by another in the same tick.
    fn is_still(&self, now: Kind, opened: SystemTime) -> bool {
        const COARSEST_TICK: Duration = Duration::from_secs(2);
        let is_settled = matches!(now, Kind::File { changed: Some(changed), .. } if changed + COARSEST_TICK < opened);
        is_settled
            && self.kind == now
            && !self.is_link
            && self.outside.is_none()
            && matches!(self.content.get(), Some(Ok(_)))
    }

    fn held_bytes(&self) -> u64 {
        self.content
            .get()
            .and_then(|read| read.as_ref().ok())
            .map_or(0, |file| self.size() + extra_bytes(file))
    }

    pub fn size(&self) -> u64 {
        if let Kind::File { size, .. } = self.kind {
            size
        } else {
            0
        }
    }
}

/// Bytes that are not UTF-8 are kept beside their text, which is up to three times as long.
fn extra_bytes(file: &File) -> u64 {
    file.first_bad_byte().map_or(0, |_| file.raw().len() as u64)
}

/// A folder's entries in byte order of name.
pub struct Listing {
    pub entries: Vec<Arc<DirEntry>>,
    /// How many more there were, past the limit.
    pub left_out: usize,
}

impl Listing {
    pub fn named(&self, name: &OsStr) -> Option<&Arc<DirEntry>> {
        self.entries
            .binary_search_by(|found| found.name().cmp(name))
            .ok()
            .map(|at| &self.entries[at])
    }
}

#[derive(Default)]
struct Folder {
    listing: Option<Result<Arc<Listing>, io::ErrorKind>>,
    probed: HashMap<OsString, Option<Arc<DirEntry>>>,
}

pub struct Files {
    tree: Arc<dyn FileSystem>,
    workspace: PathBuf,
    folders: Mutex<HashMap<PathBuf, Folder>>,
    bytes_left: AtomicU64,
    opened: SystemTime,
    /// The listings of the view before this one, and when that was opened.
    earlier: Option<(HashMap<PathBuf, Arc<Listing>>, SystemTime)>,
}

impl Files {
    pub fn new(tree: Arc<dyn FileSystem>, workspace: PathBuf) -> Self {
        let bytes_left = AtomicU64::new(limits::TOTAL_BYTES);
        Self {
            tree,
            workspace,
            folders: Mutex::default(),
            bytes_left,
            opened: SystemTime::now(),
            earlier: None,
        }
    }

    /// A fresh view that does not read again what has not changed.
    pub fn refreshed(&self, tree: Arc<dyn FileSystem>) -> Self {
        let listings = self
            .folders()
            .iter()
            .filter_map(|(path, folder)| Some((path.clone(), folder.listing.clone()?.ok()?)))
            .collect();
        Self {
            earlier: Some((listings, self.opened)),
            ..Self::new(tree, self.workspace.clone())
        }
    }

    pub fn tree(&self) -> &Arc<dyn FileSystem> {
        &self.tree
    }

    fn folders(&self) -> MutexGuard<'_, HashMap<PathBuf, Folder>> {
        self.folders
            .lock()
            .unwrap_or_else(|poisoned| poisoned.into_inner())
    }

    pub fn real_path(&self, path: &Path) -> Option<PathBuf> {
        self.tree.real_path(path).ok()
    }

    /// What is at `path`, if anything.
    pub fn find(&self, path: &Path) -> Option<Arc<DirEntry>> {
        let (folder, name) = (
            path.parent().unwrap_or(path),
            path.file_name().unwrap_or_default(),
        );
        if let Some(known) = self.folders().get(folder) {
            if let Some(found) = known.probed.get(name) {
                return found.clone();
            }
            if let Some(Ok(listing)) = &known.listing
                && let Some(found) = listing.named(name)
            {
                return Some(found.clone());
            }
        }
        let (kind, is_link) = (self.tree.kind(path), self.tree.link_target(path).is_some());
        let absent = |error: &io::Error| {
            use io::ErrorKind::{InvalidFilename, InvalidInput, NotADirectory, NotFound};
            matches!(
                error.kind(),
                NotFound | NotADirectory | InvalidFilename | InvalidInput
            )
        };
        let found = (is_link || !kind.as_ref().is_err_and(absent))
            .then(|| self.found(path.into(), kind, is_link, true));
        self.folders()
            .entry(folder.to_owned())
            .or_default()
            .probed
            .entry(name.to_owned())
            .or_insert(found)
            .clone()
    }

    pub fn exists(&self, path: &Path) -> bool {
        self.find(path).is_some()
    }

    fn found(
        &self,
        path: Arc<Path>,
        kind: io::Result<Kind>,
        is_link: bool,
        linked: bool,
    ) -> Arc<DirEntry> {
        let content = OnceLock::new();
        let kind = kind.unwrap_or_else(|error| {
            if is_link && error.kind() != io::ErrorKind::PermissionDenied {
                return Kind::Dangling;
            }
            content.get_or_init(|| Err(ReadError::Io(error.to_string())));
            Kind::File {
                size: 0,
                changed: None,
            }
        });
        let outside = (linked || is_link).then(|| self.escape(&path)).flatten();
        Arc::new(DirEntry {
            path,
            kind,
            is_link,
            outside,
            reserved: OnceLock::new(),
            content,
        })
    }

    /// Where `path` really is, if that is out of the workspace, or of the folder above it that holds `path`.
    fn escape(&self, path: &Path) -> Option<PathBuf> {
        let boundary = self
            .workspace
            .ancestors()
            .find(|folder| path.starts_with(folder))?;
        let real = self.real_path(path).or_else(|| {
            // A link that dangles here may lead somewhere on the next machine.
            Some(super::without_dots(
                &self
                    .real_path(path.parent()?)?
                    .join(self.tree.link_target(path)?),
            ))
        })?;
        (!real.starts_with(boundary)).then_some(real)
    }

    pub fn list(&self, folder: &Path) -> Result<Arc<Listing>, io::ErrorKind> {
        let probed = match self.folders().get(folder) {
            Some(Folder {
                listing: Some(listing),
                ..
            }) => return listing.clone(),
            Some(known) => known.probed.clone(),
            None => HashMap::new(),
        };
        let listing = self
            .tree
            .list(folder)
            .map_err(|error| error.kind())
            .map(|mut names| {
                names.sort_unstable();
                let left_out = names.len().saturating_sub(limits::FILE_COUNT);
                names.truncate(limits::FILE_COUNT);
                let linked = self.escape(folder).is_some();
                let earlier = self
                    .earlier
                    .as_ref()
                    .and_then(|(listings, opened)| Some((listings.get(folder)?, *opened)));
                let entries = parallel::map(&names, parallel::MANY_FILES, |(name, is_link)| {
                    probed.get(name).cloned().flatten().unwrap_or_else(|| {
                        let path = folder.join(name);
                        let kind = self.tree.kind(&path);
                        let before = earlier
                            .filter(|_| !is_link && !linked)
                            .and_then(|(listing, opened)| Some((listing.named(name)?, opened)));
                        match before
                            .filter(|(found, opened)| {
                                kind.as_ref()
                                    .is_ok_and(|kind| found.is_still(*kind, *opened))
                            })
                            .filter(|(found, _)| self.take(found.held_bytes()))
                        {
                            Some((found, _)) => found.clone(),
                            None => self.found(path.into(), kind, *is_link, linked),
                        }
                    })
                });
                Arc::new(Listing { entries, left_out })
            });
        self.folders()
            .entry(folder.to_owned())
            .or_default()
            .listing
            .get_or_insert(listing)
            .clone()
    }

    /// The entries of a folder, or none if it cannot be listed.
    pub fn entries(&self, folder: &Path) -> Vec<Arc<DirEntry>> {
        self.list(folder)
            .map(|listing| listing.entries.clone())
            .unwrap_or_default()
    }

    /// Counts a file against the total. Doing so in order, before reading in parallel, keeps results repeatable.
    pub fn reserve(&self, found: &DirEntry) -> bool {
        let size = if found.size() > limits::FILE_BYTES {
            0
        } else {
            found.size()
        };
        *found.reserved.get_or_init(|| self.take(size))
    }

    fn take(&self, bytes: u64) -> bool {
        self.bytes_left
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| {
                left.checked_sub(bytes)
            })
            .is_ok()
    }

    pub fn read(&self, found: &DirEntry) -> Result<Arc<File>, ReadError> {
        let read = || {
            if !self.reserve(found) {
                return Err(ReadError::OverTotal);
            }
            let bytes = self.read_bytes(found, limits::FILE_BYTES)?;
            let leads_to_secrets = found.is_link
                && self
                    .real_path(&found.path)
                    .is_some_and(|real| super::is_private(&real));
            let file = File::new(
                found.path.clone(),
                bytes,
                found.outside.is_some() || leads_to_secrets,
            );
            if self.take(extra_bytes(&file)) {
                Ok(Arc::new(file))
            } else {
                Err(ReadError::OverTotal)
            }
        };
        found.content.get_or_init(read).clone()
    }

    /// The file at `path`, or `None` if it is absent or cannot be read.
    pub fn text(&self, path: &Path) -> Option<Arc<File>> {
        self.read(&*self.find(path)?).ok()
    }

    /// Reads without keeping the content or counting it against the total.
    pub fn read_bytes(&self, found: &DirEntry, max: u64) -> Result<Vec<u8>, ReadError> {
        if found.size() > max {
            return Err(ReadError::TooLarge);
        }
        let bytes = self.read_start(found, max + 1)?;
        if bytes.len() as u64 > max {
            Err(ReadError::TooLarge)
        } else {
            Ok(bytes)
        }
    }

    /// The first `most` bytes.
    pub fn read_start(&self, found: &DirEntry, max: u64) -> Result<Vec<u8>, ReadError> {
        match found.kind {
            Kind::File { size, .. } => self
                .tree
                .read(&found.path, size, max)
                .map_err(|e| ReadError::Io(e.to_string())),
            Kind::Folder => Err(ReadError::Folder),
            Kind::Special => Err(ReadError::Special),
            Kind::Dangling => Err(ReadError::Dangling),
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use crate::fs::Disk;

    #[test]
    fn a_file_kept_across_a_refresh_still_counts_against_the_total() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.md"), b"caf\xE9").unwrap();
        let read = |files: &Files| files.read(&files.entries(folder.path())[0]).unwrap();
        let mut before = Files::new(Arc::new(Disk), folder.path().canonicalize().unwrap());
        before.opened += Duration::from_secs(60);
        let file = read(&before);
        let after = before.refreshed(Arc::new(Disk));
        assert!(Arc::ptr_eq(&file, &read(&after)));
        assert_eq!(
            after.bytes_left.into_inner(),
            before.bytes_left.into_inner()
        );
    }
}
