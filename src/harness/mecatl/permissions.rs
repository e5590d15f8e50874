//! The shape that the permission rules in a workspace's settings must have.

use super::yaml::{is_collection, mistake};
use crate::format::{Node, ParseError};

/// Mecatl skips a larger file of rules.
pub(super) const MAX_FILE_BYTES: u64 = 256 << 10;

/// The keys of the mapping that holds the rules for the main agent.
pub(super) const MAIN_AGENT: &[&str] = &["permissions"];

/// The keys of the mapping that holds the rules for children.
pub(super) const CHILDREN: &[&str] = &["permissions", "subagent"];

const FIX: &str = "write `allow`, `ask` and `deny` as lists of rules, and remove other keys";

/// Fails if Mecatl skips the whole of a settings file because of what is under `permissions`.
pub(super) fn check(root: &Node) -> Result<(), ParseError> {
    for (key, rules) in pairs_of(root.at(MAIN_AGENT))? {
        if key.text() != Some("subagent") {
            check_rule_list(key, rules)?;
        }
    }
    for (key, rules) in pairs_of(root.at(CHILDREN))? {
        check_rule_list(key, rules)?;
    }
    Ok(())
}

fn pairs_of(section: &Node) -> Result<&[(Node, Node)], ParseError> {
    if !section.is_null() && !section.is_map() {
        return Err(mistake(section, "the permissions are not a mapping", FIX));
    }
    Ok(section.pairs())
}

fn check_rule_list(key: &Node, rules: &Node) -> Result<(), ParseError> {
    if !matches!(key.text(), Some("allow" | "ask" | "deny")) {
        let cause = "a key under `permissions` is not one that Mecatl knows";
        return Err(mistake(key, cause, FIX));
    }
    let is_flat_list = rules.is_list() && !rules.items().iter().any(is_collection);
    if !is_flat_list && !rules.is_null() {
        return Err(mistake(rules, "the rules are not a list of text", FIX));
    }
    Ok(())
}
