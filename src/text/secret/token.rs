//! Tokens in the formats of their issuers, which are listed in `assets/token-formats.json`.

use super::name::is_name_byte;
use crate::text::window::{WINDOW, Window};
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use serde::Deserialize;

use super::value::{Suspicion, is_example, is_placeholder, looks_random};
use super::{Hit, MAX_VALUE_BYTES, Scan};
use crate::text::line_around;

/// No token is shorter than this, so only runs of this length are looked at.
const MIN_RUN_BYTES: usize = 16;

static FORMATS: LazyLock<Formats> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../../assets/token-formats.json"))
        .expect("the embedded token formats are well formed")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Formats {
    tokens: Vec<TokenFormat>,
    addresses: Vec<SecretAddress>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TokenFormat {
    name: String,
    prefixes: Vec<String>,
    /// The least number of characters after the prefix.
    min_length: usize,
    /// Characters that it may hold besides letters, digits, `-` and `_`.
    #[serde(default)]
    also: String,
    /// Whether it has only capitals and digits.
    #[serde(default)]
    upper_case: bool,
    #[serde(default)]
    min_dots: usize,
}

/// An address whose path is itself the credential.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SecretAddress {
    name: String,
    start: String,
}

/// Examines every long run of letters, digits, `-` and `_`.
pub(super) fn find(scan: &mut Scan) {
    let mut from = 0;
    while let Some(run) = next_run(scan.text, from) {
        from = run.end;
        let word = &scan.text[run.clone()];
        // Long words and hyphenated phrases are common, and no issuer makes them.
        if word.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase()) {
            from = from.max(examine(scan, run));
        }
    }
}

/// The next run of at least [`MIN_RUN_BYTES`].
///
/// Each shift doubles the length of the run that a set bit starts: `0111` becomes `0011` and then `0000`.
fn next_run(text: &str, from: usize) -> Option<Range<usize>> {
    // Windows overlap, so that each run's first bytes lie whole in one of them.
    for at in (from..text.len()).step_by(WINDOW - MIN_RUN_BYTES) {
        let window = Window::at(text, at);
        let mut starts =
            window.letters() | window.within(b'0'..=b'9') | window.equal(b'-') | window.equal(b'_');
        for shift in [1, 2, 4, 8] {
            starts &= starts >> shift;
        }
        if starts != 0 {
            let start = at + starts.trailing_zeros() as usize;
            let length = text[start..]
                .bytes()
                .take_while(|&byte| is_name_byte(byte))
                .count();
            return Some(start..start + length);
        }
    }
    None
}

/// Returns the offset up to which the text is dealt with.
fn examine(scan: &mut Scan, mut run: Range<usize>) -> usize {
    let text = scan.text;
    // The letter of an escape such as `\n` is no part of the token.
    if text[..run.start].ends_with('\\') {
        run.start += 1;
    }
    if could_have_prefix(text, run.start)
        && let Some(hit) = FORMATS
            .tokens
            .iter()
            .find_map(|format| format.hit(text, run.start))
    {
        let end = hit.range.end;
        scan.hits.push(hit);
        return end;
    }

    if text[..run.start].ends_with("earer ") {
        let range = super::assignment::word(scan, run.start);
        scan.consider("a bearer token", range, Suspicion::Weak);
    } else if looks_random(&text[run.clone()]) {
        let (before, _) = line_around(text, run.start, MAX_VALUE_BYTES);
        let word = before.rsplit([' ', '"', '\'']).next().unwrap_or(before);
        if let Some(address) = FORMATS
            .addresses
            .iter()
            .find(|address| word.contains(&address.start))
        {
            let credential = (!is_example(&text[run.clone()])).then(|| address.name.clone());
            scan.hits.push(Hit {
                range: run.clone(),
                credential,
            });
        } else if let Some(key) = name_of_argument(before) {
            scan.whole_value(key, run.clone());
        }
    }
    run.end
}

