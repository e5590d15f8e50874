//! Breaks a document's lines into rows of a given width.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::{Document, Line};

/// A hanging indent that would leave fewer columns than this is given up.
const NARROWEST_TEXT: usize = 20;

/// The part of a line that stands on one row of the screen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    /// An index into the document's lines.
    pub line: usize,
    pub range: Range<usize>,
    pub indent: usize,
}

/// The length in bytes of the longest start of `text` that takes at most `width` columns.
pub(crate) fn fit(text: &str, width: usize) -> usize {
    if text.as_bytes()[..text.len().min(width + 1)].is_ascii() {
        return text.len().min(width);
    }
    let mut used = 0;
    for (offset, grapheme) in text.grapheme_indices(true) {
        used += grapheme.width().max(1);
        if used > width {
            return offset;
        }
    }
    text.len()
}

impl Document {
    /// The rows that its lines take at `width` columns.
    pub fn wrap(&self, width: usize) -> Vec<Row> {
        let mut rows = Vec::with_capacity(self.lines.len());
        for (index, line) in self.lines.iter().enumerate() {
            wrap_line(index, line, width, &mut rows);
        }
        rows
    }
}

fn wrap_line(index: usize, line: &Line, width: usize, rows: &mut Vec<Row>) {
    let text = line.text();
    let leaves_room = line.hang + NARROWEST_TEXT.min(width * 2 / 3) <= width;
    let hang = if leaves_room { line.hang } else { width / 6 };

    // The first row must not break inside the label that the others hang from.
    let mut length = row_length(text, width, hang);
    let mut row = Row {
        line: index,
        range: 0..length,
        indent: 0,
    };
    loop {
        let rest = text[row.range.end..].trim_start_matches(' ');
        rows.push(row);
        if rest.is_empty() {
            return;
        }
        let start = text.len() - rest.len();
        length = row_length(rest, width - hang, 0);
        row = Row {
            line: index,
            range: start..start + length,
            indent: hang,
        };
    }
}

/// How many bytes of `text` go on a row. It ends after a space if there is one past `earliest_break`.
fn row_length(text: &str, width: usize, earliest_break: usize) -> usize {
    if text.len() <= width {
        return text.len();
    }
    // Even a character that is wider than the row must go somewhere.
    let length = fit(text, width).max(text.ceil_char_boundary(1));
    if length == text.len() || text[length..].starts_with(' ') {
        return length;
    }
    match text[..length].rfind(' ') {
        Some(space) if space > earliest_break.max(length / 3) => space + 1,
        _ => length,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_break_at_spaces_hang_and_count_columns() {
        let mut document = Document::default();
        document
            .labelled("key", 4)
            .plain("one two three 日本語日本語");
        let text = document.lines[0].text();
        let rows: Vec<_> = document
            .wrap(12)
            .into_iter()
            .map(|row| (row.indent, text[row.range].trim_end()))
            .collect();
        assert_eq!(
            rows,
            [
                (0, "key one two"),
                (4, "three"),
                (4, "日本語日"),
                (4, "本語")
            ]
        );
    }
}
