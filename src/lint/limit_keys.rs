//! Keys that a reader takes for a limit on the child, in the spellings that people write.
//!
//! These describe authors and not harnesses: the same file is often written for several products.

use crate::text::loose_key;

/// The values for which a key looks like a limit.
enum Values {
    /// Any but an empty list.
    Any,
    OneOf(&'static [&'static str]),
    Containing(&'static str),
}

/// Keys and `OneOf` values are in lower case, without separators.
const LIMITS: &[(&str, Values)] = &[
    ("tools", Values::Any),
    ("allowedtools", Values::Any),
    ("disallowedtools", Values::Any),
    ("deniedtools", Values::Any),
    ("maxturns", Values::Any),
    ("maxtoolcalls", Values::Any),
    ("permissionmode", Values::OneOf(&["plan", "dontask"])),
    ("readonly", Values::OneOf(&["true"])),
    ("disabled", Values::OneOf(&["true"])),
    ("hooks", Values::Containing("PreToolUse")),
];

/// The tools that authors deny together when they mean that an agent may not change files.
pub(super) const EDITING_TOOLS: [&str; 2] = ["Write", "Edit"];

/// Whether a key looks like a limit with some value. Most do not, and then the value need not be fetched.
pub(super) fn could_be_limit(key: &str) -> bool {
    let key = loose_key(key);
    LIMITS.iter().any(|(name, _)| *name == key)
}

/// Whether `key: value` looks like a limit on the child.
pub(super) fn looks_like_limit(key: &str, value: &str) -> bool {
    let key = loose_key(key);
    let value = value.trim_matches(['"', '\'']);
    match LIMITS.iter().find(|(name, _)| *name == key) {
        None => false,
        Some((_, Values::Any)) => value != "[]",
        Some((_, Values::OneOf(values))) => values.contains(&loose_key(value).as_str()),
        Some((_, Values::Containing(word))) => value.contains(word),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_depends_on_its_value() {
        for (key, value, is_limit) in [
            ("allowed-tools", "Read", true),
            ("disallowedTools", "[]", false),
            ("permission_mode", "'dontAsk'", true),
            ("permissionMode", "acceptEdits", false),
            ("read_only", "false", false),
            ("hooks", "\n  PreToolUse: []", true),
            ("hooks", "\n  Stop: []", false),
            ("color", "red", false),
        ] {
            assert_eq!(looks_like_limit(key, value), is_limit, "{key}: {value}");
        }
    }
}
