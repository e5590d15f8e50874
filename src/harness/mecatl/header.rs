//! Splits a definition or a skill into its header and its body.

use super::yaml;
use crate::agent::Fault;
use crate::format::Node;
use crate::format::frontmatter::{self, Closing, FenceError, FenceRules, Opening};
use crate::fs::File;
use crate::harness::kit::faults;
use crate::text::Position;

const FENCES: FenceRules = FenceRules {
    opening: Opening::Exact,
    closing: Closing::ExactLine,
};

/// The header as a mapping, and the trimmed body.
pub fn split(file: &File) -> Result<(Node, &str), Box<Fault>> {
    let parts = match frontmatter::split(file.raw(), FENCES) {
        Ok(parts) => parts,
        Err(FenceError::NoOpening) => return Err(faults::no_opening_fence(file)),
        Err(FenceError::NoClosing) => return Err(faults::no_closing_fence(file)),
    };
    let root = yaml::parse(parts.header, parts.first_line)?;
    if !root.is_map() {
        return Err(faults::not_a_mapping(&root));
    }
    if let Some((key, _)) = root.pairs().iter().find(|(key, _)| key.text().is_none()) {
        let cause = format!("a top-level key is {}, so no field is read", key.shape());
        return Err(Fault::at(Position::line(key.line), cause, "quote that key"));
    }
    Ok((root, parts.body.trim()))
}
