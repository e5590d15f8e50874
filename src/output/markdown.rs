//! Markdown that fits a pull-request comment.
//!
//! All but muster's own words goes inside code, because no escaping stops a host from turning
//! `@name` or `#1` into a link.

use super::document::Document;
use super::line::{Line, LineKind};
use crate::text::{SafeText, counted};

/// GitHub takes 65,536 characters. Counting bytes is on the safe side of that.
const MAX_BYTES: usize = 64_000;

/// What is kept free for closing a fence, and for saying what was left out.
const RESERVED_BYTES: usize = 300;

/// A longer line is cut, so that one does not take the whole comment.
const MAX_LINE_BYTES: usize = 500;

/// A comment that stops growing when it is full.
pub(super) struct Comment {
    text: String,
    lines_left_out: usize,
}

impl Comment {
    pub(super) fn titled(title: &'static str) -> Self {
        Self {
            text: format!("## {title}\n"),
            lines_left_out: 0,
        }
    }

    fn room(&self) -> usize {
        match self.lines_left_out {
            0 => (MAX_BYTES - RESERVED_BYTES).saturating_sub(self.text.len()),
            // Nothing may follow a gap, since it could belong to a table whose head is missing.
            _ => 0,
        }
    }

    /// Adds a line of Markdown.
    pub(super) fn push(&mut self, line: &str) {
        if line.len() < self.room() {
            self.text += line;
            self.text.push('\n');
        } else {
            self.lines_left_out += 1;
        }
    }

    /// Adds as much of a document as fits, inside a fence that is longer than any run of backticks in it.
    fn fence(&mut self, lines: &[Line]) {
        let mut text = String::new();
        let mut fence = "```".to_owned();
        for (count, line) in lines.iter().enumerate() {
            let whole = line.text();
            let start = &whole[..whole.floor_char_boundary(MAX_LINE_BYTES)];
            let needed = fence_for(start, 3).max(fence.clone());
            if text.len() + start.len() + 2 * needed.len() + 16 > self.room() {
                self.lines_left_out += lines.len() - count;
                break;
            }
            fence = needed;
            text.extend([
                start,
                if start.len() < whole.len() {
                    "…\n"
                } else {
                    "\n"
                },
            ]);
        }
        if !text.trim().is_empty() {
            self.text += &format!("\n{fence}text\n{}\n{fence}\n", text.trim_matches('\n'));
        }
    }

    /// Adds a document that the reader opens with a click.
    pub(super) fn fold(&mut self, title: &'static str, document: &Document) {
        if self.room() < RESERVED_BYTES {
            self.lines_left_out += document.lines.len();
        } else if !document.lines.is_empty() {
            self.text += &format!("\n<details><summary>{title}</summary>\n");
            self.fence(&document.lines);
            self.text += "\n</details>\n";
        }
    }

    pub(super) fn finish(mut self) -> String {
        if self.lines_left_out > 0 {
            let lines = counted(self.lines_left_out, "more line");
            self.text += &format!(
                "\n{lines} did not fit in a comment. Run muster with `--all` to see everything.\n"
            );
        }
        self.text
    }
}

/// A document under a title, with its headings as headings.
pub(crate) fn of_document(title: &'static str, document: &Document) -> String {
    let is_heading = |line: &Line| line.kind == LineKind::Heading;
    let mut comment = Comment::titled(title);
    for lines in document
        .lines
        .chunk_by(|a, b| !is_heading(a) && !is_heading(b))
    {
        if is_heading(&lines[0]) {
            comment.push(&format!("\n### {}", lines[0].text()));
        } else {
            comment.fence(lines);
        }
    }
    comment.finish()
}

/// Any text as code within a line, masked and with its hidden characters marked.
pub(super) fn code(text: &str) -> String {
    if text.is_empty() {
        return String::new();
    }
    let safe = SafeText::of(text);
    let fence = fence_for(safe.as_str(), 1);
    let space = if fence.len() > 1 { " " } else { "" };
    format!("{fence}{space}{safe}{space}{fence}")
}

/// At least `least` backticks, and more than any run of them in `text`.
fn fence_for(text: &str, least: usize) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest_run + 1))
}
