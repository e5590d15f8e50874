//! The review's list of findings, by severity.

use std::path::Path;

use ratatui::layout::Rect;

use super::paint::Painter;
use crate::lint::Finding;
use crate::output::{Line, Tone, severity_badge};
use crate::tui::App;

/// Draws the list, whose first row stands for the summary.
pub(super) fn draw(app: &mut App, painter: &mut Painter<'_, '_>, area: Rect, is_focused: bool) {
    let count = app.findings().len();
    let Some(screen) = &mut app.review_screen else {
        return;
    };
    let selected = screen.list.selected;

    let mut title = Line::default();
    title.add(Tone::Strong, "Review").dim(" · as if trusted");
    let position = (selected > 0).then(|| format!("{selected}/{count}"));
    let inside = painter.border(area, &title, is_focused, position);

    let window = screen.list.window(count + 1, usize::from(inside.height));
    for (row, place) in window.zip(inside.rows()) {
        let mut line = Line::default();
        line.plain(if row == selected { "▶ " } else { "  " });
        if row == 0 {
            line.plain("Summary");
        } else {
            add_finding(&mut line, &app.findings()[row - 1]);
        }
        painter.line(place, &line);
        if row == selected {
            painter.select(place, is_focused);
        }
    }
}

fn add_finding(line: &mut Line, finding: &Finding) {
    line.badge(severity_badge(finding.severity));
    match finding.values().first() {
        Some(value) => line.plain(value.to_string()),
        None => line.plain(&finding.message),
    };
    if let Some(name) = finding.path.as_deref().and_then(Path::file_name) {
        line.aside(name.to_string_lossy());
    }
}
