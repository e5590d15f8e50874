//! Small scanners that several formats and harnesses need.

/// The length of the leading spaces and tabs.
pub(crate) fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

/// `text` without a leading byte order mark.
pub(crate) fn without_bom(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}

/// Whether JavaScript takes `c` for white space.
pub(crate) fn is_js_space(c: char) -> bool {
    c == '\u{feff}' || (c.is_whitespace() && c != '\u{85}')
}

/// `text` trimmed as JavaScript trims.
pub(crate) fn js_trim(text: &str) -> &str {
    text.trim_matches(is_js_space)
}

/// The length of the quoted string or bracketed collection that `text` starts with, as YAML reads it.
///
/// It is 7 for `'it''s' x`, and `None` for `[a`, which is never closed, or for a plain word.
pub(crate) fn delimited_len(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut depth: usize = 0;
    let mut quote = None;
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        let previous = if at == 0 { b' ' } else { bytes[at - 1] };
        match (quote, byte) {
            (Some(b'"'), b'\\') => at += 1,
            (Some(b'\''), b'\'') if bytes.get(at + 1) == Some(&b'\'') => at += 1,
            (Some(open), _) if open == byte => quote = None,
            (Some(_), _) => {}
            // A quote inside a word, as in `it's`, opens nothing.
            (None, b'"' | b'\'') if b"[{,: \t\n".contains(&previous) => quote = Some(byte),
            (None, b'[' | b'{') => depth += 1,
            (None, b']' | b'}') => depth = depth.checked_sub(1)?,
            (None, _) if depth == 0 => return None,
            (None, b'#') if previous.is_ascii_whitespace() => {
                at += memchr::memchr(b'\n', &bytes[at..])?;
            }
            (None, _) => {}
        }
        at += 1;
        if depth == 0 && quote.is_none() {
            return Some(at);
        }
    }
    None
}

/// The offsets at which `needle` stands in `text`, whatever the case of its ASCII letters.
pub(crate) fn find_folded<'a>(text: &'a str, needle: &'a str) -> impl Iterator<Item = usize> + 'a {
    let (text, needle) = (text.as_bytes(), needle.as_bytes());
    let first = needle.first().copied().unwrap_or_default();
    let starts = memchr::memchr2_iter(first.to_ascii_lowercase(), first.to_ascii_uppercase(), text);
    starts.filter(move |&at| {
        text.get(at..at + needle.len())
            .is_some_and(|there| there.eq_ignore_ascii_case(needle))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn delimiters_respect_quotes_and_comments() {
        assert_eq!(delimited_len(r#""a\"b" c"#), Some(6));
        assert_eq!(delimited_len("'it''s' c"), Some(7));
        assert_eq!(delimited_len("[it's, ']', # ]\n b] c"), Some(19));
        assert_eq!(delimited_len("[a"), None);
        assert_eq!(delimited_len("a"), None);
    }
}
