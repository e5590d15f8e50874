//! The top and bottom rows.

use ratatui::layout::Rect;

use super::paint::Painter;
use crate::lint::Tally;
use crate::output::{Badge, Line, Tone, fit, severity_badge, trust_label};
use crate::tui::App;
use crate::tui::action::{Action, Question};
use crate::tui::app::Prompt;
use crate::tui::keys::{self, Binding, Group};

/// The harness, its trust and the workspace on the left, and the counts of findings on the right.
pub(super) fn header(app: &mut App, painter: &mut Painter<'_, '_>, area: Rect) {
    let right = counts(app);
    let mut left = Line::default();
    left.add(Tone::Strong, " muster  ");
    if app.is_browsing() {
        let name = format!("{} ▾", app.harness().title);
        app.buttons.push((
            Rect::new(area.x + left.width() as u16, area.y, name.len() as u16, 1),
            Action::PickHarness,
        ));
        left.add(Tone::Accent, name).spaces(1);
        if let Some(browsable) = app.browsable() {
            let (label, tone) = trust_label(browsable.catalog().behaviour.trust());
            left.spaces(1).add(tone, label).spaces(1);
        }
    }

    // The rest is added as far as there is room: the workspace's path or its last folder, and then the harnesses in use.
    let room = usize::from(area.width).saturating_sub(right.width() + 2);
    let path = app.workspace().title();
    let folder = path
        .rsplit(std::path::is_separator)
        .next()
        .unwrap_or_default();
    if let Some(place) = [path.as_str(), folder]
        .into_iter()
        .find(|text| left.width() + 1 + text.len() <= room)
    {
        left.spaces(1).plain(place);
    }
    let in_use = app.tabs.iter().filter(|tab| tab.is_in_use).count();
    let usage = format!("  {in_use} of {} harnesses in use", app.tabs.len());
    if left.width() + usage.len() <= room {
        left.dim(usage);
    }
    painter.both_ends(area, &left, &right);
}

fn counts(app: &App) -> Line {
    let mut line = Line::default();
    if app.is_loading {
        line.dim("loading…  ");
    }
    let faults = app
        .browsable()
        .and_then(|browsable| browsable.faults())
        .filter(|_| app.is_browsing());
    for (label, marks) in [
        ("faults", faults),
        ("review", app.review().map(|reviewed| &reviewed.marks)),
    ] {
        let Some(marks) = marks else { continue };
        line.dim(label).spaces(1);
        add_counts(
            &mut line,
            Tally {
                low: 0,
                ..marks.tally
            },
        );
        if marks.tally.high + marks.tally.medium == 0 {
            line.dim("0 ");
        }
        line.spaces(1);
    }
    line
}

/// Adds `▲1 ●2 `.
pub(super) fn add_counts(line: &mut Line, tally: Tally) {
    for (severity, count) in tally.counts() {
        let Badge { symbol, tone } = severity_badge(severity);
        line.add(tone, format!("{symbol}{count} "));
    }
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
        Question::Filter => " filter: ",
        Question::Search => " find: ",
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
    if *question == Question::Filter && input.value().is_empty() {
        left.dim("a name, or can:write model:opus tool:Bash status:invalid text:deploy");
    }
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
