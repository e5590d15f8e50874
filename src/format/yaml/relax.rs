//! Gets text through serde_yaml that the harnesses' parsers accept and it does not.
//!
//! A character that it would refuse travels as a private-use character, and is restored in the tree.
//! Every rewrite keeps the number of characters, so positions in the result hold for the original.

use std::borrow::Cow;

use crate::format::{Node, Value};
use crate::text::{hidden, indent};

/// A character's stand-in is this much further on.
const STAND_IN_BASE: u32 = 0x10_0000;
/// Fills out a rewrite that came out shorter, and is removed from the tree.
const FILLER: char = '\u{100000}';

fn needs_stand_in(c: char) -> bool {
    (c.is_control() && !matches!(c, '\0' | '\t' | '\n' | '\r'))
        || matches!(
            c,
            '\u{2028}' | '\u{2029}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}'
        )
}

fn stand_in(c: char) -> char {
    char::from_u32(STAND_IN_BASE + c as u32).unwrap_or(c)
}

/// Replaces the characters that serde_yaml refuses, or takes for line ends.
pub(super) fn disguise(text: &str) -> Cow<'_, str> {
    if !hidden::runs(text).any(|run| text[run.range].contains(needs_stand_in)) {
        return text.into();
    }
    text.chars()
        .map(|c| if needs_stand_in(c) { stand_in(c) } else { c })
        .collect()
}

/// Rewrites the constructs that serde_yaml alone refuses, or returns `None` if there are none.
pub(super) fn rewrite(text: &str) -> Option<String> {
    let mut relaxed = String::with_capacity(text.len());
    let mut follows_block_marker = false;
    for line in text.split_inclusive('\n') {
        relaxed.push_str(&rewrite_line(line, follows_block_marker));
        let without_chomping = line.trim_end().trim_end_matches(['-', '+']);
        follows_block_marker = without_chomping.ends_with(['|', '>']);
    }
    (relaxed != text).then_some(relaxed)
}

fn rewrite_line(line: &str, follows_block_marker: bool) -> String {
    let (lead, rest) = line.split_at(indent(line));
    // A tab that starts the text of a `|` or `>` block.
    if follows_block_marker && lead.starts_with(' ') && lead.contains('\t') {
        return line.replacen('\t', &stand_in('\t').to_string(), 1);
    }
    // Tabs after a list item's dash.
    if rest.starts_with("-\t") {
        return line.replacen('\t', " ", indent(&rest[1..]));
    }
    // A plain value that starts with a comma.
    if let Some((key, value)) = rest.split_once(": ")
        && value.starts_with(',')
        && !key.contains(['{', '['])
    {
        return line.replacen(": ,", &format!(": {}", stand_in(',')), 1);
    }
    // A second document that does not start with dashes.
    if line.trim_end() == "..." {
        return line.replace("...", "---");
    }
    join_surrogates(line)
}

/// Turns the escaped pairs that JSON writers produce, such as `\ud83d\ude00`, into single escapes.
fn join_surrogates(line: &str) -> String {
    const PAIR_LEN: usize = r"\ud83d\ude00".len();
    let mut joined = String::new();
    let mut rest = line;
    while let Some(at) = rest.find("\\u") {
        joined.push_str(&rest[..at]);
        match rest.get(at..at + PAIR_LEN).and_then(decode_pair) {
            Some(c) => {
                joined.push_str(&format!("\\U{:08X}{FILLER}{FILLER}", c as u32));
                rest = &rest[at + PAIR_LEN..];
            }
            None => {
                joined.push_str("\\u");
                rest = &rest[at + 2..];
            }
        }
    }
    joined + rest
}

fn decode_pair(escapes: &str) -> Option<char> {
    let c: char = serde_json::from_str(&format!("\"{escapes}\"")).ok()?;
    (c.len_utf16() == 2).then_some(c)
}

/// Puts the original characters back into a node's text.
pub(super) fn restore(node: &mut Node) {
    if let Value::Text(text) = &mut node.value {
        *text = text
            .chars()
            .filter(|&c| c != FILLER)
            .map(original)
            .collect();
    }
}

fn original(c: char) -> char {
    (c as u32)
        .checked_sub(STAND_IN_BASE)
        .and_then(char::from_u32)
        .filter(|&c| needs_stand_in(c) || matches!(c, '\t' | ','))
        .unwrap_or(c)
}
