//! How much a finding matters.

use serde::Deserialize;
use strum::IntoStaticStr;

/// How much a finding matters. By default only a high one fails a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Severity {
    Low,
    Medium,
    High,
}

impl Severity {
    /// In the order in which reports list them.
    pub const DESCENDING: [Self; 3] = [Self::High, Self::Medium, Self::Low];

    /// One grade lower, if there is one.
    pub fn lower(self) -> Self {
        match self {
            Self::High => Self::Medium,
            Self::Medium | Self::Low => Self::Low,
        }
    }

    /// The word for it in text and JSON.
    pub fn name(self) -> &'static str {
        self.into()
    }
}
