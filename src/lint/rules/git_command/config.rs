//! A repository's configuration, with the files that it includes.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use gix::bstr::{BString, ByteSlice};
use gix::config::parse::{EventRef, Events};

use crate::fs::{File, without_dots};
use crate::workspace::Workspace;

const MAX_FILES: usize = 32;

/// One key of git's configuration. `section` and `key` are in lower case.
pub(super) struct GitSetting {
    pub section: String,
    pub key: String,
    pub value: String,
    pub path: Arc<Path>,
    pub line: usize,
}

/// All the configuration of one repository.
#[derive(Default)]
pub(super) struct GitConfig {
    pub settings: Vec<GitSetting>,
    /// The files that could not be examined, each with the cause.
    pub gaps: Vec<(Arc<Path>, String)>,
}

impl GitSetting {
    pub(super) fn is(&self, section: &str, key: &str) -> bool {
        self.section == section && self.key == key
    }
}

impl GitConfig {
    /// Reads the files at `paths`, and every file that one of them includes, under any condition.
    pub(super) fn read(workspace: &Workspace, mut paths: Vec<PathBuf>) -> Self {
        let mut config = Self::default();
        let mut next = 0;
        while let Some(path) = paths.get(next).cloned() {
            next += 1;
            if next > MAX_FILES {
                let cause = format!(
                    "git's configuration includes more than muster's limit of {MAX_FILES} files"
                );
                config.gaps.push((paths[0].as_path().into(), cause));
                break;
            }
            let Some(found) = workspace.files.find(&path) else {
                continue;
            };
            let Some(settings) = workspace
                .files
                .read(&found)
                .ok()
                .and_then(|file| parse(&file))
            else {
                config.gaps.push((
                    found.path.clone(),
                    "git's configuration cannot be examined".to_owned(),
                ));
                continue;
            };
            for setting in &settings {
                if setting.is("include", "path") || setting.is("includeif", "path") {
                    let included = expand_home(workspace, &setting.value);
                    paths.push(resolve_dots(workspace, &path.with_file_name(included)));
                }
            }
            config.settings.extend(settings);
        }
        config
    }
}

/// A path from the configuration, with any `~/` at its start worked out.
pub(super) fn expand_home(workspace: &Workspace, path: &str) -> PathBuf {
    match (workspace.home(), path.strip_prefix("~/")) {
        (Some(home), Some(rest)) => home.join(rest),
        _ => path.into(),
    }
}

/// `path` without `..`, each of which the system takes from wherever the links before it lead.
fn resolve_dots(workspace: &Workspace, path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir
            && let Some(real) = workspace.files.real_path(&resolved)
        {
            resolved = real;
        }
        resolved = without_dots(&resolved.join(part));
    }
    resolved
}

/// The settings in one file, each with the line of its key.
fn parse(file: &File) -> Option<Vec<GitSetting>> {
    let events = Events::from_bytes(file.bytes(), None).ok()?;
    let mut settings = Vec::new();
    let mut section = String::new();
    let mut key = String::new();
    let mut value = BString::default();
    let mut line = 1;
    let mut key_line = 1;
    for event in events.iter() {
        match event {
            EventRef::Newline(ends) => line += ends.find_iter("\n").count(),
            EventRef::SectionHeader { name, .. } => section = name.to_str_lossy().to_lowercase(),
            EventRef::SectionValueName(name) => {
                key = name.to_str_lossy().to_lowercase();
                key_line = line;
                value.clear();
            }
            EventRef::ValueNotDone(part) => value.extend_from_slice(part),
            EventRef::Value(part) | EventRef::ValueDone(part) => {
                value.extend_from_slice(part);
                settings.push(GitSetting {
                    section: section.clone(),
                    key: key.clone(),
                    value: gix::config::value::normalize(value.as_bstr()).to_string(),
                    path: file.path.clone(),
                    line: key_line,
                });
            }
            _ => {}
        }
    }
    Some(settings)
}
