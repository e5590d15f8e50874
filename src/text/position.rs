//! Lines, columns and offsets.

use std::fmt;
use std::ops::Range;

/// A place in a file. Both numbers count from 1, and columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Position {
    pub const START: Self = Self::line(1);

    /// The start of a line.
    pub const fn line(line: usize) -> Self {
        Self { line, column: 1 }
    }

    /// The position of a byte offset in `text`.
    pub fn of(text: &str, offset: usize) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let line_start = before.rfind('\n').map_or(0, |at| at + 1);
        Self {
            line: 1 + count_lines(before),
            column: 1 + before[line_start..].chars().count(),
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.line, self.column)
    }
}

/// The number of line feeds in `text`.
pub(crate) fn count_lines(text: &str) -> usize {
    memchr::memchr_iter(b'\n', text.as_bytes()).count()
}

/// The offset at which a line starts, or the end of a text that is shorter.
pub(crate) fn line_offset(text: &str, line: usize) -> usize {
    if line <= 1 {
        return 0;
    }
    let mut line_feeds = memchr::memchr_iter(b'\n', text.as_bytes());
    line_feeds.nth(line - 2).map_or(text.len(), |at| at + 1)
}

/// The line that holds `offset`, cut there. Neither half is longer than `max_bytes`.
pub(crate) fn line_around(text: &str, offset: usize, max_bytes: usize) -> (&str, &str) {
    let before = &text[text.ceil_char_boundary(offset.saturating_sub(max_bytes))..offset];
    let after = &text[offset..text.floor_char_boundary(offset.saturating_add(max_bytes))];
    (
        before.rsplit('\n').next().unwrap_or(before),
        after.split('\n').next().unwrap_or(after),
    )
}

/// The byte range that `part` covers, if it is a slice of `whole`.
pub(crate) fn range_in(whole: &str, part: &str) -> Option<Range<usize>> {
    let start = part.as_ptr().addr().checked_sub(whole.as_ptr().addr())?;
    let end = start + part.len();
    (end <= whole.len()).then_some(start..end)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters() {
        assert_eq!(Position::of("a\néé x", 7), Position { line: 2, column: 4 });
    }
}
