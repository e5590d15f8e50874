//! A reply that is fetched once, however often the workspace is read.

use std::sync::OnceLock;

use bytes::Bytes;

use crate::base::error::Result;

/// The outcome of asking a remote source, kept from its first use on.
#[derive(Default)]
pub struct FetchedReply(OnceLock<Result<Bytes>>);

impl FetchedReply {
    /// The kept reply or error. Only the first caller's `fetch` runs.
    pub fn get_or_fetch(&self, fetch: impl FnOnce() -> Result<Bytes>) -> Result<Bytes> {
        self.0.get_or_init(fetch).clone()
    }
}
