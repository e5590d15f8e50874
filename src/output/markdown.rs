//! A report for a pull-request comment.
//!
//! All but muster's own headings goes inside code fences, because no escaping stops a host from
//! turning `@name` or `#1` into a link.

use std::io::{self, Write};

use super::{Document, Line, LineKind};

/// Writes a document under a title.
pub(crate) fn write(
    out: &mut dyn Write,
    title: &'static str,
    document: &Document,
) -> io::Result<()> {
    writeln!(out, "## {title}")?;
    for lines in document
        .lines
        .chunk_by(|a, b| !is_heading(a) && !is_heading(b))
    {
        if is_heading(&lines[0]) {
            writeln!(out, "\n### {}", lines[0].text())?;
        } else {
            out.write_all(fenced(lines).as_bytes())?;
        }
    }
    writeln!(out)
}

fn is_heading(line: &Line) -> bool {
    line.kind == LineKind::Heading
}

/// The lines inside a fence that is longer than any run of backticks in them.
fn fenced(lines: &[Line]) -> String {
    let lines: Vec<&str> = lines.iter().map(Line::text).collect();
    let text = lines.join("\n");
    if text.trim().is_empty() {
        return String::new();
    }
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("\n{fence}text\n{}\n{fence}\n", text.trim_matches('\n'))
}
