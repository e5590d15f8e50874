//! Values that thousands of definitions or findings have alike, kept once.

use foldhash::HashSet;
use std::fmt;
use std::hash::Hash;
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex, PoisonError};

/// A value that may have other owners. Changing it makes a copy first, so they never see the change.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Shared<T>(Arc<T>);

/// It prints as the value does.
impl<T: fmt::Debug> fmt::Debug for Shared<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<T> From<T> for Shared<T> {
    fn from(value: T) -> Self {
        Self(Arc::new(value))
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Clone> DerefMut for Shared<T> {
    fn deref_mut(&mut self) -> &mut T {
        Arc::make_mut(&mut self.0)
    }
}

/// One copy of each value that it has been shown.
#[derive(Default)]
pub(crate) struct Pool<T>(Mutex<HashSet<Arc<T>>>);

impl<T: Eq + Hash> Pool<T> {
    /// Makes `value` refer to an equal one that was shown earlier, if there is one.
    pub(crate) fn share(&self, value: &mut Shared<T>) {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(equal) = known.get(&value.0).cloned() {
            // The duplicate is freed without holding up other threads.
            drop(known);
            value.0 = equal;
        } else {
            known.insert(value.0.clone());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_values_are_kept_once_until_one_of_them_changes() {
        let pool = Pool::default();
        let (mut first, mut second) = (Shared::from(vec![1]), Shared::from(vec![1]));
        pool.share(&mut first);
        pool.share(&mut second);
        assert!(Arc::ptr_eq(&first.0, &second.0));

        second.push(2);
        assert_eq!((&*first, &*second), (&vec![1], &vec![1, 2]));
    }
}
