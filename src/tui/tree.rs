//! The rows of the source tree, which of them are folded, and which one is selected.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use super::data::Browsable;
use super::filter::Scores;
use super::list::List;
use crate::agent::{Presence, Scope, Tier};
use crate::catalog::{Catalog, Entry, Status};
use crate::text::Untrusted;

/// One row of the tree. An index is into the catalog.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TreeRow {
    /// The head of a group, with the number of rows in it.
    Head {
        group: Group,
        size: usize,
        is_open: bool,
    },
    /// A source with nothing in it.
    Vacant(usize),
    Entry(usize),
}

/// Rows that fold together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Group {
    Source(usize),
    /// The files of one source that the harness never reads.
    Ignored(usize),
    /// All the sources that are absent or empty.
    Vacant,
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

    /// An editor's backup has its file's name too, and is never meant.
    fn has_name_of(&self, entry: &Entry) -> bool {
        self.name.is_some() && self.name.as_ref() == entry.name() && entry.status != Status::Ignored
    }
}

/// The sources and entries of one catalog that pass the filter.
#[derive(Default)]
pub(super) struct Tree {
    pub rows: Vec<TreeRow>,
    pub list: List,
    browsable: Option<Arc<Browsable>>,
    /// `None` while there is no filter.
    scores: Option<Arc<Scores>>,
    /// The groups that the user has folded or unfolded, by a name that outlasts a reload.
    open_by_choice: HashMap<String, bool>,
    /// The entry that the user last chose. It is selected again whenever it comes back.
    wanted: Option<EntryId>,
}

impl Tree {
    fn catalog(&self) -> Option<&Catalog> {
        Some(self.browsable.as_ref()?.catalog())
    }

    pub(super) fn selected_row(&self) -> Option<TreeRow> {
        self.rows.get(self.list.selected).copied()
    }

    /// The index of the selected entry in the catalog.
    pub(super) fn selected_entry(&self) -> Option<usize> {
        match self.selected_row()? {
            TreeRow::Entry(index) => Some(index),
            _ => None,
        }
    }

    fn entry_at(&self, row: usize) -> Option<&Entry> {
        match self.rows.get(row)? {
            TreeRow::Entry(index) => self.catalog()?.entries.get(*index),
            _ => None,
        }
    }

    fn select_row(&mut self, row: usize) {
        self.wanted = self.entry_at(row).map(EntryId::of);
        self.list.selected = row;
    }

    /// Selects the entry that has this index in the catalog, and unfolds what hides it.
    pub(super) fn select_entry(&mut self, index: usize) {
        let Some(entry) = self
            .catalog()
            .and_then(|catalog| catalog.entries.get(index))
        else {
            return;
        };
        let (source, is_ignored) = (entry.source, entry.status == Status::Ignored);
        self.set_open(Group::Source(source), true);
        if is_ignored {
            self.set_open(Group::Ignored(source), true);
        }
        self.build_rows();
        if let Some(row) = self
            .rows
            .iter()
            .position(|row| *row == TreeRow::Entry(index))
        {
            self.select_row(row);
        }
    }

    /// Moves by a number of rows, passing over the heads of open groups. Returns whether the selection moved.
    pub(super) fn move_by(&mut self, steps: isize) -> bool {
        let from = self.list.selected;
        let target = if steps < 0 {
            self.furthest_stop((0..from.min(self.rows.len())).rev(), steps.unsigned_abs())
        } else {
            self.furthest_stop(from + 1..self.rows.len(), steps.unsigned_abs())
        };
        if let Some(row) = target {
            self.select_row(row);
        }
        target.is_some()
    }

    fn furthest_stop(&self, rows: impl Iterator<Item = usize>, steps: usize) -> Option<usize> {
        rows.filter(|&row| !matches!(self.rows[row], TreeRow::Head { is_open: true, .. }))
            .take(steps)
            .last()
    }

