//! Puts lines and frames on the screen. Only a [`Line`] can be drawn, so all text has been escaped.

use std::ops::Range;

use ratatui::Frame;
use ratatui::layout::{Margin, Rect};
use ratatui::style::{Color, Modifier, Style};
use ratatui::widgets::{Block, BorderType};

use crate::output::{Line, Tone, fit};

pub struct Painter<'a, 'b> {
    pub frame: &'a mut Frame<'b>,
    pub colour: bool,
}

impl Painter<'_, '_> {
    pub fn style(&self, tone: Tone) -> Style {
        use anstyle::Effects;
        let style = tone.style();
        let base = match style.get_fg_color().filter(|_| self.colour) {
            Some(anstyle::Color::Ansi(colour)) => Style::new().fg(Color::Indexed(colour as u8)),
            _ => Style::new(),
        };
        let effects = [
            (Effects::BOLD, Modifier::BOLD),
            (Effects::DIMMED, Modifier::DIM),
            (Effects::UNDERLINE, Modifier::UNDERLINED),
            (Effects::INVERT, Modifier::REVERSED),
        ];
        effects
            .into_iter()
            .filter(|(effect, _)| style.get_effects().contains(*effect))
            .fold(base, |style, (_, modifier)| style.add_modifier(modifier))
    }

    /// Part of a line, with syntax colours wherever it has no tone of its own. Returns the column after it.
    pub fn part(
        &mut self,
        area: Rect,
        line: &Line,
        range: Range<usize>,
        colours: &[(Range<usize>, Style)],
    ) -> u16 {
        let mut x = area.x;
        for (segment, tone) in line.segments(range) {
            let mut at = segment.start;
            while at < segment.end && x < area.right() {
                let next = colours
                    .iter()
                    .find(|(range, _)| tone == Tone::Plain && range.end > at);
                let (end, style) = match next {
                    Some((range, style)) if range.start <= at => (range.end, *style),
                    Some((range, _)) => (range.start, Style::new()),
                    None => (segment.end, self.style(tone)),
                };
                let end = end.min(segment.end);
                x = self
                    .frame
                    .buffer_mut()
                    .set_stringn(
                        x,
                        area.y,
                        &line.text()[at..end],
                        usize::from(area.right() - x),
                        style,
                    )
                    .0;
                at = end;
            }
        }
        x
    }

    /// A line on one row, with an ellipsis if it does not fit.
    pub fn line(&mut self, area: Rect, line: &Line) {
        let width = usize::from(area.width);
        let is_cut = line.width() > width;
        let end = self.part(
            area,
            line,
            0..if is_cut {
                fit(line.text(), width.saturating_sub(1))
            } else {
                line.text().len()
            },
            &[],
        );
        if is_cut && end < area.right() {
            self.frame
                .buffer_mut()
                .set_string(end, area.y, "…", Style::new());
        }
    }

    /// `left` and `right` at the two ends of a row. The left one gives way.
    pub fn ends(&mut self, area: Rect, left: &Line, right: &Line) {
        let width = (right.width() as u16).min(area.width);
        self.line(
            Rect {
                width: area.width.saturating_sub(width + u16::from(width > 0)),
                ..area
            },
            left,
        );
        self.line(
            Rect {
                x: area.right() - width,
                width,
                ..area
            },
            right,
        );
    }

    pub fn select(&mut self, row: Rect, is_focused: bool) {
        let emphasis = if is_focused {
            Modifier::REVERSED
        } else {
            Modifier::UNDERLINED
        };
        let style = Style::new()
            .add_modifier(emphasis | Modifier::BOLD)
            .remove_modifier(Modifier::DIM);
        self.frame.buffer_mut().set_style(
            row,
            if is_focused {
                style.fg(Color::Reset)
            } else {
                style
            },
        );
    }

    /// A pane's frame, with a title above and a position below. Returns the inside.
    pub fn border(
        &mut self,
        area: Rect,
        title: &Line,
        is_focused: bool,
        position: Option<String>,
    ) -> Rect {
        let (kind, tone) = if is_focused {
            (BorderType::Thick, Tone::Accent)
        } else {
            (BorderType::Rounded, Tone::Dim)
        };
        let block = Block::bordered()
            .border_type(kind)
            .border_style(self.style(tone));
        let block = position.into_iter().fold(block, |block, text| {
            block.title_bottom(ratatui::text::Line::from(format!(" {text} ")).right_aligned())
        });
        self.frame.render_widget(block, area);
        let width = (title.width().min(500) as u16 + 2).min(area.width.saturating_sub(2));
        let strip = Rect::new(area.x + 1, area.y, width, 1);
        self.frame.render_widget(ratatui::widgets::Clear, strip);
        self.line(strip.inner(Margin::new(1, 0)), title);
        area.inner(Margin::new(1, 1))
    }
}
