//! A pane that shows a document: the definition, the tools, a finding or a dialog.

use ratatui::layout::{Margin, Rect};
use ratatui::style::{Modifier, Style};
use unicode_width::UnicodeWidthStr;

use super::paint::Painter;
use crate::output::{Line, LineKind, Row, Tone};
use crate::text::find_folded;
use crate::tui::pane::Pane;

/// Draws the pane's border and its visible rows.
pub(super) fn draw(
    painter: &mut Painter<'_, '_>,
    area: Rect,
    title: &Line,
    is_focused: bool,
    pane: &mut Pane,
) {
    let inside = area.inner(Margin::new(2, 1));
    pane.fit(usize::from(inside.width), usize::from(inside.height));
    painter.border(
        area,
        title,
        is_focused,
        pane.search_state().or(pane.position()),
    );
    for (row, place) in pane.visible().iter().zip(inside.rows()) {
        draw_row(painter, place, pane, row);
        if is_focused && pane.cursor() == Some(row.line) {
            painter.select(place, true);
        }
    }
}

fn draw_row(painter: &mut Painter<'_, '_>, place: Rect, pane: &Pane, row: &Row) {
    let line = &pane.document.lines[row.line];
    let colours = pane.colours.get(row.line).map_or(&[][..], Vec::as_slice);
    let indent = row.indent as u16;
    let text_area = Rect {
        x: place.x + indent,
        width: place.width - indent,
        ..place
    };
    let end = painter.part(text_area, line, row.range.clone(), colours);

    let dim = painter.style(Tone::Dim);
    let warn = painter.style(Tone::Warn);
    let found = painter.style(Tone::Match).add_modifier(Modifier::REVERSED);
    let buffer = painter.frame.buffer_mut();
    let text = &line.text()[row.range.clone()];
    for start in find_folded(text, &pane.search).filter(|_| !pane.search.is_empty()) {
        let place = Rect {
            x: text_area.x + text[..start].width() as u16,
            width: pane.search.width() as u16,
            ..text_area
        };
        buffer.set_style(place.intersection(text_area), found);
    }

    let ends_heading = line.kind == LineKind::Heading && row.range.end == line.text().len();
    if ends_heading && end + 1 < place.right() {
        buffer.set_string(
            end + 1,
            place.y,
            "─".repeat(usize::from(place.right() - end - 1)),
            dim,
        );
    }
    // Quoted text stays behind its bar on every row, so that none can pass for muster's own.
    if row.range.start > 0 && line.has_bar() && row.indent == line.hang {
        buffer.set_string(text_area.x - 2, place.y, "│", dim);
    }
    if line.is_changed {
        buffer.set_style(
            place,
            Style::new()
                .add_modifier(Modifier::BOLD)
                .remove_modifier(Modifier::DIM),
        );
        buffer.set_string(place.x - 1, place.y, "▌", warn);
    }
}
