//! Findings: the engine, and `rules`, with a file for each rule.

mod draft;
mod engine;
mod finding;
mod limit_keys;
mod merge;
mod reads;
mod rule;
pub mod rules;
mod runs;
mod scripts;
mod severity;
mod subject;

pub use engine::Purpose;
pub use finding::{Finding, Impact, Tally};
pub use merge::merge;
pub use reads::Read;
pub use rule::{Rule, Section};
pub use runs::{Examination, check, of_catalog, of_entry, of_survey, review};
pub use severity::Severity;
