//! The review's tree of findings.

use std::path::Path;

use ratatui::layout::Rect;

use super::paint::Painter;
use crate::lint::Section;
use crate::lint::{Finding, Tally};
use crate::output::{Line, Tone, severity_badge};
use crate::text::joined;
use crate::tui::App;
use crate::tui::review_tree::{ReviewGroup, ReviewRow};

/// Draws the rows that are in view.
pub(super) fn draw(app: &mut App, painter: &mut Painter<'_, '_>, area: Rect, is_focused: bool) {
    let Some(tree) = &mut app.review_tree else {
        return;
    };
    let mut title = Line::default();
    title.add(Tone::Strong, "Review");
    if tree.query.is_empty() {
        title.dim(" · as if trusted");
    } else {
        title
            .plain(" ")
            .add(Tone::Match, format!("/{}", tree.query));
    }
    let height = usize::from(area.height.saturating_sub(2));
    let position = (tree.rows.len() > height)
        .then(|| format!("{}/{}", tree.list.selected + 1, tree.rows.len()));
    let inside = painter.border(area, &title, is_focused, position);
    let selected = tree.list.selected;
    let rows: Vec<(usize, ReviewRow)> = tree
        .list
        .window(tree.rows.len(), height)
        .map(|row| (row, tree.rows[row]))
        .collect();

    for ((row, content), place) in rows.into_iter().zip(inside.rows()) {
        let mut left = Line::default();
        let mut right = Line::default();
        match content {
            ReviewRow::Summary => {
                left.plain(if row == selected { "▶ " } else { "  " })
                    .plain("Summary");
            }
            ReviewRow::Head {
                group,
                tally,
                is_open,
            } => add_head(&mut left, &mut right, group, tally, is_open),
            ReviewRow::Finding(index) => {
                left.plain(if row == selected { "▶ " } else { "  " });
                add_finding(
                    &mut left,
                    &mut right,
                    &app.findings()[index],
                    usize::from(place.width),
                );
            }
        }
        painter.both_ends(place, &left, &right);
        if row == selected {
            painter.select(place, is_focused);
        }
    }
}

fn add_head(left: &mut Line, right: &mut Line, group: ReviewGroup, tally: Tally, is_open: bool) {
    let arrow = if is_open { "▾ " } else { "▸ " };
    match group {
        ReviewGroup::Section(section) => {
            left.dim(arrow).add(Tone::Accent, section.short_title());
            if !is_open {
                super::bars::add_counts(right, tally);
            }
        }
        ReviewGroup::Lesser(_) => {
            let counts = tally
                .counts()
                .map(|(severity, count)| format!("{count} {}", severity.name()));
            left.spaces(2).dim(arrow).dim(joined(counts));
        }
    }
}

/// A row keeps what tells it from its neighbours: the script's own name, and its event if there is room.
fn add_finding(left: &mut Line, right: &mut Line, finding: &Finding, width: usize) {
    left.badge(severity_badge(finding.severity));
    let script = finding.reach().and_then(|reach| {
        let inside = reach.scripts.first().map(|script| &*script.path);
        inside.or(reach
            .outside
            .iter()
            .chain(&reach.missing)
            .next()
            .map(Path::new))
    });
    match (script, finding.values().first(), &finding.path) {
        (Some(script), ..) => left.plain(file_name(script)),
        (None, Some(value), _)
            if finding.section() == Some(Section::Settings) && finding.reach().is_none() =>
        {
            left.plain(format!(
                "{}: {value}",
                finding.cause.subject.rsplit('.').next().unwrap_or_default()
            ))
        }
        (None, Some(value), _) => left.plain(value.masked().trim_start_matches("https://")),
        (None, None, Some(path)) => left.plain(file_name(path)),
        (None, None, None) => left.plain(&finding.cause.message),
    };
    let label = match finding.position {
        _ if !finding.label().is_empty() => finding
            .label()
            .split(" (")
            .next()
            .unwrap_or_default()
            .to_owned(),
        // A subject is in the words of its file, so it is shown only where the file may be.
        Some(_)
            if finding.file.is_some()
                && !finding.cause.subject.is_empty()
                && left.width() + finding.cause.subject.len() < width =>
        {
            finding.cause.subject.to_string()
        }
        Some(position) => format!("line {}", position.line),
        None => String::new(),
    };
    if finding.section() != Some(Section::Allowed)
        && left.width() + 1 + label.chars().count() <= width
    {
        right.dim(label);
    }
}

/// Every skill's file has the same name, so its folder goes with it.
fn file_name(path: &Path) -> String {
    let count = if path.ends_with("SKILL.md") { 2 } else { 1 };
    let mut names: Vec<_> = path
        .iter()
        .rev()
        .take(count)
        .map(|name| name.to_string_lossy())
        .collect();
    names.reverse();
    names.join("/")
}
