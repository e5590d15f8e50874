//! What each action does to the state.

use std::sync::Arc;

use crate::agent::TrustState;
use crate::lint::Finding;
use crate::output::Tone;
use crate::output::review::summary;
use crate::tui::action::{Action, Focus};
use crate::tui::app::{DialogKind, Effect};
use crate::tui::overview::Overview;
use crate::tui::pane::Cause;
use crate::tui::review_tree::ReviewTree;
use crate::tui::tree::Tree;
use crate::tui::{App, Job, help};

/// More lines than any pane has.
const ALL_THE_WAY: isize = isize::MAX / 2;

/// Many terminals drop a request to copy more than this, and none says so.
const MAX_COPIED_BYTES: usize = 74_000;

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
            Action::NextHarness => {
                let order = self.harness_order();
                self.switch_harness(order[(self.place_in_order() + 1) % order.len()]);
            }
            Action::PickHarness => self.pick_harness(),
            Action::Overview => self.toggle_overview(),
            Action::NextOrder => {
                if let Some(overview) = &mut self.overview {
                    overview.order = overview.order.next();
                    overview.sort();
                    overview.list.selected = 0;
                }
            }
            Action::Fold => self.change_folds(Tree::fold, ReviewTree::fold),
            Action::UnfoldAll => self.change_folds(Tree::unfold_all, ReviewTree::unfold_all),
            Action::Match(direction) => {
                if let Some(pane) = self.focused_pane() {
                    pane.go_to_match(direction);
                }
            }
            Action::FlipTrust => self.flip_trust(),
            Action::Winner => self.jump_to_winner(),
            Action::Open => self.open(),
            Action::Ask(question) => self.ask(question),
            Action::NextMode => self.next_mode(),
            Action::NextRole => self.next_role(),
            Action::FlipBackground => self.flip_background(),
            Action::Copy => self.copy(),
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
            dialog.pane.move_by(lines);
            return;
        }
        match pane {
            Focus::Main => self.main.move_by(lines),
            Focus::Side => self.side.move_by(lines),
            Focus::List => self.move_selection(lines),
        }
    }

    fn move_selection(&mut self, lines: isize) {
        if let Some(overview) = &mut self.overview {
            let last = overview.rows.len().saturating_sub(1);
            overview.list.selected = overview
                .list
                .selected
                .saturating_add_signed(lines)
                .min(last);
        } else if let Some(tree) = &mut self.review_tree {
            tree.move_by(lines);
            self.refresh(Cause::Selection);
        } else if self.tree.move_by(lines) {
            self.refresh(Cause::Selection);
        }
    }

    fn change_folds(
        &mut self,
        in_sources: fn(&mut Tree),
        in_review: fn(&mut ReviewTree, &[Finding]),
    ) {
        if self.is_browsing() {
            in_sources(&mut self.tree);
        } else {
            self.with_review_tree(in_review);
        }
        self.refresh(Cause::Selection);
    }

    fn copy(&mut self) {
        let text = self.main.document.text();
        if text.len() > MAX_COPIED_BYTES {
            let size = text.len() / 1000;
            self.say(
                Tone::Warn,
                format!(
                    "Not copied: {size} kB is too much for a terminal. `muster preview` prints it."
                ),
            );
        } else {
            self.effects.push(Effect::Copy(text));
            self.say(Tone::Good, "Sent the preview to the terminal's clipboard.");
        }
    }

    /// Where the current harness stands among all, with those in use first.
    fn place_in_order(&self) -> usize {
        self.harness_order()
            .iter()
            .position(|&index| index == self.current)
            .unwrap_or(0)
    }

    fn pick_harness(&mut self) {
        let place = self.place_in_order();
        self.open_dialog(DialogKind::Picker, self.picker());
        if let Some(dialog) = &mut self.dialog {
            dialog.pane.move_by(place as isize);
        }
    }

    fn toggle_overview(&mut self) {
        self.review_tree = None;
        self.focus = Focus::List;
        if self.overview.take().is_none() {
            self.overview = Some(Overview::default());
            self.fill_overview();
        } else {
            self.show_catalog();
            self.refresh(Cause::Selection);
        }
    }

    fn switch_harness(&mut self, index: usize) {
        self.dialog = None;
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
            self.set_query("");
            self.tree.select_entry(winner);
            self.refresh(Cause::Selection);
        }
    }

    /// Goes into whatever is selected.
    fn open(&mut self) {
        if let Some(picker) = &self.dialog {
            self.switch_harness(self.harness_order()[picker.pane.choice()]);
        } else if let Some(overview) = &self.overview {
            if let Some((tab, entry)) = overview.selected() {
                self.open_agent(tab, entry);
            }
        } else if let Some(detail) = self.focused_pane().and_then(|pane| pane.detail().cloned()) {
            self.open_dialog(DialogKind::Detail, detail);
        } else if self.review_tree.is_some() {
            self.open_in_review();
        } else if self.focus == Focus::List && self.tree.selected_entry().is_none() {
            self.tree.activate(self.tree.list.selected);
            self.refresh(Cause::Selection);
        } else {
            self.focus = Focus::Main;
        }
    }

    fn open_agent(&mut self, tab: usize, entry: usize) {
        self.overview = None;
        self.switch_harness(tab);
        self.tree.select_entry(entry);
        self.refresh(Cause::Selection);
    }

    fn open_in_review(&mut self) {
        if self.selected_finding().is_some() {
            self.focus = Focus::Main;
            self.with_review_tree(|tree, _| tree.shows_file = true);
        } else {
            self.with_review_tree(|tree, findings| tree.activate(tree.list.selected, findings));
        }
        self.refresh(Cause::Selection);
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
        self.overview = None;
        if self.review_tree.take().is_none() {
            self.review_tree = Some(ReviewTree::of(self.findings()));
        } else {
            self.show_catalog();
        }
        self.focus = Focus::List;
        self.refresh(Cause::Selection);
    }

    fn offer_approval(&mut self) {
        if let Some(reviewed) = self.review().cloned() {
            let report = summary::report(&reviewed.review, Some(0));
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
            Some(DialogKind::Help | DialogKind::Detail | DialogKind::Picker) | None => {}
        }
    }

    /// Undoes the latest of: a dialog, a search, the zoom, a finding's file, the filter, and the review or the overview.
    fn back(&mut self) {
        if self.dialog.is_some() {
            self.dialog = None;
        } else if let Some(pane) = self.focused_pane().filter(|pane| !pane.search.is_empty()) {
            pane.search.clear();
        } else if self.is_zoomed {
            self.is_zoomed = false;
        } else if let Some(tree) = self.review_tree.as_mut().filter(|tree| tree.shows_file) {
            tree.shows_file = false;
            self.focus = Focus::List;
            self.refresh(Cause::Selection);
        } else if !self.query_text().is_empty() {
            self.set_query("");
        } else if self.overview.is_some() {
            self.toggle_overview();
        } else if self.review_tree.is_some() {
            self.toggle_review();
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
