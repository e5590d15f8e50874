//! What keys and clicks do to the state.

use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use tui_input::Input;
use tui_input::backend::crossterm::EventHandler;

use super::app::{App, Dialog, Effect, Focus, Prompt, ReviewScreen};
use super::content::Cause;
use super::jobs::Job;
use super::keys::{self, Action};
use super::list::List;
use super::pane::Pane;
use crate::agent::TrustState;
use crate::harness;
use crate::output::{self, Tone};

const WHEEL_LINES: isize = 3;

impl App {
    /// Returns whether the screen needs drawing.
    pub(super) fn on_terminal(&mut self, event: Event) -> bool {
        match event {
            Event::Key(key) if key.kind != KeyEventKind::Release => self.on_key(key),
            Event::Mouse(mouse) => return self.on_mouse(mouse),
            Event::Paste(text) => self.on_paste(&text),
            Event::Resize(..) => {}
            _ => return false,
        }
        true
    }

    fn on_key(&mut self, key: KeyEvent) {
        self.notice = None;
        if key.code == KeyCode::Char('c') && key.modifiers.contains(KeyModifiers::CONTROL) {
            return self.effects.push(Effect::Quit);
        }
        if key.code == KeyCode::Char('z') && key.modifiers.contains(KeyModifiers::CONTROL) {
            return self.effects.push(Effect::Suspend);
        }
        let Some((prompt, input, before)) = &mut self.prompt else {
            return keys::action(self, key)
                .into_iter()
                .for_each(|action| self.apply(action));
        };
        let (prompt, text) = match key.code {
            KeyCode::Enter => return self.prompt = None,
            KeyCode::Up | KeyCode::Down => {
                return self.move_by(Focus::List, if key.code == KeyCode::Up { -1 } else { 1 });
            }
            KeyCode::Esc => {
                let undone = (*prompt, std::mem::take(before));
                self.prompt = None;
                undone
            }
            _ if input
                .handle_event(&Event::Key(key))
                .is_some_and(|change| change.value) =>
            {
                (*prompt, input.value().to_owned())
            }
            _ => return,
        };
        self.answer(prompt, text);
    }

    /// Pasted text goes into the open prompt, on one line. It never runs as keys.
    fn on_paste(&mut self, text: &str) {
        let Some((prompt, input, _)) = &mut self.prompt else {
            return self.say(
                Tone::Warn,
                "Pasted text is ignored here. Press / to filter by it.",
            );
        };
        let pasted = text
            .split(char::is_control)
            .filter(|line| !line.is_empty())
            .collect::<Vec<_>>()
            .join(" ");
        let mut characters: Vec<char> = input.value().chars().collect();
        let cursor = input.cursor();
        characters.splice(cursor..cursor, pasted.chars());
        let value: String = characters.into_iter().collect();
        *input = Input::new(value.clone()).with_cursor(cursor + pasted.chars().count());
        let prompt = *prompt;
        self.answer(prompt, value);
    }

    fn answer(&mut self, prompt: Prompt, text: String) {
        let value = Some(text.clone()).filter(|text| !text.is_empty());
        match prompt {
            Prompt::Task => self
                .calls
                .iter_mut()
                .for_each(|call| call.prompt = value.clone()),
            Prompt::Model => self.calls[self.harness].model = value,
            Prompt::Filter => {
                let loaded = self.loaded().cloned();
                self.tree.filter(text, loaded.as_deref());
                return self.refresh(Cause::Selection);
            }
        }
        self.refresh(Cause::Call);
    }

    fn on_mouse(&mut self, mouse: MouseEvent) -> bool {
        let point = (mouse.column, mouse.row).into();
        let under = self
            .areas
            .iter()
            .find(|(area, _)| area.contains(point))
            .copied();
        match (mouse.kind, under) {
            (MouseEventKind::ScrollUp, Some((_, pane))) => self.move_by(pane, -WHEEL_LINES),
            (MouseEventKind::ScrollDown, Some((_, pane))) => self.move_by(pane, WHEEL_LINES),
            (MouseEventKind::Down(MouseButton::Left), _) if self.dialog.is_none() => {
                self.prompt = None;
                if let Some((_, action)) =
                    self.buttons.iter().find(|(area, _)| area.contains(point))
                {
                    self.apply(*action);
                } else if let Some((area, pane)) = under {
                    self.focus = pane;
                    if pane == Focus::List && mouse.row > area.y && mouse.row + 1 < area.bottom() {
                        self.click_row(usize::from(mouse.row - area.y - 1));
                    }
                }
            }
            _ => return false,
        }
        true
    }

