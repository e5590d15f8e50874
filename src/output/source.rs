//! A file's own text: whole with line numbers, or one line with a caret.

use std::ffi::OsStr;

use unicode_width::UnicodeWidthStr;

use super::{Document, Line, Tone, severity_badge};
use crate::base::limits;
use crate::fs::ShownFile;
use crate::lint::Finding;
use crate::text::{Position, count_lines, counted, hidden, without_bom};

/// The characters of a long line that an excerpt keeps on each side of its caret.
const EXCERPT_BEFORE: usize = 48;
const EXCERPT_AFTER: usize = 40;
/// Blank lines in a row beyond this many are counted, so that they cannot push code out of sight.
const MAX_BLANK_LINES: usize = 3;

/// Something to say under one line of a file.
pub(crate) struct Note {
    pub position: Position,
    pub tone: Tone,
    pub text: String,
}

impl Note {
    /// The note for a finding, if it has a position.
    pub(crate) fn of(finding: &Finding) -> Option<Self> {
        Some(Self {
            position: finding.position?,
            tone: severity_badge(finding.severity).tone,
            text: finding.cause.message.to_string(),
        })
    }
}

/// Adds one line of a file, with a caret under `position`.
pub(crate) fn excerpt(
    document: &mut Document,
    indent: usize,
    file: &ShownFile,
    position: Position,
    tone: Tone,
) {
    let from_line = file.masked_from(position.line);
    let (before, after) = window(
        from_line.lines().next().unwrap_or_default(),
        position.column,
    );
    let number = position.line.to_string();

    let mut lead = Line::default();
    lead.add_masked(Tone::Plain, &before);
    document
        .indented(indent)
        .dim(format!("{number} │ "))
        .hang()
        .add_masked(Tone::Plain, &(before + &after));
    document
        .indented(indent + number.len())
        .dim(" │ ")
        .spaces(lead.text().width())
        .add(tone, "^");
}

/// The text before `column` and from it on, each cut so that the two fit a row.
fn window(line: &str, column: usize) -> (String, String) {
    let (before, after) = line.split_at(offset_of_char(line, column.saturating_sub(1)));

    let before = match before.char_indices().rev().nth(EXCERPT_BEFORE) {
        Some((start, _)) if start > 0 => format!("…{}", &before[start..]),
        _ => before.to_owned(),
    };

    let room = EXCERPT_AFTER + EXCERPT_BEFORE.saturating_sub(before.len()) / 2;
    let (kept, rest) = after.split_at(offset_of_char(after, room));
    // A cut through a run of hidden characters would show half of what it spells.
    let after = match rest.find(|c| !hidden::is_invisible(c)) {
        Some(length) => format!("{kept}{}…", &rest[..length]),
        None => after.to_owned(),
    };
    (before, after)
}

fn offset_of_char(text: &str, index: usize) -> usize {
    text.char_indices()
        .nth(index)
        .map_or(text.len(), |(offset, _)| offset)
}

/// Adds one line of a file with some lines around it. A long line is cut, since it is only context.
pub(crate) fn around(
    document: &mut Document,
    file: &ShownFile,
    line: usize,
    before: usize,
    after: usize,
) {
    const LONGEST_LINE: usize = 400;
    let first = line.saturating_sub(before).max(1);
    let digits = (line + after).to_string().len();
    let language = file
        .path
        .extension()
        .map_or("sh".into(), OsStr::to_string_lossy);
    let mut opens = Some(&*language);
    let lines = without_bom(&file.masked()[file.line_start(first)..]).lines();
    for (text, number) in lines.zip(first..=line + after) {
        let (bar, tone) = if number == line {
            ("▶", Tone::Warn)
        } else {
            ("│", Tone::Dim)
        };
        let start = &text[..text.floor_char_boundary(LONGEST_LINE)];
        let row = document
            .line()
            .add(tone, format!("{number:digits$} {bar} "))
            .hang()
            .code(start, opens.take());
        if start.len() < text.len() {
            row.dim("…");
        }
    }
}

/// Adds a whole file, with each note under its line. Returns the document line of the first note.
pub(crate) fn whole(
    document: &mut Document,
    file: &ShownFile,
    notes: &[Note],
    max_lines: usize,
) -> Option<usize> {
    if file.is_binary() {
        document.line().dim(format!(
            "It is not text, and has {}.",
            counted(file.bytes().len(), "byte")
        ));
        return None;
    }
    let text = without_bom(file.masked());
    let digits = (count_lines(text) + 1).to_string().len();
    let language = file
        .path
        .extension()
        .map_or("sh".into(), OsStr::to_string_lossy);
    let last_row = document.lines.len() + max_lines.min(limits::SHOWN_LINES);

    let mut opens = Some(&*language);
    let mut first_noted = None;
    let mut blank_lines = 0;
    let mut lines = text.lines().zip(1..);
    while document.lines.len() < last_row
        && let Some((line, number)) = lines.next()
    {
        let here: Vec<&Note> = notes
            .iter()
            .filter(|note| note.position.line == number)
            .collect();
        if line.trim_ascii().is_empty() && here.is_empty() {
            blank_lines += 1;
            if blank_lines > MAX_BLANK_LINES {
                continue;
            }
        } else {
            count_blank_lines(document, digits, std::mem::take(&mut blank_lines));
        }

        if notes
            .first()
            .is_some_and(|note| note.position.line == number)
        {
            first_noted = Some(document.lines.len());
        }
        let (bar, tone) = here
            .first()
            .map_or(("│", Tone::Dim), |note| ("▶", note.tone));
        document
            .line()
            .add(tone, format!("{number:digits$} {bar} "))
            .hang()
            .code(line, opens.take());
        for note in here {
            let text = format!("column {}: {}", note.position.column, note.text);
            document
                .indented(digits + 1)
                .add(note.tone, "╰ ")
                .hang()
                .add(note.tone, text);
        }
    }
    count_blank_lines(document, digits, blank_lines);
    document.more(0, lines.count(), "line");
    first_noted
}

fn count_blank_lines(document: &mut Document, digits: usize, in_a_row: usize) {
    document.more(
        digits + 1,
        in_a_row.saturating_sub(MAX_BLANK_LINES),
        "blank line",
    );
}
