//! Draws the state.

mod bars;
mod document;
mod findings;
mod paint;
mod sources;

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::widgets::{Clear, Paragraph, Wrap};

use super::app::{App, Dialog, Focus, View};
use super::keys::Action;
use crate::output::{Line, Tone};
use paint::Painter;

const SMALLEST: (u16, u16) = (50, 12);
/// From this width on, the three panes stand side by side.
const WIDE: u16 = 120;

impl App {
    pub fn draw(&mut self, frame: &mut Frame) {
        let area = frame.area();
        self.areas.clear();
        self.buttons.clear();
        if area.width < SMALLEST.0 || area.height < SMALLEST.1 {
            let text = format!(
                "Too small: muster needs {}x{}. q quits.",
                SMALLEST.0, SMALLEST.1
            );
            return frame.render_widget(Paragraph::new(text).wrap(Wrap { trim: true }), area);
        }
        let [top, middle, bottom] = Layout::vertical([
            Constraint::Length(1),
            Constraint::Fill(1),
            Constraint::Length(1),
        ])
        .areas(area);
        let mut painter = Painter {
            frame,
            colour: self.colour,
        };
        bars::header(self, &mut painter, top);
        self.areas = self.arrange(middle);
        for (area, pane) in self.areas.clone() {
            self.pane(&mut painter, area, pane);
        }
        if let Some((dialog, pane)) = &mut self.dialog {
            let area = middle.inner(Margin::new(middle.width.saturating_sub(100) / 2, 0));
            let mut title = Line::default();
            title.add(
                Tone::Strong,
                match dialog {
                    Dialog::Help => "Keys",
                    Dialog::Approve(_) => "Record this as approved? y / n",
                    Dialog::Repair(_) => "Write this repair? y / n",
                },
            );
            painter.frame.render_widget(Clear, area);
            document::draw(&mut painter, area, &title, true, pane);
        }
        bars::footer(self, &mut painter, bottom);
    }

    fn arrange(&self, area: Rect) -> Vec<(Rect, Focus)> {
        use Constraint::{Fill, Length};
        let panes = [Focus::List, Focus::Main, Focus::Side];
        let list = (area.width * 2 / 9).clamp(28, 48).min(area.width * 2 / 5);
        let areas: [Rect; 3] = if self.is_zoomed {
            return vec![(area, self.focus)];
        } else if area.width >= WIDE {
            let side = if self.is_browsing() {
                Length((area.width / 4).clamp(36, 56))
            } else {
                Fill(2)
            };
            Layout::horizontal([Length(list), Fill(3), side]).areas(area)
        } else {
            let [left, right] = Layout::horizontal([Length(list), Fill(1)]).areas(area);
            let [main, side] = Layout::vertical([Fill(1), Length(area.height / 3)]).areas(right);
            [left, main, side]
        };
        areas.into_iter().zip(panes).collect()
    }

    fn pane(&mut self, painter: &mut Painter, area: Rect, pane: Focus) {
        let is_focused = self.focus == pane && self.dialog.is_none();
        let mut title = Line::default();
        match (pane, self.is_browsing()) {
            (Focus::List, true) => return sources::draw(self, painter, area, is_focused),
            (Focus::List, false) => return findings::draw(self, painter, area, is_focused),
            (Focus::Main, true) => self.tabs(&mut title, area),
            (Focus::Main, false) => {
                let place = self
                    .selected_finding()
                    .map(|finding| crate::output::findings::place(&self.workspace, finding));
                title.add(Tone::Strong, place.as_deref().unwrap_or("Report"));
            }
            (Focus::Side, true) => {
                _ = title
                    .add(Tone::Strong, "Tools")
                    .dim(if self.side.title.is_empty() {
                        ""
                    } else {
                        " · "
                    })
                    .dim(&self.side.title)
            }
            (Focus::Side, false) => _ = title.add(Tone::Strong, &self.side.title),
        }
        document::draw(
            painter,
            area,
            &title,
            is_focused,
            if pane == Focus::Main {
                &mut self.main
            } else {
                &mut self.side
            },
        );
    }

    fn tabs(&mut self, title: &mut Line, area: Rect) {
        for (view, name) in View::ALL {
            let start = title.width() as u16;
            if view == self.view {
                title.add(Tone::Strong, format!("[{name}]"))
            } else {
                title.dim(format!(" {name} "))
            };
            self.buttons.push((
                Rect::new(area.x + 2 + start, area.y, name.len() as u16 + 2, 1),
                Action::Show(view),
            ));
        }
        if let Some(loaded) = self
            .loaded()
            .zip(self.tree.selected_entry())
            .map(|(loaded, at)| &loaded.searchable[at])
        {
            title.dim(" ─ ").add(Tone::Accent, &loaded.label);
        }
    }
}
