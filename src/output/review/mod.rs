//! The trust review.

pub(crate) mod changes;
pub(crate) mod full;
pub(crate) mod verdict;
pub(crate) mod workspaces;
