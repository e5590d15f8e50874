//! Puts lines and borders on the screen. Only a [`Line`] can be drawn, so all text has been escaped.

use std::ops::Range;

use anstyle::Effects;
use ratatui::Frame;
use ratatui::layout::{Margin, Rect};
use ratatui::style::{Color, Modifier, Style};
use ratatui::widgets::{Block, BorderType, Clear};

use crate::output::{Line, Tone, fit};

/// A frame, with whether it may have colour.
pub(super) struct Painter<'a, 'b> {
    pub frame: &'a mut Frame<'b>,
    pub colour: bool,
}

impl Painter<'_, '_> {
    /// A tone as ratatui draws it.
    pub(super) fn style(&self, tone: Tone) -> Style {
        let from = tone.style();
        let mut style = Style::new();
        if self.colour
            && let Some(anstyle::Color::Ansi(colour)) = from.get_fg_color()
        {
            style = style.fg(Color::Indexed(colour as u8));
        }
        for (effect, modifier) in [
            (Effects::BOLD, Modifier::BOLD),
            (Effects::DIMMED, Modifier::DIM),
            (Effects::UNDERLINE, Modifier::UNDERLINED),
            (Effects::INVERT, Modifier::REVERSED),
        ] {
            if from.get_effects().contains(effect) {
                style = style.add_modifier(modifier);
            }
        }
        style
    }

    /// Draws part of a line, with syntax colours wherever it has no tone. Returns the column after it.
    pub(super) fn part(
        &mut self,
        area: Rect,
        line: &Line,
        range: Range<usize>,
        colours: &[(Range<usize>, Style)],
    ) -> u16 {
        let mut x = area.x;
        for (segment, tone) in line.segments(range) {
            let mut start = segment.start;
            while start < segment.end && x < area.right() {
                let next_colour = colours
                    .iter()
                    .find(|(coloured, _)| tone == Tone::Plain && coloured.end > start);
                let (end, style) = match next_colour {
                    Some((coloured, style)) if coloured.start <= start => (coloured.end, *style),
                    Some((coloured, _)) => (coloured.start, Style::new()),
                    None => (segment.end, self.style(tone)),
                };
                let end = end.min(segment.end);
                let room = usize::from(area.right() - x);
                (x, _) = self.frame.buffer_mut().set_stringn(
                    x,
                    area.y,
                    &line.text()[start..end],
                    room,
                    style,
                );
                start = end;
            }
        }
        x
    }

    /// Draws a line on one row, with an ellipsis if it does not fit.
    pub(super) fn line(&mut self, area: Rect, line: &Line) {
        let width = usize::from(area.width);
        if line.width() <= width {
            self.part(area, line, 0..line.text().len(), &[]);
            return;
        }
        let end = self.part(
            area,
            line,
            0..fit(line.text(), width.saturating_sub(1)),
            &[],
        );
        if end < area.right() {
            self.frame
                .buffer_mut()
                .set_string(end, area.y, "…", Style::new());
        }
    }

    /// Draws a line at each end of a row. The left one gives way.
    pub(super) fn both_ends(&mut self, area: Rect, left: &Line, right: &Line) {
        let right_width = (right.width() as u16).min(area.width);
        let gap = right_width.min(1);
        self.line(
            Rect {
                width: area.width.saturating_sub(right_width + gap),
                ..area
            },
            left,
        );
        self.line(
            Rect {
                x: area.right() - right_width,
                width: right_width,
                ..area
            },
            right,
        );
    }

    /// Marks a row as the selected one.
    pub(super) fn select(&mut self, row: Rect, is_focused: bool) {
        let bold = Style::new()
            .add_modifier(Modifier::BOLD)
            .remove_modifier(Modifier::DIM);
        let style = if is_focused {
            bold.add_modifier(Modifier::REVERSED).fg(Color::Reset)
        } else {
            bold.add_modifier(Modifier::UNDERLINED)
        };
        self.frame.buffer_mut().set_style(row, style);
    }

    /// Draws a pane's border, with a title above and a position below. Returns the area inside it.
    pub(super) fn border(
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
        let mut block = Block::bordered()
            .border_type(kind)
            .border_style(self.style(tone));
        if let Some(position) = position {
            block = block
                .title_bottom(ratatui::text::Line::from(format!(" {position} ")).right_aligned());
        }
        self.frame.render_widget(block, area);

        // The title may hold a user's text, so it is drawn as a `Line`, over a cleared strip of the border.
        let width = (title.width() + 2).min(usize::from(area.width.saturating_sub(2)));
        let strip = Rect::new(area.x + 1, area.y, width as u16, 1);
        self.frame.render_widget(Clear, strip);
        self.line(strip.inner(Margin::new(1, 0)), title);
        area.inner(Margin::new(1, 1))
    }
}
