//! Configuration files that a harness cannot use as they are written.

use std::path::Path;
use std::sync::Arc;

use crate::text::{Message, Position};

/// What a harness does about a bad configuration file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConfigEffect {
    /// It goes on as if the file were not there.
    DropsFile,
    /// It goes on without one value.
    DropsValue,
    /// It does not start.
    StopsHarness,
    /// muster could not examine the file, so every prediction that rests on it may be wrong.
    Unknown,
}

/// A settings file, store or manifest that does not have the effect that its author meant.
#[derive(Clone, Debug)]
pub struct ConfigProblem {
    pub path: Arc<Path>,
    pub position: Option<Position>,
    pub effect: ConfigEffect,
    /// What is wrong. It never quotes a value, which could be a secret.
    pub cause: Message,
    /// What follows, as a sentence whose subject is the harness: "Claude Code ignores the whole file".
    pub consequence: Message,
    pub fix: Message,
}
