//! Loading the workspace, and loading it again when its files change.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::error::Result;
use crate::output::Tone;
use crate::tui::action::View;
use crate::tui::data::{Browsable, Reviewed};
use crate::tui::pane::Cause;
use crate::tui::review_tree::ReviewTree;
use crate::tui::tree::is_temporary;
use crate::tui::{App, Job};

impl App {
    /// Loads from what has been read already, as after a change of trust.
    pub(super) fn load(&mut self) {
        self.is_loading = true;
        let mut order = self.harness_order();
        order.sort_by_key(|&index| index != self.current);
        self.run(Job::Load {
            ticket: self.loads.next(),
            session: self.session.clone(),
            order,
            earlier: self
                .tabs
                .iter()
                .map(|tab| tab.browsable().cloned())
                .collect(),
        });
    }

    /// Looks at every file again.
    pub(in crate::tui) fn reload(&mut self) {
        let fresh = self.workspace().refreshed((self.open_files)());
        let stale = std::mem::replace(&mut self.session.workspace, fresh);
        self.load();
        self.discard(stale);
    }

    fn discard(&mut self, stale: impl Send + 'static) {
        self.run(Job::Discard(Box::new(stale)));
    }

    pub(super) fn note_change(&mut self, path: PathBuf) {
        // An editor's scratch files come and go around the one that was saved.
        if self.changed.is_none()
            || (self.harness().files.is_of_format(&path) && !is_temporary(&path))
        {
            self.changed = Some(path);
        }
    }

    /// Reloads if a file has changed. One load runs at a time, so a stream of edits builds no backlog.
    pub(super) fn follow_changes(&mut self) {
        if self.is_loading {
            return;
        }
        let Some(path) = self.changed.take() else {
            return;
        };
        if self.is_in_a_source(&path) && !is_temporary(&path) {
            self.say(
                Tone::Accent,
                format!("Reloaded. {}.", self.harness().after_edit),
            );
            self.saved = Some(path);
        }
        self.reload();
    }

    fn is_in_a_source(&self, path: &Path) -> bool {
        let Some(browsable) = self.browsable() else {
            return false;
        };
        let mut folders = browsable
            .catalog()
            .sources
            .iter()
            .filter_map(|source| source.path.as_ref());
        folders.any(|folder| path.starts_with(folder))
    }

    pub(super) fn on_loaded(
        &mut self,
        generation: u64,
        harness: usize,
        outcome: Result<Arc<Browsable>>,
    ) {
        if !self.loads.is_current(generation) {
            self.discard(outcome);
            return;
        }
        if let Ok(browsable) = &outcome {
            self.tabs[harness].is_in_use = browsable.is_in_use;
        }
        let stale = self.tabs[harness].outcome.replace(outcome);
        self.discard(stale);
        self.is_loading = false;

        if harness == self.current {
            let has_moved = self.show_catalog() | self.select_saved_file();
            self.refresh(if has_moved && self.is_browsing() {
                Cause::Selection
            } else {
                Cause::Reload
            });
        } else if self.view == View::Compare {
            self.refresh(Cause::Reload);
        }
        self.fill_overview();
        self.follow_changes();
    }

    /// Selects the file that was just saved. Returns whether that is another one than was selected.
    fn select_saved_file(&mut self) -> bool {
        let (Some(path), Some(browsable)) = (self.saved.take(), self.browsable().cloned()) else {
            return false;
        };
        let catalog = browsable.catalog();
        let Some(entry) = catalog.entries_at(&path).next() else {
            return false;
        };
        if self
            .selected()
            .is_some_and(|selected| selected.is_at(&path))
        {
            return false;
        }
        self.tree.select_entry(catalog.index_of(entry));
        true
    }

    pub(super) fn on_reviewed(&mut self, generation: u64, outcome: Result<Arc<Reviewed>>) {
        if !self.loads.is_current(generation) {
            self.discard(outcome);
            return;
        }
        let stale = self.reviewed.replace(outcome);
        self.discard(stale);

        if self.review_tree.is_some() {
            self.with_review_tree(ReviewTree::fill);
            self.refresh(Cause::Reload);
        }
    }
}
