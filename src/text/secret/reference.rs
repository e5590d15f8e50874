//! References to variables inside a value, and the literal text around them.

use std::ops::Range;

use crate::text::range_in;

/// A `$NAME` or `${NAME}`.
pub(super) struct Reference<'a> {
    /// The part that is syntax. The default in `${NAME:-default}` is not.
    pub range: Range<usize>,
    pub name: &'a str,
}

/// Every reference in `text`.
pub(super) fn references(text: &str) -> impl Iterator<Item = Reference<'_>> {
    memchr::memchr_iter(b'$', text.as_bytes()).filter_map(|at| reference_at(text, at))
}

fn reference_at(text: &str, at: usize) -> Option<Reference<'_>> {
    const MAX_MESSAGE_BYTES: usize = 200;
    let after_sign = &text[at + 1..];
    let braced = ["{env:", "{input:", "{"]
        .into_iter()
        .find_map(|opening| after_sign.strip_prefix(opening));
    let from_name = braced.unwrap_or(after_sign);
    let after_name = from_name.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    let name = &from_name[..from_name.len() - after_name.len()];

    let closer_len = if braced.is_none() {
        // `pa$sword` is a password, and so is `$2b$10$…`.
        let starts_word = at == 0
            || text[..at].ends_with(|c: char| c.is_whitespace() || "=:\"'/?&,(-_.;|`".contains(c));
        if !starts_word || !name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
            return None;
        }
        0
    } else if name.is_empty() {
        return None;
    } else if after_name.starts_with(":-") || after_name.starts_with(":=") {
        2
    } else {
        // The rest, such as the message in `${NAME:?message}`, is syntax up to the brace.
        let rest = after_name.bytes().take(MAX_MESSAGE_BYTES);
        rest.into_iter()
            .position(|byte| byte == b'}')
            .map_or(0, |at| at + 1)
    };
    Some(Reference {
        range: at..text.len() - after_name.len() + closer_len,
        name,
    })
}

/// Every `{env:NAME}` and `{file:PATH}`. Each says where a secret is kept, and is none itself.
///
/// Few harnesses replace them, so they do not count among the [`variables`].
fn placeholders(text: &str) -> impl Iterator<Item = Range<usize>> {
    const MAX_BYTES: usize = 300;
    memchr::memchr_iter(b'{', text.as_bytes()).filter_map(|at| {
        let rest = &text[at..];
        if !rest.starts_with("{env:") && !rest.starts_with("{file:") {
            return None;
        }
        // `${env:NAME:-default}` is a reference, and its default may be a secret.
        if text[..at].ends_with('$') {
            return None;
        }
        let length = rest.bytes().take(MAX_BYTES).position(|byte| byte == b'}')?;
        Some(at..at + length + 1)
    })
}

/// The names of the variables that `text` refers to.
pub(crate) fn variables(text: &str) -> impl Iterator<Item = &str> {
    references(text).map(|reference| reference.name)
}

/// The length of a leading `Bearer ` or the like.
pub(super) fn scheme_len(value: &str) -> usize {
    const SCHEMES: &[&str] = &[
        "bearer", "basic", "token", "apikey", "api-key", "key", "bot", "digest", "oauth", "jwt",
        "ssws",
    ];
    let word = value.split([' ', ':']).next().unwrap_or(value);
    if !SCHEMES
        .iter()
        .any(|scheme| word.eq_ignore_ascii_case(scheme))
    {
        return 0;
    }
    value.len() - value[word.len()..].trim_start_matches([' ', ':']).len()
}

/// The parts of a value that are neither its scheme word nor a reference.
///
/// For `Bearer ${TOKEN:-abc}` that is `abc`, and `Bearer $TOKEN` has none.
pub(super) fn literal_parts(value: &str) -> Vec<Range<usize>> {
    let mut parts = Vec::new();
    let mut from = scheme_len(value);
    let mut follows_reference = false;
    let end = value.len()..value.len();
    let mut syntaxes: Vec<_> = references(value).map(|reference| reference.range).collect();
    syntaxes.extend(placeholders(value));
    syntaxes.sort_by_key(|syntax| syntax.start);
    for syntax in syntaxes.into_iter().chain([end]) {
        let mut part = value[from.min(syntax.start)..syntax.start].trim_matches([' ', ':']);
        if follows_reference {
            part = part.trim_end_matches('}');
        }
        if !part.is_empty() {
            parts.extend(range_in(value, part));
        }
        from = from.max(syntax.end);
        follows_reference = true;
    }
    parts
}

/// Whether a value holds more than a scheme word and references.
pub(crate) fn has_literal(value: &str) -> bool {
    !literal_parts(value).is_empty()
}
