//! The files that differ from a review's baseline.

use crate::lint::Section;
use crate::output::{Badge, Detail, Document, Tone, severity_badge};
use crate::review::{Change, ChangeKind, Review};

const MAX_CHANGES: usize = 100;
const MAX_ADDED_LINES: usize = 60;

/// Adds the findings that are gone, and each changed file with its diff.
pub(crate) fn add_changes(document: &mut Document, review: &Review, detail: Detail) {
    if review.changes.is_empty() && review.removed.is_empty() {
        return;
    }
    document.heading(Section::Changes.title());
    for description in &review.removed {
        document
            .line()
            .badge(Badge::new("–", Tone::Good))
            .dim("no longer: ")
            .plain(description);
    }

    let max = detail.limit(MAX_CHANGES);
    for change in review.changes.iter().take(max) {
        let max_lines = if change.kind == ChangeKind::Changed {
            usize::MAX
        } else {
            detail.limit(MAX_ADDED_LINES)
        };
        add_change(document, change, max_lines);
    }
    document.more(0, review.changes.len().saturating_sub(max), "file");
}

/// Adds one changed file: why it matters, and how its text differs.
pub(crate) fn add_change(document: &mut Document, change: &Change, max_lines: usize) {
    let badge = change
        .weight
        .map_or(Badge::BULLET, |weight| severity_badge(weight.severity));
    let line = document.line().badge(badge).add(Tone::Accent, &change.name);
    line.spaces(2).plain(change.kind.name());
    if let Some(weight) = change.weight {
        line.aside(weight.reason);
    }

    for guard in &change.lost_guards {
        document.indented(2).add(Tone::Warn, "gone: ").plain(guard);
    }
    for (harness, gained) in &change.gains {
        document
            .indented(2)
            .add(Tone::Warn, format!("can now {gained}"))
            .dim(format!(" in {}", harness.title));
    }

    if change.kind == ChangeKind::Removed {
        return;
    }
    match change.diff() {
        Some(diff) if !diff.is_empty() => document.diff(2, &diff, max_lines),
        Some(_) if change.kind == ChangeKind::Changed => {
            document
                .indented(2)
                .dim("the difference is in a masked secret or a link's target");
        }
        Some(_) => {}
        None => {
            document.indented(2).dim("its text is not shown");
        }
    }
}
