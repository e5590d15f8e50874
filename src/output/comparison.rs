//! Side-by-side results, with differences marked.

use super::{Document, Tone};
use crate::analysis::compare::{self, Row};
use crate::catalog::{Catalog, Entry};

const COLUMN: usize = 13;

fn table(document: &mut Document, columns: &[&str], rows: &[Row]) {
    let width = COLUMN + 2 + columns.iter().map(|column| column.len()).max().unwrap_or(0);
    for row in rows.iter().filter(|row| {
        row.values
            .iter()
            .any(|value| !["none", "-"].contains(&value.as_str()))
    }) {
        if !row.differs() {
            document
                .line()
                .dim("= ")
                .add(Tone::Accent, row.label)
                .pad(COLUMN)
                .hang()
                .plain(&row.values[0]);
            continue;
        }
        for (at, (column, value)) in columns.iter().zip(&row.values).enumerate() {
            let line = document.line();
            if at == 0 {
                line.add(Tone::Warn, "≠ ").add(Tone::Accent, row.label);
            }
            line.pad(COLUMN).dim(column).pad(width).hang().plain(value);
        }
    }
}

/// One file in every harness.
pub fn across(catalogs: &[&Catalog], entry: &Entry) -> Document {
    let mut document = Document::default();
    document.heading("Across harnesses").aside(
        catalogs
            .first()
            .zip(entry.path.as_ref())
            .map(|(catalog, path)| catalog.workspace.short(path))
            .unwrap_or_default(),
    );
    match &entry.path {
        Some(path) => {
            let titles: Vec<_> = catalogs
                .iter()
                .map(|catalog| catalog.harness.title)
                .collect();
            table(&mut document, &titles, &compare::across(catalogs, path));
            document.line().dim("Rows below the status are for this file, whether or not it is active, in the call that gives a child the most.");
        }
        None => {
            _ = document
                .line()
                .dim("It has no file for another harness to read.")
        }
    }
    document
}

/// A shadowed entry against its winner: capabilities first, then the text.
pub fn against_winner(catalog: &Catalog, loser: &Entry) -> Document {
    let mut document = Document::default();
    let Some(winner) = loser.shadowed_by.map(|at| &catalog.entries[at]) else {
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
    table(
        &mut document,
        &["this", "winner"],
        &compare::rivals(catalog, loser, winner),
    );
    let text = |entry: &'_ Entry| {
        entry
            .definition()
            .and_then(|definition| definition.body.file())
            .map_or("", |file| file.masked())
            .to_owned()
    };
    document.gap();
    document.diff(0, &compare::diff(&text(loser), &text(winner)), usize::MAX);
    document
}
