//! `list`: sources in precedence order, with every file's status.

use std::borrow::Cow;

use super::{Document, Tone, status_badge, trust_label};
use crate::agent::{Presence, Scope, Source};
use crate::catalog::{Catalog, Entry, Status};
use crate::text::counted;

const WIDEST_NAME: usize = 32;

/// What an entry is called in a list: its name, or its file's if it has none.
pub fn label<'a>(catalog: &Catalog, entry: &'a Entry) -> Cow<'a, str> {
    let name = entry
        .name()
        .filter(|_| entry.status != Status::Ignored)
        .map(|name| name.masked());
    name.or_else(|| catalog.file_name(entry))
        .unwrap_or("(unnamed)".into())
}

/// Why a source has nothing to offer, if it has not.
pub fn source_state(source: &Source, entries: usize) -> Option<String> {
    match &source.presence {
        Presence::Present => (entries == 0).then(|| "empty".to_owned()),
        Presence::Absent => Some("absent".to_owned()),
        Presence::Unused(why) => Some(why.to_string()),
        Presence::Unlistable(cause) => Some(format!("cannot be listed: {cause}")),
    }
}

pub fn title(document: &mut Document, catalog: &Catalog) {
    let trust = catalog.behaviour.trust();
    let (label, tone) = trust_label(trust);
    document.gap();
    let line = document
        .line()
        .add(Tone::Strong, catalog.harness.title)
        .plain("  ")
        .hang()
        .add(tone, label);
    line.aside(if trust.is_what_if() {
        ""
    } else {
        &trust.reason
    });
}

pub fn listing(catalog: &Catalog) -> Document {
    let mut document = Document::default();
    title(&mut document, catalog);
    if let Some(loss) = &catalog.loss {
        document
            .indented(2)
            .badge(status_badge(Status::Lost))
            .plain(loss);
    }
    for (at, source) in catalog.sources.iter().enumerate() {
        let entries = &catalog.entries[catalog.range_of(at)];
        let tone = if entries.is_empty() {
            Tone::Dim
        } else {
            Tone::Accent
        };
        let state = source_state(source, entries.len())
            .map(|state| format!(", {state}"))
            .unwrap_or_default();
        document
            .indented(2)
            .add(tone, &source.label)
            .aside(format!("{}{state}", source.tier));
        let column = 8 + entries
            .iter()
            .map(|entry| label(catalog, entry).len())
            .max()
            .unwrap_or(0)
            .min(WIDEST_NAME);
        for entry in entries {
            let (badge, label) = (status_badge(entry.status), label(catalog, entry));
            let line = document
                .indented(4)
                .badge(badge)
                .plain(&label)
                .pad(column)
                .add(badge.1, entry.status.name());
            let file = catalog.file_name(entry).filter(|file| *file != label);
            let reason = (entry.status != Status::Active || !entry.shadows.is_empty())
                .then(|| catalog.reason(entry));
            let link = entry
                .found
                .as_ref()
                .filter(|found| found.is_link)
                .and_then(|found| catalog.workspace.files.tree().link_target(&found.path));
            if file.is_some() || reason.is_some() || link.is_some() {
                line.pad(column + 11)
                    .dim(file.as_deref().unwrap_or_default());
                line.dim(
                    link.map(|target| format!(" → {}", target.display()))
                        .unwrap_or_default(),
                );
            }
            if let Some(reason) = reason {
                line.plain(if line.text().ends_with(' ') { "" } else { "  " })
                    .plain(reason);
            }
        }
    }
    summary(&mut document, catalog);
    document
}

fn summary(document: &mut Document, catalog: &Catalog) {
    let mut counts = std::collections::BTreeMap::new();
    catalog
        .entries
        .iter()
        .for_each(|entry| *counts.entry(entry.status).or_insert(0) += 1);
    let counts = crate::text::listed(
        counts
            .into_iter()
            .map(|(status, count)| format!("{count} {}", status.name())),
        usize::MAX,
    );
    document.indented(2).dim(format!(
        "{counts}. Checked against {}.",
        catalog.harness.table.checked_against
    ));
    if catalog
        .entries
        .iter()
        .all(|entry| entry.path.is_none() && !catalog.is_supplied(entry))
    {
        document.gap();
        document.append(first_agent(catalog));
    }
}

/// Where muster looked, for a harness with no definition files.
pub fn nothing_found(catalog: &Catalog) -> Document {
    let mut document = Document::default();
    let folders: Vec<_> = catalog
        .sources
        .iter()
        .filter(|source| source.path.is_some())
        .collect();
    document.line().add(
        Tone::Strong,
        format!("No agent files for {}", catalog.harness.title),
    );
    document
        .line()
        .plain(format!("Looked in {}:", counted(folders.len(), "folder")));
    for source in folders {
        document
            .indented(2)
            .plain(&source.label)
            .aside(source_state(source, 0).unwrap_or_default());
    }
    document.gap();
    document.append(first_agent(catalog));
    document
}

fn first_agent(catalog: &Catalog) -> Document {
    let mut document = Document::default();
    let folder = catalog
        .sources
        .iter()
        .find(|source| source.path.is_some() && source.scope != Scope::Vendor)
        .map_or("", |source| &source.label);
    document
        .line()
        .plain("To write a first one, save this as ")
        .add(Tone::Accent, format!("{folder}/reviewer.md"));
    document.code("---\nname: reviewer\ndescription: Reviews a change for bugs.\ntools: Read, Grep, Glob\n---\nReport each bug with its file and line.", "md");
    document
        .line()
        .dim("Or look around an example with `muster --demo`.");
    document
}
