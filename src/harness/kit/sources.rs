//! Turns folders into sources, each with its candidates.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::agent::{Candidate, Discovered, Presence, Scope, Skip, Source, Tier};
use crate::fs::{DirEntry, Links};
use crate::harness::FileRule;
use crate::workspace::{Location, Workspace};

/// A source at an absolute path.
pub(crate) fn at_path(workspace: &Workspace, path: PathBuf, tier: Tier, scope: Scope) -> Source {
    let mut source = Source::new(workspace.short(&path), tier, scope);
    source.path = Some(path);
    source
}

/// A source in the workspace or in the user's configuration.
pub(crate) fn at(workspace: &Workspace, location: Location) -> Source {
    let (tier, scope) = match location {
        Location::Workspace(_) => (Tier::Project, Scope::Project),
        _ => (Tier::User, Scope::User),
    };
    match location.resolve(workspace) {
        Some(path) => at_path(workspace, path, tier, scope),
        None => Source {
            presence: Presence::Unused("HOME is not set".into()),
            ..Source::new(location.label(), tier, scope)
        },
    }
}

/// The folders in the workspace that `rule` names, in its order.
pub(crate) fn in_project(workspace: &Workspace, rule: &FileRule) -> Vec<Source> {
    let folders = rule.project_folders.iter();
    folders
        .map(|folder| at(workspace, Location::Workspace(folder)))
        .collect()
}

/// How far into a folder a harness looks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Depth {
    Flat,
    Deep(Links),
}

/// Lists a source's folder. `skip` says why the harness passes over a file that is within its depth.
///
/// Files that it passes over are listed too, so that muster can say why an agent is missing.
pub(crate) fn scan(
    workspace: &Workspace,
    mut source: Source,
    depth: Depth,
    skip: impl Fn(&DirEntry) -> Option<Skip>,
) -> Discovered {
    let mut candidates = Vec::new();
    let unused = match &source.presence {
        Presence::Unused(why) => Some(Skip::new(why.clone(), "")),
        _ => None,
    };
    let links = match depth {
        Depth::Deep(links) => links,
        Depth::Flat => Links::Stop,
    };
    match source
        .path
        .as_deref()
        .map(|folder| workspace.files.walk(folder, links))
    {
        Some(Ok(walk)) => {
            for (entry, level) in walk.found {
                let skip = match &unused {
                    Some(unused) => Some(unused.clone()),
                    None if level > 0 && depth == Depth::Flat => Some(Skip::new(
                        "the harness does not look in subfolders",
                        "move it up into the source folder",
                    )),
                    None => skip(&entry),
                };
                candidates.push(Candidate::File(entry, skip));
            }
            for gap in walk.gaps {
                if unused.is_none() && (gap.depth == 0 || depth != Depth::Flat) {
                    candidates.push(Candidate::Gap(gap.path, gap.cause));
                }
            }
        }
        Some(Err(_)) | None if unused.is_some() => {}
        Some(Err(ErrorKind::NotFound)) | None => source.presence = Presence::Absent,
        Some(Err(cause)) => source.presence = Presence::Unlistable(cause.to_string()),
    }
    Discovered { source, candidates }
}

/// Those of the folders that people mistake for `right` which hold files.
pub(crate) fn near_misses(
    workspace: &Workspace,
    locations: &[Location],
    right: &str,
) -> Vec<Discovered> {
    let skip = Skip::new(
        "the harness does not look in this folder",
        format!("move it to {right}"),
    );
    let mut found = Vec::new();
    for location in locations
        .iter()
        .filter(|location| location.exists(workspace))
    {
        let source = Source {
            tier: Tier::NearMiss,
            ..at(workspace, *location)
        };
        let mut near = scan(workspace, source, Depth::Flat, |_| Some(skip.clone()));
        near.source.presence = Presence::Unused(format!("use {right}").into());
        near.candidates
            .retain(|candidate| matches!(candidate, Candidate::File(..)));
        if !near.candidates.is_empty() {
            found.push(near);
        }
    }
    found
}

/// Passes over a file whose name has the wrong ending.
pub(crate) fn unless_accepted(rule: &FileRule, path: &Path) -> Option<Skip> {
    if rule.accepts(path) {
        return None;
    }
    let case = if rule.any_case { "" } else { "lower-case " };
    Some(Skip::new(
        format!("the name does not end in {case}`.{}`", rule.extension),
        format!("rename it to end in `.{}`", rule.extension),
    ))
}
