//! Agent V's frontmatter: lines of `key: value`, with no syntax errors and no nesting.

use std::borrow::Cow;

use crate::text::{is_js_space, js_trim};

pub struct Field<'a> {
    pub key: &'a str,
    pub value: Cow<'a, str>,
    pub line: usize,
    pub is_nested: bool,
}

/// Every key line in order. `first_line` is the number of the header's first line in its file.
pub fn fields(header: &str, first_line: usize) -> Vec<Field<'_>> {
    let mut fields = Vec::new();
    let mut in_metadata = false;
    let mut lines = header.lines().zip(first_line..).peekable();
    while let Some((text, line)) = lines.next() {
        let trimmed = js_trim(text);
        if trimmed.is_empty() || trimmed.starts_with('#') {
            continue;
        }
        let is_nested = text.starts_with(is_js_space);
        if in_metadata
            && text
                .strip_prefix("  ")
                .or(text.strip_prefix('\t'))
                .and_then(key_line)
                .is_some()
        {
            continue;
        }
        in_metadata &= is_nested;
        let Some((key, value)) = key_line(trimmed) else {
            continue;
        };
        let value = match value {
            "" if key == "metadata" => {
                in_metadata = true;
                "".into()
            }
            _ if key == "metadata" && value.starts_with('{') => continue,
            marker => {
                in_metadata = false;
                if matches!(marker, ">" | ">-" | "|" | "|-") {
                    let continues = |(text, _): &(&str, usize)| {
                        text.is_empty() || text.starts_with(is_js_space)
                    };
                    let block: Vec<&str> = std::iter::from_fn(|| lines.next_if(continues))
                        .map(|(text, _)| text)
                        .collect();
                    block_value(&block, marker.starts_with('>')).into()
                } else {
                    unquote(value).into()
                }
            }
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

fn key_line(line: &str) -> Option<(&str, &str)> {
    let (key, rest) = line.split_once(':')?;
    let is_key = !key.is_empty()
        && key
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'));
    (is_key && !js_trim(rest).contains(['\r', '\u{2028}', '\u{2029}']))
        .then(|| (key, js_trim(rest)))
}

fn block_value(lines: &[&str], folded: bool) -> String {
    let first = lines.iter().find(|line| !js_trim(line).is_empty());
    let indent = first.map_or(0, |line| {
        line.chars().take_while(|&c| is_js_space(c)).count()
    });
    let cut = lines.iter().map(|line| {
        line.char_indices()
            .nth(indent)
            .map_or("", |(at, _)| line[at..].trim_end_matches(is_js_space))
    });
    let joined = match folded {
        true => cut
            .flat_map(|line| line.split([' ', '\t']))
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
            .join(" "),
        false => cut.collect::<Vec<_>>().join("\n"),
    };
    js_trim(&joined).to_owned()
}

/// One quote off each end, whether or not they match.
pub fn unquote(value: &str) -> &str {
    let value = value.strip_prefix(['"', '\'']).unwrap_or(value);
    js_trim(value.strip_suffix(['"', '\'']).unwrap_or(value))
}

/// The entries of `tools`, from its value or else from the dash lines under it. `None` leaves the type unrestricted.
pub fn tool_entries<'a>(header: &'a str, value: &'a str) -> Option<Vec<&'a str>> {
    if !value.is_empty() {
        let value = value.strip_prefix('[').unwrap_or(value);
        let pieces = value.strip_suffix(']').unwrap_or(value).split(',');
        return Some(
            pieces
                .map(|piece| unquote(js_trim(piece)))
                .filter(|piece| !piece.is_empty())
                .collect(),
        );
    }
    let below = header
        .lines()
        .skip_while(|line| line.trim_end_matches(is_js_space) != "tools:")
        .skip(1);
    let item = |line: &'a str| {
        line.strip_prefix('-')
            .filter(|text| text.starts_with(is_js_space))
            .map(|text| unquote(js_trim(text)))
    };
    let items: Vec<&str> = below
        .map(js_trim)
        .filter(|line| !line.is_empty())
        .map_while(item)
        .collect();
    (!items.is_empty()).then_some(items)
}
