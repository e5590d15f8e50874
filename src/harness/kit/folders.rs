//! Turns a folder into a source with its candidates.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::agent::{Candidate, Discovered, Presence, Scope, Skip, Source};
use crate::fs::{DirEntry, Links};
use crate::workspace::Workspace;

pub fn source(workspace: &Workspace, path: PathBuf, tier: &'static str, scope: Scope) -> Source {
    Source {
        path: Some(path.clone()),
        ..Source::new(workspace.short(&path), tier, scope)
    }
}

/// A folder under a home that may not be known.
pub fn user_source(workspace: &Workspace, path: Option<PathBuf>, label: &str) -> Source {
    match path {
        Some(path) => source(workspace, path, "user", Scope::User),
        None => Source {
            presence: Presence::Unused("HOME is not set".into()),
            ..Source::new(label, "user", Scope::User)
        },
    }
}

/// How far into a folder a harness looks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    Flat,
    Deep(Links),
}

/// Lists a source's folder. `skip` says why the harness passes over a file that is within its depth.
pub fn scan(
    workspace: &Workspace,
    mut source: Source,
    depth: Depth,
    skip: impl Fn(&DirEntry) -> Option<Skip>,
) -> Discovered {
    let links = if let Depth::Deep(links) = depth {
        links
    } else {
        Links::Stop
    };
    let unused = if let Presence::Unused(why) = &source.presence {
        Some(Skip::new(why.clone(), ""))
    } else {
        None
    };
    let mut candidates = Vec::new();
    match source
        .path
        .as_deref()
        .map(|folder| workspace.files.walk(folder, links))
    {
        None => {}
        Some(Err(ErrorKind::NotFound)) if unused.is_none() => source.presence = Presence::Absent,
        Some(Err(cause)) if unused.is_none() => {
            source.presence = Presence::Unlistable(cause.to_string())
        }
        Some(Err(_)) => {}
        Some(Ok(walk)) => {
            let in_reach = |level: usize| level == 0 || depth != Depth::Flat;
            let too_deep = || {
                Skip::new(
                    "subfolders are not entered",
                    "move it up into the source folder",
                )
            };
            candidates.extend(walk.found.into_iter().map(|(found, level)| {
                let skip = unused.clone().or_else(|| {
                    if in_reach(level) {
                        skip(&found)
                    } else {
                        Some(too_deep())
                    }
                });
                Candidate::File(found, skip)
            }));
            let gaps = walk
                .gaps
                .into_iter()
                .filter(|(.., level)| in_reach(*level) && unused.is_none());
            candidates.extend(gaps.map(|(folder, cause, _)| Candidate::Gap(folder, cause)));
        }
    }
    Discovered { source, candidates }
}

/// Folders that people mistake for `right`, where they exist.
pub fn near_misses(
    workspace: &Workspace,
    folders: impl IntoIterator<Item = PathBuf>,
    right: &str,
) -> Vec<Discovered> {
    let skip = Skip::new(
        "the harness does not look in this folder",
        format!("move it to {right}"),
    );
    let existing = folders
        .into_iter()
        .filter(|folder| workspace.files.exists(folder));
    let scanned = existing.map(|folder| {
        let scope = if folder.starts_with(&workspace.root) {
            Scope::Project
        } else {
            Scope::User
        };
        let mut near = scan(
            workspace,
            source(workspace, folder, "not a source", scope),
            Depth::Flat,
            |_| Some(skip.clone()),
        );
        near.source.presence = Presence::Unused(format!("use {right}").into());
        near.candidates
            .retain(|candidate| matches!(candidate, Candidate::File(..)));
        near
    });
    scanned.filter(|near| !near.candidates.is_empty()).collect()
}

/// Passes over a name that does not end in `.md`.
pub fn unless_markdown(path: &Path, any_case: bool) -> Option<Skip> {
    let ending = path.as_os_str().as_encoded_bytes().last_chunk::<3>();
    let is_read = ending.is_some_and(|ending| {
        ending == b".md" || (any_case && ending.eq_ignore_ascii_case(b".md"))
    });
    let why = if any_case {
        "the name does not end in `.md`"
    } else {
        "the name does not end in lower-case `.md`"
    };
    (!is_read).then(|| Skip::new(why, "rename it to end in `.md`"))
}
