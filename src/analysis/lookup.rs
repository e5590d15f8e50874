//! Finds the entry that a user means by a name, near misses included.

use std::path::Path;

use crate::agent::{Presence, Role};
use crate::catalog::{Catalog, Entry};
use crate::text::{listed, loose_key, nearest};

/// The entries that `wanted` may mean, best first. Near misses count only if none has that very name.
pub(crate) fn find<'a>(catalog: &'a Catalog, wanted: &str) -> Vec<&'a Entry> {
    let entries = catalog.entries.iter();
    let mut found: Vec<&Entry> = entries
        .clone()
        .filter(|entry| has_name(catalog, entry, wanted))
        .collect();
    if found.is_empty() {
        let key = loose_key(wanted);
        found.extend(entries.filter(|entry| {
            has_file_name(entry, wanted, &key)
                || has_similar_name(entry, &key)
                || was_meant_to_be_named(catalog, entry, wanted)
        }));
    }
    found.sort_by_key(|entry| entry.status);
    found
}

fn has_name(catalog: &Catalog, entry: &Entry, wanted: &str) -> bool {
    let behaviour = &catalog.behaviour;
    entry
        .name()
        .is_some_and(|name| behaviour.name_key(name.raw()) == behaviour.name_key(wanted))
}

fn has_file_name(entry: &Entry, wanted: &str, key: &str) -> bool {
    let Some(name) = entry.path.as_deref().and_then(Path::file_name) else {
        return false;
    };
    let name = name.to_string_lossy();
    let stem = name.split('.').next().unwrap_or_default();
    name == wanted || loose_key(stem) == key
}

/// Whether the name differs only in case, separators or a plugin's prefix.
fn has_similar_name(entry: &Entry, key: &str) -> bool {
    let bare = entry.name().and_then(|name| name.raw().rsplit(':').next());
    bare.is_some_and(|name| loose_key(name) == key)
}

/// A file that does not parse has no name, but its text still says what it was to be called.
fn was_meant_to_be_named(catalog: &Catalog, entry: &Entry, wanted: &str) -> bool {
    if entry.definition().is_some() {
        return false;
    }
    let (Some(Ok(file)), Some(key)) = (
        entry.shown_file(),
        catalog.harness.table().key_of(Role::Name),
    ) else {
        return false;
    };
    file.fields_text()
        .lines()
        .any(|line| match line.split_once([':', '=']) {
            Some((name, value)) => {
                name.trim_end() == key && value.trim().trim_matches(['"', '\'']) == wanted
            }
            None => false,
        })
}

/// Why `nearest_entry`, the best result of [`find`], is not quite what was asked for.
pub(crate) fn miss(
    catalog: &Catalog,
    wanted: &str,
    nearest_entry: Option<&Entry>,
) -> Option<String> {
    let detail = match nearest_entry {
        None => where_it_was_sought(catalog, wanted),
        Some(entry) if has_name(catalog, entry, wanted) => return None,
        Some(entry) => how_it_differs(catalog, entry),
    };
    Some(format!("no agent is named `{wanted}`; {detail}"))
}

fn how_it_differs(catalog: &Catalog, entry: &Entry) -> String {
    let place = catalog.place(entry);
    let Some(name) = entry.name() else {
        return format!("the nearest file is {place}");
    };
    match entry
        .definition()
        .and_then(|definition| definition.key(Role::Name))
    {
        Some(key) => format!(
            "{place} is named `{name}`, and the `{}` field counts, not the file name",
            key.name
        ),
        None => format!("{place} is named `{name}`"),
    }
}

fn where_it_was_sought(catalog: &Catalog, wanted: &str) -> String {
    const MAX_FOLDERS: usize = 12;
    let folders = catalog
        .sources
        .iter()
        .filter(|source| source.path.is_some() && !matches!(source.presence, Presence::Unused(_)))
        .map(|source| &source.label);
    let sought = format!("muster looked in {}", listed(folders, MAX_FOLDERS));
    let names = catalog
        .entries
        .iter()
        .filter_map(|entry| Some(entry.name()?.raw()));
    match nearest(wanted, names) {
        Some(guess) => format!("did you mean `{guess}`? {sought}"),
        None => sought,
    }
}
