//! The top and bottom rows.

use ratatui::layout::Rect;

use super::paint::Painter;
use crate::harness;
use crate::lint::Severity;
use crate::output::{Line, Tone, fit, severity_badge, trust_label};
use crate::tui::app::{App, Prompt};
use crate::tui::keys::{self, Action};

pub fn header(app: &mut App, painter: &mut Painter, area: Rect) {
    let is_wide = area.width >= super::WIDE;
    let mut right = Line::default();
    if app.is_loading {
        right.dim("loading… ");
    }
    if let Some((label, tone)) = app
        .loaded()
        .filter(|_| app.is_browsing())
        .map(|loaded| trust_label(loaded.catalog.behaviour.trust()))
    {
        right.add(tone, label).plain(" ");
    }
    let counts = app
        .review()
        .map(|reviewed| reviewed.counts)
        .unwrap_or_default();
    for (severity, count) in [Severity::High, Severity::Medium]
        .into_iter()
        .zip(counts)
        .filter(|(_, count)| *count > 0)
    {
        let (symbol, tone) = severity_badge(severity);
        right.add(
            tone,
            if is_wide {
                format!(" {symbol} {count} {} ", severity.name())
            } else {
                format!("{symbol}{count} ")
            },
        );
    }
    let mut left = Line::default();
    left.add(Tone::Strong, " muster ");
    for (at, harness) in harness::ALL.iter().enumerate() {
        let (start, name) = (left.width() as u16, format!("{} {}", at + 1, harness.title));
        if at == app.harness && app.is_browsing() {
            left.add(Tone::Accent, format!("[{name}]"))
        } else {
            left.dim(format!(" {name} "))
        };
        app.buttons.extend(app.is_browsing().then(|| {
            (
                Rect::new(area.x + start, area.y, name.len() as u16 + 2, 1),
                Action::Harness(at),
            )
        }));
    }
    let (title, room) = (
        app.workspace.title(),
        usize::from(area.width).saturating_sub(left.width() + right.width() + 2),
    );
    let place = [
        Some(title.as_str()),
        title.rsplit(std::path::is_separator).next(),
    ]
    .into_iter()
    .flatten()
    .find(|text| text.len() <= room);
    painter.ends(
        area,
        left.plain(" ").plain(place.unwrap_or_default()),
        &right,
    );
}

pub fn footer(app: &App, painter: &mut Painter, area: Rect) {
    let (mut left, mut right) = (Line::default(), Line::default());
    if let Some((prompt, input, _)) = &app.prompt {
        left.add(
            Tone::Accent,
            match prompt {
                Prompt::Filter => " / ",
                Prompt::Task => " task: ",
                Prompt::Model => " model: ",
            },
        );
        right
            .add(Tone::Accent, "enter")
            .dim(" keep  ")
            .add(Tone::Accent, "esc")
            .dim(" undo ");
        let (start, room) = (
            left.width(),
            usize::from(area.width) - left.width() - right.width() - 2,
        );
        let scroll = input.visual_scroll(room);
        painter.ends(
            area,
            left.plain(&input.value()[fit(input.value(), scroll)..]),
            &right,
        );
        return painter.frame.set_cursor_position((
            area.x + (start + input.visual_cursor().saturating_sub(scroll)) as u16,
            area.y,
        ));
    }
    if let Some((tone, text)) = &app.notice {
        return painter.line(area, left.plain(" ").add(*tone, text));
    }
    let hints = keys::hints(app);
    let (others, last) = hints.split_at(
        hints
            .iter()
            .position(|binding| ["?", "q"].contains(&binding.label))
            .unwrap_or(hints.len()),
    );
    let add = |line: &mut Line, binding: &keys::Binding| {
        _ = line
            .plain(" ")
            .add(Tone::Accent, binding.label)
            .dim(format!(" {} ", binding.hint))
    };
    last.iter().for_each(|binding| add(&mut right, binding));
    for binding in others {
        if left.width() + binding.label.chars().count() + binding.hint.len() + 4 + right.width()
            <= usize::from(area.width)
        {
            add(&mut left, binding);
        }
    }
    painter.ends(area, &left, &right);
}
