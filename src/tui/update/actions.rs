//! What each action does to the state.

use std::sync::Arc;

use crate::agent::TrustState;
use crate::output::Tone;
use crate::output::review::full;
use crate::tui::action::{Action, Focus, Question};
use crate::tui::app::{DialogKind, Effect, ReviewScreen};
use crate::tui::list::List;
use crate::tui::pane::Cause;
use crate::tui::{App, Job, help};

/// More lines than any pane has.
const ALL_THE_WAY: isize = isize::MAX / 2;

impl App {
    pub(super) fn apply(&mut self, action: Action) {
        match action {
            Action::Lines(lines) => self.move_by(self.focus, lines),
            Action::Pages(pages) => self.move_by(self.focus, pages * self.page_height()),
            Action::ToStart => self.move_by(self.focus, -ALL_THE_WAY),
            Action::ToEnd => self.move_by(self.focus, ALL_THE_WAY),
            Action::NextPane => self.focus = self.focus.next(),
            Action::PreviousPane => self.focus = self.focus.previous(),
            Action::Zoom => self.is_zoomed = !self.is_zoomed,
            Action::Show(view) => {
                self.view = view;
                self.refresh(Cause::Selection);
            }
            Action::Harness(index) => self.switch_harness(index),
            Action::NextHarness => self.switch_harness((self.current + 1) % self.tabs.len()),
            Action::FlipTrust => self.flip_trust(),
            Action::Winner => self.jump_to_winner(),
            Action::Open => self.open(),
            Action::Ask(question) => self.ask(question),
            Action::NextMode => self.next_mode(),
            Action::NextRole => self.next_role(),
            Action::FlipBackground => self.flip_background(),
            Action::Copy => {
                self.effects.push(Effect::Copy(self.main.document.text()));
                self.say(Tone::Good, "Sent the preview to the terminal's clipboard.");
            }
            Action::Edit => self.edit(),
            Action::Repair => self.plan_repair(),
            Action::Review => self.toggle_review(),
            Action::Approve => self.offer_approval(),
            Action::Confirm => self.confirm(),
            Action::Reload => {
                // The kept reply of a remote source is dropped, so that it is fetched again.
                self.session.workspace.remote = Arc::default();
                self.reload();
            }
            Action::Help if self.dialog.is_some() => self.dialog = None,
            Action::Help => self.open_dialog(DialogKind::Help, help::help(self)),
            Action::Back => self.back(),
            Action::Quit => self.effects.push(Effect::Quit),
        }
    }

    /// The rows inside the focused pane's border, less one that stays in view.
    fn page_height(&self) -> isize {
        let area = self.areas.iter().find(|(_, pane)| *pane == self.focus);
        area.map_or(1, |(area, _)| area.height.saturating_sub(3).max(1) as isize)
    }

    pub(super) fn move_by(&mut self, pane: Focus, lines: isize) {
        if let Some(dialog) = &mut self.dialog {
            dialog.pane.scroll_by(lines);
            return;
        }
        match pane {
            Focus::Main => self.main.scroll_by(lines),
            Focus::Side => self.side.scroll_by(lines),
            Focus::List => self.move_selection(lines),
        }
    }

    fn move_selection(&mut self, lines: isize) {
        let last_row = self.findings().len();
        if let Some(screen) = &mut self.review_screen {
            screen.shows_file = false;
            screen.list.selected = screen
                .list
                .selected
                .saturating_add_signed(lines)
                .min(last_row);
            self.refresh(Cause::Selection);
        } else if self.tree.move_by(lines) {
            self.refresh(Cause::Selection);
        }
    }

    fn switch_harness(&mut self, index: usize) {
        self.current = index;
        self.show_catalog();
        self.refresh(Cause::Selection);
    }

