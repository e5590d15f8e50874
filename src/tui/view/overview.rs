//! The overview's table.

use ratatui::layout::{Margin, Rect};

use super::MEASURED_ROWS;
use super::paint::Painter;
use crate::catalog::Status;
use crate::output::table::{self, Cell};
use crate::output::{Line, Tone, ability_letters, status_badge};
use crate::query::SortBy;
use crate::text::counted;
use crate::tui::App;
use crate::tui::overview::{AgentRow, Overview};

/// The room that a whole name needs, and that one harness's column does.
const NAME_WIDTH: usize = 26;
const HARNESS_WIDTH: usize = 13;

/// A description is shown where this many columns are left for it.
const LEAST_FOR_DESCRIPTION: usize = 20;

/// How much the table says. Names come first, so other columns give way to them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Detail {
    /// Narrow columns for the harnesses, and the model or the size only if the rows are in that order.
    Brief,
    Usual,
    WithSources,
}

impl Detail {
    fn fitting(width: usize, harnesses: usize) -> Self {
        match width.saturating_sub(NAME_WIDTH + HARNESS_WIDTH * harnesses) {
            0..20 => Self::Brief,
            20..50 => Self::Usual,
            _ => Self::WithSources,
        }
    }

    fn has_column(self, column: SortBy, order: SortBy) -> bool {
        self > Self::Brief || column == order
    }
}

/// Draws the titles and the rows that are in view.
pub(super) fn draw(app: &mut App, painter: &mut Painter<'_, '_>, area: Rect) {
    let Some(overview) = &mut app.overview else {
        return;
    };
    let mut title = Line::default();
    title.add(Tone::Strong, "Overview");
    title.dim(format!(
        " · {} · by {}",
        counted(overview.rows.len(), "agent"),
        <&str>::from(overview.order)
    ));
    if !app.filter.text.is_empty() {
        title
            .plain(" ")
            .add(Tone::Match, format!("/{}", app.filter.text));
    }
    let height = usize::from(area.height.saturating_sub(3));
    let length = overview.rows.len();
    let position = (length > height).then(|| format!("{}/{length}", overview.list.selected + 1));
    let inside = painter
        .border(area, &title, app.dialog.is_none(), position)
        .inner(Margin::new(1, 0));
    let window = overview.list.window(length, height);

    let detail = Detail::fitting(usize::from(inside.width), overview.columns.len());
    let titles = titles(overview, detail);
    let measured = (0..length.min(MEASURED_ROWS)).chain(window.clone());
    let measured: Vec<Vec<Cell>> = measured
        .map(|row| cells(overview, &overview.rows[row], detail))
        .collect();
    let widths = table::widths(
        measured.iter().chain([&titles]).map(Vec::as_slice),
        usize::from(inside.width),
    );

    let used: usize = widths.iter().map(|width| width + 2).sum();
    let spare = usize::from(inside.width).saturating_sub(used);
    let line_of = |cells: &[Cell], last: Cell| {
        let mut line = table::row(cells, &widths);
        if spare >= LEAST_FOR_DESCRIPTION {
            last.add_to(line.pad(used), spare);
        }
        line
    };

    let mut places = inside.rows();
    if let Some(place) = places.next() {
        painter.line(place, &line_of(&titles, Cell::of(Tone::Dim, "description")));
    }
    let visible = &measured[measured.len() - window.len()..];
    for ((row, cells), place) in window.zip(visible).zip(places) {
        painter.line(
            place,
            &line_of(cells, description(overview, &overview.rows[row], spare)),
        );
        if row == overview.list.selected {
            painter.select(place, true);
        }
    }
}

fn titles(overview: &Overview, detail: Detail) -> Vec<Cell> {
    let title = |text: &str, is_sorted: bool| match is_sorted {
        true => Cell::of(Tone::Strong, format!("{text} ▾")),
        false => Cell::of(Tone::Dim, text),
    };
    let order = overview.order;
    let mut titles = vec![title("name", order == SortBy::Name)];
    for (index, column) in overview.columns.iter().enumerate() {
        let is_sorted = index == 0 && matches!(order, SortBy::Status | SortBy::Can);
        let name = column.browsable.catalog().harness.title;
        let short_name = name.trim_end_matches(" CLI").trim_end_matches(" Code");
        titles.push(title(
            if detail == Detail::Brief {
                short_name
            } else {
                name
            },
            is_sorted,
        ));
    }
    for (name, column) in [("model", SortBy::Model), ("tokens", SortBy::Tokens)] {
        if detail.has_column(column, order) {
            titles.push(title(name, order == column));
        }
    }
    if detail == Detail::WithSources {
        titles.push(title("source", false));
    }
    titles
}

fn cells(overview: &Overview, row: &AgentRow, detail: Detail) -> Vec<Cell> {
    let facts = overview.facts(row);
    let mut cells = vec![Cell::of(Tone::Plain, &facts.label)];
    for (column, entry) in overview.columns.iter().zip(&row.entries) {
        cells.push(match entry.map(|index| column.browsable.facts(index)) {
            Some(there) => {
                let badge = status_badge(there.status);
                let cell = Cell::of(badge.tone, badge.symbol).and(Tone::Plain, " ");
                match &there.child {
                    Some(child) if there.status == Status::Active => {
                        cell.and(Tone::Plain, ability_letters(child.can))
                    }
                    _ if detail == Detail::Brief => cell,
                    _ => cell.and(badge.tone, there.status.name()),
                }
            }
            None => Cell::of(Tone::Dim, "·"),
        });
    }
    let child = facts.child.as_ref();
    if detail.has_column(SortBy::Model, overview.order) {
        cells.push(Cell::of(
            Tone::Plain,
            child.map_or("", |child| &child.model),
        ));
    }
    if detail.has_column(SortBy::Tokens, overview.order) {
        let tokens = child
            .and_then(|child| child.tokens)
            .map(|tokens| format!("{tokens:>6}"));
        cells.push(Cell::of(Tone::Plain, tokens.unwrap_or_default()));
    }
    if detail == Detail::WithSources {
        let (column, entry) = row.lead;
        let catalog = overview.columns[column].browsable.catalog();
        cells.push(Cell::of(
            Tone::Dim,
            &catalog.source(&catalog.entries[entry]).label,
        ));
    }
    cells
}

/// The start of an agent's description, on one line.
fn description(overview: &Overview, row: &AgentRow, room: usize) -> Cell {
    let (column, entry) = row.lead;
    let entry = &overview.columns[column].browsable.catalog().entries[entry];
    let Some(definition) = entry.definition() else {
        return Cell::default();
    };
    let text = definition.description.masked();
    let words: Vec<&str> = text.split_whitespace().take(room).collect();
    Cell::of(Tone::Dim, words.join(" "))
}