    /// Selects a row. The head of a group is folded or unfolded as well.
    pub(super) fn activate(&mut self, row: usize) {
        match self.rows.get(row) {
            Some(&TreeRow::Head { group, is_open, .. }) => {
                self.set_open(group, !is_open);
                self.build_rows();
                self.select_row(row);
                if !is_open {
                    self.move_by(1);
                }
            }
            Some(_) => self.select_row(row),
            None => {}
        }
    }

    /// Folds the group that the selection is in.
    pub(super) fn fold(&mut self) {
        let mut above = self
            .rows
            .iter()
            .take(self.list.selected + 1)
            .enumerate()
            .rev();
        let head = above.find(|(_, row)| match row {
            TreeRow::Head { group, is_open, .. } => *is_open || !matches!(group, Group::Ignored(_)),
            _ => false,
        });
        if let Some((row, TreeRow::Head { is_open: true, .. })) = head {
            self.activate(row);
        }
    }

    /// Unfolds every group.
    pub(super) fn unfold_all(&mut self) {
        self.set_open(Group::Vacant, true);
        for source in 0..self.catalog().map_or(0, |catalog| catalog.sources.len()) {
            self.set_open(Group::Source(source), true);
            self.set_open(Group::Ignored(source), true);
        }
        self.show(self.browsable.clone(), self.scores.clone());
    }

    fn set_open(&mut self, group: Group, is_open: bool) {
        if let Some(catalog) = self.catalog() {
            self.open_by_choice.insert(name_of(catalog, group), is_open);
        }
    }

    fn is_open(&self, catalog: &Catalog, group: Group) -> bool {
        let by_default =
            matches!(group, Group::Source(source) if catalog.sources[source].tier != Tier::BuiltIn);
        self.scores.is_some()
            || self
                .open_by_choice
                .get(&name_of(catalog, group))
                .copied()
                .unwrap_or(by_default)
    }

    /// Shows another catalog, and keeps the selection if it can. Returns whether another entry is selected now.
    pub(super) fn show(
        &mut self,
        browsable: Option<Arc<Browsable>>,
        scores: Option<Arc<Scores>>,
    ) -> bool {
        let row_before = self.list.selected;
        let before = self.entry_at(row_before).map(EntryId::of);
        let head_before = self
            .selected_row()
            .filter(|_| before.is_none() && self.wanted.is_none());
        self.browsable = browsable;
        self.scores = scores;
        self.build_rows();

        // If the user's own choice has just gone, its neighbour is the next best.
        let neighbour = if before.is_some() && before == self.wanted {
            self.file_at_or_above(row_before)
        } else {
            None
        };
        let same_head = self.rows.iter().position(|row| Some(*row) == head_before);
        self.list.selected = self
            .wanted_row()
            .or(neighbour)
            .or(same_head)
            .or_else(|| self.best_row())
            .unwrap_or(usize::MAX / 2);
        if self.wanted.is_none() {
            self.select_row(self.list.selected);
        }
        match (before, self.entry_at(self.list.selected)) {
            (Some(before), Some(now)) => !before.has_place_of(now) && !before.has_name_of(now),
            _ => true,
        }
    }

    /// Shows only the entries that have a score, and selects the best of them.
    pub(super) fn narrow(&mut self, scores: Option<Arc<Scores>>) {
        let selected = self.selected_entry();
        self.scores = scores;
        self.build_rows();
        match selected {
            // When the filter is cleared, what it found stays selected.
            Some(entry) if self.scores.is_none() => self.select_entry(entry),
            _ => self.select_row(self.best_row().unwrap_or(usize::MAX / 2)),
        }
    }

