//! A pane that shows a document: the definition, the tools, a finding or a dialog.

use ratatui::layout::{Margin, Rect};
use ratatui::style::{Modifier, Style};

use super::paint::Painter;
use crate::output::{Line, LineKind, Row, Tone};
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
    painter.border(area, title, is_focused, pane.position());
    for (row, place) in pane.visible().iter().zip(inside.rows()) {
        draw_row(painter, place, pane, row);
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
    let buffer = painter.frame.buffer_mut();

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