/// Whether any format is worth trying on the run at `start`. For most long names, none is.
fn could_have_prefix(text: &str, start: usize) -> bool {
    static FIRST_BYTES: LazyLock<BTreeSet<[u8; 2]>> = LazyLock::new(|| {
        let prefixes = FORMATS.tokens.iter().flat_map(|format| &format.prefixes);
        prefixes
            .filter_map(|prefix| prefix.as_bytes().first_chunk().copied())
            .collect()
    });
    let first_bytes = text.as_bytes()[start..].first_chunk();
    text[..start].ends_with('.') || first_bytes.is_some_and(|bytes| FIRST_BYTES.contains(bytes))
}

/// The name before a value that no sign joins to it, as in `setenv("TOKEN", "`, `<password>` or `password `.
fn name_of_argument(before: &str) -> Option<&str> {
    let lead = before.trim_end_matches([' ', '\t', '"', '\'', ',', '>', '`']);
    let rest = lead.trim_end_matches(|c: char| c.is_ascii() && is_name_byte(c as u8));
    (lead.len() < before.len()).then_some(&lead[rest.len()..])
}

impl TokenFormat {
    /// The token whose long run starts at `start`. Its prefix stays visible.
    fn hit(&self, text: &str, start: usize) -> Option<Hit> {
        let body_start = self.prefixes.iter().find_map(|prefix| {
            // Comparing the first bytes rules out nearly every prefix, at a fraction of the cost.
            let starts_alike = prefix.as_bytes().first() == text.as_bytes().get(start);
            if starts_alike && text[start..].starts_with(prefix.as_str()) {
                Some(start + prefix.len())
            } else {
                // A prefix that ends with a dot stands before the run.
                (prefix.ends_with('.') && text[..start].ends_with(prefix.as_str())).then_some(start)
            }
        })?;
        let rest = &text[body_start..text.floor_char_boundary(body_start + 32 * MAX_VALUE_BYTES)];
        let after = rest.trim_start_matches(|c: char| {
            c.is_ascii() && (is_name_byte(c as u8) || self.also.contains(c))
        });
        let body = rest[..rest.len() - after.len()].trim_end_matches('.');

        // Other base 64 starts with `eyJ` too, and may be the payload of a command.
        let has_shape = body.len() >= self.min_length
            && body.matches('.').count() >= self.min_dots
            && !(self.upper_case && body.contains(|c: char| c.is_ascii_lowercase() || c == '_'));
        let is_host_or_file = after
            .strip_prefix('.')
            .is_some_and(|ending| ending.starts_with(|c: char| c.is_ascii_lowercase()));
        let is_varied = self.upper_case || body.split(['-', '_', '.']).any(is_generated_part);
        if !has_shape || is_host_or_file || !is_varied {
            return None;
        }
        // A long random token can hold a placeholder's letters by chance, and must still be masked.
        let is_typed = is_placeholder(body);
        if is_typed && !looks_random(body) {
            return None;
        }
        let is_sample = is_typed || is_example(body);
        Some(Hit {
            range: body_start..body_start + body.len(),
            credential: (!is_sample).then(|| self.name.clone()),
        })
    }
}

/// Whether a piece between separators is too long and too mixed to be a word of a name.
fn is_generated_part(part: &str) -> bool {
    let has_digit = part.contains(|c: char| c.is_ascii_digit());
    let has_inner_capital = part.chars().skip(1).any(|c| c.is_ascii_uppercase())
        && part.contains(|c: char| c.is_ascii_lowercase());
    part.len() >= 8 && (has_digit || has_inner_capital)
}

#[cfg(test)]
mod tests {
    use super::next_run;

    #[test]
    fn a_run_is_found_whole_at_any_offset() {
        for offset in 0..150 {
            for length in [15, 16, 17, 100] {
                let text = " ".repeat(offset) + &"aZ0-_".repeat(20)[..length] + "é.";
                let expected = (length >= 16).then_some(offset..offset + length);
                assert_eq!(next_run(&text, 0), expected);
            }
        }
    }
}
