//! A selection in a list that scrolls.

use std::ops::Range;

/// The most rows that are kept in view above and below the selection.
const MAX_MARGIN: usize = 4;

/// The selected row of a list, and its first visible row.
#[derive(Default)]
pub(super) struct List {
    pub selected: usize,
    pub top: usize,
}

impl List {
    /// The rows to draw. It scrolls as little as keeps the selection and some rows around it in view.
    pub(super) fn window(&mut self, length: usize, height: usize) -> Range<usize> {
        // A selection past the end is none at all.
        let selected = if self.selected < length {
            self.selected
        } else {
            0
        };
        let margin = (height / 4).min(MAX_MARGIN);
        self.top = self.top.min(selected.saturating_sub(margin));
        self.top = self.top.max((selected + margin + 1).saturating_sub(height));
        self.top = self.top.min(length.saturating_sub(height));
        self.top..length.min(self.top + height)
    }
}
