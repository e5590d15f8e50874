//! Columns that do not wrap.

use unicode_width::UnicodeWidthStr;

use super::line::{Line, Tone};
use super::wrap::fit;
use crate::text::SafeText;

const GAP: usize = 2;

/// The text of one cell, in pieces of one tone each.
#[derive(Default)]
pub(crate) struct Cell(Vec<(Tone, String)>);

impl Cell {
    pub(crate) fn of(tone: Tone, text: impl AsRef<str>) -> Self {
        Self::default().and(tone, text)
    }

    /// The same cell with another piece.
    pub(crate) fn and(mut self, tone: Tone, text: impl AsRef<str>) -> Self {
        self.0.push((tone, SafeText::of(text.as_ref()).to_string()));
        self
    }

    pub(crate) fn width(&self) -> usize {
        self.0.iter().map(|(_, text)| text.width()).sum()
    }

    /// Adds as much as fits in `room` columns, with an ellipsis if that is not all.
    pub(crate) fn add_to(&self, line: &mut Line, room: usize) {
        let is_cut = self.width() > room;
        let mut left = room.saturating_sub(usize::from(is_cut));
        for (tone, text) in &self.0 {
            let start = &text[..fit(text, left)];
            line.add_masked(*tone, start);
            left -= start.width().min(left);
            if start.len() < text.len() {
                break;
            }
        }
        if is_cut && room > 0 {
            line.dim("…");
        }
    }
}

/// The width of each column within `room`. The narrow ones get all they need, and the wide ones share the rest.
///
/// Columns that need 4, 30 and 50 get 4, 18 and 18 of 44, with the gaps between them.
pub(crate) fn widths<'a>(rows: impl IntoIterator<Item = &'a [Cell]>, room: usize) -> Vec<usize> {
    let mut widths = Vec::new();
    for row in rows {
        widths.resize(widths.len().max(row.len()), 0);
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.width().max(*width);
        }
    }
    let mut left = room.saturating_sub(GAP * widths.len().saturating_sub(1));
    let mut narrowest_first: Vec<usize> = (0..widths.len()).collect();
    narrowest_first.sort_by_key(|&column| widths[column]);
    for (done, column) in narrowest_first.into_iter().enumerate() {
        widths[column] = widths[column].min(left / (widths.len() - done));
        left -= widths[column];
    }
    widths
}

/// One row, with each cell in its column.
pub(crate) fn row(cells: &[Cell], widths: &[usize]) -> Line {
    let mut line = Line::default();
    let mut column = 0;
    for (cell, &width) in cells.iter().zip(widths) {
        if cell.width() > 0 {
            line.spaces(column - line.width().min(column));
            cell.add_to(&mut line, width);
        }
        column += width + GAP;
    }
    line
}

/// A row of dim titles.
pub(crate) fn titles(names: &[&str]) -> Vec<Cell> {
    names.iter().map(|name| Cell::of(Tone::Dim, name)).collect()
}

/// As much of a path as fits in `room` characters. Its end says more than its start.
pub(crate) fn end_of(path: &str, room: usize) -> String {
    let excess = path.chars().count().saturating_sub(room);
    if excess == 0 {
        return path.to_owned();
    }
    let end: String = path.chars().skip(excess + 1).collect();
    format!("…{end}")
}

/// As much of a name as fits in `room` characters. Names in a family differ at either end, so the middle goes.
pub(crate) fn ends_of(name: &str, room: usize) -> String {
    if name.chars().count() <= room {
        return name.to_owned();
    }
    let start: String = name.chars().take(room / 2).collect();
    start + &end_of(name, room - room / 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_columns_give_way_and_no_row_is_wider_than_the_room() {
        let cells =
            ["four", &"a".repeat(30), &"漢".repeat(25)].map(|text| Cell::of(Tone::Plain, text));
        let widths = widths([cells.as_slice()], 44);
        assert_eq!(widths, [4, 18, 18]);
        let line = row(&cells, &widths);
        assert!(
            line.width() <= 44 && line.text().ends_with("漢…"),
            "{}",
            line.text()
        );
    }
}
