//! Renders results, and decides nothing.
//!
//! The commands and the inspector both draw a [`Document`], so they show the same things in the same words.

pub(crate) mod annotations;
mod badges;
pub(crate) mod check;
pub(crate) mod comparison;
pub(crate) mod definition;
mod document;
pub(crate) mod findings;
pub(crate) mod json;
mod line;
pub(crate) mod listing;
pub(crate) mod markdown;
mod parts;
pub(crate) mod patch;
pub(crate) mod preview;
mod prompt;
pub(crate) mod review;
pub(crate) mod rules;
pub(crate) mod sarif;
pub(crate) mod sheet;
pub(crate) mod show;
pub(crate) mod source;
pub(crate) mod table;
mod terminal;
pub(crate) mod title;
pub(crate) mod tools;
mod wrap;

pub(crate) use badges::{
    Badge, ability_letters, outcome_badge, severity_badge, status_badge, trust_label,
};
pub(crate) use document::{Detail, Document};
pub(crate) use line::{Line, LineKind, Tone};
pub(crate) use terminal::Terminal;
pub(crate) use wrap::{Row, fit};
