//! The orders in which agents can be listed.

use std::cmp::Ordering;

use super::facts::Facts;
use crate::agent::Abilities;
use crate::catalog::Status;

/// A column to sort by.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum SortBy {
    #[default]
    Name,
    /// Those that do not load come first
    Status,
    Model,
    /// Those that can do the most come first
    #[value(alias = "abilities")]
    Can,
    /// The largest come first
    #[value(alias = "size")]
    Tokens,
}

impl SortBy {
    /// The column to the right, and after the last one the first.
    pub fn next(self) -> Self {
        match self {
            Self::Name => Self::Status,
            Self::Status => Self::Model,
            Self::Model => Self::Can,
            Self::Can => Self::Tokens,
            Self::Tokens => Self::Name,
        }
    }

    /// Orders by this column, and then by name.
    pub fn compare(self, a: &Facts, b: &Facts) -> Ordering {
        let by_column = match self {
            Self::Name => Ordering::Equal,
            Self::Status => status_rank(a).cmp(&status_rank(b)),
            Self::Model => model_rank(a).cmp(&model_rank(b)),
            Self::Can => power(b).cmp(&power(a)),
            Self::Tokens => tokens(b).cmp(&tokens(a)),
        };
        by_column.then_with(|| folded_name(a).cmp(folded_name(b)))
    }
}

fn folded_name(facts: &Facts) -> impl Iterator<Item = u8> {
    facts.label.bytes().map(|byte| byte.to_ascii_lowercase())
}

fn status_rank(facts: &Facts) -> (bool, bool, Status) {
    (
        facts.status == Status::Ignored,
        facts.status == Status::Active,
        facts.status,
    )
}

fn model_rank(facts: &Facts) -> (bool, Option<&str>) {
    (
        facts.child.is_none(),
        facts.child.as_ref().map(|child| child.model.as_str()),
    )
}

/// Running commands counts for most, and writing files next.
fn power(facts: &Facts) -> Option<(bool, bool, u32)> {
    let can = facts.child.as_ref()?.can;
    Some((
        can.contains(Abilities::RUN),
        can.contains(Abilities::WRITE),
        can.bits().count_ones(),
    ))
}

fn tokens(facts: &Facts) -> Option<usize> {
    facts.child.as_ref()?.tokens
}