    fn click_row(&mut self, row: usize) {
        let rows = self
            .review()
            .map_or(0, |reviewed| reviewed.review.findings.len());
        match &mut self.review_screen {
            Some(screen) => screen.list.selected = (screen.list.top + row).min(rows),
            None => self.tree.select_row(self.tree.list.top + row),
        }
        self.refresh(Cause::Selection);
    }

    fn move_by(&mut self, pane: Focus, lines: isize) {
        let rows = self
            .review()
            .map_or(0, |reviewed| reviewed.review.findings.len());
        let has_moved = match (&mut self.dialog, pane, &mut self.review_screen) {
            (Some((_, pane)), ..) => return pane.scroll_by(lines),
            (_, Focus::Main, _) => return self.main.scroll_by(lines),
            (_, Focus::Side, _) => return self.side.scroll_by(lines),
            (_, Focus::List, Some(screen)) => {
                screen.shows_file = false;
                screen.list.selected = screen.list.selected.saturating_add_signed(lines).min(rows);
                true
            }
            (_, Focus::List, None) => self.tree.move_by(lines),
        };
        if has_moved {
            self.refresh(Cause::Selection);
        }
    }

    fn apply(&mut self, action: Action) {
        match action {
            Action::Lines(lines) => self.move_by(self.focus, lines),
            Action::Pages(pages) => {
                let area = self.areas.iter().find(|(_, pane)| *pane == self.focus);
                self.move_by(
                    self.focus,
                    pages
                        * area.map_or(1, |(area, _)| area.height.saturating_sub(3).max(1) as isize),
                );
            }
            Action::Ends(direction) => self.move_by(self.focus, direction * (isize::MAX / 2)),
            Action::Pane(step) => {
                let panes = [Focus::List, Focus::Main, Focus::Side];
                self.focus = panes[(self.focus as isize + step).rem_euclid(3) as usize];
            }
            Action::Zoom => self.is_zoomed = !self.is_zoomed,
            Action::Show(view) => {
                self.view = view;
                self.refresh(Cause::Selection);
            }
            Action::Harness(at) => self.switch_harness(at),
            Action::NextHarness => self.switch_harness((self.harness + 1) % harness::ALL.len()),
            Action::FlipTrust => self.flip_trust(),
            Action::Winner => self.jump_to_winner(),
            Action::Open => self.open(),
            Action::Ask(prompt) => self.ask(prompt),
            Action::NextMode | Action::NextRole | Action::FlipBackground => {
                self.change_call(action)
            }
            Action::Copy => {
                let lines: Vec<&str> = self
                    .main
                    .document
                    .lines
                    .iter()
                    .map(|line| line.text())
                    .collect();
                self.effects.push(Effect::Copy(lines.join("\n")));
                self.say(Tone::Good, "Sent the preview to the terminal's clipboard.");
            }
            Action::Edit if self.workspace.is_demo => {
                self.say(Tone::Warn, "The demo is read-only.")
            }
            Action::Edit => {
                self.effects
                    .extend(self.edit_target().map(|(path, line)| Effect::Edit {
                        path: path.to_owned(),
                        line,
                    }))
            }
            Action::Repair => {
                let job = self.edit_target().map(|(path, _)| Job::Plan {
                    workspace: self.workspace.clone(),
                    harness: self.current(),
                    path: path.to_owned(),
                });
                self.effects.extend(job.map(Effect::Run));
            }
            Action::Review => self.toggle_review(),
            Action::Approve => {
                let reviewed = self.review().cloned();
                self.dialog = reviewed.map(|reviewed| {
                    (
                        Dialog::Approve(reviewed.clone()),
                        Pane::of(output::review::report(&reviewed.review, true)),
                    )
                });
            }
            Action::Confirm => match self.dialog.take() {
                Some((Dialog::Approve(reviewed), _)) => self.run(Job::Approve(reviewed)),
                Some((Dialog::Repair(repair), _)) => self.run(Job::Repair {
                    workspace: self.workspace.clone(),
                    repair,
                }),
                _ => {}
            },
            Action::Reload => {
                self.workspace = self.workspace.clone().with_remote(&Default::default());
                self.reload();
            }
            Action::Help => {
                self.dialog = self
                    .dialog
                    .is_none()
                    .then(|| (Dialog::Help, Pane::of(keys::help(self))))
            }
            Action::Back => self.back(),
            Action::Quit => self.effects.push(Effect::Quit),
        }
    }

