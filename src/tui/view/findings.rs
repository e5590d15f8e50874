//! The review's list of findings, by severity.

use ratatui::layout::Rect;

use super::paint::Painter;
use crate::output::{Line, Tone, severity_badge};
use crate::tui::app::App;

pub fn draw(app: &mut App, painter: &mut Painter, area: Rect, is_focused: bool) {
    let reviewed = app.review().cloned();
    let findings = reviewed
        .as_ref()
        .map_or(&[][..], |reviewed| &reviewed.review.findings);
    let Some(list) = app.review_screen.as_mut().map(|screen| &mut screen.list) else {
        return;
    };
    let mut title = Line::default();
    title.add(Tone::Strong, "Review").dim(" · as if trusted");
    let inside = painter.border(
        area,
        &title,
        is_focused,
        (list.selected > 0).then(|| format!("{}/{}", list.selected, findings.len())),
    );
    for (at, place) in list
        .window(findings.len() + 1, usize::from(inside.height))
        .zip(inside.rows())
    {
        let mut line = Line::default();
        line.plain(if at == list.selected { "▶ " } else { "  " });
        match at.checked_sub(1).map(|at| &findings[at]) {
            None => line.plain("The whole report"),
            Some(finding) => {
                let file = finding
                    .path
                    .as_deref()
                    .and_then(|path| path.file_name())
                    .unwrap_or_default();
                let what = finding
                    .values()
                    .first()
                    .map_or(finding.message.clone(), |value| value.to_string().into());
                line.badge(severity_badge(finding.severity))
                    .plain(what)
                    .aside(file.to_string_lossy())
            }
        };
        painter.line(place, &line);
        if at == list.selected {
            painter.select(place, is_focused);
        }
    }
}