    fn flip_trust(&mut self) {
        let Some(browsable) = self.browsable() else {
            return;
        };
        let trust = browsable.catalog().behaviour.trust();
        if trust.stored == TrustState::Ungated {
            self.say(
                Tone::Warn,
                format!(
                    "{} has no trust gate: {}.",
                    self.harness().title,
                    trust.reason
                ),
            );
            return;
        }
        let stored = trust.stored == TrustState::Trusted;
        let wanted = !self.workspace().trust.unwrap_or(stored);
        // Back at what the store says, it is no what-if any more.
        self.session.workspace.trust = (wanted != stored).then_some(wanted);
        self.load();
    }

    fn jump_to_winner(&mut self) {
        if let Some(winner) = self.selected().and_then(|entry| entry.shadowed_by) {
            self.tree.filter("");
            self.tree.select_entry(winner);
            self.refresh(Cause::Selection);
        }
    }

    fn open(&mut self) {
        self.focus = Focus::Main;
        if let Some(screen) = &mut self.review_screen {
            screen.shows_file = true;
            self.refresh(Cause::Selection);
        }
    }

    fn next_mode(&mut self) {
        let modes = self.harness().calls.modes;
        let call = self.call();
        call.mode = next_among(modes, call.mode.as_deref());
        self.refresh(Cause::Call);
    }

    fn next_role(&mut self) {
        let roles = self.harness().calls.roles;
        let call = self.call();
        call.role = next_among(roles, call.role.as_deref());
        self.refresh(Cause::Call);
    }

    fn flip_background(&mut self) {
        if let Some(by_default) = self.harness().calls.background_by_default {
            let call = self.call();
            call.background = Some(!call.background.unwrap_or(by_default));
            self.refresh(Cause::Call);
        }
    }

    fn edit(&mut self) {
        if self.workspace().is_demo {
            self.say(Tone::Warn, "The demo is read-only.");
        } else if let Some((path, line)) = self.edit_target() {
            self.effects.push(Effect::Edit {
                path: path.to_owned(),
                line,
            });
        }
    }

    fn plan_repair(&mut self) {
        if let Some((path, _)) = self.edit_target() {
            self.run(Job::Plan {
                session: self.session.only(self.harness()),
                path: path.to_owned(),
            });
        }
    }

    fn toggle_review(&mut self) {
        if self.review_screen.take().is_none() {
            let first_finding = self.findings().len().min(1);
            let list = List {
                selected: first_finding,
                top: 0,
            };
            self.review_screen = Some(ReviewScreen {
                list,
                shows_file: false,
            });
        }
        self.focus = Focus::List;
        self.refresh(Cause::Selection);
    }

    fn offer_approval(&mut self) {
        if let Some(reviewed) = self.review().cloned() {
            // What is approved must have been shown, so nothing is folded away.
            let report = full::report(&reviewed.review);
            self.open_dialog(DialogKind::Approve(reviewed), report);
        }
    }

    fn confirm(&mut self) {
        match self.dialog.take().map(|dialog| dialog.kind) {
            Some(DialogKind::Approve(reviewed)) => self.run(Job::Approve(reviewed)),
            Some(DialogKind::Repair(repair)) => self.run(Job::Repair {
                workspace: self.workspace().clone(),
                repair,
            }),
            Some(DialogKind::Help) | None => {}
        }
    }

    /// Undoes the latest of: a dialog, the zoom, a finding's file, the review, and the filter.
    fn back(&mut self) {
        if self.dialog.is_some() {
            self.dialog = None;
        } else if self.is_zoomed {
            self.is_zoomed = false;
        } else if let Some(screen) = self
            .review_screen
            .as_mut()
            .filter(|screen| screen.shows_file)
        {
            screen.shows_file = false;
            self.focus = Focus::List;
            self.refresh(Cause::Selection);
        } else if !self.is_browsing() {
            self.toggle_review();
        } else {
            self.answer(Question::Filter, "");
        }
    }
}

/// The choice after `current`, going round. No choice at all counts as the first.
fn next_among(choices: &[&str], current: Option<&str>) -> Option<String> {
    let index = choices
        .iter()
        .position(|choice| Some(*choice) == current)
        .unwrap_or(0);
    let next = choices.get(index + 1).or(choices.first())?;
    Some((*next).to_owned())
}
