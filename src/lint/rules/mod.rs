//! Every rule, each in its own file.

mod call_fails;
pub(crate) mod content_changed;
mod dead_hook;
pub(crate) mod displaces_agent;
mod field_ignored;
mod fragile_yaml;
mod git_command;
pub(crate) mod hidden_text;
mod hook_command;
pub(crate) mod invalid_definition;
mod invalid_settings;
mod lookalike_name;
mod mcp_command;
mod mcp_endpoint;
mod missing_reference;
mod model_fallback;
mod no_tools;
mod not_read;
pub(crate) mod permission_loosened;
mod restriction_ignored;
mod roster_size;
mod secret_literal;
mod settings_override;
mod shadowed;
mod shared;
mod skill_command;
mod symlink_escape;
mod tool_dropped;
mod truncated;
pub(crate) mod unchecked;
mod unknown_agent;
mod untrusted;

use super::rule::Rule;

/// In the order in which reports list them.
pub static ALL: &[&Rule] = &[
    &hook_command::RULE,
    &mcp_command::RULE,
    &skill_command::RULE,
    &git_command::RULE,
    &mcp_endpoint::RULE,
    &settings_override::RULE,
    &permission_loosened::RULE,
    &displaces_agent::RULE,
    &lookalike_name::RULE,
    &hidden_text::RULE,
    &symlink_escape::RULE,
    &secret_literal::RULE,
    &unchecked::RULE,
    &content_changed::RULE,
    &invalid_definition::RULE,
    &invalid_settings::RULE,
    &call_fails::RULE,
    &dead_hook::RULE,
    &unknown_agent::RULE,
    &no_tools::RULE,
    &restriction_ignored::RULE,
    &shadowed::RULE,
    &untrusted::RULE,
    &not_read::RULE,
    &tool_dropped::RULE,
    &missing_reference::RULE,
    &truncated::RULE,
    &model_fallback::RULE,
    &field_ignored::RULE,
    &fragile_yaml::RULE,
    &roster_size::RULE,
];

/// The rule that has this id.
pub(crate) fn named(id: &str) -> Option<&'static Rule> {
    ALL.iter().copied().find(|rule| rule.id == id)
}

/// A rule's index in [`ALL`].
pub(crate) fn rank(rule: &Rule) -> usize {
    ALL.iter()
        .position(|known| *known == rule)
        .unwrap_or_default()
}

/// Whether a rule's messages and values may repeat what a file says.
pub(crate) fn quotes_its_file(rule: &Rule) -> bool {
    rule.section().is_some() && *rule != symlink_escape::RULE
}
