//! Private keys in PEM or PGP armour, however they are quoted.

use super::{Hit, Scan};
use crate::text::range_in;

const MAX_KEY_BYTES: usize = 32 << 10;
/// Every line of a key but its last is at least this long. A line of words is never so long unbroken.
const MIN_LINE_BYTES: usize = 40;
const ARMOUR_HEADERS: &[&str] = &[
    "Proc-Type:",
    "DEK-Info:",
    "Version:",
    "Comment:",
    "Charset:",
];

/// Masks the key whose `-----BEGIN` line may start at `at`.
///
/// Its lines may be raw, quoted one by one in a program, in a Markdown quote, or joined by `\n`.
/// Masking stops at the first line that is not key material, so it cannot hide a command.
pub(super) fn find(scan: &mut Scan, at: usize) {
    let Some(label) = scan.ahead(at).strip_prefix("-----BEGIN ") else {
        return;
    };
    let Some((label, _)) = label
        .split_once("-----")
        .filter(|(label, _)| label.contains("PRIVATE KEY"))
    else {
        return;
    };
    let start = at + "-----BEGIN ".len() + label.len() + "-----".len();
    let text = scan.text;
    let rest = &text[start..text.floor_char_boundary(start + MAX_KEY_BYTES)];
    let rest = rest.split("-----").next().unwrap_or(rest);

    let mut has_started = false;
    for line in rest.lines().flat_map(|line| line.split("\\n")) {
        let line = line.trim_end_matches("\\r").trim_matches(is_decoration);
        if ARMOUR_HEADERS.iter().any(|name| line.starts_with(name)) {
            continue;
        }
        // A lone `+` joins two strings in a program.
        let words: Vec<&str> = line
            .split(is_decoration)
            .filter(|word| !matches!(*word, "" | "+"))
            .collect();
        for (index, word) in words.iter().enumerate() {
            let is_full = word.len() >= MIN_LINE_BYTES;
            let is_tail = has_started && index + 1 == words.len();
            if !word.chars().all(is_base64) || !(is_full || is_tail) {
                return;
            }
            let Some(range) = range_in(text, word) else {
                return;
            };
            // One key is one finding, though each of its lines is masked apart.
            let credential = (!has_started).then(|| "a private key".to_owned());
            scan.hits.push(Hit { range, credential });
            has_started = true;
            if !is_full && !word.ends_with('=') {
                return;
            }
        }
    }
}

fn is_decoration(c: char) -> bool {
    c.is_whitespace() || "\"'`>#*,;\\".contains(c)
}

fn is_base64(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '+' | '/' | '=')
}
