//! All that there is to say of one entry.

use crate::analysis::inspect::Inspection;
use crate::lint::Finding;

/// What `show` prints and the inspector's panes hold.
pub struct Page<'a> {
    pub inspection: Inspection<'a>,
    /// Each place that calls it, as `path:line`.
    pub callers: &'a [String],
    /// What `check` and `review` report for its file.
    pub findings: Vec<Finding>,
}
