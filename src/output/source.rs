//! A file's own text: whole with line numbers, or one line with a caret.

use unicode_width::UnicodeWidthStr;

use super::{Document, Tone};
use crate::fs::File;
use crate::text::{Position, SafeText, count_lines, without_bom};

const EXCERPT_BEFORE: usize = 48;
const EXCERPT_AFTER: usize = 40;

/// The text around a column, cut to fit a row, and how far in the column is.
fn window(line: &str, column: usize) -> (String, usize) {
    let at = line
        .char_indices()
        .nth(column.saturating_sub(1))
        .map_or(line.len(), |(at, _)| at);
    let start = line[..at]
        .char_indices()
        .rev()
        .nth(EXCERPT_BEFORE)
        .map_or(0, |(start, _)| start);
    let room = EXCERPT_AFTER + EXCERPT_BEFORE.saturating_sub(at) / 2;
    let end = line[at..]
        .char_indices()
        .nth(room)
        .map_or(line.len(), |(length, _)| at + length);
    // A cut through a run of hidden characters would show half of what it spells.
    let end = line[end..]
        .find(|c| !crate::text::hidden::is_invisible(c))
        .map_or(line.len(), |length| end + length);
    let before = format!("{}{}", if start > 0 { "…" } else { "" }, &line[start..at]);
    let text = format!(
        "{before}{}{}",
        &line[at..end],
        if end < line.len() { "…" } else { "" }
    );
    (text, SafeText::of(&before).as_str().width())
}

pub fn excerpt(
    document: &mut Document,
    indent: usize,
    file: &File,
    position: Position,
    tone: Tone,
) {
    let line = file.masked()[file.line_start(position.line)..]
        .lines()
        .next()
        .unwrap_or_default();
    let (line, column) = window(line, position.column);
    let number = position.line.to_string();
    document
        .indented(indent)
        .dim(format!("{number} │ "))
        .hang()
        .plain(line);
    document
        .indented(indent + number.len())
        .dim(" │ ")
        .plain(" ".repeat(column))
        .add(tone, "^");
}

/// The whole file, with each note under its line. Returns the document line of the first note's line.
pub fn whole(
    document: &mut Document,
    file: &File,
    notes: &[(Position, Tone, String)],
    max_lines: usize,
) -> Option<usize> {
    let text = without_bom(file.masked());
    if text.contains('\0') {
        document
            .line()
            .dim(format!("not text: {} bytes", file.bytes().len()));
        return None;
    }
    let digits = (count_lines(text) + 1).to_string().len();
    let language = file
        .path
        .extension()
        .map_or("sh".into(), |extension| extension.to_string_lossy());
    let (mut first_marked, mut lines) = (None, text.lines());
    for (line, number) in lines.by_ref().take(max_lines).zip(1..) {
        let mut here = notes
            .iter()
            .filter(|(position, ..)| position.line == number)
            .peekable();
        let gutter = here.peek().map_or(Tone::Dim, |(_, tone, _)| *tone);
        if notes
            .first()
            .is_some_and(|(position, ..)| position.line == number)
        {
            first_marked = Some(document.lines.len());
        }
        let bar = if gutter == Tone::Dim { "│" } else { "▶" };
        document
            .line()
            .add(gutter, format!("{number:digits$} {bar} "))
            .hang()
            .code(line, (number == 1).then_some(&language));
        for (position, tone, note) in here {
            document
                .indented(digits + 1)
                .add(*tone, "╰ ")
                .hang()
                .add(*tone, format!("column {}: {note}", position.column));
        }
    }
    document.more(0, lines.count(), "line");
    first_marked
}
