//! Side-by-side results, with differences marked.

use super::{Document, Tone};
use crate::analysis::compare::{self, Row};
use crate::catalog::{Catalog, Entry};
use crate::session::Lookup;
use crate::text::unified_diff;

/// The column at which a row's label ends.
const COLUMN: usize = 13;

/// The catalogs and the entry to compare across them, if `show` looked in several harnesses.
pub(crate) fn to_compare(lookups: &[Lookup]) -> Option<(Vec<&Catalog>, &Entry)> {
    if lookups.len() < 2 {
        return None;
    }
    let entry = lookups.iter().flat_map(Lookup::entries).next()?;
    Some((
        lookups
            .iter()
            .map(|lookup| &lookup.loaded.catalog)
            .collect(),
        entry,
    ))
}

/// One file in every harness.
pub(crate) fn across(catalogs: &[&Catalog], entry: &Entry) -> Document {
    let mut document = Document::default();
    let heading = document.heading("Across harnesses");
    let (Some(catalog), Some(path)) = (catalogs.first(), &entry.path) else {
        document
            .line()
            .dim("It has no file for another harness to read.");
        return document;
    };
    heading.aside(catalog.workspace.short(path));

    let titles: Vec<&str> = catalogs
        .iter()
        .map(|catalog| catalog.harness.title)
        .collect();
    add_table(&mut document, &titles, &compare::across(catalogs, entry));
    document.line().dim(
        "Rows below the status are for this file, whether or not it is active, in the call that gives a child the most.",
    );
    document
}

/// A shadowed entry against its winner: what each can do, and then the text. It is empty for any other entry.
pub(crate) fn against_winner(catalog: &Catalog, loser: &Entry) -> Document {
    let mut document = Document::default();
    let Some(winner) = catalog.winner(loser) else {
        return document;
    };
    document.heading("Against its winner");
    document
        .line()
        .add(Tone::Bad, "- this    ")
        .hang()
        .plain(catalog.place(loser));
    document
        .line()
        .add(Tone::Good, "+ winner  ")
        .hang()
        .plain(catalog.place(winner));
    add_table(
        &mut document,
        &["this", "winner"],
        &compare::rivals(catalog, loser, winner),
    );
    document.gap();
    document.diff(0, &unified_diff(&masked_text(loser), &masked_text(winner)));
    document
}

fn masked_text(entry: &Entry) -> String {
    match (entry.shown_file(), entry.definition()) {
        (Some(Ok(file)), _) => file.masked().to_owned(),
        (None, Some(definition)) => definition.body.masked().to_owned(),
        _ => String::new(),
    }
}

fn add_table(document: &mut Document, titles: &[&str], rows: &[Row]) {
    let value_column = COLUMN + 2 + titles.iter().map(|title| title.len()).max().unwrap_or(0);
    for row in rows.iter().filter(|row| !row.is_blank()) {
        if !row.differs() {
            document
                .line()
                .dim("= ")
                .add(Tone::Accent, row.label)
                .pad(COLUMN)
                .hang()
                .plain(row.cells[0].text());
            continue;
        }
        for (index, (title, cell)) in titles.iter().zip(&row.cells).enumerate() {
            let line = document.line();
            if index == 0 {
                line.add(Tone::Warn, "≠ ").add(Tone::Accent, row.label);
            }
            line.pad(COLUMN)
                .dim(title)
                .pad(value_column)
                .hang()
                .plain(cell.text());
        }
    }
}