    fn file_at_or_above(&self, row: usize) -> Option<usize> {
        let mut rows = (0..=row.min(self.rows.len())).rev();
        rows.find(|&row| {
            self.entry_at(row)
                .is_some_and(|entry| entry.path.is_some() && entry.status != Status::Ignored)
        })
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

    /// The row to start on: the best match, or with no filter the first active file.
    fn best_row(&self) -> Option<usize> {
        let catalog = self.catalog()?;
        let mut best = None;
        for (row, content) in self.rows.iter().enumerate() {
            if let TreeRow::Entry(index) = *content {
                let score = match &self.scores {
                    Some(scores) => scores[index],
                    None => opening_score(catalog, &catalog.entries[index]),
                };
                best = best.max(score.map(|score| (score, Reverse(row))));
            }
        }
        best.map(|(_, Reverse(row))| row)
    }

    fn build_rows(&mut self) {
        self.rows.clear();
        let Some(browsable) = self.browsable.clone() else {
            return;
        };
        let catalog = browsable.catalog();
        let mut vacant = Vec::new();
        for (index, source) in catalog.sources.iter().enumerate() {
            let mut entries: Vec<usize> = catalog.range_of(index).collect();
            if let Some(scores) = &self.scores {
                entries.retain(|&entry| scores[entry].is_some());
            }
            if !entries.is_empty() {
                self.add_source(catalog, index, entries);
            } else if self.scores.is_none() && matches!(source.presence, Presence::Unlistable(_)) {
                self.rows.push(TreeRow::Vacant(index));
            } else {
                vacant.push(TreeRow::Vacant(index));
            }
        }
        if self.scores.is_none() {
            self.add_group(catalog, Group::Vacant, vacant);
        }
    }

    fn add_source(&mut self, catalog: &Catalog, source: usize, entries: Vec<usize>) {
        let is_open = self.is_open(catalog, Group::Source(source));
        self.rows.push(TreeRow::Head {
            group: Group::Source(source),
            size: entries.len(),
            is_open,
        });
        if !is_open {
            return;
        }
        let mut ignored = Vec::new();
        for index in entries {
            let entry = &catalog.entries[index];
            // A misplaced definition is what someone is looking for. An editor's swap file or backup is not.
            let is_misplaced = entry.definition().is_some()
                && entry
                    .path
                    .as_deref()
                    .is_some_and(|path| !is_temporary(path));
            if entry.status == Status::Ignored && !is_misplaced && self.scores.is_none() {
                ignored.push(TreeRow::Entry(index));
            } else {
                self.rows.push(TreeRow::Entry(index));
            }
        }
        self.add_group(catalog, Group::Ignored(source), ignored);
    }

    fn add_group(&mut self, catalog: &Catalog, group: Group, rows: Vec<TreeRow>) {
        if rows.is_empty() {
            return;
        }
        let is_open = self.is_open(catalog, group);
        self.rows.push(TreeRow::Head {
            group,
            size: rows.len(),
            is_open,
        });
        if is_open {
            self.rows.extend(rows);
        }
    }
}

/// Whether a file's name is one that editors give to their own copies.
pub(super) fn is_temporary(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with(['.', '#'])
        || ["~", "___", ".tmp", ".bak", ".orig", ".swp"]
            .iter()
            .any(|ending| name.ends_with(ending))
}

fn name_of(catalog: &Catalog, group: Group) -> String {
    match group {
        Group::Source(source) => format!("source {}", catalog.sources[source].label),
        Group::Ignored(source) => format!("ignored {}", catalog.sources[source].label),
        Group::Vacant => "vacant".to_owned(),
    }
}

/// How good an entry is to open on. A built-in agent is no choice, since a user with only those needs the hint on where to start.
fn opening_score(catalog: &Catalog, entry: &Entry) -> Option<i64> {
    match (entry.status == Status::Active, entry.path.is_some()) {
        (_, false) if catalog.source(entry).scope == Scope::Vendor => None,
        (true, true) => Some(3),
        (true, false) => Some(2),
        (false, _) if entry.status == Status::Ignored => Some(0),
        (false, _) => Some(1),
    }
}
