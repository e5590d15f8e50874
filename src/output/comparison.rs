//! Side-by-side results, with differences marked.

use super::badges::status_badge;
use super::document::Document;
use super::line::{Line, Tone};
use super::wrap::Row as WrappedRow;
use crate::analysis::compare::{self, Cell, Row};
use crate::catalog::{Catalog, Entry, Status};
use crate::session::Lookup;
use crate::text::{and_list, joined, unified_diff};

/// The column at which a row's label ends.
const COLUMN: usize = 13;

/// A grid whose columns would be narrower than this is stacked instead.
const NARROWEST_COLUMN: usize = 16;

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

/// One file in every harness. It is a grid if `width` is known and has room for one.
pub(crate) fn across(catalogs: &[&Catalog], entry: &Entry, width: Option<usize>) -> Document {
    let mut document = Document::default();
    let heading = document.heading("Across harnesses");
    let (Some(catalog), Some(path)) = (catalogs.first(), &entry.path) else {
        document
            .line()
            .dim("It has no file for another harness to read.");
        return document;
    };
    heading.aside(catalog.workspace.short(path));

    let (readers, others): (Vec<&Catalog>, Vec<&Catalog>) = catalogs
        .iter()
        .partition(|catalog| catalog.counterpart(entry).is_some());
    let titles: Vec<&str> = readers
        .iter()
        .map(|catalog| catalog.harness.title)
        .collect();
    add_table(
        &mut document,
        &titles,
        &compare::across(&readers, entry),
        width,
    );
    document.gap();
    if !others.is_empty() {
        let titles = and_list(others.iter().map(|catalog| catalog.harness.title));
        document
            .line()
            .dim(format!("It is in no folder of {titles}."));
    }
    document.line().dim("Rows below the status are for the call that gives a child the most, as if the file were active.");
    document
}

/// A shadowed entry against its winner: what each can do, and then the text. It is empty for any other entry.
pub(crate) fn against_winner(catalog: &Catalog, loser: &Entry, width: Option<usize>) -> Document {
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
        width,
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

fn add_table(document: &mut Document, titles: &[&str], rows: &[Row], width: Option<usize>) {
    let column_width = width.unwrap_or(0).saturating_sub(COLUMN) / titles.len().max(1);
    let is_grid = column_width >= NARROWEST_COLUMN;
    if is_grid {
        let line = document.line();
        for (index, title) in titles.iter().enumerate() {
            line.pad(COLUMN + index * column_width)
                .add(Tone::Strong, title);
        }
    }
    for row in rows.iter().filter(|row| !row.is_blank()) {
        if !row.differs() {
            document
                .line()
                .dim("= ")
                .add(Tone::Accent, row.label)
                .pad(COLUMN)
                .hang()
                .plain(row.cells[0].text());
        } else if is_grid {
            add_side_by_side(document, row, column_width);
        } else {
            add_stacked(document, row, titles);
        }
    }
    if is_grid {
        add_reasons(document, titles, rows);
    }
}

/// The reasons for the statuses that a grid only names.
fn add_reasons(document: &mut Document, titles: &[&str], rows: &[Row]) {
    for row in rows.iter().filter(|row| row.differs()) {
        for (cell, title) in row.cells.iter().zip(titles) {
            if let Cell::Status { status, whole } = cell
                && *status != Status::Active
            {
                document.gap();
                document
                    .line()
                    .badge(status_badge(*status))
                    .plain(format!("In {title} it is {whole}"));
            }
        }
    }
}

fn start_differing_row<'a>(
    document: &'a mut Document,
    row: &Row,
    is_first_line: bool,
) -> &'a mut Line {
    let line = document.line();
    if is_first_line {
        line.add(Tone::Warn, "≠ ").add(Tone::Accent, row.label);
    }
    line
}

/// Equal neighbours share one wide cell, and a bar stands wherever the value changes.
fn add_side_by_side(document: &mut Document, row: &Row, column_width: usize) {
    let mut cells: Vec<(usize, Document, Vec<WrappedRow>)> = Vec::new();
    let mut column = COLUMN;
    for equal in row.cells.chunk_by(|a, b| a == b) {
        let mut text = Document::default();
        text.line().plain(match &equal[0] {
            Cell::Status { status, .. } => status.name(),
            cell => cell.text(),
        });
        let wrapped = text.wrap(equal.len() * column_width - 3);
        cells.push((column, text, wrapped));
        column += equal.len() * column_width;
    }
    let height = cells
        .iter()
        .map(|(.., wrapped)| wrapped.len())
        .max()
        .unwrap_or(0);
    for number in 0..height {
        let line = start_differing_row(document, row, number == 0);
        for (column, text, wrapped) in &cells {
            if *column > COLUMN {
                line.pad(column - 2).dim("│");
            }
            if let Some(part) = wrapped.get(number) {
                line.pad(*column).add_masked(
                    Tone::Plain,
                    text.lines[0].text()[part.range.clone()].trim_end(),
                );
            }
        }
    }
}

/// Each different value has a line, after the titles of those that have it.
fn add_stacked(document: &mut Document, row: &Row, titles: &[&str]) {
    let mut groups: Vec<(&Cell, Vec<&str>)> = Vec::new();
    for (cell, title) in row.cells.iter().zip(titles) {
        match groups.iter_mut().find(|(known, _)| *known == cell) {
            Some((_, sharing)) => sharing.push(title),
            None => groups.push((cell, vec![title])),
        }
    }
    for (index, (cell, sharing)) in groups.iter().enumerate() {
        let line = start_differing_row(document, row, index == 0);
        line.pad(COLUMN)
            .hang_at(COLUMN + 2)
            .dim(format!("{}: ", joined(sharing)))
            .plain(cell.text());
    }
}
