//! The source tree.

use ratatui::layout::Rect;

use super::paint::Painter;
use crate::agent::Presence;
use crate::catalog::{Catalog, Status};
use crate::output::table::{end_of, ends_of};
use crate::output::{Badge, Line, Tone, ability_letters, severity_badge, status_badge};
use crate::query::Query;
use crate::tui::App;
use crate::tui::data::Browsable;
use crate::tui::tree::{Group, TreeRow};

/// Draws the rows of the tree that are in view.
pub(super) fn draw(app: &mut App, painter: &mut Painter<'_, '_>, area: Rect, is_focused: bool) {
    let mut title = Line::default();
    title.add(Tone::Strong, "Sources");
    if !app.filter.text.is_empty() {
        title
            .plain(" ")
            .add(Tone::Match, format!("/{}", app.filter.text));
    }
    let length = app.tree.rows.len();
    let height = usize::from(area.height.saturating_sub(2));
    let is_in_a_long_list = length > height && app.tree.list.selected < length;
    let tab = &app.tabs[app.current];
    if let (None, Some(outline)) = (&tab.outcome, &tab.outline) {
        let progress = format!("reading {} files", outline.files);
        let inside = painter.border(area, &title, is_focused, Some(progress));
        for (row, place) in outline.rows.iter().zip(inside.rows()) {
            painter.both_ends(place, row, &Line::default());
        }
        return;
    }
    let position = is_in_a_long_list.then(|| format!("{}/{length}", app.tree.list.selected + 1));
    let inside = painter.border(area, &title, is_focused, position);
    let window = app.tree.list.window(length, height);
    let Some(browsable) = app.browsable() else {
        return;
    };

    let catalog = browsable.catalog();
    let query = app.filter.query();
    let width = usize::from(inside.width);
    for (row, place) in window.zip(inside.rows()) {
        let is_selected = row == app.tree.list.selected;
        let (left, right) = match app.tree.rows[row] {
            TreeRow::Head {
                group,
                size,
                is_open,
            } => head(catalog, group, size, is_open, width),
            TreeRow::Vacant(source) => vacant_source(catalog, source, width),
            TreeRow::Entry(index) => entry(app, browsable, index, is_selected, &query, width),
        };
        painter.both_ends(place, &left, &right);
        if is_selected {
            painter.select(place, is_focused);
        }
    }
}

fn head(catalog: &Catalog, group: Group, size: usize, is_open: bool, width: usize) -> (Line, Line) {
    let arrow = if is_open { "▾ " } else { "▸ " };
    let (mut left, mut right) = (Line::default(), Line::default());
    match group {
        Group::Ignored(_) => left.spaces(2).dim(arrow).dim(format!("{size} ignored")),
        Group::Vacant => left.dim(arrow).dim(format!("{size} absent or empty")),
        Group::Source(index) => {
            let source = &catalog.sources[index];
            let tier = source.tier.name();
            // The tier gives way to a label that needs the room.
            if !is_open {
                right.dim(size.to_string());
            } else if !source.label.starts_with(tier)
                && source.label.len() + tier.len() + 3 <= width
            {
                right.dim(tier);
            }
            let room = width.saturating_sub(2 + right.width() + usize::from(right.width() > 0));
            left.dim(arrow).add(
                if is_open { Tone::Accent } else { Tone::Dim },
                end_of(&source.label, room),
            )
        }
    };
    (left, right)
}

fn vacant_source(catalog: &Catalog, index: usize, width: usize) -> (Line, Line) {
    let source = &catalog.sources[index];
    let (mut left, mut right) = (Line::default(), Line::default());
    if matches!(source.presence, Presence::Unlistable(_)) {
        right.add(Tone::Bad, "unreadable");
    }
    left.spaces(2).dim(end_of(
        &source.label,
        width.saturating_sub(3 + right.width()),
    ));
    (left, right)
}

/// An active entry shows what it can do and its worst finding. Any other shows its status.
fn entry(
    app: &App,
    browsable: &Browsable,
    index: usize,
    is_selected: bool,
    query: &Query,
    width: usize,
) -> (Line, Line) {
    let entry = &browsable.catalog().entries[index];
    let facts = browsable.facts(index);
    let badge = status_badge(entry.status);
    let (mut left, mut right) = (Line::default(), Line::default());
    left.plain(if is_selected { "▶ " } else { "  " })
        .badge(badge);

    // The row above names the plugin already.
    let package = browsable.catalog().source(entry).package.as_ref();
    let own_name =
        package.and_then(|package| facts.label.strip_prefix(&package.name)?.strip_prefix(':'));
    let tone = if entry.status == Status::Ignored {
        Tone::Dim
    } else {
        Tone::Plain
    };

    match &facts.child {
        Some(child) if entry.status == Status::Active => {
            let letters: String = ability_letters(child.can).chars().take(4).collect();
            let in_review = app
                .review()
                .and_then(|reviewed| reviewed.marks.worst_in(entry));
            let worst = in_review.max(browsable.faults().and_then(|faults| faults.worst_in(entry)));
            let mark = worst.map_or(Badge::new(" ", Tone::Plain), severity_badge);
            right.dim(letters).plain(" ").add(mark.tone, mark.symbol)
        }
        _ => right.add(badge.tone, entry.status.name()),
    };

    let room = width.saturating_sub(left.width() + right.width() + 1);
    add_label(
        &mut left,
        &ends_of(own_name.unwrap_or(&facts.label), room),
        tone,
        query,
    );
    (left, right)
}

/// Adds a label, with the characters that match the filter set off.
pub(super) fn add_label(line: &mut Line, label: &str, usual: Tone, query: &Query) {
    let marks = query.marks(label);
    for (index, (offset, character)) in label.char_indices().enumerate() {
        let tone = if marks.contains(&index) {
            Tone::Match
        } else {
            usual
        };
        line.add_masked(tone, &label[offset..offset + character.len_utf8()]);
    }
}
