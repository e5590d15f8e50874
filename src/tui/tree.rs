//! The rows of the source tree, and which one is selected.

use std::path::Path;
use std::sync::Arc;

use super::filter::Filter;
use super::jobs::Loaded;
use super::list::List;
use crate::agent::Presence;
use crate::catalog::{Catalog, Status};
use crate::text::Untrusted;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Row {
    Source(usize),
    /// Why the source above is not read.
    Note(usize),
    Entry(usize),
}

/// What identifies an entry across reloads and harnesses.
#[derive(Clone, PartialEq)]
struct Identity {
    path: Option<Arc<Path>>,
    name: Option<Untrusted>,
}

#[derive(Default)]
pub struct Tree {
    pub rows: Vec<Row>,
    pub list: List,
    pub query: String,
    identities: Vec<Identity>,
    /// The entry that the user last chose, which comes back when it is there again.
    wanted: Option<Identity>,
}

impl Tree {
    pub fn selected_entry(&self) -> Option<usize> {
        if let Some(Row::Entry(entry)) = self.rows.get(self.list.selected) {
            Some(*entry)
        } else {
            None
        }
    }

    fn identity(&self) -> Option<Identity> {
        self.identities.get(self.selected_entry()?).cloned()
    }

    pub fn select_row(&mut self, row: usize) {
        if matches!(self.rows.get(row), Some(Row::Entry(_))) {
            self.list.selected = row;
            self.wanted = self.identity();
        }
    }

    pub fn select_entry(&mut self, entry: usize) {
        self.rows
            .iter()
            .position(|row| *row == Row::Entry(entry))
            .inspect(|&row| self.select_row(row));
    }

    /// Moves over entries only. Returns whether the selection moved.
    pub fn move_by(&mut self, steps: isize) -> bool {
        let (from, is_entry) = (self.list.selected, |row: &usize| {
            matches!(self.rows[*row], Row::Entry(_))
        });
        let to = match steps {
            ..0 => (0..from)
                .rev()
                .filter(is_entry)
                .take(steps.unsigned_abs())
                .last(),
            _ => (from + 1..self.rows.len())
                .filter(is_entry)
                .take(steps.unsigned_abs())
                .last(),
        };
        to.inspect(|&row| self.select_row(row)).is_some()
    }

    /// Shows another catalog, keeping the selection if it can. Returns whether another file is selected now.
    pub fn show(&mut self, loaded: Option<&Loaded>) -> bool {
        let (before, row_before) = (self.identity(), self.list.selected);
        let entries = loaded.iter().flat_map(|loaded| &loaded.catalog.entries);
        self.identities = entries
            .map(|entry| Identity {
                path: entry.path.clone(),
                name: entry.name().cloned(),
            })
            .collect();
        let best = self.build(loaded);
        let was_listed = before.is_some() && self.wanted == before;
        let nearest = (0..=row_before).rev().find(|&row| {
            was_listed && matches!(self.rows.get(row), Some(Row::Entry(at)) if self.identities[*at].path.is_some())
        });
        self.list.selected = self.wanted_row().or(nearest).or(best).unwrap_or(0);
        self.wanted = self.wanted.take().or_else(|| self.identity());
        let now = self.identity();
        !before
            .zip(now)
            .is_some_and(|(before, now)| before.path == now.path || before.name == now.name)
    }

    /// By path, or after a rename by name.
    fn wanted_row(&self) -> Option<usize> {
        let wanted = self.wanted.as_ref()?;
        let find = |test: &dyn Fn(&Identity) -> bool| {
            self.rows
                .iter()
                .position(|row| matches!(row, Row::Entry(at) if test(&self.identities[*at])))
        };
        let path = wanted.path.as_deref().map(Path::as_os_str);
        find(&|known| path.is_some() && known.path.as_deref().map(Path::as_os_str) == path)
            .or_else(|| find(&|known| wanted.name.is_some() && known.name == wanted.name))
    }

    pub fn filter(&mut self, query: String, loaded: Option<&Loaded>) {
        self.query = query;
        let best = self.build(loaded);
        self.list.selected = self
            .query
            .trim()
            .is_empty()
            .then(|| self.wanted_row())
            .flatten()
            .or(best)
            .unwrap_or(0);
        self.select_row(self.list.selected);
    }

    /// Returns the row to start on: the best match, or with no filter the first active file.
    fn build(&mut self, loaded: Option<&Loaded>) -> Option<usize> {
        self.rows.clear();
        let Loaded {
            catalog,
            searchable,
            ..
        } = loaded?;
        let filter = Some(Filter::new(&self.query)).filter(|_| !self.query.trim().is_empty());
        let mut best: Option<(i64, usize)> = None;
        for (at, source) in catalog.sources.iter().enumerate() {
            let first = self.rows.len();
            self.rows.push(Row::Source(at));
            self.rows.extend(
                matches!(
                    source.presence,
                    Presence::Unused(_) | Presence::Unlistable(_)
                )
                .then_some(Row::Note(at)),
            );
            let header_end = self.rows.len();
            for entry in catalog.range_of(at) {
                let score = match &filter {
                    Some(filter) => filter.score(&searchable[entry]).map(Some),
                    None => Some(opening_score(catalog, entry)),
                };
                let Some(score) = score else { continue };
                if let Some(score) =
                    score.filter(|&score| best.is_none_or(|(best, _)| score > best))
                {
                    best = Some((score, self.rows.len()));
                }
                self.rows.push(Row::Entry(entry));
            }
            if filter.is_some() && self.rows.len() == header_end {
                self.rows.truncate(first);
            }
        }
        best.map(|(_, row)| row)
    }
}

fn opening_score(catalog: &Catalog, entry: usize) -> Option<i64> {
    let entry = &catalog.entries[entry];
    let is_built_in =
        entry.path.is_none() && catalog.source(entry).scope == crate::agent::Scope::Vendor;
    (!is_built_in)
        .then(|| 2 * i64::from(entry.status == Status::Active) + i64::from(entry.path.is_some()))
}
