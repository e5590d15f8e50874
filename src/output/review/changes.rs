//! The files that differ from a review's baseline.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::rows;
use crate::agent::Abilities;
use crate::lint::Section;
use crate::lint::Severity;
use crate::output::{Badge, Document, Tone, severity_badge};
use crate::review::{Change, ChangeKind, Review};
use crate::text::counted;

/// The lines of diff that a summary shows, for all files together.
const SUMMARY_DIFF_LINES: usize = 18;

/// A longer line of a diff is cut in a summary.
const SUMMARY_DIFF_COLUMNS: usize = 200;

/// The changes that a summary gives a row each, those that run first, and its sentences about the rest.
pub(super) fn summarise(review: &Review) -> (Vec<&Change>, Vec<(Severity, String)>) {
    let mut rows = Vec::new();
    let mut names_by_severity: BTreeMap<Severity, Vec<String>> = BTreeMap::new();
    for change in &review.changes {
        let severity = change
            .weight
            .map_or(Severity::Low, |weight| weight.severity);
        let is_edited_script = change.is_run && change.kind == ChangeKind::Changed;
        if severity == Severity::High && (change.has_own_finding || is_edited_script) {
            rows.push(change);
        } else {
            // A file that brings a new finding is seen in that finding's row.
            let severity = if change.has_own_finding {
                severity
            } else {
                Severity::Low
            };
            names_by_severity
                .entry(severity)
                .or_default()
                .push(change.name.clone());
        }
    }
    rows.sort_by_key(|change| (!change.is_run, change.kind != ChangeKind::Changed));

    let mut sentences = Vec::new();
    for (severity, names) in names_by_severity.into_iter().rev() {
        let noun = if rows.is_empty() && sentences.is_empty() {
            "file"
        } else {
            "other file"
        };
        sentences.push((
            severity,
            format!("{}: {}", counted(names.len(), noun), rows::a_few(&names)),
        ));
    }
    if !review.removed.is_empty() {
        sentences.push((
            Severity::Low,
            format!("{} gone", counted(review.removed.len(), "finding")),
        ));
    }
    (rows, sentences)
}

/// What happened to a file and why that matters, with what was lost or gained.
pub(super) fn reason(change: &Change) -> String {
    let mut reason = change.kind.name().to_owned();
    if let Some(weight) = change.weight {
        reason += &format!(": {}", weight.reason);
    }
    let gained: Abilities = change.gains.iter().map(|(_, gained)| *gained).collect();
    if !change.lost_guards.is_empty() {
        reason += &format!(
            " ({})",
            rows::cut(&rows::a_few(&change.lost_guards), SUMMARY_DIFF_COLUMNS)
        );
    } else if !gained.is_empty() {
        reason += &format!(" ({gained})");
    } else if let Some(run_bit) = run_bit(change) {
        reason += &format!(", and {run_bit}");
    }
    reason
}

fn run_bit(change: &Change) -> Option<&'static str> {
    let is_set = change.new_run_bit?;
    Some(if is_set {
        "it has gained its run bit"
    } else {
        "it has lost its run bit"
    })
}

/// Adds what runs and has changed, with the start of its diff, and a count of the rest.
pub(super) fn add_summary(document: &mut Document, review: &Review) {
    let (changes, sentences) = summarise(review);
    if changes.is_empty() && sentences.is_empty() {
        return;
    }
    document.title(Section::Changes.title());
    let mut lines_left = SUMMARY_DIFF_LINES;
    for change in changes {
        let line = document
            .indented(1)
            .badge(severity_badge(Severity::High))
            .hang_at(5);
        line.add(Tone::Accent, &change.name).aside(reason(change));
        let is_explained = !change.gains.is_empty() || !change.lost_guards.is_empty();
        if change.kind == ChangeKind::Changed && !is_explained && lines_left > 1 {
            lines_left -= add_short_diff(document, &change.diff().unwrap_or_default(), lines_left);
        }
    }
    for (severity, sentence) in sentences {
        document
            .indented(1)
            .badge(severity_badge(severity))
            .plain(sentence);
    }
}

/// Adds the added and removed lines of a diff in at most `room` lines, and returns how many it took.
fn add_short_diff(document: &mut Document, diff: &str, room: usize) -> usize {
    let edits: Vec<&str> = diff
        .lines()
        .filter(|line| line.starts_with(['+', '-']))
        .collect();
    let shown = if edits.len() <= room {
        edits.len()
    } else {
        room - 1
    };
    for edit in &edits[..shown] {
        let text = rows::cut(edit, SUMMARY_DIFF_COLUMNS);
        document
            .indented(3)
            .add_masked(Tone::of_diff_line(edit), &text)
            .hang_at(4);
    }
    document.more(3, edits.len() - shown, "changed line");
    edits.len().min(room)
}

/// Adds the findings that are gone, and each changed file with its diff.
pub(super) fn add_all(document: &mut Document, review: &Review) {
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
    let mut changes: Vec<&Change> = review.changes.iter().collect();
    changes.sort_by_key(|change| Reverse(change.weight.map(|weight| weight.severity)));
    for change in changes {
        add_change(document, change);
    }
}

/// Adds one changed file: why it matters, and how its text differs.
pub(crate) fn add_change(document: &mut Document, change: &Change) {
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
    if let Some(run_bit) = run_bit(change) {
        document.indented(2).add(Tone::Warn, run_bit);
    }
    if change.kind == ChangeKind::Removed {
        return;
    }
    match change.diff() {
        Some(diff) if !diff.is_empty() => document.diff(2, &diff),
        Some(_) if change.kind == ChangeKind::Changed && change.new_run_bit.is_none() => {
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
