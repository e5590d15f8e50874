//! One row of the tool mapping.

use std::borrow::Cow;

use super::{Abilities, Verdict};
use crate::text::Untrusted;

/// How a tool came to be considered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ToolOrigin<'a> {
    /// The definition lists it, under this name.
    Written(&'a str),
    /// It is in the set that a definition with no list gets.
    Default,
    /// The harness adds it without its being written.
    Implied,
    /// This entry among the denied tools removes nothing. The row is named for the tool that it was aimed at.
    Disallowed(&'a str),
}

/// How freely a child may use a tool that it has. A tool that it lacks has a verdict that says why.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Access {
    /// The definition and the settings put no condition on it, beyond the permission mode.
    #[default]
    Allowed,
    /// Each call asks the user.
    Asks,
    /// These rules allow or deny some of its calls.
    Limited(Vec<Untrusted>),
}

/// What becomes of one tool. A written name that becomes several tools has a row for each.
#[derive(Clone, Debug)]
pub struct Tool<'a> {
    pub origin: ToolOrigin<'a>,
    pub name: Cow<'a, str>,
    pub verdict: Verdict,
    pub access: Access,
    pub abilities: Abilities,
    /// False for a row that stands for all of a server's tools, whose names are not known.
    pub is_named: bool,
}

impl<'a> Tool<'a> {
    pub fn new(
        origin: ToolOrigin<'a>,
        name: impl Into<Cow<'a, str>>,
        abilities: Abilities,
        verdict: Verdict,
    ) -> Self {
        Self {
            origin,
            name: name.into(),
            verdict,
            access: Access::Allowed,
            abilities,
            is_named: true,
        }
    }

    /// `allowed`, `asks`, `limited` or `denied`, as JSON says it.
    pub fn access_name(&self) -> &'static str {
        match self.access {
            _ if !self.verdict.takes_effect() => "denied",
            Access::Allowed => "allowed",
            Access::Asks => "asks",
            Access::Limited(_) => "limited",
        }
    }
}
