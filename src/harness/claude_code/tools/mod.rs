//! A child's tools: its list or the default set, then additions, removals, and the rule for Glob and Grep.

mod availability;
mod mcp;
pub(super) mod names;
mod resolve;

pub(crate) use availability::Availability;
pub(crate) use resolve::resolve;
