//! A pane that shows a document: the definition, the tools, a finding or a dialog.

use ratatui::layout::{Margin, Rect};
use ratatui::style::{Modifier, Style};

use super::paint::Painter;
use crate::output::{Line, LineKind, Tone};
use crate::tui::pane::Pane;

pub fn draw(painter: &mut Painter, area: Rect, title: &Line, is_focused: bool, pane: &mut Pane) {
    let inside = area.inner(Margin::new(2, 1));
    let height = usize::from(inside.height);
    let (top, rows) = pane.fit(usize::from(inside.width), height);
    painter.border(
        area,
        title,
        is_focused,
        (rows > height).then(|| format!("{}/{rows}", top + height)),
    );
    for (row, place) in pane.visible().iter().zip(inside.rows()) {
        let (line, indent) = (&pane.document.lines[row.line], row.indent as u16);
        let colours = pane.colours.get(row.line).map_or(&[][..], Vec::as_slice);
        let end = painter.part(
            Rect {
                x: place.x + indent,
                width: place.width - indent,
                ..place
            },
            line,
            row.range.clone(),
            colours,
        );
        let (dim, warn) = (painter.style(Tone::Dim), painter.style(Tone::Warn));
        let buffer = painter.frame.buffer_mut();
        if line.kind == LineKind::Heading
            && end + 1 < place.right()
            && row.range.end == line.text().len()
        {
            buffer.set_string(
                end + 1,
                place.y,
                "─".repeat(usize::from(place.right() - end - 1)),
                dim,
            );
        }
        if row.range.start > 0 && line.has_bar() && usize::from(indent) == line.hang {
            buffer.set_string(place.x + indent - 2, place.y, "│", dim);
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
}
