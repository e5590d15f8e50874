//! Renders results, and decides nothing.
//!
//! The commands and the inspector both draw a [`Document`], so they show the same things in the same words.

mod badges;
pub mod check;
pub mod comparison;
pub mod definition;
mod document;
pub mod findings;
pub mod json;
mod line;
pub mod listing;
pub mod markdown;
mod parts;
pub mod patch;
pub mod preview;
mod prompt;
pub mod review;
pub mod rules;
pub mod sarif;
pub mod show;
pub mod source;
mod terminal;
pub mod title;
pub mod tools;
mod wrap;

pub use badges::{Badge, outcome_badge, severity_badge, status_badge, trust_label};
pub use document::{Detail, Document};
pub use line::{Line, LineKind, Tone};
pub use terminal::Terminal;
pub use wrap::{Row, fit};
