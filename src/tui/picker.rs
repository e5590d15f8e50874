//! The list of harnesses to choose from.

use super::app::App;
use crate::agent::Tier;
use crate::output::table::{self, Cell};
use crate::output::{Document, Tone, trust_label};
use crate::text::counted;

impl App {
    /// The indexes of the harnesses, with those in use first.
    pub(super) fn harness_order(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.tabs.len()).collect();
        order.sort_by_key(|&index| !self.tabs[index].is_in_use);
        order
    }

    /// A row for each harness, in that order.
    pub(super) fn picker(&self) -> Document {
        let rows: Vec<Vec<Cell>> = self
            .harness_order()
            .into_iter()
            .map(|index| self.picker_row(index))
            .collect();
        let widths = table::widths(rows.iter().map(Vec::as_slice), usize::MAX);
        let mut document = Document::default();
        for row in rows {
            // A row can be selected only if it has a detail.
            document.lines.push_mut(table::row(&row, &widths)).detail = Some(Box::default());
        }
        document
    }

    fn picker_row(&self, index: usize) -> Vec<Cell> {
        let tab = &self.tabs[index];
        let tone = if tab.is_in_use {
            Tone::Plain
        } else {
            Tone::Dim
        };
        let mut cells = vec![
            Cell::of(Tone::Accent, (index + 1).to_string()),
            Cell::of(tone, self.session.registry[index].title),
            Cell::of(Tone::Good, if tab.is_in_use { "in use" } else { "" }),
        ];
        if let Some(catalog) = tab.browsable().map(|browsable| browsable.catalog()) {
            let own = catalog
                .active()
                .filter(|entry| catalog.source(entry).tier != Tier::BuiltIn);
            cells.push(Cell::of(tone, counted(own.count(), "agent")));
            cells.push(Cell::of(
                Tone::Dim,
                trust_label(catalog.behaviour.trust()).0,
            ));
        }
        cells
    }
}
