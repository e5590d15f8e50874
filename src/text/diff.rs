//! The difference between two texts.

use std::time::Duration;

/// The hunks of a unified diff, without file headers.
pub(crate) fn unified_diff(old: &str, new: &str) -> String {
    // Only a line feed ends a line, so that a patch keeps a lone carriage return where it is.
    let old: Vec<&str> = old.split_inclusive('\n').collect();
    let new: Vec<&str> = new.split_inclusive('\n').collect();
    similar::TextDiff::configure()
        .timeout(Duration::from_millis(200))
        .newline_terminated(true)
        .diff_slices(&old, &new)
        .unified_diff()
        .context_radius(2)
        .to_string()
}
