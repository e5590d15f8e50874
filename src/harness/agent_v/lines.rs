//! Agent V's frontmatter, which is not YAML: lines of `key: value`, with no syntax errors and no nesting.

use std::borrow::Cow;

use crate::format::frontmatter::{self, Split};
use crate::text::{count_lines, is_js_space, js_trim};

/// What JavaScript's patterns take for the end of a line, besides LF.
pub(super) const OTHER_LINE_ENDS: [char; 3] = ['\r', '\u{2028}', '\u{2029}'];

/// The frontmatter of one file.
pub(super) struct Header<'a> {
    /// All that stands between the fences, trimmed.
    pub text: &'a str,
    /// The line of the file on which `text` starts.
    pub first_line: usize,
    /// Every key line, in order.
    pub fields: Vec<Field<'a>>,
}

/// One key with its value, which is always text.
pub(super) struct Field<'a> {
    pub key: &'a str,
    pub value: Cow<'a, str>,
    pub line: usize,
    /// Whether its line is indented. Agent V reads it as a top-level key all the same.
    pub is_nested: bool,
}

impl<'a> Header<'a> {
    /// Reads the text between a file's fences. This never fails: a line that is no key line is skipped.
    pub(super) fn parse(split: &Split<'a>) -> Self {
        let padding = split.header.len() - split.header.trim_start_matches(is_js_space).len();
        let first_line = split.first_line + count_lines(&split.header[..padding]);
        let text = js_trim(split.header);
        Self {
            text,
            first_line,
            fields: read_fields(text, first_line),
        }
    }

    /// The field that counts for a key, which is the last.
    pub(super) fn last(&self, key: &str) -> Option<&Field<'a>> {
        self.fields.iter().rfind(|field| field.key == key)
    }

    /// As [`Header::last`], but an empty value counts as absent.
    pub(super) fn filled(&self, key: &str) -> Option<&Field<'a>> {
        self.last(key).filter(|field| !field.value.is_empty())
    }
}

/// The key lines of `header`. Indentation hides a key only directly under `metadata:`.
///
/// ```text
/// name: a        a field
/// metadata:      a field, with no value
///   name: b      skipped
/// hooks:         a field, with no value
///   name: c      a field, so the type is named `c`
/// ```
fn read_fields(header: &str, first_line: usize) -> Vec<Field<'_>> {
    let lines: Vec<&str> = header.lines().collect();
    let mut fields = Vec::new();
    let mut is_in_metadata = false;
    let mut next = 0;
    while let Some(&text) = lines.get(next) {
        let line = first_line + next;
        next += 1;

        let trimmed = js_trim(text);
        if trimmed.is_empty() || trimmed.starts_with('#') {
            continue;
        }
        if is_in_metadata && is_metadata_entry(text) {
            continue;
        }
        let is_nested = text.starts_with(is_js_space);
        if !is_nested {
            is_in_metadata = false;
        }
        let Some((key, written)) = key_line(trimmed) else {
            continue;
        };
        if key == "metadata" && written.starts_with('{') {
            continue;
        }
        is_in_metadata = key == "metadata" && written.is_empty();

        let value = match BlockStyle::of_marker(written) {
            Some(style) => {
                let block = leading_block(&lines[next..]);
                next += block.len();
                Cow::Owned(block_value(block, style))
            }
            None => Cow::Borrowed(unquote(written)),
        };
        fields.push(Field {
            key,
            value,
            line,
            is_nested,
        });
    }
    fields
}

/// Whether a line is a key line that is indented by exactly two spaces or one tab.
fn is_metadata_entry(line: &str) -> bool {
    let unindented = line.strip_prefix("  ").or(line.strip_prefix('\t'));
    unindented.and_then(key_line).is_some()
}

/// The key and the trimmed value of a line that starts with a key and a colon.
fn key_line(line: &str) -> Option<(&str, &str)> {
    let (key, rest) = frontmatter::key_line(line)?;
    let value = js_trim(rest);
    if value.contains(OTHER_LINE_ENDS) {
        return None;
    }
    Some((key, value))
}

/// Takes one quote off each end, whether or not they match, and trims what is left.
pub(super) fn unquote(value: &str) -> &str {
    let value = value.strip_prefix(['"', '\'']).unwrap_or(value);
    let value = value.strip_suffix(['"', '\'']).unwrap_or(value);
    js_trim(value)
}

/// How the lines of a value that spans several are joined.
#[derive(Clone, Copy)]
enum BlockStyle {
    /// With single spaces.
    Folded,
    /// With line feeds.
    Literal,
}

impl BlockStyle {
    /// YAML's other markers, such as `|+` and `>2`, are ordinary values to Agent V.
    fn of_marker(value: &str) -> Option<Self> {
        match value {
            ">" | ">-" => Some(Self::Folded),
            "|" | "|-" => Some(Self::Literal),
            _ => None,
        }
    }
}

/// The empty and indented lines that `lines` starts with.
fn leading_block<'l, 'a>(lines: &'l [&'a str]) -> &'l [&'a str] {
    let length = lines
        .iter()
        .take_while(|line| line.is_empty() || line.starts_with(is_js_space))
        .count();
    &lines[..length]
}

/// Joins the lines of a block, after cutting the first line's indentation from each.
///
/// The cut goes by count, so a line that is indented less loses text: `"    ab"` and `"  cdef"` give `ab` and `ef`.
fn block_value(block: &[&str], style: BlockStyle) -> String {
    let indent = match block.iter().find(|line| !js_trim(line).is_empty()) {
        Some(first) => first.chars().take_while(|&c| is_js_space(c)).count(),
        None => 0,
    };
    let mut lines = Vec::new();
    for line in block {
        lines.push(skip_characters(line, indent).trim_end_matches(is_js_space));
    }
    let joined = match style {
        BlockStyle::Literal => lines.join("\n"),
        BlockStyle::Folded => {
            let pieces = lines.iter().flat_map(|line| line.split([' ', '\t']));
            let words: Vec<&str> = pieces.filter(|piece| !piece.is_empty()).collect();
            words.join(" ")
        }
    };
    js_trim(&joined).to_owned()
}

fn skip_characters(text: &str, count: usize) -> &str {
    match text.char_indices().nth(count) {
        Some((offset, _)) => &text[offset..],
        None => "",
    }
}

#[cfg(test)]
mod tests {
    use super::read_fields;

    #[test]
    fn the_last_key_line_that_is_read_gives_the_value() {
        for (header, expected) in [
            ("name:a: b # c", "a: b # c"),
            ("name: \"a'", "a"),
            ("name: a\nname : b\n- name: c", "a"),
            ("name: a\nname: b\rc", "a"),
            ("name: a\nhooks:\n  name: b", "b"),
            ("name: a\nmetadata:\n  name: b\n\tname: c", "a"),
            ("name: a\nmetadata:\n    name: b", "b"),
            ("name: a\nmetadata:\nprose\n  name: b", "b"),
            ("name: >-\n  a   b\n\n  name: c\nother: d", "a b name: c"),
            ("name: |\n    ab\n  cdef", "ab\nef"),
            ("name: |+\n  a", "|+"),
        ] {
            let fields = read_fields(header, 1);
            let name = fields.iter().rfind(|field| field.key == "name").unwrap();
            assert_eq!(name.value, expected, "{header:?}");
        }
    }
}
