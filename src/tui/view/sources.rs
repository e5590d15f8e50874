//! The source tree.

use ratatui::layout::Rect;

use super::paint::Painter;
use crate::agent::Presence;
use crate::catalog::Status;
use crate::output::{Line, Tone, listing, severity_badge, status_badge};
use crate::tui::app::App;
use crate::tui::filter::Filter;
use crate::tui::jobs::Loaded;
use crate::tui::tree::Row;

pub fn draw(app: &mut App, painter: &mut Painter, area: Rect, is_focused: bool) {
    let mut title = Line::default();
    title.add(Tone::Strong, "Sources");
    if !app.tree.query.is_empty() {
        title
            .plain(" ")
            .add(Tone::Match, format!("/{}", app.tree.query));
    }
    let (length, height) = (
        app.tree.rows.len(),
        usize::from(area.height.saturating_sub(2)),
    );
    let inside = painter.border(
        area,
        &title,
        is_focused,
        (length > height).then(|| format!("{}/{length}", app.tree.list.selected + 1)),
    );
    let window = app.tree.list.window(length, height);
    let Some(loaded) = app.loaded() else { return };
    let filter = Filter::new(&app.tree.query);
    for (at, place) in window.zip(inside.rows()) {
        let is_selected = at == app.tree.list.selected && app.tree.selected_entry().is_some();
        let (mut left, mut right) = (Line::default(), Line::default());
        match app.tree.rows[at] {
            Row::Source(source) => source_row(
                loaded,
                source,
                usize::from(place.width),
                &mut left,
                &mut right,
            ),
            Row::Note(source) => {
                _ = left.plain("  ").add(
                    Tone::Warn,
                    listing::source_state(&loaded.catalog.sources[source], 1).unwrap_or_default(),
                )
            }
            Row::Entry(entry) => entry_row(
                app,
                loaded,
                entry,
                &filter,
                left.plain(if is_selected { "▶ " } else { "  " }),
                &mut right,
            ),
        }
        painter.ends(place, &left, &right);
        if is_selected {
            painter.select(place, is_focused);
        }
    }
}

fn source_row(
    Loaded { catalog, .. }: &Loaded,
    at: usize,
    width: usize,
    left: &mut Line,
    right: &mut Line,
) {
    let (source, is_empty) = (&catalog.sources[at], catalog.range_of(at).is_empty());
    right.dim(match source.presence {
        Presence::Absent => "absent",
        Presence::Present if is_empty => "empty",
        _ if source.label.starts_with(source.tier) => "",
        _ => source.tier,
    });
    // The end of a path says more than its start.
    let extra = (source.label.chars().count() + 1 + right.width()).saturating_sub(width);
    let label: String = if extra > 0 {
        std::iter::once('…')
            .chain(source.label.chars().skip(extra + 1))
            .collect()
    } else {
        source.label.clone()
    };
    left.add(if is_empty { Tone::Dim } else { Tone::Accent }, label);
}

fn entry_row(
    app: &App,
    loaded: &Loaded,
    at: usize,
    filter: &Filter,
    left: &mut Line,
    right: &mut Line,
) {
    let (entry, label) = (&loaded.catalog.entries[at], &loaded.searchable[at].label);
    let (badge, marks) = (status_badge(entry.status), filter.marks(label));
    let tone = if entry.status == Status::Ignored {
        Tone::Dim
    } else {
        Tone::Plain
    };
    left.badge(badge);
    let characters: Vec<(bool, char)> = label
        .chars()
        .enumerate()
        .map(|(at, c)| (marks.contains(&at), c))
        .collect();
    for run in characters.chunk_by(|a, b| a.0 == b.0) {
        left.add(
            if run[0].0 { Tone::Match } else { tone },
            run.iter().map(|(_, c)| c).collect::<String>(),
        );
    }
    let findings = app
        .review()
        .zip(entry.path.as_ref())
        .and_then(|(reviewed, path)| reviewed.badges.get(path.as_os_str()));
    match (entry.status, findings) {
        (Status::Active, Some((severity, count))) => {
            let (symbol, tone) = severity_badge(*severity);
            right.add(tone, format!("{symbol}{count}"));
        }
        (Status::Active, None) => {}
        (status, _) => _ = right.add(badge.1, status.name()),
    }
}
