//! Numbers the requests of one kind, so that all but the newest can stop early.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// The number of the newest request.
#[derive(Clone, Default)]
pub(super) struct Latest(Arc<AtomicU64>);

/// One request's number, which it carries to the thread that serves it.
pub struct Ticket {
    pub generation: u64,
    latest: Latest,
}

impl Latest {
    /// Starts a request, which outdates all earlier ones.
    pub(super) fn next(&self) -> Ticket {
        Ticket {
            generation: self.0.fetch_add(1, Ordering::Relaxed) + 1,
            latest: self.clone(),
        }
    }

    /// Whether no request has been started since the one with this number.
    pub(super) fn is_current(&self, generation: u64) -> bool {
        self.0.load(Ordering::Relaxed) == generation
    }
}

impl Ticket {
    /// Whether anyone still waits for the result.
    pub fn is_wanted(&self) -> bool {
        self.latest.is_current(self.generation)
    }
}
