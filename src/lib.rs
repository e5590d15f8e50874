//! muster shows what coding agents really do with their agent definitions.
//!
//! Each module uses only those listed before it in `docs/architecture.md`.

pub mod agent;
pub mod analysis;
pub mod base;
pub mod catalog;
pub mod cli;
pub mod fix;
pub mod format;
pub mod fs;
pub mod harness;
pub mod lint;
pub mod output;
pub mod review;
pub mod text;
pub mod tui;
pub mod workspace;
