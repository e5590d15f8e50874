//! Reads the entries of `tools`, which Agent V takes from one line or from a list of dashes.

use super::lines::{OTHER_LINE_ENDS, unquote};
use crate::text::{is_js_space, js_trim};

/// The entries of `tools`, given its value and the frontmatter. `None` leaves the type unrestricted.
pub(super) fn entries<'a>(value: &'a str, header: &'a str) -> Option<Vec<&'a str>> {
    if !value.is_empty() {
        return Some(inline_entries(value));
    }
    let items = dash_entries(header);
    if items.is_empty() { None } else { Some(items) }
}

/// Splits at every comma, even inside brackets or quotes: `[Read, Bash(a, b)]` has three entries.
fn inline_entries(value: &str) -> Vec<&str> {
    let value = value.strip_prefix('[').unwrap_or(value);
    let value = value.strip_suffix(']').unwrap_or(value);
    value
        .split(',')
        .map(|piece| unquote(js_trim(piece)))
        .filter(|piece| !piece.is_empty())
        .collect()
}

/// The items under the first unindented `tools:` line.
fn dash_entries(header: &str) -> Vec<&str> {
    let below_key = header
        .lines()
        .skip_while(|line| line.trim_end_matches(is_js_space) != "tools:")
        .skip(1);
    let mut items = Vec::new();
    for line in below_key {
        if js_trim(line).is_empty() {
            continue;
        }
        // Any other line ends the list, even a comment.
        let Some(item) = dash_item(line) else { break };
        if !item.is_empty() {
            items.push(item);
        }
    }
    items
}

/// The unquoted text of a line that is a dash, white space and at least one more character.
///
/// So a dash with two spaces is an empty item, while a dash with one is no item.
fn dash_item(line: &str) -> Option<&str> {
    let after_dash = line.trim_start_matches(is_js_space).strip_prefix('-')?;
    let rest = after_dash.strip_prefix(is_js_space)?;
    let text = rest.trim_start_matches(is_js_space);
    // Agent V's pattern takes a stray line end for white space before the text, but not as part of it.
    if rest.is_empty() || rest.ends_with(OTHER_LINE_ENDS) || text.contains(OTHER_LINE_ENDS) {
        return None;
    }
    Some(unquote(js_trim(text)))
}

#[cfg(test)]
mod tests {
    use super::entries;

    #[test]
    fn a_value_is_split_at_every_comma() {
        let split = entries("['Read', , Bash(a, b)]", "");
        assert_eq!(split, Some(vec!["Read", "Bash(a", "b)"]));
        assert_eq!(entries("[]", ""), Some(vec![]));
    }

    #[test]
    fn a_dash_list_ends_at_the_first_other_line() {
        for (header, expected) in [
            ("tools:\n- Read\n\n  - 'a, b'", Some(vec!["Read", "a, b"])),
            ("tools:\n- Read\n# note\n- Grep", Some(vec!["Read"])),
            ("tools:\n# note\n- Read", None),
            ("tools:\n-Read", None),
            ("tools:\n  [Read]", None),
            ("a:\n  tools:\n  - Read", None),
        ] {
            assert_eq!(entries("", header), expected, "{header:?}");
        }
    }
}
