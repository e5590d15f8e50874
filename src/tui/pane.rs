//! A document that scrolls. It is wrapped once for each width, and only its visible rows are drawn.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::highlight::Colours;
use crate::output::{Document, LineKind, Row};
use crate::text::{counted, find_folded};

/// The rows that are kept above a line that is brought into view.
const LEAD_IN: usize = 3;

/// Numbers the documents, so that colours for an earlier one can be told apart.
static NEXT_ID: AtomicU64 = AtomicU64::new(1);

/// Why a pane is filled again, which decides what happens to its scrolling.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cause {
    /// It shows something else, from the top.
    Selection,
    /// It shows the same thing as it is now, and stays where it was.
    Reload,
    /// The call was changed, so the lines that differ are marked.
    Call,
}

/// A document, with how it is wrapped, scrolled and coloured.
#[derive(Default)]
pub(super) struct Pane {
    pub document: Arc<Document>,
    pub title: String,
    /// The syntax colours of each line, as far as they are known.
    pub colours: Vec<Colours>,
    id: u64,
    rows: Vec<Row>,
    /// The width that `rows` were wrapped for.
    width: usize,
    height: usize,
    top: usize,
    /// A line to bring into view at the next frame.
    anchor: Option<usize>,
    /// The selected line, among those that have a detail.
    cursor: Option<usize>,
    /// The text that is searched for.
    pub search: String,
    /// The line of the match that was last gone to.
    found: Option<usize>,
}

impl Pane {
    /// A pane that shows `document` from its top.
    pub(super) fn of(document: Document) -> Self {
        let mut pane = Self::default();
        pane.show(document, Cause::Selection, None);
        pane
    }

    /// Replaces the document.
    pub(super) fn show(&mut self, mut document: Document, cause: Cause, anchor: Option<usize>) {
        if cause == Cause::Selection {
            self.top = 0;
            self.anchor = anchor;
            self.cursor = None;
            self.found = None;
            self.colours.clear();
        }
        if cause == Cause::Call {
            document.mark_changes(&self.document);
        }

        // Lines that are the same keep their colours, so that a reload does not flash.
        self.colours.truncate(document.lines.len());
        for (index, colours) in self.colours.iter_mut().enumerate() {
            if self.document.lines[index].text() != document.lines[index].text() {
                colours.clear();
            }
        }

        self.document = Arc::new(document);
        self.id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        self.width = 0;
        self.rows.clear();
        let next = self.stops().find(|&line| Some(line) >= self.cursor);
        let last = self.stops().next_back();
        self.cursor = next.or(last);
    }