    fn switch_harness(&mut self, harness: usize) {
        if harness < harness::ALL.len() {
            self.harness = harness;
            self.show_catalog();
            self.refresh(Cause::Selection);
        }
    }

    fn flip_trust(&mut self) {
        let Some(trust) = self
            .loaded()
            .map(|loaded| loaded.catalog.behaviour.trust().clone())
        else {
            return;
        };
        if trust.stored == TrustState::Ungated {
            return self.say(
                Tone::Warn,
                format!(
                    "{} has no trust gate: {}.",
                    self.current().title,
                    trust.reason
                ),
            );
        }
        let wanted = !self
            .workspace
            .trust
            .unwrap_or(trust.stored == TrustState::Trusted);
        self.workspace.trust =
            Some(wanted).filter(|&wanted| wanted != (trust.stored == TrustState::Trusted));
        self.load();
    }

    fn jump_to_winner(&mut self) {
        let (Some(winner), loaded) = (
            self.selected().and_then(|(_, entry)| entry.shadowed_by),
            self.loaded().cloned(),
        ) else {
            return;
        };
        self.tree.filter(String::new(), loaded.as_deref());
        self.tree.select_entry(winner);
        self.refresh(Cause::Selection);
    }

    fn open(&mut self) {
        self.focus = Focus::Main;
        if let Some(screen) = &mut self.review_screen {
            screen.shows_file = true;
            self.refresh(Cause::Selection);
        }
    }

    fn ask(&mut self, prompt: Prompt) {
        let call = &self.calls[self.harness];
        let text = match prompt {
            Prompt::Filter => self.tree.query.clone(),
            Prompt::Task => call.prompt.clone().unwrap_or_default(),
            Prompt::Model => call.model.clone().unwrap_or_default(),
        };
        if prompt == Prompt::Filter {
            self.focus = Focus::List;
        }
        self.prompt = Some((prompt, Input::new(text.clone()), text));
    }

    fn change_call(&mut self, action: Action) {
        let next = |values: &[&str], now: &Option<String>| {
            let at = values
                .iter()
                .position(|value| Some(*value) == now.as_deref())
                .unwrap_or(0);
            values
                .get(at + 1)
                .or(values.first())
                .map(|&value| value.to_owned())
        };
        let harness = self.current();
        let call = &mut self.calls[self.harness];
        match action {
            Action::NextMode => call.mode = next(harness.modes, &call.mode),
            Action::NextRole => call.role = next(harness.roles, &call.role),
            _ => {
                call.background = harness
                    .has_background
                    .then_some(call.background == Some(false))
            }
        }
        self.refresh(Cause::Call);
    }

    fn toggle_review(&mut self) {
        let first = usize::from(
            self.review()
                .is_some_and(|reviewed| !reviewed.review.findings.is_empty()),
        );
        self.review_screen = self.review_screen.is_none().then_some(ReviewScreen {
            list: List {
                selected: first,
                top: 0,
            },
            shows_file: false,
        });
        self.focus = Focus::List;
        self.refresh(Cause::Selection);
    }

    fn back(&mut self) {
        match &mut self.review_screen {
            _ if self.dialog.is_some() => self.dialog = None,
            _ if self.is_zoomed => self.is_zoomed = false,
            Some(screen) if screen.shows_file => {
                (screen.shows_file, self.focus) = (false, Focus::List);
                self.refresh(Cause::Selection);
            }
            Some(_) => self.toggle_review(),
            None => self.answer(Prompt::Filter, String::new()),
        }
    }
}
