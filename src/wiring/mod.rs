//! Judges what a definition relies on: whether a hook can work, and whether a name finds an agent.

mod hooks;
mod references;

pub(crate) use hooks::{DeadHook, diagnose, mark_dead_hooks};
pub(crate) use references::{Directory, Resolved};
