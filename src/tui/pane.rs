//! A document that scrolls. It is wrapped once for each width, and only its visible rows are drawn.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::content::Cause;
use super::highlight::Colours;
use crate::output::{Document, LineKind, Row};

/// Rows kept above a line that is brought into view.
const LEAD_IN: usize = 3;

#[derive(Default)]
pub struct Pane {
    pub document: Arc<Document>,
    pub title: String,
    pub colours: Vec<Colours>,
    id: u64,
    rows: Vec<Row>,
    width: usize,
    height: usize,
    top: usize,
    anchor: Option<usize>,
}

impl Pane {
    pub fn of(document: Document) -> Self {
        Self {
            document: Arc::new(document),
            ..Self::default()
        }
    }

    /// Returns the document and its number if it has code to highlight.
    pub fn show(
        &mut self,
        mut document: Document,
        cause: Cause,
        anchor: Option<usize>,
    ) -> Option<(u64, Arc<Document>)> {
        static DOCUMENTS: AtomicU64 = AtomicU64::new(1);
        match cause {
            Cause::Selection => (self.top, self.anchor) = (0, anchor),
            Cause::Call => document.mark_changes(&self.document),
            Cause::Reload => {}
        }
        // Lines that are the same keep their colours, so that a reload does not flash.
        let kept = std::mem::take(&mut self.colours);
        if cause != Cause::Selection {
            let pairs = self.document.lines.iter().zip(&document.lines);
            for ((old, new), colours) in pairs.zip(kept) {
                let is_same = old.text() == new.text();
                self.colours
                    .push(if is_same { colours } else { Colours::new() });
            }
        }
        (self.document, self.id, self.width) = (
            Arc::new(document),
            DOCUMENTS.fetch_add(1, Ordering::Relaxed),
            0,
        );
        self.rows.clear();
        self.document
            .lines
            .iter()
            .any(|line| matches!(line.kind, LineKind::Code { .. }))
            .then(|| (self.id, self.document.clone()))
    }

    /// Returns whether a visible line was coloured.
    pub fn colour(&mut self, document: u64, lines: &[(usize, Colours)]) -> bool {
        if document != self.id {
            return false;
        }
        self.colours
            .resize(self.document.lines.len(), Colours::new());
        lines
            .iter()
            .for_each(|(line, colours)| self.colours[*line].clone_from(colours));
        let last_visible = self
            .rows
            .get(self.top + self.height)
            .map_or(usize::MAX, |row| row.line);
        lines.first().is_some_and(|(line, _)| *line <= last_visible)
    }

    /// The end is found when the pane is next drawn, which is when its size is known.
    pub fn scroll_by(&mut self, rows: isize) {
        self.top = self.top.saturating_add_signed(rows).min(usize::MAX / 4);
    }

    /// Fits the pane to a size, and returns the position of its first row and the number of rows.
    pub fn fit(&mut self, width: usize, height: usize) -> (usize, usize) {
        if width != self.width {
            let first_line = self.rows.get(self.top).map(|row| row.line);
            (self.rows, self.width) = (self.document.wrap(width.max(1)), width);
            self.top = first_line.map_or(self.top, |line| {
                self.rows.partition_point(|row| row.line < line)
            });
        }
        if let Some(line) = self.anchor.take() {
            let row = self.rows.partition_point(|row| row.line < line);
            self.top = if row + LEAD_IN < height {
                0
            } else {
                row.saturating_sub(LEAD_IN)
            };
        }
        (self.height, self.top) = (height, self.top.min(self.rows.len().saturating_sub(height)));
        (self.top, self.rows.len())
    }

    pub fn visible(&self) -> &[Row] {
        &self.rows[self.top..self.rows.len().min(self.top + self.height)]
    }
}
