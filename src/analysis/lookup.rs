//! Finds what a user means by a name or a path, near misses included.

use std::path::Path;
use std::sync::Arc;

use crate::agent::Presence;
use crate::base::error::{Error, Result};
use crate::catalog::{Catalog, Entry};
use crate::fs::{DirEntry, Kind, Links};
use crate::text::{listed, loose_key, nearest};

/// The entries that `wanted` may mean, best first: by name, else by a loosely equal name or by file name.
pub fn find(catalog: &Catalog, wanted: &str) -> Vec<usize> {
    let key = loose_key(wanted);
    let ranked = |test: &dyn Fn(&Entry) -> bool| {
        let mut found: Vec<usize> = (0..catalog.entries.len())
            .filter(|&at| test(&catalog.entries[at]))
            .collect();
        found.sort_by_key(|&at| catalog.entries[at].status);
        Some(found).filter(|found| !found.is_empty())
    };
    let by_stem = |entry: &Entry| {
        let name = entry
            .path
            .as_deref()
            .and_then(Path::file_name)
            .map(|name| name.to_string_lossy());
        name.is_some_and(|name| {
            name == wanted || loose_key(name.split('.').next().unwrap_or_default()) == key
        })
    };
    let by_loose_name = |entry: &Entry| {
        entry
            .name()
            .and_then(|name| name.raw().rsplit(':').next())
            .is_some_and(|name| loose_key(name) == key)
    };
    // A file whose frontmatter fails has no name, but still says what it was to be called.
    let by_intent = |entry: &Entry| {
        let header = entry
            .showable_file()
            .filter(|_| entry.definition().is_none())
            .map_or("", |file| file.header());
        header.lines().any(|line| {
            line.strip_prefix("name:")
                .is_some_and(|name| name.trim().trim_matches(['"', '\'']) == wanted)
        })
    };
    ranked(&|entry| holds_name(catalog, entry, wanted))
        .or_else(|| ranked(&|entry| by_stem(entry) || by_loose_name(entry) || by_intent(entry)))
        .unwrap_or_default()
}

fn holds_name(catalog: &Catalog, entry: &Entry, wanted: &str) -> bool {
    entry.name().is_some_and(|name| {
        catalog.behaviour.name_key(name.raw()) == catalog.behaviour.name_key(wanted)
    })
}

/// The entry that best answers to `wanted`, and, unless it has that very name, what the difference is.
pub fn nearest_entry(catalog: &Catalog, wanted: &str) -> (Option<usize>, Option<String>) {
    let unnamed = format!("no agent is named `{wanted}`");
    let Some(&at) = find(catalog, wanted).first() else {
        let guess = nearest(
            wanted,
            catalog
                .entries
                .iter()
                .filter_map(|entry| Some(entry.name()?.raw())),
        );
        let guess = guess
            .map(|name| format!("did you mean `{name}`? "))
            .unwrap_or_default();
        let folders = catalog
            .sources
            .iter()
            .filter(|source| {
                source.path.is_some() && !matches!(source.presence, Presence::Unused(_))
            })
            .map(|source| &source.label);
        return (
            None,
            Some(format!(
                "{unnamed}; {guess}looked in {}",
                listed(folders, 12)
            )),
        );
    };
    let entry = &catalog.entries[at];
    let miss = match entry.name() {
        _ if holds_name(catalog, entry, wanted) => None,
        Some(name) => Some(format!(
            "{unnamed}; {} is named `{name}`, and the `name` field counts, not the file name",
            catalog.place(entry)
        )),
        None => Some(format!(
            "{unnamed}; the nearest file is {}",
            catalog.place(entry)
        )),
    };
    (Some(at), miss)
}

/// The files that `paths` name, with folders standing for the Markdown files under them.
///
/// Those that no catalog knows are added to all, so that a collection can be judged without being installed.
pub fn add_named_files(
    catalogs: &mut [Catalog],
    paths: &[impl AsRef<Path>],
) -> Result<Vec<Arc<Path>>> {
    let Some(workspace) = catalogs.first().map(|catalog| catalog.workspace.clone()) else {
        return Ok(Vec::new());
    };
    let mut files: Vec<Arc<DirEntry>> = Vec::new();
    for path in paths.iter().map(AsRef::as_ref) {
        let absolute = workspace.environment.absolute(path);
        let found = workspace
            .files
            .find(&absolute)
            .ok_or_else(|| Error::new(format!("{}: no such file or folder", path.display())))?;
        if found.kind != Kind::Folder {
            files.push(found);
            continue;
        }
        let walk = workspace
            .files
            .walk(&absolute, Links::Stop)
            .map_err(Error::during(path.display()))?;
        if let Some((folder, cause, _)) = walk.gaps.first() {
            return Err(Error::new(format!("{}: {cause}", folder.display())));
        }
        let is_markdown = |found: &Arc<DirEntry>| {
            found
                .path
                .extension()
                .is_some_and(|extension| extension.eq_ignore_ascii_case("md"))
        };
        files.extend(
            walk.found
                .into_iter()
                .map(|(found, _)| found)
                .filter(is_markdown),
        );
    }
    files.sort_by(|a, b| (a.path.parent(), a.name()).cmp(&(b.path.parent(), b.name())));
    files.dedup_by(|a, b| a.path == b.path);
    let entries = catalogs.iter().flat_map(|catalog| &catalog.entries);
    let known: std::collections::HashSet<&Path> =
        entries.filter_map(|entry| entry.path.as_deref()).collect();
    let loose: Vec<_> = files
        .iter()
        .filter(|found| !known.contains(&*found.path))
        .cloned()
        .collect();
    catalogs
        .iter_mut()
        .for_each(|catalog| catalog.add_loose(&loose));
    Ok(files.into_iter().map(|found| found.path.clone()).collect())
}
