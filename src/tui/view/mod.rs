//! Draws the state.

mod bars;
mod document;
mod findings;
mod paint;
mod sources;

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect};
use ratatui::widgets::{Clear, Paragraph, Wrap};

use super::App;
use super::action::{Action, Focus, View};
use super::app::{Dialog, DialogKind};
use crate::output::findings::place;
use crate::output::{Line, Tone};
use paint::Painter;

const MIN_WIDTH: u16 = 50;
const MIN_HEIGHT: u16 = 12;
/// From this width on, the three panes stand side by side.
const WIDE: u16 = 120;
const DIALOG_WIDTH: u16 = 100;

impl App {
    /// Draws one frame, and notes where everything is for the mouse.
    pub fn draw(&mut self, frame: &mut Frame<'_>) {
        let area = frame.area();
        self.areas.clear();
        self.buttons.clear();
        if area.width < MIN_WIDTH || area.height < MIN_HEIGHT {
            let text = format!("Too small: muster needs {MIN_WIDTH}x{MIN_HEIGHT}. q quits.");
            frame.render_widget(Paragraph::new(text).wrap(Wrap { trim: true }), area);
            return;
        }

        let [top, middle, bottom] = Layout::vertical([Length(1), Fill(1), Length(1)]).areas(area);
        let mut painter = Painter {
            frame,
            colour: self.colour,
        };
        bars::header(self, &mut painter, top, area.width >= WIDE);
        self.areas = self.arrange(middle);
        for (area, pane) in self.areas.clone() {
            self.draw_pane(&mut painter, area, pane);
        }
        if let Some(dialog) = &mut self.dialog {
            draw_dialog(&mut painter, middle, dialog);
        }
        bars::footer(self, &mut painter, bottom);
    }

    fn arrange(&self, area: Rect) -> Vec<(Rect, Focus)> {
        if self.is_zoomed {
            return vec![(area, self.focus)];
        }
        let list_width = (area.width * 2 / 9).clamp(28, 48).min(area.width * 2 / 5);
        let [list, rest] = Layout::horizontal([Length(list_width), Fill(1)]).areas(area);
        let layout = if area.width < WIDE {
            Layout::vertical([Fill(1), Length(area.height / 3)])
        } else if self.is_browsing() {
            Layout::horizontal([Fill(1), Length((area.width / 4).clamp(36, 56))])
        } else {
            // The review's side pane holds scripts, which need more room than tools do.
            Layout::horizontal([Fill(3), Fill(2)])
        };
        let [main, side] = layout.areas(rest);
        vec![
            (list, Focus::List),
            (main, Focus::Main),
            (side, Focus::Side),
        ]
    }

    fn draw_pane(&mut self, painter: &mut Painter<'_, '_>, area: Rect, pane: Focus) {
        let is_focused = self.focus == pane && self.dialog.is_none();
        match pane {
            Focus::List if self.is_browsing() => sources::draw(self, painter, area, is_focused),
            Focus::List => findings::draw(self, painter, area, is_focused),
            Focus::Main => {
                let title = if self.is_browsing() {
                    self.view_tabs(area)
                } else {
                    self.finding_title()
                };
                document::draw(painter, area, &title, is_focused, &mut self.main);
            }
            Focus::Side => {
                let title = self.side_title();
                document::draw(painter, area, &title, is_focused, &mut self.side);
            }
        }
    }

    /// The names of the views, each of which is a button, and then the selected entry's name.
    fn view_tabs(&mut self, area: Rect) -> Line {
        let mut title = Line::default();
        for (view, name) in View::ALL {
            let button = Rect::new(
                area.x + 2 + title.width() as u16,
                area.y,
                name.len() as u16 + 2,
                1,
            );
            self.buttons.push((button, Action::Show(view)));
            if view == self.view {
                title.add(Tone::Strong, format!("[{name}]"));
            } else {
                title.dim(format!(" {name} "));
            }
        }
        if let (Some(browsable), Some(index)) = (self.browsable(), self.tree.selected_entry()) {
            title
                .dim(" ─ ")
                .add(Tone::Accent, &browsable.searchable[index].label);
        }
        title
    }

    fn finding_title(&self) -> Line {
        let mut title = Line::default();
        match self.selected_finding() {
            Some(finding) => title.add(Tone::Strong, place(self.workspace(), finding)),
            None => title.add(Tone::Strong, "Report"),
        };
        title
    }

    fn side_title(&self) -> Line {
        let mut title = Line::default();
        if !self.is_browsing() {
            title.add(Tone::Strong, &self.side.title);
        } else if self.side.title.is_empty() {
            title.add(Tone::Strong, "Tools");
        } else {
            title
                .add(Tone::Strong, "Tools")
                .dim(" · ")
                .dim(&self.side.title);
        }
        title
    }
}

fn draw_dialog(painter: &mut Painter<'_, '_>, over: Rect, dialog: &mut Dialog) {
    let question = match dialog.kind {
        DialogKind::Help => "Keys",
        DialogKind::Approve(_) => "Record this as approved? y / n",
        DialogKind::Repair(_) => "Write this repair? y / n",
    };
    let mut title = Line::default();
    title.add(Tone::Strong, question);

    let area = over.inner(Margin::new(over.width.saturating_sub(DIALOG_WIDTH) / 2, 0));
    painter.frame.render_widget(Clear, area);
    document::draw(painter, area, &title, true, &mut dialog.pane);
}
