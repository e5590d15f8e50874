//! Writes a document as text.

use std::io::{self, Write};

use super::{Document, Line, Row, Tone};

#[derive(Clone, Copy, Default)]
pub struct Terminal {
    pub colour: bool,
    /// `None` for a pipe or a file, where lines stay whole.
    pub width: Option<usize>,
}

impl Terminal {
    pub fn write(self, out: &mut dyn Write, document: &Document) -> io::Result<()> {
        let whole = |(number, line): (usize, &Line)| Row {
            line: number,
            range: 0..line.text().len(),
            indent: 0,
        };
        let rows = self.width.map_or_else(
            || document.lines.iter().enumerate().map(whole).collect(),
            |width| document.wrap(width),
        );
        for row in rows {
            let line = &document.lines[row.line];
            write!(out, "{:1$}", "", row.indent)?;
            if self.colour {
                line.segments(row.range)
                    .into_iter()
                    .try_for_each(|(range, tone)| self.paint(out, tone, &line.text()[range]))?;
            } else {
                out.write_all(line.text()[row.range].as_bytes())?;
            }
            out.write_all(b"\n")?;
        }
        Ok(())
    }

    pub(super) fn paint(self, out: &mut dyn Write, tone: Tone, text: &str) -> io::Result<()> {
        let style = if self.colour {
            tone.style()
        } else {
            Tone::Plain.style()
        };
        write!(out, "{style}{text}{style:#}")
    }
}
