//! `list`: sources in precedence order, with every file's status.

use std::collections::BTreeMap;

use super::{Document, Line, Tone, status_badge, title};
use crate::agent::{Presence, Scope};
use crate::base::parallel;
use crate::catalog::{Catalog, Entry, Status};
use crate::output::badges::ability_letters;
use crate::query::{self, Listed, Query, SortBy};
use crate::text::{counted, joined};

/// A longer name does not widen the column of names.
const WIDEST_NAME: usize = 32;
/// Room for the longest status, and a gap.
const STATUS_WIDTH: usize = 11;

/// A longer model's name does not widen the column of models.
const WIDEST_MODEL: usize = 20;

/// What a list shows of one harness.
pub struct Listing<'a> {
    pub catalog: &'a Catalog,
    pub entries: Vec<Listed<'a>>,
    /// Whether a query may have left entries out.
    pub is_narrowed: bool,
    /// Whether the entries are in another order than that of their sources.
    pub is_sorted: bool,
}

impl<'a> Listing<'a> {
    /// The entries of a catalog that match `query`, in `order` if one is given.
    pub fn of(catalog: &'a Catalog, query: &Query, order: Option<SortBy>) -> Self {
        Self {
            catalog,
            entries: query::select(catalog, query, order),
            is_narrowed: !query.is_empty(),
            is_sorted: order.is_some(),
        }
    }
}

/// Where each column of a list starts.
struct Columns {
    status: usize,
    can: usize,
    model: usize,
    tokens: usize,
    details: usize,
}

impl Columns {
    fn of(entries: &[Listed]) -> Self {
        let widest_name = entries
            .iter()
            .map(|listed| listed.facts.label.len())
            .max()
            .unwrap_or(0);
        let children = entries
            .iter()
            .filter_map(|listed| listed.facts.child.as_ref());
        let widest_model = children.map(|child| child.model.len()).max().unwrap_or(0);
        let status = 8 + widest_name.min(WIDEST_NAME);
        let can = status + STATUS_WIDTH;
        let model = can + "rwxndm  ".len();
        let tokens = model + widest_model.clamp("model".len(), WIDEST_MODEL) + 1;
        Self {
            status,
            can,
            model,
            tokens,
            details: tokens + "tokens  ".len(),
        }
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
pub(crate) fn listing(listing: &Listing) -> Document {
    let catalog = listing.catalog;
    let mut document = Document::default();
    title::title(&mut document, catalog);
    if let Some(loss) = &catalog.loss {
        document
            .indented(2)
            .badge(status_badge(Status::Lost))
            .plain(loss);
    }
    let columns = Columns::of(&listing.entries);
    if !listing.entries.is_empty() {
        let line = document
            .indented(6)
            .dim("name")
            .pad(columns.status)
            .dim("status")
            .pad(columns.can)
            .dim("can");
        line.pad(columns.model)
            .dim("model")
            .pad(columns.tokens)
            .dim("tokens");
    }
    if listing.is_sorted {
        add_entries(&mut document, listing, &listing.entries, &columns);
    } else {
        for source in 0..catalog.sources.len() {
            add_source(&mut document, listing, source, &columns);
        }
    }
    add_summary(&mut document, listing);

    let has_no_files = catalog
        .entries
        .iter()
        .all(|entry| entry.path.is_none() && !catalog.is_under_review(entry));
    if has_no_files && !listing.is_narrowed {
        document.append_apart(first_agent(catalog));
    }
    document
}

fn add_source(document: &mut Document, listing: &Listing, index: usize, columns: &Columns) {
    let start = listing
        .entries
        .partition_point(|listed| listed.entry.source < index);
    let end = listing
        .entries
        .partition_point(|listed| listed.entry.source <= index);
    if start < end || !listing.is_narrowed {
        add_source_line(document.indented(2), listing.catalog, index);
        add_entries(document, listing, &listing.entries[start..end], columns);
    }
}

fn add_source_line(line: &mut Line, catalog: &Catalog, index: usize) {
    let source = &catalog.sources[index];
    let about = match source_state(catalog, index) {
        Some(state) => format!("{}, {state}", source.tier.name()),
        None => source.tier.name().to_owned(),
    };
    let tone = if catalog.range_of(index).is_empty() {
        Tone::Dim
    } else {
        Tone::Accent
    };
    line.add(tone, &source.label).aside(about);
}

/// A line for each of some sources, with why it has nothing to offer if it has not.
pub(crate) fn sources(catalog: &Catalog, indexes: impl IntoIterator<Item = usize>) -> Document {
    let mut document = Document::default();
    for index in indexes {
        add_source_line(document.line().hang_at(2), catalog, index);
    }
    document
}

fn add_entries(document: &mut Document, listing: &Listing, entries: &[Listed], columns: &Columns) {
    document
        .lines
        .extend(parallel::map(entries, parallel::MANY_FILES, |listed| {
            entry_line(listing, listed, columns)
        }));
}

fn entry_line(listing: &Listing, Listed { entry, facts }: &Listed, columns: &Columns) -> Line {
    let badge = status_badge(entry.status);
    let mut line = Line::default();
    line.spaces(4)
        .badge(badge)
        .add_masked(Tone::Plain, &facts.label);
    line.pad(columns.status)
        .add(badge.tone, entry.status.name());
    if let Some(child) = &facts.child {
        line.pad(columns.can)
            .plain(ability_letters(child.can))
            .pad(columns.model)
            .plain(&child.model);
        if let Some(tokens) = child.tokens {
            line.pad(columns.tokens).plain(format!("{tokens:6}"));
        }
    }
    let column = if facts.child.is_some() {
        columns.details
    } else {
        columns.can
    };
    add_details(&mut line, listing, entry, &facts.label, column);
    line
}

/// The entry's file where its label does not say, the target of a link, and the reason for its status.
fn add_details(line: &mut Line, listing: &Listing, entry: &Entry, label: &str, column: usize) {
    let catalog = listing.catalog;
    let mut file = match listing.is_sorted {
        true => catalog.place(entry).into(),
        false => catalog
            .file_name(entry)
            .filter(|file| *file != label)
            .unwrap_or_default(),
    };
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

fn add_summary(document: &mut Document, listing: &Listing) {
    let catalog = listing.catalog;
    if listing.is_narrowed {
        document.indented(2).dim(format!(
            "The query matches {} of {}.",
            listing.entries.len(),
            catalog.entries.len()
        ));
        return;
    }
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
    if listing
        .entries
        .iter()
        .any(|listed| listed.facts.child.is_some())
    {
        document.indented(2).dim("rwxndm: can read, write, run commands, reach the network, delegate, use MCP tools. Tokens are estimates.");
    }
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
