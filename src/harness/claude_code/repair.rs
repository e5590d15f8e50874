//! The repair that Claude Code makes to a header that is not valid YAML.
//!
//! It quotes every top-level value that holds a special character, the innocent ones too.

use super::yaml;
use crate::format::{Node, ParseError};
use crate::text::is_js_space;

/// A value that holds one of these is quoted.
const SPECIAL: [char; 13] = [
    '!', '#', '%', '&', '*', '>', '@', '[', ']', '`', '{', '|', '}',
];

/// The tree of `header` after the repair.
pub(super) fn parse_repaired(header: &str, first_line: usize) -> Result<Node, ParseError> {
    let outcome = yaml::parse(&repair(header), first_line, None);
    // The repair passes over a line that ends in CR. Such lines get one more, warier, try.
    if matches!(outcome, Err(ParseError::Syntax(_))) && header.contains("\r\n") {
        let with_line_feeds = header.replace("\r\n", "\n");
        if !with_line_feeds.split('\n').any(would_hide_syntax) {
            return yaml::parse(&repair(&with_line_feeds), first_line, None);
        }
    }
    outcome
}

/// Turns leading tabs into spaces, and quotes values: `description: Use when: x` becomes
/// `description: 'Use when: x'`.
fn repair(header: &str) -> String {
    let mut repaired = String::with_capacity(header.len() + 16);
    for line in header.split_terminator('\n') {
        if let Some((key, value)) = field_to_quote(line) {
            repaired.push_str(key);
            repaired.push_str(": '");
            repaired.push_str(&value.replace('\'', "''"));
            repaired.push('\'');
        } else {
            let after_tabs = line.trim_start_matches('\t');
            let tab_count = line.len() - after_tabs.len();
            repaired.push_str(&"  ".repeat(tab_count));
            repaired.push_str(after_tabs);
        }
        repaired.push('\n');
    }
    repaired
}

/// The key and value of a line whose value the repair quotes.
fn field_to_quote(line: &str) -> Option<(&str, &str)> {
    let (key, rest) = line.split_once(':')?;
    if !is_plain_key(key) || !rest.starts_with(is_js_space) {
        return None;
    }
    // To JavaScript these end a line, so the value does not reach the end of this one.
    if rest.contains(['\r', '\u{2028}', '\u{2029}']) {
        return None;
    }
    let value = rest.trim_start_matches(is_js_space);
    needs_quoting(value).then_some((key, value))
}

fn is_plain_key(key: &str) -> bool {
    !key.is_empty()
        && key
            .bytes()
            .all(|byte| byte.is_ascii_alphabetic() || matches!(byte, b'_' | b'-'))
}

fn needs_quoting(value: &str) -> bool {
    if !value.contains(": ") && !value.contains(SPECIAL) {
        return false;
    }
    for quote in ['"', '\''] {
        if value.starts_with(quote) && value.ends_with(quote) {
            return false;
        }
    }
    let is_valid_alone = value.starts_with(['"', '\'', '['])
        && yaml::parse(&format!("key: {value}"), 1, None).is_ok();
    !is_valid_alone
}

/// Whether the repair would quote a value on this line that may have been meant as YAML.
///
/// `a: b` and `**bold**` can only be prose. `[a`, `*alias` and `a # note` could be syntax.
fn would_hide_syntax(line: &str) -> bool {
    let Some((_, value)) = field_to_quote(line) else {
        return false;
    };
    let is_alias = value.strip_prefix('*').is_some_and(|name| {
        name.starts_with(|c: char| c.is_ascii_alphanumeric() || "_-".contains(c))
    });
    let has_comment = value
        .match_indices('#')
        .any(|(at, _)| value[..at].ends_with(is_js_space));
    let is_open_list = value.starts_with('[') && !value.trim_end().ends_with(']');
    // The repair drops white space such as U+00A0, which YAML counts as part of the value.
    let before_value = &line[..line.len() - value.len()];
    let loses_space = !before_value.is_ascii() && !value.contains(": ");
    let has_indicator = value.starts_with(['"', '\'', '{', '&', '!', '|', '>', '#']);
    is_alias || has_comment || is_open_list || loses_space || has_indicator
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_top_level_values_with_special_characters_are_quoted() {
        for (line, repaired) in [
            ("a: plain words", "a: plain words"),
            ("a: when: it's late", "a: 'when: it''s late'"),
            ("a: Read # Bash", "a: 'Read # Bash'"),
            ("a: |", "a: '|'"),
            ("a: [b, c] # note", "a: [b, c] # note"),
            ("a: \"b\" and \"@c\"", "a: \"b\" and \"@c\""),
            ("a1: b: c", "a1: b: c"),
            ("\ta: b: c", "  a: b: c"),
        ] {
            assert_eq!(repair(line), format!("{repaired}\n"));
        }
    }

    #[test]
    fn with_crlf_only_prose_is_repaired() {
        for (header, loads) in [
            ("a: b: c\r\n", true),
            ("a: @b\r\n", true),
            ("a: [b\r\n", false),
            ("a: b: c\r\nd: e # note\r\n", false),
        ] {
            assert_eq!(parse_repaired(header, 2).is_ok(), loads, "{header:?}");
        }
    }
}
