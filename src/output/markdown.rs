//! A report for a pull-request comment.
//!
//! All but muster's own headings goes inside code fences: escaping cannot stop a host from linking `@name` or `#1`.

use std::io::{self, Write};

use super::{Document, Line, LineKind};

pub fn write(out: &mut dyn Write, title: &'static str, document: &Document) -> io::Result<()> {
    writeln!(out, "## {title}")?;
    let is_heading = |line: &Line| line.kind == LineKind::Heading;
    for lines in document
        .lines
        .chunk_by(|a, b| !is_heading(a) && !is_heading(b))
    {
        if is_heading(&lines[0]) {
            writeln!(out, "\n### {}", lines[0].text())?;
            continue;
        }
        let text = lines.iter().map(Line::text).collect::<Vec<_>>().join("\n");
        let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest_run.max(2) + 1);
        if !text.trim().is_empty() {
            writeln!(out, "\n{fence}text\n{}\n{fence}", text.trim_matches('\n'))?;
        }
    }
    writeln!(out)
}
