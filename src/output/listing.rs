//! `list`: sources in precedence order, with every file's status.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::{Document, Line, Tone, status_badge, title};
use crate::agent::{Presence, Scope};
use crate::catalog::{Catalog, Entry, Status};
use crate::text::{counted, joined};

/// A longer name does not widen the column of names.
const WIDEST_NAME: usize = 32;
/// Room for the longest status, and a gap.
const STATUS_WIDTH: usize = 11;

/// What an entry is called in a list: its name, or its file's if it has none.
pub(crate) fn label<'a>(catalog: &Catalog, entry: &'a Entry) -> Cow<'a, str> {
    match entry.name() {
        Some(name) if entry.status != Status::Ignored => name.masked(),
        _ => catalog.file_name(entry).unwrap_or("(unnamed)".into()),
    }
}

/// Why a source has nothing to offer, if it has not.
pub(crate) fn source_state(catalog: &Catalog, source: usize) -> Option<String> {
    match &catalog.sources[source].presence {
        Presence::Present => catalog
            .range_of(source)
            .is_empty()
            .then(|| "empty".to_owned()),
        Presence::Absent => Some("absent".to_owned()),
        Presence::Unused(why) => Some(why.to_string()),
        Presence::Unlistable(cause) => Some(format!("cannot be listed: {cause}")),
    }
}

/// One harness's sources and entries.
pub(crate) fn listing(catalog: &Catalog) -> Document {
    let mut document = Document::default();
    title::title(&mut document, catalog);
    if let Some(loss) = &catalog.loss {
        document
            .indented(2)
            .badge(status_badge(Status::Lost))
            .plain(loss);
    }
    for source in 0..catalog.sources.len() {
        add_source(&mut document, catalog, source);
    }
    add_summary(&mut document, catalog);

    let has_no_files = catalog
        .entries
        .iter()
        .all(|entry| entry.path.is_none() && !catalog.is_under_review(entry));
    if has_no_files {
        document.append_apart(first_agent(catalog));
    }
    document
}

fn add_source(document: &mut Document, catalog: &Catalog, index: usize) {
    let source = &catalog.sources[index];
    let entries = &catalog.entries[catalog.range_of(index)];
    let about = match source_state(catalog, index) {
        Some(state) => format!("{}, {state}", source.tier.name()),
        None => source.tier.name().to_owned(),
    };
    let tone = if entries.is_empty() {
        Tone::Dim
    } else {
        Tone::Accent
    };
    document.indented(2).add(tone, &source.label).aside(about);

    let labels: Vec<Cow<'_, str>> = entries.iter().map(|entry| label(catalog, entry)).collect();
    let widest = labels.iter().map(|label| label.len()).max().unwrap_or(0);
    let column = 8 + widest.min(WIDEST_NAME);
    for (entry, label) in entries.iter().zip(&labels) {
        let badge = status_badge(entry.status);
        let line = document.indented(4).badge(badge).plain(label);
        line.pad(column).add(badge.tone, entry.status.name());
        add_details(line, catalog, entry, label, column + STATUS_WIDTH);
    }
}

/// The entry's file where its label does not say, the target of a link, and the reason for its status.
fn add_details(line: &mut Line, catalog: &Catalog, entry: &Entry, label: &str, column: usize) {
    let mut file = catalog
        .file_name(entry)
        .filter(|file| *file != label)
        .unwrap_or_default();
    if let Some(link) = entry.dir_entry.as_ref().filter(|file| file.is_link)
        && let Some(target) = catalog.workspace.files.system().link_target(&link.path)
    {
        file = format!("{file} → {}", target.display()).into();
    }
    let needs_reason = entry.status != Status::Active || !entry.shadows.is_empty();
    if file.is_empty() && !needs_reason {
        return;
    }

    line.pad(column).dim(&file);
    if needs_reason {
        if !file.is_empty() {
            line.spaces(2);
        }
        line.plain(catalog.reason(entry));
    }
}

fn add_summary(document: &mut Document, catalog: &Catalog) {
    let mut counts: BTreeMap<Status, usize> = BTreeMap::new();
    for entry in &catalog.entries {
        *counts.entry(entry.status).or_default() += 1;
    }
    let counts = joined(
        counts
            .iter()
            .map(|(status, count)| format!("{count} {}", status.name())),
    );
    let checked_against = catalog.harness.table().checked_against;
    document
        .indented(2)
        .dim(format!("{counts}. Checked against {checked_against}."));
}

/// Where muster looked, for a harness that has no definition files.
pub(crate) fn nothing_found(catalog: &Catalog) -> Document {
    let mut folders: Vec<usize> = (0..catalog.sources.len()).collect();
    folders.retain(|&source| catalog.sources[source].path.is_some());

    let mut document = title::config_problems(catalog);
    document.line().add(
        Tone::Strong,
        format!("No agent files for {}", catalog.harness.title),
    );
    document
        .line()
        .plain(format!("Looked in {}:", counted(folders.len(), "folder")));
    for source in folders {
        let state = source_state(catalog, source).unwrap_or_default();
        document
            .indented(2)
            .plain(&catalog.sources[source].label)
            .aside(state);
    }
    document.append_apart(first_agent(catalog));
    document
}

fn first_agent(catalog: &Catalog) -> Document {
    let starter = &catalog.harness.table().starter;
    let own_folder = catalog
        .sources
        .iter()
        .find(|source| source.path.is_some() && source.scope != Scope::Vendor);
    let folder = own_folder.map_or(".", |source| &source.label);

    let mut document = Document::default();
    document
        .line()
        .plain("To write a first one, save this as ")
        .add(Tone::Accent, format!("{folder}/{}", starter.file_name));
    document.code(&starter.text, catalog.harness.files.extension);
    document
        .line()
        .dim("Or look around an example with `muster --demo`.");
    document
}
