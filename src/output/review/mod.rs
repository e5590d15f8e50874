//! The trust review.

pub(crate) mod changes;
pub(crate) mod comment;
pub(crate) mod full;
mod rows;
pub(crate) mod scope;
pub(crate) mod summary;
pub(crate) mod verdict;
pub(crate) mod workspaces;
