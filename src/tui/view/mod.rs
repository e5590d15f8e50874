//! Draws the state.

mod bars;
mod document;
mod findings;
mod overview;
mod paint;
mod sources;

use paint::Painter;
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect};
use ratatui::widgets::{Clear, Paragraph, Wrap};

use super::App;
use super::action::{Action, Focus, View};
use super::app::{Dialog, DialogKind};
use crate::output::findings::place;
use crate::output::table::end_of;
use crate::output::{Line, Tone};
use crate::tui::pane::Cause;

const MIN_WIDTH: u16 = 50;
const MIN_HEIGHT: u16 = 12;
/// From this width on, the three panes stand side by side.
const WIDE: u16 = 120;
/// The widths of a list's columns come from this many rows, so that they stay put while it scrolls.
const MEASURED_ROWS: usize = 300;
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
        bars::header(self, &mut painter, top);
        self.areas = self.arrange(middle);
        self.lay_out_tables();
        for (area, pane) in self.areas.clone() {
            self.draw_pane(&mut painter, area, pane);
        }
        if let Some(dialog) = &mut self.dialog {
            let area = draw_dialog(&mut painter, middle, dialog);
            // A dialog covers the other buttons.
            self.buttons.clear();
            if matches!(dialog.kind, DialogKind::Picker) {
                let rows = area.inner(Margin::new(1, 1)).rows();
                let choices = self.harness_order().into_iter().map(Action::Harness);
                self.buttons.extend(rows.zip(choices));
            }
        }
        bars::footer(self, &mut painter, bottom);
    }

    /// Fills the panes again if one has another width than its tables were made for.
    fn lay_out_tables(&mut self) {
        let mut widths = self.text_widths;
        for (area, pane) in &self.areas {
            let width = usize::from(area.width.saturating_sub(4));
            match pane {
                Focus::Main => widths.0 = width,
                Focus::Side => widths.1 = width,
                Focus::List => {}
            }
        }
        if widths != self.text_widths {
            self.text_widths = widths;
            self.refresh(Cause::Reload);
        }
    }

    fn arrange(&self, area: Rect) -> Vec<(Rect, Focus)> {
        if self.overview.is_some() {
            return vec![(area, Focus::List)];
        }
        if self.is_zoomed {
            return vec![(area, self.focus)];
        }
        let list_width = if self.is_browsing() {
            self.width_for_names()
                .clamp(30, (area.width * 3 / 10).clamp(32, 52))
        } else {
            (area.width * 3 / 10).clamp(34, 52)
        };
        let list_width = list_width.min(area.width * 2 / 5);
        let [list, rest] = Layout::horizontal([Length(list_width), Fill(1)]).areas(area);
        // A grid of harnesses has the tools in it, and needs all the width.
        if self.is_browsing() && self.view == View::Compare && self.focus != Focus::Side {
            return vec![(list, Focus::List), (rest, Focus::Main)];
        }
        let layout = if area.width < WIDE {
            let needed = u16::try_from(self.side.document.lines.len() + 2).unwrap_or(u16::MAX);
            Layout::vertical([Fill(1), Length(needed.clamp(3, (area.height / 3).max(3)))])
        } else if self.is_browsing() {
            Layout::horizontal([Fill(1), Length((area.width * 2 / 7).clamp(36, 64))])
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

    /// The width at which the tree would cut none of its first names.
    fn width_for_names(&self) -> u16 {
        /// The borders, the marks before a name, and the abilities after it.
        const AROUND_A_NAME: usize = 13;
        let entries = self
            .browsable()
            .into_iter()
            .flat_map(|browsable| &browsable.catalog().entries);
        let names = entries.take(MEASURED_ROWS).filter_map(|entry| entry.name());
        let longest = names.map(|name| name.raw().len()).max().unwrap_or(0);
        u16::try_from(longest + AROUND_A_NAME).unwrap_or(u16::MAX)
    }

    fn draw_pane(&mut self, painter: &mut Painter<'_, '_>, area: Rect, pane: Focus) {
        let is_focused = self.focus == pane && self.dialog.is_none();
        match pane {
            Focus::List if self.overview.is_some() => overview::draw(self, painter, area),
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
            // The tree shows the name too, so it is left out where it would be cut.
            let name = &browsable.facts(index).label;
            if title.width() + name.len() + 7 <= usize::from(area.width) {
                title.dim("─ ").add(Tone::Accent, name);
            }
        }
        title
    }

    fn finding_title(&self) -> Line {
        let mut title = Line::default();
        match self.selected_finding() {
            Some(finding) => title.add(
                Tone::Strong,
                end_of(&place(self.workspace(), finding), self.text_widths.0),
            ),
            None => title.add(Tone::Strong, "Summary"),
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

/// Returns the area that it takes.
fn draw_dialog(painter: &mut Painter<'_, '_>, over: Rect, dialog: &mut Dialog) -> Rect {
    let question = match dialog.kind {
        DialogKind::Help => "Keys and symbols",
        DialogKind::Detail => "Why",
        DialogKind::Picker => "Harness",
        DialogKind::Approve(_) => "Record this as approved? y / n",
        DialogKind::Repair(_) => "Write this repair? y / n",
    };
    let mut title = Line::default();
    title.add(Tone::Strong, question);

    let widest = dialog
        .pane
        .document
        .lines
        .iter()
        .map(Line::width)
        .max()
        .unwrap_or(0)
        .max(question.len());
    let width = u16::try_from(widest + 4)
        .unwrap_or(u16::MAX)
        .min(DIALOG_WIDTH)
        .min(over.width);
    dialog
        .pane
        .fit(usize::from(width - 4), usize::from(over.height - 2));
    let height = u16::try_from(dialog.pane.row_count() + 2)
        .unwrap_or(u16::MAX)
        .min(over.height);
    let area = over.centered(Length(width), Length(height));
    painter.frame.render_widget(Clear, area);
    document::draw(painter, area, &title, true, &mut dialog.pane);
    area
}
