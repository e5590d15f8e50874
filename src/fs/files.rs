//! Bounded access to a [`FileSystem`], with each folder listed once and each file read once.

use super::dropped::{DroppedBody, Keep, Rereader};
use crate::base::platform;
use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, SystemTime};

use super::inventory::Inventory;
use super::{DirEntry, File, FileSystem, Kind, NameKind, ReadError, without_dots};
use crate::base::{limits, parallel};

/// A folder's entries, in byte order of name.
pub struct Listing {
    pub entries: Vec<Arc<DirEntry>>,
    /// How many more there were, past the limit.
    pub left_out: usize,
}

impl Listing {
    /// The entry with exactly this name.
    pub fn named(&self, name: &OsStr) -> Option<&Arc<DirEntry>> {
        let index = self
            .entries
            .binary_search_by(|entry| entry.name().cmp(name));
        index.ok().map(|index| &self.entries[index])
    }
}

/// What is known of one folder.
#[derive(Default)]
struct Folder {
    listing: Option<Result<Arc<Listing>, ErrorKind>>,
    /// Names that were asked for one by one. `None` is a name that is not there.
    probed: HashMap<OsString, Option<Arc<DirEntry>>>,
}

/// The view that this one replaced, from which unchanged files are taken over.
struct Earlier {
    listings: HashMap<PathBuf, Arc<Listing>>,
    opened: SystemTime,
}

/// One view of a file system. What it has seen does not change while it lasts.
pub struct Files {
    system: Arc<dyn FileSystem>,
    workspace: PathBuf,
    folders: Mutex<HashMap<PathBuf, Folder>>,
    bytes_left: AtomicU64,
    is_over_total: AtomicBool,
    has_several_readers: AtomicBool,
    keep: Keep,
    rereader: Arc<Rereader>,
    opened: SystemTime,
    earlier: Option<Earlier>,
    inventory: OnceLock<Inventory>,
}

impl Files {
    /// A view that has read nothing yet. Links are judged by whether they leave `workspace`.
    pub fn new(system: Arc<dyn FileSystem>, workspace: PathBuf) -> Self {
        Self {
            keep: Keep::Everything,
            rereader: Arc::new(Rereader::new(system.clone())),
            system,
            workspace,
            folders: Mutex::default(),
            bytes_left: AtomicU64::new(limits::TOTAL_BYTES),
            is_over_total: AtomicBool::new(false),
            has_several_readers: AtomicBool::new(false),
            opened: SystemTime::now(),
            earlier: None,
            inventory: OnceLock::new(),
        }
    }

    /// A fresh view that keeps only so much of each definition's file.
    pub fn keeping(&self, keep: Keep) -> Self {
        Self {
            keep,
            ..Self::new(self.system.clone(), self.workspace.clone())
        }
    }

    /// A fresh view that does not read again what has not changed.
    pub fn refreshed(&self, system: Arc<dyn FileSystem>) -> Self {
        let mut listings = HashMap::new();
        for (path, folder) in self.folders().iter() {
            if let Some(Ok(listing)) = &folder.listing {
                listings.insert(path.clone(), listing.clone());
            }
        }
        let earlier = Earlier {
            listings,
            opened: self.opened,
        };
        Self {
            earlier: Some(earlier),
            ..Self::new(system, self.workspace.clone())
        }
    }

    /// The file system behind the view.
    pub fn system(&self) -> &Arc<dyn FileSystem> {
        &self.system
    }

    /// The workspace's folder.
    pub fn top(&self) -> &Path {
        &self.workspace
    }

    /// The names of everything in the workspace. Its first use walks the whole tree, and must not be on a worker thread.
    pub fn inventory(&self) -> &Inventory {
        self.inventory
            .get_or_init(|| Inventory::take(&*self.system, &self.workspace))
    }

