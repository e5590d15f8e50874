//! The trust review.

pub mod changes;
pub mod full;
pub mod verdict;
pub mod workspaces;
