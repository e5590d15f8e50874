//! Keys, pasted text and the mouse.

use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::layout::{Position, Rect};
use tui_input::Input;
use tui_input::backend::crossterm::EventHandler;

use crate::output::Tone;
use crate::tui::action::{Action, Focus, Question};
use crate::tui::app::{Effect, Prompt};
use crate::tui::pane::Cause;
use crate::tui::{App, keys};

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
        let is_control = key.modifiers.contains(KeyModifiers::CONTROL);
        if is_control && key.code == KeyCode::Char('c') {
            self.effects.push(Effect::Quit);
        } else if is_control && key.code == KeyCode::Char('z') {
            self.effects.push(Effect::Suspend);
        } else if let Some(prompt) = self.prompt.take() {
            self.on_key_in_prompt(prompt, key);
        } else if let Some(action) = keys::action(self, key) {
            self.apply(action);
        }
    }

    /// The prompt stays open unless the key is Enter or Escape.
    fn on_key_in_prompt(&mut self, mut prompt: Prompt, key: KeyEvent) {
        match key.code {
            KeyCode::Enter => return,
            KeyCode::Esc => {
                self.answer(prompt.question, &prompt.before);
                return;
            }
            KeyCode::Up if prompt.question == Question::Search => self.apply(Action::Match(-1)),
            KeyCode::Down if prompt.question == Question::Search => self.apply(Action::Match(1)),
            KeyCode::Up => self.move_by(Focus::List, -1),
            KeyCode::Down => self.move_by(Focus::List, 1),
            _ => {
                let change = prompt.input.handle_event(&Event::Key(key));
                if change.is_some_and(|change| change.value) {
                    self.answer(prompt.question, prompt.input.value());
                }
            }
        }
        self.prompt = Some(prompt);
    }

    /// Pasted text goes into the open prompt, on one line. It never runs as keys.
    fn on_paste(&mut self, text: &str) {
        let Some(mut prompt) = self.prompt.take() else {
            self.say(
                Tone::Warn,
                "Pasted text is ignored here. Press / to filter by it.",
            );
            return;
        };
        let lines: Vec<&str> = text
            .split(char::is_control)
            .filter(|line| !line.is_empty())
            .collect();
        let pasted = lines.join(" ");

        let cursor = prompt.input.cursor();
        let mut characters: Vec<char> = prompt.input.value().chars().collect();
        characters.splice(cursor..cursor, pasted.chars());
        prompt.input = Input::new(characters.into_iter().collect())
            .with_cursor(cursor + pasted.chars().count());

        self.answer(prompt.question, prompt.input.value());
        self.prompt = Some(prompt);
    }

    /// Opens the prompt, with the present answer in it.
    pub(super) fn ask(&mut self, question: Question) {
        let before = match question {
            Question::Filter => self.query_text().to_owned(),
            Question::Search => String::new(),
            Question::Task => self.call().prompt.clone().unwrap_or_default(),
            Question::Model => self.call().model.clone().unwrap_or_default(),
        };

        self.prompt = Some(Prompt {
            question,
            input: Input::new(before.clone()),
            before,
        });
    }

    /// Applies what has been typed so far.
    pub(super) fn answer(&mut self, question: Question, text: &str) {
        let value = (!text.is_empty()).then(|| text.to_owned());
        match question {
            Question::Filter => self.set_query(text),
            Question::Search => {
                if let Some(pane) = self.focused_pane() {
                    pane.find(text);
                }
            }
            Question::Task => {
                // A task makes sense in every harness, and a model's name only in one.
                for tab in &mut self.tabs {
                    tab.call.prompt.clone_from(&value);
                }
                self.refresh(Cause::Call);
            }
            Question::Model => {
                self.call().model = value;
                self.refresh(Cause::Call);
            }
        }
    }

    /// Returns whether the screen needs drawing.
    fn on_mouse(&mut self, mouse: MouseEvent) -> bool {
        let point = Position::new(mouse.column, mouse.row);
        match (mouse.kind, self.pane_at(point)) {
            (MouseEventKind::ScrollUp, Some((_, pane))) => self.on_wheel(pane, -WHEEL_LINES),
            (MouseEventKind::ScrollDown, Some((_, pane))) => self.on_wheel(pane, WHEEL_LINES),
            (MouseEventKind::Down(MouseButton::Left), _) => self.on_click(point),
            _ => return false,
        }
        true
    }

    /// The wheel scrolls a text, where a key would first step through its rows.
    fn on_wheel(&mut self, pane: Focus, lines: isize) {
        match pane {
            Focus::Main if self.dialog.is_none() => self.main.scroll_by(lines),
            Focus::Side if self.dialog.is_none() => self.side.scroll_by(lines),
            _ => self.move_by(pane, lines),
        }
    }

    fn pane_at(&self, point: Position) -> Option<(Rect, Focus)> {
        self.areas
            .iter()
            .copied()
            .find(|(area, _)| area.contains(point))
    }

    fn on_click(&mut self, point: Position) {
        self.prompt = None;
        if let Some(&(_, action)) = self.buttons.iter().find(|(area, _)| area.contains(point)) {
            self.apply(action);
        } else if self.dialog.is_none()
            && let Some((area, pane)) = self.pane_at(point)
        {
            self.focus = pane;
            let is_inside_border = point.y > area.y && point.y + 1 < area.bottom();
            if pane == Focus::List && is_inside_border {
                self.select_visible_row(usize::from(point.y - area.y - 1));
            }
        }
    }

    fn select_visible_row(&mut self, row: usize) {
        if let Some(overview) = &mut self.overview {
            // The first row holds the titles.
            let clicked = overview.list.top + row.saturating_sub(1);
            overview.list.selected = clicked.min(overview.rows.len().saturating_sub(1));
        } else if self.review_tree.is_some() {
            self.with_review_tree(|tree, findings| tree.activate(tree.list.top + row, findings));
        } else {
            self.tree.activate(self.tree.list.top + row);
        }
        self.refresh(Cause::Selection);
    }
}
