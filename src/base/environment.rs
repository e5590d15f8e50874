//! The process's surroundings, as a value that tests and the demo can replace.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};

use crate::base::error::{Error, Result};
use crate::base::platform::Os;

/// The variables, current folder and operating system that muster runs with.
#[derive(Clone)]
pub struct Environment {
    variables: HashMap<OsString, OsString>,
    pub current_dir: PathBuf,
    pub os: Os,
}

impl Environment {
    pub fn new(
        os: Os,
        current_dir: PathBuf,
        variables: impl IntoIterator<Item = (OsString, OsString)>,
    ) -> Self {
        Self {
            variables: variables.into_iter().collect(),
            current_dir,
            os,
        }
    }

    /// The real surroundings of this process.
    pub fn of_process() -> Result<Self> {
        let current_dir =
            std::env::current_dir().map_err(Error::during("cannot find the current folder"))?;
        Ok(Self::new(Os::HOST, current_dir, std::env::vars_os()))
    }

    /// A variable that is set and not empty. Windows ignores the case of its name, and calls `PATH` `Path`.
    fn value(&self, name: &str) -> Option<&OsString> {
        let value = match self.os {
            Os::Windows => self
                .variables
                .iter()
                .find(|(known, _)| known.eq_ignore_ascii_case(name))
                .map(|(_, value)| value),
            Os::Linux | Os::MacOs => self.variables.get(OsStr::new(name)),
        };
        value.filter(|value| !value.is_empty())
    }

    /// A variable that is set to some text.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.value(name)?.to_str()
    }

    /// A variable that names a path, made absolute.
    pub fn path(&self, name: &str) -> Option<PathBuf> {
        let value = self.value(name)?;
        Some(self.absolute(Path::new(value)))
    }

    /// `path` from the current folder, with links left as they are.
    pub fn absolute(&self, path: &Path) -> PathBuf {
        // The current folder has no links in it, so leading `..` can be taken off it.
        let mut base = self.current_dir.clone();
        let mut rest = path.components().peekable();
        while let Some(step) =
            rest.next_if(|step| matches!(step, Component::CurDir | Component::ParentDir))
        {
            if step == Component::ParentDir {
                base.pop();
            }
        }
        base.extend(rest);
        base
    }

    /// The user's home folder.
    pub fn home(&self) -> Option<PathBuf> {
        match self.os {
            Os::Windows => self.path("USERPROFILE"),
            Os::Linux | Os::MacOs => self.path("HOME"),
        }
    }

    /// `$XDG_CONFIG_HOME`, or `~/.config`.
    pub fn xdg_config(&self) -> Option<PathBuf> {
        self.path("XDG_CONFIG_HOME")
            .or_else(|| Some(self.home()?.join(".config")))
    }

    /// Where desktop applications keep their data.
    pub fn app_data(&self) -> Option<PathBuf> {
        match self.os {
            Os::Linux => self.xdg_config(),
            Os::MacOs => Some(self.home()?.join("Library/Application Support")),
            Os::Windows => self.path("APPDATA"),
        }
    }

    /// Where muster keeps what it remembers. A relative `XDG_STATE_HOME` could point into a workspace, so is unused.
    pub fn state(&self) -> Option<PathBuf> {
        let chosen = self
            .text("XDG_STATE_HOME")
            .map(PathBuf::from)
            .filter(|path| path.is_absolute());
        chosen.or_else(|| match self.os {
            Os::Linux => Some(self.home()?.join(".local/state")),
            Os::MacOs => self.app_data(),
            Os::Windows => self.path("LOCALAPPDATA"),
        })
    }
}
