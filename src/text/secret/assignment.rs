//! Values given to a secret's name: `TOKEN=x`, `password: x`, `apiKey = "x"`, `'secret' => 'x'`.

use super::name::is_name_byte;
use std::ops::Range;

use super::name::{Name, names_headers};
use super::reference::scheme_len;
use super::value::Suspicion;
use super::{MAX_VALUE_BYTES, Scan, TextKind, address, headers};
use crate::text::{delimited_len, indent, line_around, range_in};

const MAX_NAME_BYTES: usize = 80;

/// How a value is joined to its name.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Joint {
    /// `NAME=value`, as in a shell or an address.
    Sign,
    /// `name = value`, `name := value` or `name => value`, as in a program.
    SpacedSign,
    Colon,
}

/// Examines the `=` or `:` at `at`. Returns the offset up to which the text is dealt with.
pub(super) fn find(scan: &mut Scan, at: usize) -> usize {
    let text = scan.text;
    if scan.kind == TextKind::Prose && only_ends_a_line(text, at) {
        return at;
    }
    let Some(key) = name_before(text, at) else {
        return at;
    };
    let key_start = range_in(text, key).map_or(at, |range| range.start);
    if names_headers(key) {
        scan.has_secret_name = true;
        if scan.kind == TextKind::Config {
            return headers::find(scan, key_start, at + 1);
        }
    }
    let name = Name::of(key);
    if name == Name::Ordinary {
        address::find_data_source(scan, at);
        return at;
    }
    scan.has_secret_name = true;
    let Some((joint, start)) = joint_at(text, at) else {
        return at;
    };

    // A quote that opens before the name closes after the value, as in `-H "Cookie: a=1; b=2"`.
    let enclosing_quote = text[..key_start]
        .chars()
        .next_back()
        .filter(|c| matches!(c, '"' | '\'') && key_start + key.len() == at && joint != Joint::Sign);
    let in_prose = scan.kind == TextKind::Prose;
    let literal = match (name, in_prose) {
        (Name::Secret, true) => Suspicion::Fair,
        (_, true) => Suspicion::Faint,
        (_, false) => Suspicion::of_literal(name),
    };

    if scan.kind == TextKind::Config && joint == Joint::Colon && starts_entry(text, key_start) {
        let key_indent = indent(line_around(text, key_start, MAX_VALUE_BYTES).0);
        for range in entry_value(text, start, key_indent) {
            scan.consider(key, range, literal);
        }
    } else if let Some(range) = enclosing_quote.and_then(|quote| up_to_quote(scan, start, quote)) {
        let is_header = key.starts_with(char::is_uppercase) || key.contains('-');
        let is_sentence = joint == Joint::Colon && !is_header;
        let suspicion = if is_sentence {
            literal.min(Suspicion::Weak)
        } else {
            literal
        };
        scan.consider(key, range, suspicion);
    } else if let Some(range) = quoted(scan, start) {
        scan.consider(key, range, literal);
    } else {
        let range = word(scan, start);
        let is_expression =
            text[range.end..].starts_with('(') || text[range.clone()].ends_with('[');
        let suspicion = match joint {
            Joint::Sign => literal,
            Joint::Colon if in_prose => literal.min(Suspicion::Weak),
            Joint::Colon | Joint::SpacedSign => literal.min(Suspicion::Fair),
        };
        if !is_expression {
            scan.consider(key, range, suspicion);
        }
    }
    at
}

/// Whether no value follows the colon at `at`, as in the heading of a list. Most colons in prose are such.
fn only_ends_a_line(text: &str, at: usize) -> bool {
    match text.as_bytes()[at..] {
        [b':', b'*', b'*', b'\n', ..] => true,
        [b':', b'\n', next, ..] => next.is_ascii_alphanumeric() || b"-`".contains(&next),
        _ => false,
    }
}

/// The name that the sign or colon at `at` follows, past any closing quote, bracket or type.
///
/// It is `API_KEY` in each of `API_KEY=`, `"API_KEY":`, `env["API_KEY"] =` and `API_KEY: str =`.
fn name_before(text: &str, at: usize) -> Option<&str> {
    let window = &text[text.ceil_char_boundary(at.saturating_sub(MAX_NAME_BYTES))..at];
    let mut lead = window.trim_end_matches([' ', '\t', '\\', '"', '\'', '*', '`', ']']);
    if text.as_bytes()[at] == b'=' {
        const TYPES: &[&str] = &[
            ": str", ": string", ": String", ": &str", ": Final", " string",
        ];
        lead = TYPES
            .iter()
            .find_map(|name| lead.strip_suffix(name))
            .unwrap_or(lead);
    }
    let length = lead
        .bytes()
        .rev()
        .take_while(|&byte| is_name_byte(byte))
        .count();
    let rest = &lead[..lead.len() - length];
    // In `${TOKEN:-x}` and `${TOKEN:?x}` the name is read, not given a value.
    let is_reference =
        rest.ends_with("${") && !text[at..].starts_with(":-") && !text[at..].starts_with(":=");
    Some(&lead[rest.len()..]).filter(|name| !name.is_empty() && !is_reference)
}

