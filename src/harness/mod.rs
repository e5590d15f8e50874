//! All that is particular to one harness. Nothing outside this module tells harnesses apart.
//!
//! A [`Harness`] holds the facts that need no workspace. Opening it on a workspace gives its [`Behaviour`].

mod agent_v;
mod behaviour;
mod claude_code;
mod facts;
mod kit;
mod mecatl;
mod table;
#[cfg(test)]
pub mod toy;

pub use behaviour::Behaviour;
pub use facts::{CallOptions, DuplicateNameRule, FileRule, GitUse, Harness, Winner};
pub use table::{CallField, JsonType, Table};

/// The harnesses that muster predicts. The first is assumed where none shows signs of use.
pub static ALL: &[&Harness] = &[&claude_code::HARNESS, &mecatl::HARNESS, &agent_v::HARNESS];

/// The demo opens on the harness in which a file can be shadowed, untrusted or invalid.
pub static FOR_DEMO: &Harness = &mecatl::HARNESS;
