//! The disk, watched wherever it is looked at.
//!
//! Each folder is watched before it is read, so no edit can fall between reading and watching.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, RwLock};

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::{Disk, FileSystem, Kind};

pub enum Notice {
    Changed(PathBuf),
    /// Changes will be missed, for this reason.
    Blind(String),
}

/// For each folder, the names that matter in it. `None` is all of them.
type Interests = HashMap<OsString, Option<HashSet<OsString>>>;

pub struct Watched {
    watcher: Mutex<Option<RecommendedWatcher>>,
    interests: Arc<RwLock<Interests>>,
    notify: Arc<dyn Fn(Notice) + Send + Sync>,
}

fn matters(interests: &RwLock<Interests>, path: &Path) -> bool {
    let (Some(folder), Some(name), Ok(interests)) =
        (path.parent(), path.file_name(), interests.read())
    else {
        return true;
    };
    interests
        .get(folder.as_os_str())
        .is_some_and(|names| names.as_ref().is_none_or(|names| names.contains(name)))
}

impl Watched {
    pub fn new(notify: impl Fn(Notice) + Send + Sync + 'static) -> Self {
        let (interests, notify) = (Arc::<RwLock<Interests>>::default(), Arc::new(notify));
        let (known, tell) = (interests.clone(), notify.clone());
        let handler = move |event: notify::Result<notify::Event>| {
            let Ok(event) = event else { return };
            let path = event
                .paths
                .iter()
                .rfind(|path| matters(&known, path))
                .cloned();
            path.or(event.need_rescan().then(PathBuf::new))
                .into_iter()
                .for_each(|path| tell(Notice::Changed(path)));
        };
        let watcher = RecommendedWatcher::new(
            handler,
            Config::default().with_event_kinds(EventKindMask::CORE),
        );
        let watcher = watcher
            .map_err(|error| notify(Notice::Blind(error.to_string())))
            .ok();
        Self {
            watcher: Mutex::new(watcher),
            interests,
            notify,
        }
    }

    /// Watches for `path` itself, and for each folder on the way to it, which may appear or be renamed.
    fn watch(&self, path: &Path) {
        if let Some((folder, name)) = path
            .parent()
            .zip(path.file_name())
            .filter(|_| !matters(&self.interests, path))
        {
            self.watch_in(folder, Some(name.to_owned()));
        }
    }

    fn watch_in(&self, folder: &Path, name: Option<OsString>) {
        self.watch(folder);
        let Ok(mut interests) = self.interests.write() else {
            return;
        };
        let is_new = !interests.contains_key(folder.as_os_str());
        match (
            interests
                .entry(folder.into())
                .or_insert(Some(HashSet::new())),
            name,
        ) {
            (Some(names), Some(name)) => _ = names.insert(name),
            (names, None) => *names = None,
            (None, _) => {}
        }
        drop(interests);
        if is_new && folder.is_dir() {
            let outcome = self.watcher.lock().ok().and_then(|mut watcher| {
                Some(watcher.as_mut()?.watch(folder, RecursiveMode::NonRecursive))
            });
            if let Some(Err(
                error @ notify::Error {
                    kind: notify::ErrorKind::MaxFilesWatch,
                    ..
                },
            )) = outcome
            {
                (self.notify)(Notice::Blind(error.set_paths(Vec::new()).to_string()));
            }
        }
    }
}

impl FileSystem for Watched {
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, bool)>> {
        self.watch_in(folder, None);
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
        // An edit to a link's target raises no event where the link is.
        Disk.real_path(path)
            .inspect(|real| _ = (real != path).then(|| self.watch(real)))
    }

    fn read(&self, path: &Path, size: u64, max: u64) -> io::Result<Vec<u8>> {
        Disk.read(path, size, max)
    }
}
