//! The one place that spreads work over threads.

use rayon::prelude::*;

/// Maps in order, on all cores when there is enough to do.
///
/// A worker never spreads further: while waiting it could pick up a task that needs a lazy value which it is
/// itself in the middle of building.
pub fn map<T: Sync, U: Send>(items: &[T], worthwhile: usize, work: impl Fn(&T) -> U + Sync + Send) -> Vec<U> {
    if items.len() < worthwhile || rayon::current_thread_index().is_some() {
        items.iter().map(work).collect()
    } else {
        items.par_iter().map(work).collect()
    }
}

/// The number of files from which threads repay their start.
pub const MANY_FILES: usize = 48;
