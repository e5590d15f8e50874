//! The rows of the source tree, and which one is selected.

use std::cmp::Reverse;
use std::path::Path;
use std::sync::Arc;

use super::data::Browsable;
use super::filter::Filter;
use super::list::List;
use crate::agent::{Presence, Scope};
use crate::catalog::{Catalog, Entry, Status};
use crate::text::Untrusted;

/// One row of the tree. Each holds an index into the catalog.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TreeRow {
    Source(usize),
    /// Why the source above is not read.
    Note(usize),
    Entry(usize),
}

/// What identifies an entry across reloads and harnesses.
#[derive(Clone, PartialEq)]
struct EntryId {
    path: Option<Arc<Path>>,
    key_path: Option<String>,
    name: Option<Untrusted>,
}

impl EntryId {
    fn of(entry: &Entry) -> Self {
        Self {
            path: entry.path.clone(),
            key_path: entry.key_path().map(str::to_owned),
            name: entry.name().cloned(),
        }
    }

    fn has_place_of(&self, entry: &Entry) -> bool {
        let (Some(own), Some(other)) = (&self.path, &entry.path) else {
            return false;
        };
        // Comparing bytes is much faster than comparing paths part by part.
        own.as_os_str() == other.as_os_str() && self.key_path.as_deref() == entry.key_path()
    }

    fn has_name_of(&self, entry: &Entry) -> bool {
        self.name.is_some() && self.name.as_ref() == entry.name()
    }
}

/// The sources and entries of one catalog that pass the filter.
#[derive(Default)]
pub(super) struct Tree {
    pub rows: Vec<TreeRow>,
    pub list: List,
    pub query: String,
    browsable: Option<Arc<Browsable>>,
    /// The entry that the user last chose. It is selected again whenever it comes back.
    wanted: Option<EntryId>,
}

impl Tree {
    /// The index of the selected entry in the catalog.
    pub(super) fn selected_entry(&self) -> Option<usize> {
        match self.rows.get(self.list.selected)? {
            TreeRow::Entry(index) => Some(*index),
            TreeRow::Source(_) | TreeRow::Note(_) => None,
        }
    }

    fn entry_at(&self, row: usize) -> Option<&Entry> {
        match self.rows.get(row)? {
            TreeRow::Entry(index) => self.browsable.as_ref()?.catalog().entries.get(*index),
            TreeRow::Source(_) | TreeRow::Note(_) => None,
        }
    }

    /// Selects a row, if it holds an entry.
    pub(super) fn select_row(&mut self, row: usize) {
        if let Some(entry) = self.entry_at(row) {
            self.wanted = Some(EntryId::of(entry));
            self.list.selected = row;
        }
    }

    /// Selects the entry that has this index in the catalog.
    pub(super) fn select_entry(&mut self, index: usize) {
        if let Some(row) = self
            .rows
            .iter()
            .position(|row| *row == TreeRow::Entry(index))
        {
            self.select_row(row);
        }
    }

    /// Moves by a number of entries, passing over other rows. Returns whether the selection moved.
    pub(super) fn move_by(&mut self, steps: isize) -> bool {
        let from = self.list.selected;
        let target = if steps < 0 {
            self.furthest_entry((0..from).rev(), steps.unsigned_abs())
        } else {
            self.furthest_entry(from + 1..self.rows.len(), steps.unsigned_abs())
        };
        if let Some(row) = target {
            self.select_row(row);
        }
        target.is_some()
    }

    fn furthest_entry(&self, rows: impl Iterator<Item = usize>, steps: usize) -> Option<usize> {
        rows.filter(|&row| self.entry_at(row).is_some())
            .take(steps)
            .last()
    }

    /// Shows another catalog, and keeps the selection if it can. Returns whether another entry is selected now.
    pub(super) fn show(&mut self, browsable: Option<Arc<Browsable>>) -> bool {
        let row_before = self.list.selected;
        let before = self.entry_at(row_before).map(EntryId::of);
        self.browsable = browsable;
        let opening_row = self.build_rows();

        // If the user's own choice has just gone, its neighbour is the next best.
        let neighbour = if before.is_some() && before == self.wanted {
            self.file_at_or_above(row_before)
        } else {
            None
        };
        self.list.selected = self.wanted_row().or(neighbour).or(opening_row).unwrap_or(0);
        if self.wanted.is_none() {
            self.select_row(self.list.selected);
        }

        match (before, self.entry_at(self.list.selected)) {
            (Some(before), Some(now)) => !before.has_place_of(now) && !before.has_name_of(now),
            _ => true,
        }
    }

    fn file_at_or_above(&self, row: usize) -> Option<usize> {
        (0..=row)
            .rev()
            .find(|&row| self.entry_at(row).is_some_and(|entry| entry.path.is_some()))
    }

    /// The row of the entry that the user last chose: by its place, or after a rename by its name.
    fn wanted_row(&self) -> Option<usize> {
        let wanted = self.wanted.as_ref()?;
        self.first_row_where(|entry| wanted.has_place_of(entry))
            .or_else(|| self.first_row_where(|entry| wanted.has_name_of(entry)))
    }

    fn first_row_where(&self, test: impl Fn(&Entry) -> bool) -> Option<usize> {
        (0..self.rows.len()).find(|&row| self.entry_at(row).is_some_and(&test))
    }

    /// Shows only the entries that match `query`, and selects the best of them.
    pub(super) fn filter(&mut self, query: &str) {
        query.clone_into(&mut self.query);
        let best = self.build_rows();
        let kept = if query.trim().is_empty() {
            self.wanted_row()
        } else {
            None
        };
        self.list.selected = kept.or(best).unwrap_or(0);
        self.select_row(self.list.selected);
    }

    /// Returns the row to start on: the best match, or with no filter the first active file.
    fn build_rows(&mut self) -> Option<usize> {
        self.rows.clear();
        let browsable = self.browsable.as_ref()?;
        let catalog = browsable.catalog();
        let filter = Filter::new(&self.query);

        let mut scores = Vec::new();
        for (index, source) in catalog.sources.iter().enumerate() {
            let first_row = self.rows.len();
            self.rows.push(TreeRow::Source(index));
            if matches!(
                source.presence,
                Presence::Unused(_) | Presence::Unlistable(_)
            ) {
                self.rows.push(TreeRow::Note(index));
            }

            let first_entry_row = self.rows.len();
            for entry in catalog.range_of(index) {
                let score = if filter.is_empty() {
                    opening_score(catalog, &catalog.entries[entry])
                } else {
                    filter.score(&browsable.searchable[entry])
                };
                if let Some(score) = score {
                    scores.push((score, self.rows.len()));
                }
                if score.is_some() || filter.is_empty() {
                    self.rows.push(TreeRow::Entry(entry));
                }
            }
            if !filter.is_empty() && self.rows.len() == first_entry_row {
                self.rows.truncate(first_row);
            }
        }
        let (_, best_row) = scores
            .into_iter()
            .max_by_key(|&(score, row)| (score, Reverse(row)))?;
        Some(best_row)
    }
}

/// How good an entry is to open on. A built-in agent is no choice, since a user with only those needs the hint on where to start.
fn opening_score(catalog: &Catalog, entry: &Entry) -> Option<i64> {
    match (entry.status == Status::Active, entry.path.is_some()) {
        (_, false) if catalog.source(entry).scope == Scope::Vendor => None,
        (true, true) => Some(3),
        (true, false) => Some(2),
        (false, true) => Some(1),
        (false, false) => Some(0),
    }
}
