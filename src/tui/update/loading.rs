//! Loading the workspace, and loading it again when its files change.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::error::Result;
use crate::output::Tone;
use crate::tui::action::View;
use crate::tui::data::{Browsable, Reviewed};
use crate::tui::pane::Cause;
use crate::tui::{App, Job};

impl App {
    /// Loads from what has been read already, as after a change of trust.
    pub(super) fn load(&mut self) {
        self.is_loading = true;
        self.run(Job::Load {
            ticket: self.loads.next(),
            session: self.session.clone(),
            first: self.current,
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
        if self.changed.is_none() || self.harness().files.is_of_format(&path) {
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
        if self.is_in_a_source(&path) {
            self.say(
                Tone::Accent,
                format!("Reloaded. {}.", self.harness().after_edit),
            );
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
        let stale = self.tabs[harness].outcome.replace(outcome);
        self.discard(stale);
        self.is_loading = false;

        if harness == self.current {
            let has_moved = self.show_catalog();
            self.refresh(if has_moved && self.is_browsing() {
                Cause::Selection
            } else {
                Cause::Reload
            });
        } else if self.view == View::Compare {
            self.refresh(Cause::Reload);
        }
        self.follow_changes();
    }

    /// Fills the tree from the current catalog. Returns whether another entry is selected now.
    pub(super) fn show_catalog(&mut self) -> bool {
        let browsable = self.browsable().cloned();
        self.tree.show(browsable)
    }

    pub(super) fn on_reviewed(&mut self, generation: u64, outcome: Result<Arc<Reviewed>>) {
        if !self.loads.is_current(generation) {
            self.discard(outcome);
            return;
        }
        let stale = self.reviewed.replace(outcome);
        self.discard(stale);

        let last_row = self.findings().len();
        if let Some(screen) = &mut self.review_screen {
            screen.list.selected = screen.list.selected.min(last_row);
            self.refresh(Cause::Reload);
        }
    }
}
