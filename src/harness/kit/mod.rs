//! What harnesses share, written once. A harness's own folder holds only its quirks.

pub mod cap;
pub mod config;
pub mod faults;
pub mod fields;
pub mod flags;
pub mod hooks;
pub mod layers;
pub mod model;
pub mod remarks;
pub mod select;
pub mod servers;
pub mod sources;
pub mod surveyor;
pub mod tools;

use serde::Deserialize;

/// A harness's typed data, from its file in `assets/harnesses`.
pub fn parse_asset<T: Deserialize<'static>>(json: &'static str) -> T {
    serde_json::from_str(json).expect("an embedded table is well formed")
}
