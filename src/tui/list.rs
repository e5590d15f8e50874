//! A selection in a list that scrolls.

use std::ops::Range;

#[derive(Default)]
pub struct List {
    pub selected: usize,
    pub top: usize,
}

impl List {
    /// The rows to draw, scrolled as little as keeps the selection in view with some rows around it.
    pub fn window(&mut self, length: usize, height: usize) -> Range<usize> {
        let (selected, margin) = (self.selected.min(length), (height / 4).min(4));
        self.top = self
            .top
            .min(selected.saturating_sub(margin))
            .max((selected + margin + 1).saturating_sub(height));
        self.top = self.top.min(length.saturating_sub(height));
        self.top..length.min(self.top + height)
    }
}
