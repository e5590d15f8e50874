//! A child's tools: its list or the default set, then additions, removals, and the rule for Glob and Grep.

mod availability;
mod mcp;
pub mod names;
mod resolve;

pub use availability::Availability;
pub use resolve::resolve;
