//! The difference between two texts.

use std::time::Duration;

/// A diff that takes longer than this settles for a rougher one.
const TIME_LIMIT: Duration = Duration::from_millis(200);

/// The hunks of a unified diff, without file headers.
pub(crate) fn unified_diff(old: &str, new: &str) -> String {
    similar::TextDiff::configure()
        .timeout(TIME_LIMIT)
        .newline_terminated(true)
        .diff_slices(&lines(old), &lines(new))
        .unified_diff()
        .context_radius(2)
        .to_string()
}

/// The numbers of the lines in `new` that were added, or that stand where others were removed.
pub(crate) fn changed_lines(old: &str, new: &str) -> Vec<usize> {
    let (old, new) = (lines(old), lines(new));
    let diff = similar::TextDiff::configure()
        .timeout(TIME_LIMIT)
        .diff_slices(&old, &new);
    let mut numbers = Vec::new();
    for operation in diff.ops() {
        let range = operation.new_range();
        match operation.tag() {
            similar::DiffTag::Equal => {}
            similar::DiffTag::Delete => numbers.push(range.start.max(1)),
            _ => numbers.extend(range.start + 1..=range.end),
        }
    }
    numbers
}

/// Only a line feed ends a line, so that a patch keeps a lone carriage return where it is.
fn lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}
