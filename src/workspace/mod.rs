//! What is being inspected: the folder, the home, the repository and the options.

mod checkout;
mod fetched;
mod flag;
mod location;
mod repository;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use self::checkout::Checkout;
use crate::base::environment::Environment;
use crate::base::error::{Error, Result};
use crate::base::parallel;
use crate::base::platform::Os;
use crate::fs::{Demo, FileSystem, Files, Keep, Kind};

pub(crate) use fetched::FetchedReply;
pub use flag::Flags;
pub(crate) use flag::{Flag, Takes};
pub(crate) use location::Location;

/// A folder in which a harness would be started, with all that surrounds it.
#[derive(Clone)]
pub struct Workspace {
    pub environment: Arc<Environment>,
    /// The folder. It is absolute, with links resolved, as a harness started there sees it.
    pub root: PathBuf,
    pub files: Arc<Files>,
    /// Trust as a what-if. `None` follows each harness's own store.
    pub trust: Option<bool>,
    pub flags: Arc<Flags>,
    pub remote: Arc<FetchedReply>,
    /// Whether the files are embedded, so that nothing can be written or watched.
    pub is_demo: bool,
    pub extent: Extent,
    home: Option<PathBuf>,
    checkout: Arc<OnceLock<Checkout>>,
}

/// How much of the tree is being looked at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// What a harness reads when it starts in the folder.
    Harness,
    /// That and all that the subfolders hold, for a review.
    WholeTree,
    /// One subfolder of such a review. What lies above and below it is examined apart.
    Subfolder,
}

impl Workspace {
    /// Opens the folder `root`, which may be relative to the current folder.
    pub fn new(environment: Environment, system: Arc<dyn FileSystem>, root: &Path) -> Result<Self> {
        let action = format!("cannot open the workspace {}", root.display());
        let root = system
            .real_path(&environment.absolute(root))
            .map_err(Error::during(&action))?;
        if system.kind(&root).ok() != Some(Kind::Folder) {
            return Err(Error::new(format!("{action}: it is not a folder")));
        }
        Ok(Self {
            home: environment.home(),
            environment: Arc::new(environment),
            files: Arc::new(Files::new(system, root.clone())),
            root,
            trust: None,
            flags: Arc::default(),
            remote: Arc::default(),
            is_demo: false,
            extent: Extent::Harness,
            checkout: Arc::default(),
        })
    }

    /// The built-in example.
    pub fn demo() -> Result<Self> {
        let variables = [("HOME".into(), Demo::HOME.into())];
        let environment = Environment::new(Os::Linux, Demo::WORKSPACE.into(), variables);
        let mut demo = Self::new(environment, Arc::new(Demo), Path::new(Demo::WORKSPACE))?;
        demo.is_demo = true;
        Ok(demo)
    }

    /// The same settings over another file system.
    pub fn over(&self, system: Arc<dyn FileSystem>) -> Self {
        Self {
            files: Arc::new(Files::new(system, self.root.clone())),
            checkout: Arc::default(),
            ..self.clone()
        }
    }

    /// The same workspace, with nothing remembered of its files.
    pub fn reopened(&self) -> Self {
        self.over(self.files.system().clone())
    }

    /// The same, keeping only so much of each definition's file.
    pub fn keeping(&self, keep: Keep) -> Self {
        Self {
            files: Arc::new(self.files.keeping(keep)),
            ..self.clone()
        }
    }

    /// The workspace as it is now, keeping what has been read of files that have not changed.
    pub fn refreshed(&self, system: Arc<dyn FileSystem>) -> Self {
        Self {
            files: Arc::new(self.files.refreshed(system)),
            checkout: Arc::default(),
            ..self.clone()
        }
    }

    /// The same workspace under another assumption about trust.
    pub fn with_trust(&self, trust: Option<bool>) -> Self {
        Self {
            trust,
            ..self.clone()
        }
    }

    /// The same workspace, with its subfolders in view.
    pub fn with_whole_tree(&self) -> Self {
        Self {
            extent: Extent::WholeTree,
            ..self.clone()
        }
    }

