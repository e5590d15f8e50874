//! muster shows what Claude Code, Mecatl and Agent V really do with agent definitions.
//!
//! Each module uses only those listed before it in `docs/architecture.md`.

pub mod catalog;
pub mod cli;
pub mod compare;
pub mod context;
pub mod data;
pub mod environment;
pub mod error;
pub mod fix;
pub mod harness;
pub mod inspect;
pub mod limits;
pub mod lookup;
pub mod model;
pub mod output;
mod parallel;
pub mod platform;
pub mod preview;
pub mod review;
pub mod rules;
pub mod source;
pub mod text;
pub mod tui;
