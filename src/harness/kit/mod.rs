//! What harnesses share, written once. A harness's own folder holds only its quirks.

pub(super) mod cap;
pub(super) mod config;
pub(super) mod faults;
pub(super) mod fields;
pub(super) mod flags;
pub(super) mod hooks;
pub(super) mod layers;
pub(super) mod model;
pub(super) mod remarks;
pub(super) mod select;
pub(super) mod servers;
pub(super) mod sources;
pub(super) mod surveyor;
pub(super) mod tools;

use serde::Deserialize;

/// A harness's typed data, from its file in `assets/harnesses`.
pub(super) fn parse_asset<T: Deserialize<'static>>(json: &'static str) -> T {
    serde_json::from_str(json).expect("an embedded table is well formed")
}
