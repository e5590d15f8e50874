//! What is being inspected, and with which settings.

mod fetched;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::environment::Environment;
use crate::base::error::{Error, Result};
use crate::base::platform::Os;
use crate::fs::{Demo, FileSystem, Files, Kind};
pub use fetched::FetchedReply;

/// The values of the harnesses' own flags, by flag name.
#[derive(Clone, Default)]
pub struct Flags(BTreeMap<String, Vec<OsString>>);

impl Flags {
    pub fn add(&mut self, name: &str, value: impl Into<OsString>) {
        self.0
            .entry(name.to_owned())
            .or_default()
            .push(value.into());
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn texts(&self, name: &str) -> impl Iterator<Item = &str> {
        self.0
            .get(name)
            .into_iter()
            .flatten()
            .filter_map(|value| value.to_str())
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.texts(name).last()
    }

    pub fn boolean(&self, name: &str) -> Option<bool> {
        self.text(name).map(|value| value == "true")
    }
}

#[derive(Clone)]
pub struct Workspace {
    pub environment: Arc<Environment>,
    /// Absolute, with links resolved, as a harness started there sees it.
    pub root: PathBuf,
    pub files: Arc<Files>,
    /// Trust as a what-if. `None` follows each harness's own store.
    pub trust: Option<bool>,
    pub flags: Arc<Flags>,
    pub remote: Arc<FetchedReply>,
    /// The files are embedded, so nothing can be written or watched.
    pub is_demo: bool,
    home: Option<PathBuf>,
}

impl Workspace {
    pub fn new(environment: Environment, tree: Arc<dyn FileSystem>, root: &Path) -> Result<Self> {
        let unusable = format!("cannot open the workspace {}", root.display());
        let root = tree
            .real_path(&environment.absolute(root))
            .map_err(Error::during(&unusable))?;
        if tree.kind(&root).ok() != Some(Kind::Folder) {
            return Err(Error::new(format!("{unusable}: not a folder")));
        }
        Ok(Self {
            home: environment.home(),
            environment: Arc::new(environment),
            files: Arc::new(Files::new(tree, root.clone())),
            root,
            trust: None,
            flags: Arc::default(),
            remote: Arc::default(),
            is_demo: false,
        })
    }

    pub fn demo() -> Result<Self> {
        let environment = Environment::new(
            Os::Linux,
            Demo::WORKSPACE.into(),
            [("HOME".into(), Demo::HOME.into())],
        );
        Ok(Self {
            is_demo: true,
            ..Self::new(environment, Arc::new(Demo), Path::new(Demo::WORKSPACE))?
        })
    }

    /// The same settings over another tree, or over the same one with nothing remembered.
    pub fn over(&self, tree: Arc<dyn FileSystem>) -> Self {
        Self {
            files: Arc::new(Files::new(tree, self.root.clone())),
            ..self.clone()
        }
    }

    /// The same, keeping what has been read of files that have not changed.
    pub fn refreshed(&self, tree: Arc<dyn FileSystem>) -> Self {
        Self {
            files: Arc::new(self.files.refreshed(tree)),
            ..self.clone()
        }
    }

    pub fn with_trust(&self, trust: Option<bool>) -> Self {
        Self {
            trust,
            ..self.clone()
        }
    }

    pub fn with_flags(self, flags: Flags) -> Self {
        Self {
            flags: Arc::new(flags),
            ..self
        }
    }

    pub fn with_remote(self, remote: &Arc<FetchedReply>) -> Self {
        Self {
            remote: remote.clone(),
            ..self
        }
    }

    /// The workspace as people write it.
    pub fn title(&self) -> String {
        let from_home = self
            .home()
            .and_then(|home| self.root.strip_prefix(home).ok());
        from_home
            .map_or_else(|| self.root.clone(), |inside| Path::new("~").join(inside))
            .display()
            .to_string()
    }

    pub fn home(&self) -> Option<&Path> {
        self.home.as_deref()
    }

    pub fn flag_paths(&self, name: &str) -> Vec<PathBuf> {
        let values = self.flags.0.get(name).into_iter().flatten();
        values
            .map(|value| self.environment.absolute(Path::new(value)))
            .collect()
    }

    /// The nearest folder, from `start` up, that has a `.git` entry.
    pub fn repository_root<'a>(&self, start: &'a Path) -> Option<&'a Path> {
        start
            .ancestors()
            .find(|folder| self.files.exists(&folder.join(".git")))
    }

    /// The git folder of the repository at `root`, and the one that it shares with its main checkout.
    pub fn git_folders(&self, root: &Path) -> (PathBuf, PathBuf) {
        let pointer = |file: PathBuf, prefix: &str| {
            let target =
                file.with_file_name(self.files.text(&file)?.raw().strip_prefix(prefix)?.trim());
            self.files.real_path(&target)
        };
        let own = pointer(root.join(".git"), "gitdir:").unwrap_or_else(|| root.join(".git"));
        let common = pointer(own.join("commondir"), "").unwrap_or_else(|| own.clone());
        (own, common)
    }

    /// A path as people write it: from the workspace, or from `~`.
    pub fn short(&self, path: &Path) -> String {
        let text = path.to_string_lossy();
        let below = |base: &Path| {
            text.strip_prefix(&*base.to_string_lossy())?
                .strip_prefix(std::path::is_separator)
        };
        match (below(&self.root), self.home().and_then(below)) {
            (Some(inside), _) => inside.to_owned(),
            (None, Some(inside)) => format!("~/{inside}"),
            (None, None) => text.into_owned(),
        }
    }
}
