//! Agent V's frontmatter: lines of `key: value`, with no syntax errors and no nesting.

use std::borrow::Cow;

use crate::format::frontmatter;
use crate::text::{is_js_space, js_trim};

/// What JavaScript's patterns take for the end of a line, besides LF.
const LINE_ENDS: [char; 3] = ['\r', '\u{2028}', '\u{2029}'];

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
    let (key, rest) = frontmatter::key_line(line)?;
    let value = js_trim(rest);
    (!value.contains(LINE_ENDS)).then_some((key, value))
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
    let mut items = Vec::new();
    for line in below.filter(|line| !js_trim(line).is_empty()) {
        match list_item(line) {
            Some("") => {}
            Some(item) => items.push(item),
            None => break,
        }
    }
    (!items.is_empty()).then_some(items)
}

/// The unquoted text of a line that is a dash, white space and at least one more character.
///
/// So a dash with two spaces is an empty item, while a dash with one is no item.
fn list_item(line: &str) -> Option<&str> {
    let rest = line
        .trim_start_matches(is_js_space)
        .strip_prefix('-')?
        .strip_prefix(is_js_space)?;
    let text = rest.trim_start_matches(is_js_space);
    if rest.is_empty() || rest.ends_with(LINE_ENDS) || text.contains(LINE_ENDS) {
        return None;
    }
    Some(unquote(js_trim(text)))
}
