//! The overview: every agent as a row, with what each harness in use makes of it.

use std::collections::HashMap;
use std::sync::Arc;

use super::data::Browsable;
use super::filter::Scores;
use super::list::List;
use crate::agent::Tier;
use crate::catalog::Status;
use crate::query::{Facts, SortBy};

/// The overview's own state.
#[derive(Default)]
pub(super) struct Overview {
    pub list: List,
    pub order: SortBy,
    pub columns: Vec<Column>,
    pub rows: Vec<AgentRow>,
}

/// One harness in the overview.
pub(super) struct Column {
    /// Its index in the registry.
    pub tab: usize,
    pub browsable: Arc<Browsable>,
    /// `None` while there is no filter.
    pub scores: Option<Arc<Scores>>,
}

/// One definition's place, with the index of its entry in each column that has one.
pub(super) struct AgentRow {
    pub entries: Vec<Option<usize>>,
    /// The column whose entry stands for the row, with that entry's index.
    pub lead: (usize, usize),
}

impl Overview {
    /// Fills the rows from `columns`. The first column that has an agent gives its name, model and size.
    pub(super) fn fill(&mut self, columns: Vec<Column>) {
        let mut rows: Vec<AgentRow> = Vec::new();
        let mut by_place = HashMap::new();
        for (at, column) in columns.iter().enumerate() {
            let catalog = column.browsable.catalog();
            for (index, entry) in catalog.entries.iter().enumerate() {
                if entry.status == Status::Ignored || catalog.source(entry).tier == Tier::BuiltIn {
                    continue;
                }
                // A file has one `DirEntry` for all harnesses, so its address stands for its path.
                let place = entry
                    .dir_entry
                    .as_ref()
                    .map(|file| (Arc::as_ptr(file), entry.key_path()));
                let row = place.map_or(rows.len(), |place| {
                    *by_place.entry(place).or_insert(rows.len())
                });
                if row == rows.len() {
                    rows.push(AgentRow {
                        entries: vec![None; columns.len()],
                        lead: (at, index),
                    });
                }
                rows[row].entries[at] = Some(index);
            }
        }
        rows.retain(|row| {
            let (column, entry) = row.lead;
            columns[column]
                .scores
                .as_ref()
                .is_none_or(|scores| scores[entry].is_some())
        });
        self.columns = columns;
        self.rows = rows;
        self.sort();
        self.list.selected = self.list.selected.min(self.rows.len().saturating_sub(1));
    }

    /// Puts the rows in the chosen order.
    pub(super) fn sort(&mut self) {
        let mut rows = std::mem::take(&mut self.rows);
        rows.sort_by(|a, b| self.order.compare(self.facts(a), self.facts(b)));
        self.rows = rows;
    }

    /// The facts that stand for a row.
    pub(super) fn facts(&self, row: &AgentRow) -> &Facts {
        let (column, entry) = row.lead;
        self.columns[column].browsable.facts(entry)
    }

    /// The selected agent, as the index of its harness in the registry and of its entry there.
    pub(super) fn selected(&self) -> Option<(usize, usize)> {
        let (column, entry) = self.rows.get(self.list.selected)?.lead;
        Some((self.columns[column].tab, entry))
    }
}
