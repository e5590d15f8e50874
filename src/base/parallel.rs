//! The one place that spreads work over threads.

use rayon::prelude::*;

/// The number of files from which threads repay their start.
pub const MANY_FILES: usize = 48;

/// A worker never spreads further: while waiting it could pick up a task that needs a lazy value which it is
/// itself in the middle of building.
fn spreads(items: usize, worthwhile: usize) -> bool {
    items >= worthwhile && rayon::current_thread_index().is_none()
}

/// Maps in order, on all cores when there are at least `worthwhile` items.
pub fn map<T: Sync, U: Send>(
    items: &[T],
    worthwhile: usize,
    work: impl Fn(&T) -> U + Sync + Send,
) -> Vec<U> {
    if spreads(items.len(), worthwhile) {
        items.par_iter().map(work).collect()
    } else {
        items.iter().map(work).collect()
    }
}

/// Appends what each item gives, in order. Batches keep the short-lived lists from all being held at once.
pub fn extend<T: Sync, U: Send>(
    results: &mut Vec<U>,
    items: &[T],
    work: impl Fn(&T) -> Vec<U> + Sync + Send,
) {
    const BATCH: usize = 512;
    for batch in items.chunks(BATCH) {
        results.extend(map(batch, MANY_FILES, &work).into_iter().flatten());
    }
}

pub fn sort<T: Send>(items: &mut [T], order: impl Fn(&T, &T) -> std::cmp::Ordering + Sync) {
    if spreads(items.len(), 20 * MANY_FILES) {
        items.par_sort_unstable_by(order)
    } else {
        items.sort_unstable_by(order)
    }
}
