//! The top and bottom rows.

use ratatui::layout::Rect;

use super::paint::Painter;
use crate::lint::Severity;
use crate::output::{Badge, Line, Tone, fit, severity_badge, trust_label};
use crate::tui::App;
use crate::tui::action::{Action, Question};
use crate::tui::app::Prompt;
use crate::tui::keys::{self, Binding, Group};

/// The harnesses and the workspace on the left, and trust and findings on the right.
pub(super) fn header(app: &mut App, painter: &mut Painter<'_, '_>, area: Rect, is_wide: bool) {
    let right = state_line(app, is_wide);
    let mut left = Line::default();
    left.add(Tone::Strong, " muster ");
    for (index, harness) in app.session.registry.iter().enumerate() {
        let name = format!("{} {}", index + 1, harness.title);
        if app.is_browsing() {
            let button = Rect::new(
                area.x + left.width() as u16,
                area.y,
                name.len() as u16 + 2,
                1,
            );
            app.buttons.push((button, Action::Harness(index)));
        }
        if index == app.current && app.is_browsing() {
            left.add(Tone::Accent, format!("[{name}]"));
        } else {
            left.dim(format!(" {name} "));
        }
    }

    // The workspace's whole path if that fits, or else its last folder, or else nothing.
    let room = usize::from(area.width).saturating_sub(left.width() + right.width() + 2);
    let path = app.workspace().title();
    let folder = path
        .rsplit(std::path::is_separator)
        .next()
        .unwrap_or_default();
    if let Some(place) = [path.as_str(), folder]
        .into_iter()
        .find(|text| text.len() <= room)
    {
        left.plain(" ").plain(place);
    }
    painter.both_ends(area, &left, &right);
}

fn state_line(app: &App, is_wide: bool) -> Line {
    let mut line = Line::default();
    if app.is_loading {
        line.dim("loading… ");
    }
    if let Some(browsable) = app.browsable()
        && app.is_browsing()
    {
        let (label, tone) = trust_label(browsable.catalog().behaviour.trust());
        line.add(tone, label).plain(" ");
    }

    let tally = app
        .review()
        .map(|reviewed| reviewed.tally)
        .unwrap_or_default();
    for (severity, count) in tally
        .counts()
        .filter(|(severity, _)| *severity > Severity::Low)
    {
        let Badge { symbol, tone } = severity_badge(severity);
        if is_wide {
            line.add(tone, format!(" {symbol} {count} {} ", severity.name()));
        } else {
            line.add(tone, format!("{symbol}{count} "));
        }
    }
    line
}

/// The prompt, or else a notice, or else the keys that apply now.
pub(super) fn footer(app: &App, painter: &mut Painter<'_, '_>, area: Rect) {
    if let Some(prompt) = &app.prompt {
        draw_prompt(prompt, painter, area);
    } else if let Some((tone, text)) = &app.notice {
        painter.line(area, Line::default().plain(" ").add(*tone, text));
    } else {
        draw_hints(app, painter, area);
    }
}

fn draw_prompt(
    Prompt {
        question, input, ..
    }: &Prompt,
    painter: &mut Painter<'_, '_>,
    area: Rect,
) {
    let label = match question {
        Question::Filter => " / ",
        Question::Task => " task: ",
        Question::Model => " model: ",
    };
    let mut right = Line::default();
    right
        .add(Tone::Accent, "enter")
        .dim(" keep  ")
        .add(Tone::Accent, "esc")
        .dim(" undo ");

    let room = usize::from(area.width) - label.len() - right.width() - 2;
    let scroll = input.visual_scroll(room);
    let mut left = Line::default();
    left.add(Tone::Accent, label)
        .plain(&input.value()[fit(input.value(), scroll)..]);
    painter.both_ends(area, &left, &right);

    let cursor = label.len() + input.visual_cursor().saturating_sub(scroll);
    painter
        .frame
        .set_cursor_position((area.x + cursor as u16, area.y));
}

fn draw_hints(app: &App, painter: &mut Painter<'_, '_>, area: Rect) {
    let mut right = Line::default();
    for binding in keys::hints(app).filter(|binding| binding.group == Group::Always) {
        add_hint(&mut right, binding);
    }

    let mut left = Line::default();
    for binding in keys::hints(app).filter(|binding| binding.group != Group::Always) {
        let width = binding.label.chars().count() + binding.hint.len() + 4;
        if left.width() + width + right.width() <= usize::from(area.width) {
            add_hint(&mut left, binding);
        }
    }
    painter.both_ends(area, &left, &right);
}

fn add_hint(line: &mut Line, binding: &Binding) {
    line.plain(" ")
        .add(Tone::Accent, binding.label)
        .dim(format!(" {} ", binding.hint));
}