    /// Every path in the workspace that has been looked for or listed, whether or not it was there.
    pub fn asked(&self) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for (path, folder) in self
            .folders()
            .iter()
            .filter(|(path, _)| path.starts_with(&self.workspace))
        {
            paths.extend(folder.probed.keys().map(|name| path.join(name)));
            if folder.listing.is_some() {
                paths.push(path.clone());
            }
        }
        paths.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        paths
    }

    /// Whether a listing of `folder` has been asked for.
    pub fn was_listed(&self, folder: &Path) -> bool {
        self.folders()
            .get(folder)
            .is_some_and(|folder| folder.listing.is_some())
    }

    /// Whether some file was refused because of the limit on all files together.
    pub fn is_over_total(&self) -> bool {
        self.is_over_total.load(Ordering::Relaxed)
    }

    /// Whether some file had changed by the time that its dropped body was wanted.
    pub fn has_lost_a_body(&self) -> bool {
        self.rereader.has_met_a_change()
    }

    fn folders(&self) -> MutexGuard<'_, HashMap<PathBuf, Folder>> {
        self.folders.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `path` with every link resolved, if something is there.
    pub fn real_path(&self, path: &Path) -> Option<PathBuf> {
        self.system.real_path(path).ok()
    }

    /// Whether anything is at `path`, a dangling link included.
    pub fn exists(&self, path: &Path) -> bool {
        self.find(path).is_some()
    }

    /// What is at `path`, if anything.
    pub fn find(&self, path: &Path) -> Option<Arc<DirEntry>> {
        let folder = path.parent().unwrap_or(path);
        let name = path.file_name().unwrap_or_default();
        if let Some(known) = self.folders().get(folder) {
            if let Some(entry) = known.probed.get(name) {
                return entry.clone();
            }
            if let Some(Ok(listing)) = &known.listing
                && let Some(entry) = listing.named(name)
            {
                return Some(entry.clone());
            }
        }
        let entry = self.probe(path);
        // Another thread may have got there first, and its entry is then the one for all.
        let mut folders = self.folders();
        let probed = &mut folders.entry(folder.to_owned()).or_default().probed;
        probed.entry(name.to_owned()).or_insert(entry).clone()
    }

    fn probe(&self, path: &Path) -> Option<Arc<DirEntry>> {
        let kind = self.system.kind(path);
        let is_link = self.system.link_target(path).is_some();
        if !is_link && kind.as_ref().is_err_and(means_absent) {
            return None;
        }
        Some(new_entry(path, kind, is_link, self.escape(path)))
    }

    /// Where `path` really is, if that is out of the workspace, or of the folder above it that holds `path`.
    fn escape(&self, path: &Path) -> Option<PathBuf> {
        let boundary = self
            .workspace
            .ancestors()
            .find(|folder| path.starts_with(folder))?;
        let real = match self.real_path(path) {
            Some(real) => real,
            // A link that dangles here may lead somewhere on the next machine.
            None => {
                let folder = self.real_path(path.parent()?)?;
                without_dots(&folder.join(self.system.link_target(path)?))
            }
        };
        (!real.starts_with(boundary)).then_some(real)
    }

    /// The entries of a folder.
    pub fn list(&self, folder: &Path) -> Result<Arc<Listing>, ErrorKind> {
        let probed = match self.folders().get(folder) {
            Some(Folder {
                listing: Some(listing),
                ..
            }) => return listing.clone(),
            Some(known) => known.probed.clone(),
            None => HashMap::new(),
        };
        let listing = self
            .read_folder(folder, &probed)
            .map_err(|error| error.kind());
        let mut folders = self.folders();
        let known = folders.entry(folder.to_owned()).or_default();
        known.listing.get_or_insert(listing).clone()
    }

    fn read_folder(
        &self,
        folder: &Path,
        probed: &HashMap<OsString, Option<Arc<DirEntry>>>,
    ) -> io::Result<Arc<Listing>> {
        let mut names = self.system.list(folder)?;
        names.sort_unstable();
        let left_out = names.len().saturating_sub(limits::FILE_COUNT);
        names.truncate(limits::FILE_COUNT);

        let is_folder_outside = self.escape(folder).is_some();
        let earlier = self
            .earlier
            .as_ref()
            .and_then(|earlier| earlier.listings.get(folder));
        let entries = parallel::map(&names, parallel::MANY_FILES, |(name, name_kind)| {
            if let Some(Some(entry)) = probed.get(name) {
                return entry.clone();
            }
            let path = folder.join(name);
            let kind = self.system.kind(&path);
            let is_link = *name_kind == NameKind::Link;
            if is_link || is_folder_outside {
                let outside = self.escape(&path);
                return new_entry(&path, kind, is_link, outside);
            }
            match earlier.and_then(|listing| listing.named(name)) {
                Some(entry) if self.can_keep(entry, &kind) => entry.clone(),
                _ => new_entry(&path, kind, false, None),
            }
        });
        Ok(Arc::new(Listing { entries, left_out }))
    }

    /// Whether an entry of the earlier view is unchanged, and fits into this one's total.
    fn can_keep(&self, entry: &DirEntry, now: &io::Result<Kind>) -> bool {
        // A change just before that view was opened could have been followed by another in the same tick.
        const COARSEST_TICK: Duration = Duration::from_secs(2);
        let (Some(earlier), Ok(now), Some(Ok(file))) = (&self.earlier, now, entry.content.get())
        else {
            return false;
        };
        let Kind::File {
            changed: Some(changed),
            ..
        } = *now
        else {
            return false;
        };
        changed + COARSEST_TICK < earlier.opened
            && entry.kind == *now
            && !entry.is_link
            && entry.outside.is_none()
            && self.take(file.held_bytes())
    }

    /// The entries of a folder, or none if it cannot be listed.
    pub fn entries(&self, folder: &Path) -> Vec<Arc<DirEntry>> {
        match self.list(folder) {
            Ok(listing) => listing.entries.clone(),
            Err(_) => Vec::new(),
        }
    }

    /// Counts bytes against the total, and says whether they fit.
    fn take(&self, bytes: u64) -> bool {
        let taken = self
            .bytes_left
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| {
                left.checked_sub(bytes)
            });
        if taken.is_err() {
            self.is_over_total.store(true, Ordering::Relaxed);
        }
        taken.is_ok()
    }

    /// The text of an entry. It is read once, and kept.
    pub fn read(&self, entry: &DirEntry) -> Result<Arc<File>, ReadError> {
        entry.content.get_or_init(|| self.read_anew(entry)).clone()
    }

    /// Gives `parse` the whole of a definition's file, and returns its result with what is kept of the file.
    pub fn read_to_parse<T>(
        &self,
        entry: &DirEntry,
        parse: impl FnOnce(&Arc<File>) -> T,
    ) -> Result<(Arc<File>, T), ReadError> {
        // The next harness would only have to read the file again.
        let has_several_readers = self.has_several_readers.load(Ordering::Relaxed);
        if self.keep == Keep::Everything || has_several_readers || entry.content.get().is_some() {
            let file = self.read(entry)?;
            let parsed = parse(&file);
            return Ok((file, parsed));
        }
        let whole = self.read_anew(entry).inspect_err(|error| {
            entry.content.get_or_init(|| Err(error.clone()));
        })?;
        let parsed = parse(&whole);
        if self.keep == Keep::FrontmatterAndScans {
            // The file remembers both answers.
            whole.secrets();
            whole.has_hidden_text();
        }
        let body = DroppedBody::new(self.rereader.clone(), entry.kind);
        // A file that has grown since its size was taken could not be recognised again.
        let is_as_listed = whole.raw().len() as u64 == entry.size();
        let kept = whole
            .without_body(body)
            .filter(|_| is_as_listed)
            .map_or(whole, Arc::new);
        entry.content.get_or_init(|| Ok(kept.clone()));
        Ok((kept, parsed))
    }

    /// Says how many harnesses will read the files. If several do, they share the parse of each one's frontmatter.
    pub fn expect_readers(&self, count: usize) {
        self.has_several_readers.store(count > 1, Ordering::Relaxed);
    }

    fn read_anew(&self, entry: &DirEntry) -> Result<Arc<File>, ReadError> {
        if entry.size() <= limits::FILE_BYTES && !self.take(entry.size()) {
            return Err(ReadError::OverTotal);
        }
        let mut file = File::new(
            entry.path.clone(),
            self.read_bytes(entry, limits::FILE_BYTES)?,
        );
        file.is_outside = entry.outside.is_some();
        file.yaml_memo = self
            .has_several_readers
            .load(Ordering::Relaxed)
            .then(Box::default);
        if !self.take(file.held_bytes().saturating_sub(entry.size())) {
            return Err(ReadError::OverTotal);
        }
        Ok(Arc::new(file))
    }

    /// The file at `path`, or `None` if it is absent or cannot be read.
    pub fn text(&self, path: &Path) -> Option<Arc<File>> {
        self.read(&*self.find(path)?).ok()
    }

    /// All of a file of at most `max` bytes, without keeping it or counting it against the total.
    pub fn read_bytes(&self, entry: &DirEntry, max: u64) -> Result<Vec<u8>, ReadError> {
        if entry.size() > max {
            return Err(ReadError::TooLarge);
        }
        // The file may have grown since its size was taken.
        let bytes = self.read_start(entry, max + 1)?;
        if bytes.len() as u64 > max {
            return Err(ReadError::TooLarge);
        }
        Ok(bytes)
    }

    /// The first `max` bytes of a file.
    pub fn read_start(&self, entry: &DirEntry, max: u64) -> Result<Vec<u8>, ReadError> {
        match entry.kind {
            Kind::File { size, .. } => self
                .system
                .read(&entry.path, size, max)
                .map_err(|error| ReadError::Io(error.to_string())),
            Kind::Folder => Err(ReadError::Folder),
            Kind::Special => Err(ReadError::Special),
            Kind::Dangling => Err(ReadError::Dangling),
        }
    }
}

