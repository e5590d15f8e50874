//! Splits a definition or a skill into its frontmatter and its body.

use super::yaml;
use crate::agent::Fault;
use crate::format::Node;
use crate::format::frontmatter::{Closing, FenceRules, Opening};
use crate::fs::File;
use crate::harness::kit::faults;
use crate::harness::kit::fields::Checked;
use crate::text::Position;

const FENCES: FenceRules = FenceRules {
    opening: Opening::Exact,
    closing: Closing::ExactLine,
};

/// The frontmatter as a mapping, and the trimmed body.
pub(super) fn split(file: &File) -> Checked<(Node, &str)> {
    let parts = faults::split(file, FENCES)?;
    let root = yaml::parse(parts.header, parts.first_line, parts.memo)?;
    if !root.is_map() {
        return Err(faults::not_a_mapping(&root));
    }
    for (key, _) in root.pairs() {
        if key.text().is_none() {
            let cause = format!(
                "a top-level key is {}, so Mecatl reads none of the fields",
                key.shape()
            );
            return Err(Fault::at(Position::line(key.line), cause, "quote that key"));
        }
    }
    Ok((root, parts.body.trim()))
}