    /// The lines that can be selected.
    fn stops(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.document.lines.len()).filter(|&line| self.document.lines[line].detail.is_some())
    }

    /// The selected line, while it is in view.
    pub(super) fn cursor(&self) -> Option<usize> {
        self.cursor.filter(|&line| {
            self.rows.is_empty() || self.visible().iter().any(|row| row.line == line)
        })
    }

    /// The number of lines above the selected one that could be selected too.
    pub(super) fn choice(&self) -> usize {
        self.stops()
            .take_while(|&line| Some(line) < self.cursor)
            .count()
    }

    /// More about the selected line.
    pub(super) fn detail(&self) -> Option<&Document> {
        self.document.lines[self.cursor()?].detail.as_deref()
    }

    /// Moves the selection while there are lines to select in that direction, and scrolls by what is left.
    pub(super) fn move_by(&mut self, steps: isize) {
        let count = steps.unsigned_abs();
        let passed: Vec<usize> = match self.cursor() {
            Some(from) if steps < 0 => self
                .stops()
                .rev()
                .filter(|&line| line < from)
                .take(count)
                .collect(),
            Some(from) => self
                .stops()
                .filter(|&line| line > from)
                .take(count)
                .collect(),
            None => Vec::new(),
        };
        if let Some(&line) = passed.last() {
            self.cursor = Some(line);
            let row = self.first_row_of(line);
            self.top = self
                .top
                .min(row)
                .max((row + 1).saturating_sub(self.height.max(1)));
        }
        self.scroll_by(steps - steps.signum() * passed.len() as isize);
    }

    /// Starts a search from the top of the view.
    pub(super) fn find(&mut self, text: &str) {
        text.clone_into(&mut self.search);
        let top = self.rows.get(self.top).map_or(0, |row| row.line);
        let matches = self.matches();
        self.found = matches
            .iter()
            .find(|&&line| line >= top)
            .or(matches.first())
            .copied();
        self.anchor = self.found;
    }

    /// Goes to the next match, or to the previous one for -1, and round at the ends.
    pub(super) fn go_to_match(&mut self, direction: isize) {
        let matches = self.matches();
        let next = match direction {
            ..0 => matches
                .iter()
                .rfind(|&&line| Some(line) < self.found)
                .or(matches.last()),
            _ => matches
                .iter()
                .find(|&&line| Some(line) > self.found)
                .or(matches.first()),
        };
        self.found = next.copied();
        self.anchor = self.found;
    }

    fn matches(&self) -> Vec<usize> {
        if self.search.is_empty() {
            return Vec::new();
        }
        let lines = self.document.lines.iter().enumerate();
        lines
            .filter(|(_, line)| find_folded(line.text(), &self.search).next().is_some())
            .map(|(index, _)| index)
            .collect()
    }

    /// `match 2 of 5`, while there is a search.
    pub(super) fn search_state(&self) -> Option<String> {
        if self.search.is_empty() {
            return None;
        }
        let matches = self.matches();
        Some(
            match matches.iter().position(|&line| Some(line) == self.found) {
                Some(index) => format!("match {} of {}", index + 1, matches.len()),
                None if matches.is_empty() => "no match".to_owned(),
                None => format!("on {}", counted(matches.len(), "line")),
            },
        )
    }

    /// The document with its number, if it has code to highlight.
    pub(super) fn to_highlight(&self) -> Option<(u64, Arc<Document>)> {
        let has_code = self
            .document
            .lines
            .iter()
            .any(|line| matches!(line.kind, LineKind::Code { .. }));
        has_code.then(|| (self.id, self.document.clone()))
    }

    /// Takes colours for the document with this number. Returns whether a visible line got any.
    pub(super) fn colour(&mut self, document: u64, lines: &[(usize, Colours)]) -> bool {
        if document != self.id {
            return false;
        }
        self.colours
            .resize(self.document.lines.len(), Colours::new());
        for (line, colours) in lines {
            self.colours[*line].clone_from(colours);
        }
        let last_visible = self
            .rows
            .get(self.top + self.height)
            .map_or(usize::MAX, |row| row.line);
        lines.first().is_some_and(|(line, _)| *line <= last_visible)
    }

    /// Scrolls. The end is found when the pane is next drawn, which is when its size is known.
    pub(super) fn scroll_by(&mut self, rows: isize) {
        self.top = self.top.saturating_add_signed(rows).min(usize::MAX / 4);
    }

    /// Wraps and scrolls the document for a size.
    pub(super) fn fit(&mut self, width: usize, height: usize) {
        if width != self.width {
            let first_line = self.rows.get(self.top).map(|row| row.line);
            self.rows = self.document.wrap(width.max(1));
            self.width = width;
            if let Some(line) = first_line {
                self.top = self.first_row_of(line);
            }
        }
        if let Some(line) = self.anchor.take() {
            let row = self.first_row_of(line);
            self.top = if row + LEAD_IN < height {
                0
            } else {
                row.saturating_sub(LEAD_IN)
            };
        }
        self.height = height;
        self.top = self.top.min(self.rows.len().saturating_sub(height));
    }

    fn first_row_of(&self, line: usize) -> usize {
        self.rows.partition_point(|row| row.line < line)
    }

    /// The rows that are in view.
    pub(super) fn visible(&self) -> &[Row] {
        self.rows
            .get(self.top..self.rows.len().min(self.top + self.height))
            .unwrap_or_default()
    }

    /// The number of rows that the document takes at the width that it was last fitted to.
    pub(super) fn row_count(&self) -> usize {
        self.rows.len()
    }

    /// `last visible row/all rows`, if some are out of view.
    pub(super) fn position(&self) -> Option<String> {
        (self.rows.len() > self.height)
            .then(|| format!("{}/{}", self.top + self.height, self.rows.len()))
    }
}
