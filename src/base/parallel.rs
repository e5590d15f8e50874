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
    const BATCH: usize = 1024;
    for batch in items.chunks(BATCH) {
        results.extend(map(batch, MANY_FILES, &work).into_iter().flatten());
    }
}

/// A stable sort, on all cores when the list is long.
///
/// It sorts indexes, since a stable sort of the items themselves takes room for a copy of them all.
pub(crate) fn sort<T: Sync>(items: &mut [T], order: impl Fn(&T, &T) -> Ordering + Sync) {
    let mut sources: Vec<usize> = (0..items.len()).collect();
    let by_item = |&a: &usize, &b: &usize| order(&items[a], &items[b]).then(a.cmp(&b));
    if spreads(items.len(), 20 * MANY_FILES) {
        sources.par_sort_unstable_by(by_item);
    } else {
        sources.sort_unstable_by(by_item);
    }
    rearrange(items, sources);
}

/// Moves the item at `sources[n]` to place `n`. With the sources `[2, 0, 1]`, `abc` becomes `cab`.
fn rearrange<T>(items: &mut [T], mut sources: Vec<usize>) {
    for start in 0..items.len() {
        // The item from `start` is passed along its cycle. A place that is done becomes its own source.
        let mut place = start;
        while sources[place] != start {
            let source = std::mem::replace(&mut sources[place], place);
            items.swap(place, source);
            place = source;
        }
        sources[place] = place;
    }
}

/// Frees `value` on another thread, since freeing thousands of definitions takes a while.
pub(crate) fn discard(value: impl Send + 'static) {
    // If no thread can be started, the value is freed here instead.
    std::thread::Builder::new().spawn(move || drop(value)).ok();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sorting_keeps_equal_items_in_their_order() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in [0, 1, 7, 5_000] {
            let mut items: Vec<(u8, usize)> = (0..length).map(|at| (random.u8(..9), at)).collect();
            let mut expected = items.clone();
            expected.sort_unstable();
            sort(&mut items, |a, b| a.0.cmp(&b.0));
            assert_eq!(items, expected);
        }
    }
}
