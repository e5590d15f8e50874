//! The source tree.

use ratatui::layout::Rect;

use super::paint::Painter;
use crate::agent::Presence;
use crate::catalog::{Catalog, Entry, Status};
use crate::output::{Line, Tone, listing, severity_badge, status_badge};
use crate::tui::App;
use crate::tui::filter::Filter;
use crate::tui::tree::TreeRow;

/// Draws the rows of the tree that are in view.
pub(super) fn draw(app: &mut App, painter: &mut Painter<'_, '_>, area: Rect, is_focused: bool) {
    let mut title = Line::default();
    title.add(Tone::Strong, "Sources");
    if !app.tree.query.is_empty() {
        title
            .plain(" ")
            .add(Tone::Match, format!("/{}", app.tree.query));
    }
    let length = app.tree.rows.len();
    let height = usize::from(area.height.saturating_sub(2));
    let position = (length > height).then(|| format!("{}/{length}", app.tree.list.selected + 1));
    let inside = painter.border(area, &title, is_focused, position);

    let window = app.tree.list.window(length, height);
    let Some(browsable) = app.browsable() else {
        return;
    };
    let catalog = browsable.catalog();
    let filter = Filter::new(&app.tree.query);
    for (row, place) in window.zip(inside.rows()) {
        match app.tree.rows[row] {
            TreeRow::Source(source) => draw_source(painter, place, catalog, source),
            TreeRow::Note(source) => {
                let why = listing::source_state(catalog, source).unwrap_or_default();
                painter.line(place, Line::default().plain("  ").add(Tone::Warn, why));
            }
            TreeRow::Entry(index) => {
                let entry = &catalog.entries[index];
                let is_selected = row == app.tree.list.selected;
                let mut left = Line::default();
                left.plain(if is_selected { "▶ " } else { "  " })
                    .badge(status_badge(entry.status));
                add_label(
                    &mut left,
                    entry,
                    &browsable.searchable[index].label,
                    &filter,
                );
                painter.both_ends(place, &left, &entry_state(app, entry));
                if is_selected {
                    painter.select(place, is_focused);
                }
            }
        }
    }
}

fn draw_source(painter: &mut Painter<'_, '_>, place: Rect, catalog: &Catalog, index: usize) {
    let source = &catalog.sources[index];
    let is_empty = catalog.range_of(index).is_empty();
    let mut right = Line::default();
    right.dim(match source.presence {
        Presence::Absent => "absent",
        Presence::Present if is_empty => "empty",
        _ if source.label.starts_with(source.tier.name()) => "",
        _ => source.tier.name(),
    });

    let room = usize::from(place.width).saturating_sub(right.width() + 1);
    let mut left = Line::default();
    left.add(
        if is_empty { Tone::Dim } else { Tone::Accent },
        end_of(&source.label, room),
    );
    painter.both_ends(place, &left, &right);
}

/// As much of a path as fits in `room` characters. Its end says more than its start.
fn end_of(path: &str, room: usize) -> String {
    let excess = path.chars().count().saturating_sub(room);
    if excess == 0 {
        return path.to_owned();
    }
    let end: String = path.chars().skip(excess + 1).collect();
    format!("…{end}")
}

/// Adds an entry's label, with the characters that match the filter set off.
fn add_label(line: &mut Line, entry: &Entry, label: &str, filter: &Filter) {
    let usual = if entry.status == Status::Ignored {
        Tone::Dim
    } else {
        Tone::Plain
    };
    let marks = filter.marks(label);
    for (index, (offset, character)) in label.char_indices().enumerate() {
        let tone = if marks.contains(&index) {
            Tone::Match
        } else {
            usual
        };
        line.add_masked(tone, &label[offset..offset + character.len_utf8()]);
    }
}

/// The entry's status, or for an active one its worst findings in the review.
fn entry_state(app: &App, entry: &Entry) -> Line {
    let mut line = Line::default();
    if entry.status != Status::Active {
        line.add(status_badge(entry.status).tone, entry.status.name());
    } else if let (Some(reviewed), Some(path)) = (app.review(), &entry.path)
        && let Some(&(severity, count)) = reviewed.worst_by_file.get(path.as_os_str())
    {
        let badge = severity_badge(severity);
        line.add(badge.tone, format!("{}{count}", badge.symbol));
    }
    line
}
