//! Where an agent is offered.

use serde::Deserialize;
use strum::EnumString;

/// Whether an agent is offered as the main agent, as a child, or as both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(super) enum Mode {
    Subagent,
    Primary,
    All,
}

/// The settings that decide where an agent is offered. A weaker definition fills in each `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Visibility {
    pub mode: Option<Mode>,
    pub is_hidden: Option<bool>,
    pub is_disabled: Option<bool>,
}

impl Visibility {
    /// These settings, with `weaker` for those that are not given.
    pub(super) fn or(self, weaker: Self) -> Self {
        Self {
            mode: self.mode.or(weaker.mode),
            is_hidden: self.is_hidden.or(weaker.is_hidden),
            is_disabled: self.is_disabled.or(weaker.is_disabled),
        }
    }
}
