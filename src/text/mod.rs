//! Text that muster did not write, and the only ways that it gets out: masked and escaped.

mod foreign;
pub mod hidden;
pub mod secret;
mod suggest;

pub use foreign::{SafeText, Secret, Untrusted};
pub use suggest::{loose_key, nearest};

use std::borrow::Cow;

/// A message: fixed words, or words built around a value.
pub type Message = Cow<'static, str>;

/// A place in a file. Both count from 1, and columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Position {
    pub const START: Self = Self::line(1);

    pub const fn line(line: usize) -> Self {
        Self { line, column: 1 }
    }

    pub fn of(text: &str, offset: usize) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let line_start = before.rfind('\n').map_or(0, |at| at + 1);
        Self {
            line: 1 + count_lines(before),
            column: 1 + before[line_start..].chars().count(),
        }
    }
}

impl std::fmt::Display for Position {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.line, self.column)
    }
}

/// The number of line feeds in `text`.
pub fn count_lines(text: &str) -> usize {
    memchr::memchr_iter(b'\n', text.as_bytes()).count()
}

/// Where a 1-based line starts, or the end of a shorter text.
pub fn line_offset(text: &str, line: usize) -> usize {
    line.checked_sub(2).map_or(0, |feeds| {
        memchr::memchr_iter(b'\n', text.as_bytes())
            .nth(feeds)
            .map_or(text.len(), |at| at + 1)
    })
}

/// The line that holds `offset`, split there. Neither half is longer than `reach` bytes.
pub fn line_around(text: &str, offset: usize, reach: usize) -> (&str, &str) {
    let before = &text[text.ceil_char_boundary(offset.saturating_sub(reach))..offset];
    let after = &text[offset..text.floor_char_boundary(offset.saturating_add(reach))];
    (
        before.rsplit('\n').next().unwrap_or(before),
        after.split('\n').next().unwrap_or(after),
    )
}

/// The byte range that `part`, a slice of `whole`, covers.
pub fn range_in(whole: &str, part: &str) -> Option<std::ops::Range<usize>> {
    let start = (part.as_ptr() as usize).checked_sub(whole.as_ptr() as usize)?;
    (start + part.len() <= whole.len()).then(|| start..start + part.len())
}

/// The length of the leading spaces and tabs.
pub fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

pub fn without_bom(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}

/// White space as JavaScript sees it.
pub fn is_js_space(c: char) -> bool {
    c == '\u{feff}' || (c.is_whitespace() && c != '\u{85}')
}

pub fn js_trim(text: &str) -> &str {
    text.trim_matches(is_js_space)
}

/// The length of the quoted string or bracketed collection that `text` starts with.
pub fn delimited_len(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let (mut depth, mut quote, mut at) = (0_usize, None, 0);
    while let Some(&byte) = bytes.get(at) {
        match (quote, byte) {
            (Some(b'"'), b'\\') => at += 1,
            (Some(b'\''), b'\'') if bytes.get(at + 1) == Some(&b'\'') => at += 1,
            (Some(open), _) if open == byte => quote = None,
            (Some(_), _) => {}
            (None, b'"' | b'\'') if at == 0 || b"[{,: \t\n".contains(&bytes[at - 1]) => {
                quote = Some(byte)
            }
            (None, b'[' | b'{') => depth += 1,
            (None, b']' | b'}') => depth = depth.checked_sub(1)?,
            (None, b'#') if at > 0 && bytes[at - 1].is_ascii_whitespace() => {
                at += memchr::memchr(b'\n', &bytes[at..])?
            }
            (None, _) if depth == 0 => return None,
            (None, _) => {}
        }
        at += 1;
        if depth == 0 && quote.is_none() {
            return Some(at);
        }
    }
    None
}

/// `1 file`, `2 files`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first `most` items joined by commas, then how many more there are.
pub fn listed<T: std::fmt::Display>(items: impl IntoIterator<Item = T>, max: usize) -> String {
    let mut items = items.into_iter();
    let shown: Vec<String> = items
        .by_ref()
        .take(max)
        .map(|item| item.to_string())
        .collect();
    match (shown.is_empty(), items.count()) {
        (true, _) => "none".to_owned(),
        (false, 0) => shown.join(", "),
        (false, more) => format!("{} and {more} more", shown.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters() {
        assert_eq!(Position::of("a\néé x", 7), Position { line: 2, column: 4 });
    }

    #[test]
    fn delimiters_respect_quotes_and_comments() {
        assert_eq!(delimited_len(r#""a\"b" c"#), Some(6));
        assert_eq!(delimited_len("'it''s' c"), Some(7));
        assert_eq!(delimited_len("[it's, ']', # ]\n b] c"), Some(19));
        assert_eq!(delimited_len("[a"), None);
        assert_eq!(delimited_len("a"), None);
    }
}
