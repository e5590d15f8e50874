//! The one place that spreads work over threads.

use std::cell::Cell;
use std::cmp::Ordering;

use rayon::prelude::*;

/// The number of files from which threads repay their start.
pub(crate) const MANY_FILES: usize = 48;

thread_local! {
    static IS_SERIAL: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work` with every loop in it on this thread, in order.
pub(crate) fn serially<T>(work: impl FnOnce() -> T) -> T {
    let was_serial = IS_SERIAL.replace(true);
    let result = work();
    IS_SERIAL.set(was_serial);
    result
}

/// A worker never spreads further: while waiting it could pick up a task that needs a lazy value
/// which it is itself in the middle of building.
fn spreads(items: usize, worthwhile: usize) -> bool {
    items >= worthwhile && rayon::current_thread_index().is_none() && !IS_SERIAL.get()
}

/// Maps in order, on all cores when there are at least `worthwhile` items.
pub(crate) fn map<'a, T: Sync, U: Send>(
    items: &'a [T],
    worthwhile: usize,
    work: impl Fn(&'a T) -> U + Sync + Send,
) -> Vec<U> {
    if spreads(items.len(), worthwhile) {
        items.par_iter().map(work).collect()
    } else {
        items.iter().map(work).collect()
    }
}

/// Appends what each item gives, in order.
pub(crate) fn extend<T: Sync, U: Send>(
    results: &mut Vec<U>,
    items: &[T],
    work: impl Fn(&T) -> Vec<U> + Sync + Send,
) {
    // Batches keep the short-lived lists from all being held at once.
    const BATCH: usize = 512;
    for batch in items.chunks(BATCH) {
        results.extend(map(batch, MANY_FILES, &work).into_iter().flatten());
    }
}

/// A stable sort, on all cores when the list is long.
pub(crate) fn sort<T: Send>(items: &mut [T], order: impl Fn(&T, &T) -> Ordering + Sync) {
    if spreads(items.len(), 20 * MANY_FILES) {
        items.par_sort_by(order);
    } else {
        items.sort_by(order);
    }
}