fn means_absent(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::NotFound
            | ErrorKind::NotADirectory
            | ErrorKind::InvalidFilename
            | ErrorKind::InvalidInput
    )
}

fn new_entry(
    path: &Path,
    kind: io::Result<Kind>,
    is_link: bool,
    outside: Option<PathBuf>,
) -> Arc<DirEntry> {
    let mut content = OnceLock::new();
    let kind = match kind {
        Ok(kind) => kind,
        Err(error) if is_link && error.kind() != ErrorKind::PermissionDenied => Kind::Dangling,
        // Something is there that cannot be examined. Reading it gives the reason.
        Err(error) => {
            content = OnceLock::from(Err(ReadError::Io(error.to_string())));
            Kind::file_of_size(0)
        }
    };
    Arc::new(DirEntry {
        // Paths of entries are compared as bytes, so each must have only one spelling.
        path: platform::with_own_separators(path).into(),
        kind,
        is_link,
        outside,
        content,
    })
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use crate::fs::Disk;

    fn read_first(files: &Files, folder: &Path) -> Arc<File> {
        files.read(&files.entries(folder)[0]).unwrap()
    }

    #[test]
    fn a_file_kept_across_a_refresh_still_counts_against_the_total() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.md"), b"caf\xE9").unwrap();
        let mut before = Files::new(Arc::new(Disk), folder.path().canonicalize().unwrap());
        before.opened += Duration::from_secs(60);
        let file = read_first(&before, folder.path());
        let after = before.refreshed(Arc::new(Disk));
        assert!(Arc::ptr_eq(&file, &read_first(&after, folder.path())));
        assert_eq!(
            after.bytes_left.into_inner(),
            before.bytes_left.into_inner()
        );
    }
}
