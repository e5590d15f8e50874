//! Findings: the engine, and `rules`, with a file for each rule.

mod draft;
mod engine;
mod examination;
mod finding;
mod grades;
mod limit_keys;
mod merge;
mod reads;
mod rule;
pub(crate) mod rules;
mod runs;

mod severity;
mod subject;

pub(crate) use engine::Purpose;
pub(crate) use examination::{Project, review};
pub(crate) use finding::{Finding, Impact, Tally};
pub(crate) use merge::merge;
pub(crate) use reads::{Read, Ring};
pub(crate) use rule::{Rule, Section};
pub(crate) use runs::{check, of_catalog, of_entry, of_survey};
pub(crate) use severity::Severity;