/// The joint at `at` and where the value after it starts. A comparison such as `==` is no joint.
fn joint_at(text: &str, at: usize) -> Option<(Joint, usize)> {
    let is_spaced = text[..at].ends_with([' ', '\t']);
    let (joint, length) = match text.as_bytes()[at..] {
        [b'=', b'=', ..] | [b':', b':', ..] => return None,
        [b'=', b'>', ..] => (Joint::SpacedSign, 2),
        [b':', b'=', ..] if is_spaced => (Joint::SpacedSign, 2),
        [b':', b'=' | b'-', ..] => (Joint::Sign, 2),
        [b'=', ..] if is_spaced => (Joint::SpacedSign, 1),
        [b'=', ..] => (Joint::Sign, 1),
        _ => (Joint::Colon, 1),
    };
    let mut rest = &text[at + length..];
    // After `NAME=` a space starts the command.
    if joint != Joint::Sign {
        rest = rest.trim_start_matches([' ', '\t']);
        rest = rest.strip_prefix("** ").unwrap_or(rest);
        // In JSON and in formatted code, a quoted value may stand on the next line.
        let next_line = rest.trim_start_matches(['(', '\r', '\n', ' ', '\t']);
        if next_line.starts_with(['"', '\'']) {
            rest = next_line;
        }
    }
    Some((joint, text.len() - rest.len()))
}

/// The text from `start` to the next `quote` on its line.
fn up_to_quote(scan: &Scan, start: usize, quote: char) -> Option<Range<usize>> {
    const MAX_QUOTED_BYTES: usize = 16 * MAX_VALUE_BYTES;
    let rest = &scan.text[start..scan.text.floor_char_boundary(start + MAX_QUOTED_BYTES)];
    let end = memchr::memchr2(quote as u8, b'\n', rest.as_bytes())?;
    let value = rest[..end].trim_end_matches('\\');
    rest[end..]
        .starts_with(quote)
        .then_some(start..start + value.len())
}

/// The inside of the quoted string that starts at `start`, if one does.
pub(super) fn quoted(scan: &Scan, start: usize) -> Option<Range<usize>> {
    let rest = scan.ahead(start);
    // A backslash escapes the quote inside JSON, and a letter marks a raw or byte string.
    let from_quote = rest.strip_prefix(['\\', 'r', 'b']).unwrap_or(rest);
    let quote = from_quote
        .chars()
        .next()
        .filter(|c| matches!(c, '"' | '\'' | '`'))?;
    if quote == '`' && scan.kind != TextKind::Prose && !scan.text[..start].ends_with(' ') {
        return None;
    }
    let inside = start + rest.len() - from_quote.len() + 1;
    let range = up_to_quote(scan, inside, quote)?;
    // In `echo "token="; run "x"` the first quote closes a string.
    let closes = scan.text[inside..].starts_with([' ', ';', '|', '&', ',', ')']);
    (!closes).then_some(range)
}

/// The one shell word at `start`, with any scheme word such as `Bearer` before it.
pub(super) fn word(scan: &Scan, start: usize) -> Range<usize> {
    let rest = scan.ahead(start);
    let start = start + rest.len() - rest.trim_start_matches(['\\', '"', '\'']).len();
    let rest = scan.ahead(start);
    let scheme = scheme_len(rest);
    let mut length = match rest[scheme..].find(ends_word) {
        Some(length) => scheme + length,
        None => rest.len(),
    };
    // A long run of base 64 is one value to its end. Anything else is cut, so the work stays bounded.
    if length == rest.len() && !rest.trim_end_matches('=').contains(['=', ':']) {
        let further = &scan.text[start + length..];
        length += further.find(ends_word).unwrap_or(further.len());
    }
    let word = scan.text[start..start + length].trim_end_matches([',', ']']);
    let word = if word.contains('{') {
        word
    } else {
        word.trim_end_matches('}')
    };
    start..start + word.len()
}

fn ends_word(c: char) -> bool {
    c.is_whitespace() || "\\\"'`;&|<>()".contains(c)
}

/// Whether the name at `key_start` is the key of a YAML or JSON entry, and not a word in a value.
fn starts_entry(text: &str, key_start: usize) -> bool {
    let (before, _) = line_around(text, key_start, MAX_VALUE_BYTES);
    let lead = before.trim_end_matches(['"', '\'']).trim_end();
    lead.ends_with(['{', ',']) || lead.trim_start_matches([' ', '\t', '-', '#']).is_empty()
}

/// The lines of the value at `start` in a file that does not parse, without quotes.
pub(super) fn entry_value(text: &str, start: usize, key_indent: usize) -> Vec<Range<usize>> {
    let rest = &text[start..text.floor_char_boundary(start + 16 * MAX_VALUE_BYTES)];
    let first = rest.lines().next().unwrap_or(rest);
    let in_brackets = line_around(text, start, MAX_VALUE_BYTES).0.contains('{');
    let mut lines = Vec::new();
    if first.starts_with(['"', '\'']) {
        lines.push(delimited_len(first).map_or(&first[1..], |length| &first[1..length - 1]));
    } else if in_brackets {
        let value = first.split(',').next().unwrap_or(first);
        lines.push(value.trim_end_matches(['}', ']', ' ']));
    } else if !first.starts_with('{') {
        let is_block = first.starts_with(['|', '>']) && first.len() <= 3;
        if !is_block {
            lines.extend(first.split(" #").next());
        }
        for line in rest.lines().skip(1) {
            let is_nested = indent(line) > key_indent || line.trim().is_empty();
            let is_entry = line.contains(": ") || line.trim_end().ends_with(':');
            if !is_nested || (is_entry && !is_block) {
                break;
            }
            lines.push(line.trim_start_matches([' ', '\t', '-']));
        }
    }
    lines
        .into_iter()
        .filter_map(|line| range_in(text, line.trim()))
        .filter(|range| !range.is_empty())
        .collect()
}
