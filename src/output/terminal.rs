//! Writes a document as text.

use std::io::{self, Write};
use std::ops::Range;

use super::{Document, Line, Tone};

/// What standard output can show.
#[derive(Clone, Copy, Default)]
pub(crate) struct Terminal {
    pub colour: bool,
    /// `None` for a pipe or a file, where lines stay whole.
    pub width: Option<usize>,
}

impl Terminal {
    /// Writes a document, wrapped to the terminal's width.
    pub(crate) fn write(self, out: &mut dyn Write, document: &Document) -> io::Result<()> {
        match self.width {
            Some(width) => {
                for row in document.wrap(width) {
                    write!(out, "{:indent$}", "", indent = row.indent)?;
                    self.write_row(out, &document.lines[row.line], row.range)?;
                }
            }
            None => {
                for line in &document.lines {
                    self.write_row(out, line, 0..line.text().len())?;
                }
            }
        }
        Ok(())
    }

    fn write_row(self, out: &mut dyn Write, line: &Line, range: Range<usize>) -> io::Result<()> {
        if self.colour {
            for (segment, tone) in line.segments(range) {
                self.paint(out, tone, &line.text()[segment])?;
            }
        } else {
            out.write_all(line.text()[range].as_bytes())?;
        }
        out.write_all(b"\n")
    }

    /// Writes text that is already safe, in a tone.
    pub(super) fn paint(self, out: &mut dyn Write, tone: Tone, text: &str) -> io::Result<()> {
        let style = if self.colour {
            tone.style()
        } else {
            Tone::Plain.style()
        };
        write!(out, "{style}{text}{style:#}")
    }
}
