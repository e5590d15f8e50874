//! Paths that a table can name before any workspace is known.

use std::path::PathBuf;

use super::Workspace;

/// A path under one of the usual base folders, written with `/`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    Workspace(&'static str),
    Home(&'static str),
    /// Under `$XDG_CONFIG_HOME`, or `~/.config`, on every system.
    XdgConfig(&'static str),
    /// Under the folder in which this system's desktop programs keep their data.
    AppData(&'static str),
    /// Under the folder that a variable names, or else under `default` in the home folder.
    Variable {
        name: &'static str,
        default: &'static str,
        path: &'static str,
    },
}

impl Location {
    /// The absolute path, unless its base folder is not known.
    pub fn resolve(self, workspace: &Workspace) -> Option<PathBuf> {
        let environment = &workspace.environment;
        let (mut base, path) = match self {
            Self::Workspace(path) => (workspace.root.clone(), path),
            Self::Home(path) => (workspace.home()?.to_owned(), path),
            Self::XdgConfig(path) => (environment.xdg_config()?, path),
            Self::AppData(path) => (environment.app_data()?, path),
            Self::Variable {
                name,
                default,
                path,
            } => match environment.path(name) {
                Some(base) => (base, path),
                None => (workspace.home()?.join(default), path),
            },
        };
        base.extend(path.split('/').filter(|step| !step.is_empty()));
        Some(base)
    }

    /// Whether anything is there.
    pub fn exists(self, workspace: &Workspace) -> bool {
        self.resolve(workspace)
            .is_some_and(|path| workspace.files.exists(&path))
    }

    /// How the path is written when it cannot be resolved.
    pub fn label(self) -> String {
        match self {
            Self::Workspace(path) => path.to_owned(),
            Self::Home(path) => format!("~/{path}"),
            Self::XdgConfig(path) => format!("~/.config/{path}"),
            Self::AppData(path) => format!("<app data>/{path}"),
            Self::Variable { default, path, .. } => format!("~/{default}/{path}"),
        }
    }
}
