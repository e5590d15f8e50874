//! Standard output and standard error.

use std::io::{self, Write};

use clap::ColorChoice;
use serde::Serialize;

use super::arguments::Format;
use super::invocation::Invocation;
use crate::base::error::{Error, Result};
use crate::output::{Document, Terminal, json};

/// A narrower terminal is treated as a pipe, since wrapping for it would leave nothing readable.
const MIN_COLUMNS: u16 = 40;

/// Where a command's output goes.
pub(crate) struct Streams<'a> {
    pub out: &'a mut dyn Write,
    pub err: &'a mut dyn Write,
    /// Whether `out` is a terminal.
    pub is_terminal: bool,
}

/// The streams, with how the user wants them written.
pub(super) struct Printer<'a> {
    streams: Streams<'a>,
    pub format: Format,
    pub terminal: Terminal,
    /// Whether standard output is a terminal that can hold the inspector.
    pub is_interactive: bool,
}

impl<'a> Printer<'a> {
    /// A printer of plain text, until it is set up.
    pub(super) fn new(streams: Streams<'a>) -> Self {
        Self {
            streams,
            format: Format::Text,
            terminal: Terminal::default(),
            is_interactive: false,
        }
    }

    /// Takes the format, the colour and the width from the command line and its surroundings.
    pub(super) fn set_up(
        &mut self,
        Invocation {
            general,
            environment,
            ..
        }: &Invocation,
    ) {
        self.format = general.format.unwrap_or_default();
        self.is_interactive = self.streams.is_terminal && environment.text("TERM") != Some("dumb");
        self.terminal.colour = match general.color.unwrap_or_default() {
            ColorChoice::Always => true,
            ColorChoice::Never => false,
            ColorChoice::Auto => self.is_interactive && environment.text("NO_COLOR").is_none(),
        };
        if self.streams.is_terminal
            && let Ok((columns, _)) = crossterm::terminal::size()
            && columns >= MIN_COLUMNS
        {
            self.terminal.width = Some(usize::from(columns));
        }
    }

    /// Lets `write` write to standard output, through a buffer.
    pub(super) fn write(
        &mut self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let mut out = io::BufWriter::with_capacity(64 << 10, &mut self.streams.out);
        ignoring_closed_pipe(write(&mut out).and_then(|()| out.flush()))
    }

    /// Prints a document as text.
    pub(super) fn document(&mut self, document: &Document) -> Result<()> {
        let terminal = self.terminal;
        self.write(|out| terminal.write(out, document))
    }

    /// Prints a value as JSON.
    pub(super) fn json(&mut self, value: &impl Serialize) -> Result<()> {
        self.write(|out| json::write(out, value))
    }

    /// Says what was done. In a format that programs read, that goes to standard error.
    pub(super) fn announce(&mut self, sentence: &str) -> Result<()> {
        let mut document = Document::default();
        document.line().plain(sentence);
        if self.format == Format::Text {
            return self.document(&document);
        }
        ignoring_closed_pipe(self.terminal.write(self.streams.err, &document))
    }

    /// Says why the command failed.
    pub(super) fn complain(&mut self, error: &Error) {
        // If standard error is gone too, there is no one left to tell.
        writeln!(self.streams.err, "muster: {error}").ok();
    }
}

/// A reader that has seen enough, such as `head`, is no failure.
pub(super) fn ignoring_closed_pipe(result: io::Result<()>) -> Result<()> {
    match result {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Leaves a large result for the end of the process to free, which is much faster than dropping it.
pub(super) fn keep_until_exit<T>(value: T) -> std::mem::ManuallyDrop<T> {
    std::mem::ManuallyDrop::new(value)
}
