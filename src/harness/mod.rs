//! All that is particular to one harness. Nothing outside this module tells harnesses apart.
//!
//! A [`Harness`] holds the facts that need no workspace. Opening it on a workspace gives its [`Behaviour`].

mod agent_v;
mod behaviour;
mod claude_code;
mod codex;
mod copilot_cli;
pub(crate) mod editors;
mod facts;
mod gemini_cli;
mod kit;
mod mecatl;
mod opencode;
mod table;
#[cfg(test)]
pub(crate) mod toy;
mod wiring;

pub(crate) use behaviour::Behaviour;
pub(crate) use editors::Editor;
pub use facts::Harness;
pub(crate) use facts::{CallOptions, DuplicateNameRule, FileRule, GitUse, Program, Winner};
pub(crate) use table::{CallField, JsonType, Table};
pub(crate) use wiring::{AfterFailure, AgentReference, ReferenceKind, Wiring};

/// The harnesses that muster predicts. The first is assumed where none shows signs of use.
pub static ALL: &[&Harness] = &[
    &claude_code::HARNESS,
    &mecatl::HARNESS,
    &agent_v::HARNESS,
    &codex::HARNESS,
    &copilot_cli::HARNESS,
    &gemini_cli::HARNESS,
    &opencode::HARNESS,
];
