//! The disk, watched wherever it is looked at.
//!
//! Each folder is watched before it is read, so no edit can fall between reading and watching.

use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::{Disk, FileSystem, Kind, NameKind};

/// What the watcher has to say.
pub enum Notice {
    Changed(PathBuf),
    /// Changes will be missed, for this reason.
    Blind(String),
}

/// The names in one folder whose changes matter.
enum Interest {
    Names(HashSet<OsString>),
    /// The folder was listed, so any name does.
    Everything,
}

#[derive(Default)]
struct Interests(RwLock<HashMap<PathBuf, Interest>>);

impl Interests {
    fn covers(&self, path: &Path) -> bool {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
            return true;
        };
        let interests = self.0.read().unwrap_or_else(PoisonError::into_inner);
        match interests.get(folder) {
            None => false,
            Some(Interest::Everything) => true,
            Some(Interest::Names(names)) => names.contains(name),
        }
    }

    /// Adds one name in `folder`, or all of them. Returns whether the folder is new.
    fn add(&self, folder: &Path, name: Option<&OsStr>) -> bool {
        let mut interests = self.0.write().unwrap_or_else(PoisonError::into_inner);
        let is_new = !interests.contains_key(folder);
        let interest = interests
            .entry(folder.to_owned())
            .or_insert_with(|| Interest::Names(HashSet::new()));
        match (interest, name) {
            (Interest::Names(names), Some(name)) => {
                names.insert(name.to_owned());
            }
            (interest, None) => *interest = Interest::Everything,
            (Interest::Everything, Some(_)) => {}
        }
        is_new
    }
}

/// The disk, which reports changes to whatever has been looked at through it.
pub(crate) struct Watched {
    watcher: Option<Mutex<RecommendedWatcher>>,
    interests: Arc<Interests>,
    report: Arc<dyn Fn(Notice) + Send + Sync>,
}

impl Watched {
    /// `report` is called on another thread.
    pub(crate) fn new(report: impl Fn(Notice) + Send + Sync + 'static) -> Self {
        let interests = Arc::<Interests>::default();
        let report: Arc<dyn Fn(Notice) + Send + Sync> = Arc::new(report);
        let watcher = match start_watcher(interests.clone(), report.clone()) {
            Ok(watcher) => Some(Mutex::new(watcher)),
            Err(error) => {
                report(Notice::Blind(error.to_string()));
                None
            }
        };
        Self {
            watcher,
            interests,
            report,
        }
    }

    /// Watches for `path` itself, and for each folder on the way to it, which may appear or be renamed.
    fn watch(&self, path: &Path) {
        if let Some(folder) = path.parent()
            && !self.interests.covers(path)
        {
            self.watch_in(folder, path.file_name());
        }
    }

    fn watch_in(&self, folder: &Path, name: Option<&OsStr>) {
        self.watch(folder);
        let is_new = self.interests.add(folder, name);
        let Some(watcher) = self.watcher.as_ref().filter(|_| is_new && folder.is_dir()) else {
            return;
        };
        let mut watcher = watcher.lock().unwrap_or_else(PoisonError::into_inner);
        // Any other failure is about one folder, which then cannot be read either.
        if let Err(error) = watcher.watch(folder, RecursiveMode::NonRecursive)
            && matches!(error.kind, notify::ErrorKind::MaxFilesWatch)
        {
            (self.report)(Notice::Blind(error.set_paths(Vec::new()).to_string()));
        }
    }
}

fn start_watcher(
    interests: Arc<Interests>,
    report: Arc<dyn Fn(Notice) + Send + Sync>,
) -> notify::Result<RecommendedWatcher> {
    let config = Config::default().with_event_kinds(EventKindMask::CORE);
    RecommendedWatcher::new(
        move |event: notify::Result<notify::Event>| {
            let Ok(event) = event else { return };
            // A rename has two paths, and the last is the new one.
            if let Some(path) = event.paths.iter().rfind(|path| interests.covers(path)) {
                report(Notice::Changed(path.clone()));
            } else if event.need_rescan() {
                report(Notice::Changed(PathBuf::new()));
            }
        },
        config,
    )
}

impl FileSystem for Watched {
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, NameKind)>> {
        self.watch_in(folder, None);
        Disk.list(folder)
    }

    fn list_unwatched(&self, folder: &Path) -> io::Result<Vec<(OsString, NameKind)>> {
        Disk.list(folder)
    }

    fn kind(&self, path: &Path) -> io::Result<Kind> {
        self.watch(path);
        Disk.kind(path)
    }

    fn link_target(&self, path: &Path) -> Option<PathBuf> {
        Disk.link_target(path)
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        let real = Disk.real_path(path)?;
        // An edit to a link's target raises no event where the link is.
        if real != path {
            self.watch(&real);
        }
        Ok(real)
    }

    fn read(&self, path: &Path, size: u64, max: u64) -> io::Result<Vec<u8>> {
        Disk.read(path, size, max)
    }
}