    /// The workspace of a harness that is started in `folder`, over the same files.
    pub fn at(&self, folder: &Path) -> Self {
        Self {
            root: folder.to_owned(),
            ..self.clone()
        }
    }

    /// The same, as one part of a review of the whole tree.
    pub fn in_subfolder(&self, folder: &Path) -> Self {
        Self {
            root: folder.to_owned(),
            extent: Extent::Subfolder,
            ..self.clone()
        }
    }

    /// The folders that may hold any of `names`. Unless the whole tree is in view, that is only the workspace's own.
    pub fn folders_with(&self, names: &[&str]) -> Vec<&Path> {
        let mut folders = vec![self.root.as_path()];
        if self.extent == Extent::WholeTree {
            folders.extend(self.files.inventory().folders_with(names));
            folders.dedup();
        }
        folders
    }

    /// What git's index says of the workspace.
    pub(crate) fn checkout(&self) -> &Checkout {
        self.checkout.get_or_init(|| Checkout::read(self))
    }

    /// Runs `work` so that its result never depends on the timing of threads.
    ///
    /// Files are read in parallel, and once they pass the limit on their total size, which of them are
    /// refused is a race. Whether the limit is passed is not. In that rare case the work is done again,
    /// in order, on one thread. So it is if a file has changed between two readings.
    pub fn repeatably<T>(&self, mut work: impl FnMut(&Self) -> T) -> T {
        let result = work(self);
        if !self.files.is_over_total() && !self.files.has_lost_a_body() {
            return result;
        }
        drop(result);
        parallel::serially(|| work(&self.reopened()))
    }

    /// The user's home folder, if it is known.
    pub fn home(&self) -> Option<&Path> {
        self.home.as_deref()
    }

    /// Whether `path`, as a store of a harness names it, is this workspace once links are resolved.
    pub fn is(&self, path: &str) -> bool {
        let real = self
            .files
            .real_path(&self.environment.absolute(Path::new(path)));
        !path.is_empty() && real.as_ref() == Some(&self.root)
    }

    /// A path that the user typed, as a harness would reach it.
    ///
    /// Links that lead to the workspace or the home are resolved, as they are in [`Workspace::root`].
    /// Links inside them are kept, because a harness knows a file by the link's own path.
    pub fn locate(&self, typed: &Path) -> PathBuf {
        let mut path = self.environment.absolute(typed);
        if !self.files.exists(&path) && self.files.exists(&self.root.join(typed)) {
            path = self.root.join(typed).components().collect();
        }
        for base in [Some(self.root.as_path()), self.home()]
            .into_iter()
            .flatten()
        {
            if path.starts_with(base) && base == self.root {
                return path;
            }
            let real_base = self.files.real_path(base);
            let mut folders: Vec<&Path> = path.ancestors().collect();
            folders.reverse();
            for folder in folders {
                if let Some(real) = self.files.real_path(folder)
                    && let Some(below) = real_base
                        .as_ref()
                        .and_then(|base| real.strip_prefix(base).ok())
                    && let Ok(rest) = path.strip_prefix(folder)
                {
                    return base.join(below).join(rest).components().collect();
                }
            }
        }
        path
    }

    /// The workspace's folder as people write it.
    pub fn title(&self) -> String {
        match self
            .home()
            .and_then(|home| self.root.strip_prefix(home).ok())
        {
            Some(inside) => Path::new("~").join(inside).display().to_string(),
            None => self.root.display().to_string(),
        }
    }

    /// A path as people write it: from the workspace, or from `~`.
    pub fn short(&self, path: &Path) -> String {
        let text = path.to_string_lossy();
        if let Some(inside) = below(&text, &self.root) {
            return inside.to_owned();
        }
        match self.home().and_then(|home| below(&text, home)) {
            Some(inside) => format!("~/{inside}"),
            None => text.into_owned(),
        }
    }
}

/// The part of `path` under `base`. Comparing text is much faster than comparing components.
fn below<'a>(path: &'a str, base: &Path) -> Option<&'a str> {
    path.strip_prefix(&*base.to_string_lossy())?
        .strip_prefix(std::path::is_separator)
}
