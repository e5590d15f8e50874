//! What finished work and changed files do to the state.

use std::sync::Arc;

use super::app::{App, Dialog, Message, Reviewed};
use super::content::Cause;
use super::jobs::{Job, Loaded};
use super::pane::Pane;
use crate::base::error::Result;
use crate::fix::Plan;
use crate::fs::Notice;
use crate::output::{Document, Tone, patch};

impl App {
    /// Returns whether the screen needs drawing.
    pub fn update(&mut self, message: Message) -> bool {
        match message {
            Message::Terminal(event) => return self.on_terminal(event),
            Message::Watch(Notice::Changed(path)) => {
                // An editor's scratch files come and go around the one that was saved.
                if self.changed.is_none()
                    || path.extension().is_some_and(|extension| extension == "md")
                {
                    self.changed = Some(path);
                }
                return false;
            }
            Message::Watch(Notice::Blind(_)) if self.is_blind => return false,
            Message::Watch(Notice::Blind(cause)) => {
                self.is_blind = true;
                self.say(
                    Tone::Warn,
                    format!("Live reload is off, so press R after an edit: {cause}"),
                );
            }
            Message::Settled => self.follow_changes(),
            Message::Loaded {
                generation,
                harness,
                outcome,
            } if self.loads.is_current(generation) => self.on_loaded(harness, outcome),
            Message::Reviewed {
                generation,
                outcome,
            } if self.loads.is_current(generation) => self.on_reviewed(outcome),
            Message::Loaded { outcome, .. } => self.run(Job::Discard(Box::new(outcome))),
            Message::Reviewed { outcome, .. } => self.run(Job::Discard(Box::new(outcome))),
            Message::Highlighted { document, lines } => {
                return self.main.colour(document, &lines) | self.side.colour(document, &lines);
            }
            Message::Planned(plan) => self.offer(plan),
            Message::Finished(outcome) => {
                match outcome {
                    Ok(done) if done.is_empty() => {}
                    Ok(done) => self.say(Tone::Good, done),
                    Err(error) => self.say(Tone::Bad, error.to_string()),
                }
                self.reload();
            }
        }
        true
    }

    /// Loads from what has been read already.
    pub(super) fn load(&mut self) {
        self.is_loading = true;
        let earlier = self
            .catalogs
            .iter()
            .map(|outcome| outcome.clone()?.ok())
            .collect();
        self.run(Job::Load {
            ticket: self.loads.next(),
            workspace: self.workspace.clone(),
            first: self.harness,
            earlier,
        });
    }

    /// Looks at every file again.
    pub(super) fn reload(&mut self) {
        let fresh = self.workspace.refreshed((self.open_files)());
        let stale = std::mem::replace(&mut self.workspace, fresh);
        self.load();
        self.run(Job::Discard(Box::new(stale)));
    }

    /// One load at a time, so that a stream of edits builds no backlog.
    fn follow_changes(&mut self) {
        let Some(path) = self.changed.take_if(|_| !self.is_loading) else {
            return;
        };
        let in_a_source = self.loaded().is_some_and(|loaded| {
            loaded.catalog.sources.iter().any(|source| {
                source
                    .path
                    .as_ref()
                    .is_some_and(|folder| path.starts_with(folder))
            })
        });
        if in_a_source {
            self.say(
                Tone::Accent,
                format!("Reloaded. {}.", self.current().after_edit),
            );
        }
        self.reload();
    }

    fn on_loaded(&mut self, harness: usize, outcome: Result<Arc<Loaded>>) {
        let stale = self.catalogs[harness].replace(outcome);
        self.run(Job::Discard(Box::new(stale)));
        self.is_loading = false;
        let has_moved = harness == self.harness && self.show_catalog();
        if harness == self.harness || self.view == super::app::View::Compare {
            self.refresh(if has_moved && self.is_browsing() {
                Cause::Selection
            } else {
                Cause::Reload
            });
        }
        self.follow_changes();
    }

    /// Fills the tree from the current catalog. Returns whether another entry is now selected.
    pub(super) fn show_catalog(&mut self) -> bool {
        let loaded = self.loaded().cloned();
        self.tree.show(loaded.as_deref())
    }

    fn on_reviewed(&mut self, outcome: Result<Arc<Reviewed>>) {
        let findings = outcome
            .as_ref()
            .map_or(0, |reviewed| reviewed.review.findings.len());
        let stale = self.reviewed.replace(outcome);
        self.run(Job::Discard(Box::new(stale)));
        if let Some(screen) = &mut self.review_screen {
            screen.list.selected = screen.list.selected.min(findings);
            self.refresh(Cause::Reload);
        }
    }

    fn offer(&mut self, plan: Result<Plan>) {
        let mut plan = match plan {
            Ok(plan) => plan,
            Err(error) => return self.say(Tone::Bad, error.to_string()),
        };
        match (plan.repairs.pop(), plan.advice.first()) {
            (Some(repair), _) => {
                let mut document = Document::default();
                document
                    .line()
                    .add(Tone::Accent, self.workspace.short(&repair.before.path));
                document.line().plain(patch::describe(&repair));
                document.gap();
                document.diff(0, &repair.diff(), usize::MAX);
                (self.prompt, self.dialog) = (
                    None,
                    Some((Dialog::Repair(Box::new(repair)), Pane::of(document))),
                );
            }
            (None, Some(advice)) => self.say(
                Tone::Warn,
                format!("Not repaired: muster {}.", advice.message),
            ),
            (None, None) => self.say(
                Tone::Warn,
                "There is no repair whose meaning is plain. Press e to edit it.",
            ),
        }
    }
}
