//! Breaks a document's lines into rows of a given width.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::Document;

/// A hanging indent that would leave less than this is given up.
const NARROWEST_TEXT: usize = 20;

/// Part of one line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    pub line: usize,
    pub range: Range<usize>,
    pub indent: usize,
}

/// The length of the longest start of `text` that takes at most `width` columns.
pub fn fit(text: &str, width: usize) -> usize {
    if text.as_bytes()[..text.len().min(width + 1)].is_ascii() {
        return text.len().min(width);
    }
    let mut used = 0;
    let overflows = |(_, grapheme): &(usize, &str)| {
        used += grapheme.width().max(1);
        used > width
    };
    text.grapheme_indices(true)
        .find(overflows)
        .map_or(text.len(), |(at, _)| at)
}

impl Document {
    pub fn wrap(&self, width: usize) -> Vec<Row> {
        let mut rows = Vec::with_capacity(self.lines.len());
        for (number, line) in self.lines.iter().enumerate() {
            let (text, hang) = (
                line.text(),
                if line.hang + NARROWEST_TEXT.min(width * 2 / 3) > width {
                    width / 6
                } else {
                    line.hang
                },
            );
            let (mut start, mut indent) = (0, 0);
            loop {
                let rest = &text[start..];
                let mut length = if rest.len() <= width - indent {
                    rest.len()
                } else {
                    fit(rest, width - indent)
                };
                length = length.max(rest.ceil_char_boundary(1.min(rest.len())));
                if length < rest.len() && !rest[length..].starts_with(' ') {
                    let least = if start == 0 { hang } else { 0 }.max(length / 3);
                    length = rest[..length]
                        .rfind(' ')
                        .filter(|&space| space > least)
                        .map_or(length, |space| space + 1);
                }
                rows.push(Row {
                    line: number,
                    range: start..start + length,
                    indent,
                });
                start = text.len() - rest[length..].trim_start_matches(' ').len();
                indent = hang;
                if start == text.len() {
                    break;
                }
            }
        }
        rows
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
