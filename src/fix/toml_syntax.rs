//! Edits that may make a TOML definition parse: quotes, backslashes and repeated lines.

use std::collections::HashSet;

use super::edit::Edited;
use crate::format::Format;
use crate::text::without_bom;

const BASIC: &str = "\"\"\"";
const LITERAL: &str = "'''";

/// `text` with the slips in its top-level keys repaired, or `None` if that does not make it parse.
///
/// A `key = value` that parses by itself is kept byte for byte, and so is everything from the first table on.
pub(super) fn repaired(text: &str) -> Option<Edited> {
    if parses(text) {
        return Some(Edited::unchanged(text));
    }
    let mut rest = without_bom(text);
    let mut edited = Edited::unchanged(&text[..text.len() - rest.len()]);
    let mut seen = HashSet::new();
    while !rest.is_empty() && !rest.trim_start_matches([' ', '\t']).starts_with('[') {
        let (statement, after) = rest.split_at(statement_length(rest));
        rest = after;
        let Some((key, value)) = key_and_value(statement) else {
            edited.text += statement;
            continue;
        };
        if !seen.insert(statement.trim()) {
            edited
                .steps
                .push(format!("remove the exact repeat of `{key}`"));
        } else if parses(statement) {
            edited.text += statement;
        } else {
            let (written, step) = rewritten(key, value)?;
            let end = statement.trim_end().len();
            edited.text += &[&statement[..end - value.len()], &written, &statement[end..]].concat();
            edited.steps.push(step);
        }
    }
    edited.text += rest;
    parses(&edited.text).then_some(edited)
}

fn parses(text: &str) -> bool {
    Format::Toml.parse(text).is_ok()
}

/// The two halves of `key = value`, trimmed, where the key is a bare one.
fn key_and_value(statement: &str) -> Option<(&str, &str)> {
    let (key, value) = statement.split_once('=')?;
    let key = key.trim();
    let is_bare = key
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c));
    (is_bare && !key.is_empty()).then_some((key, value.trim()))
}

/// The length of the line that `text` starts with, and of the further lines of its value.
fn statement_length(text: &str) -> usize {
    const MAX_LINES_IN_BRACKETS: usize = 200;
    let first = end_of_line(text, 0);
    let Some((_, value)) = key_and_value(&text[..first]) else {
        return first;
    };
    let start = text[..first].trim_end().len() - value.len();
    if let Some(quotes) = [BASIC, LITERAL]
        .into_iter()
        .find(|quotes| value.starts_with(quotes))
    {
        let inside = start + quotes.len();
        return closing(&text[inside..], quotes)
            .map_or(text.len(), |at| end_of_line(text, inside + at));
    }
    if value.starts_with(['[', '{']) {
        let mut end = first;
        for _ in 0..MAX_LINES_IN_BRACKETS {
            if parses(&text[..end]) {
                return end;
            }
            end = end_of_line(text, end);
        }
    }
    first
}

fn end_of_line(text: &str, from: usize) -> usize {
    text[from..]
        .find('\n')
        .map_or(text.len(), |at| from + at + 1)
}

/// The offset of the quotes that close a multi-line string.
fn closing(inside: &str, quotes: &str) -> Option<usize> {
    let mut chars = inside.char_indices();
    while let Some((at, c)) = chars.next() {
        if inside[at..].starts_with(quotes) {
            return Some(at);
        }
        if c == '\\' && quotes == BASIC {
            chars.next();
        }
    }
    None
}

/// The value as TOML, with the step that says so. It is `None` if its meaning is not plain.
fn rewritten(key: &str, value: &str) -> Option<(String, String)> {
    if let Some(inside) = between(value, BASIC) {
        let step = format!("double the backslashes in `{key}`");
        return Some((
            format!("{BASIC}{}{BASIC}", with_backslashes_doubled(inside)?),
            step,
        ));
    }
    // What follows ` #` could be a comment or more of the text.
    if value.is_empty()
        || value.contains(" #")
        || value.starts_with(['#', '\'', '[', '{', '|', '>'])
    {
        return None;
    }
    if !value.starts_with('"') {
        // `True` and `None` are not meant as text, and a stray quote shows that more is wrong.
        let is_constant =
            ["true", "false", "none", "null"].contains(&value.to_lowercase().as_str());
        if is_constant || value.ends_with('"') || value.starts_with(['“', '‘']) {
            return None;
        }
        let escaped = value.replace('\\', "\\\\").replace('"', "\\\"");
        return Some((format!("\"{escaped}\""), format!("quote `{key}`")));
    }
    let inside = with_backslashes_doubled(between(value, "\"")?)?;
    let step = format!("escape the quotes or backslashes in `{key}`");
    Some((format!("\"{}\"", with_quotes_escaped(&inside)?), step))
}

fn between<'a>(value: &'a str, quotes: &str) -> Option<&'a str> {
    value.strip_prefix(quotes)?.strip_suffix(quotes)
}

/// A basic string in which each backslash that starts no escape stands for itself: `\d+` gives `\\d+`.
///
/// Beside such a backslash, the `\n` of `C:\data\new` or the `\\` of `\d\\` could be meant either way,
/// and the result is `None`.
fn with_backslashes_doubled(inside: &str) -> Option<String> {
    let mut doubled = String::with_capacity(inside.len());
    let mut has_escape = false;
    let mut has_stray = false;
    let mut rest = inside;
    while let Some((before, after)) = rest.split_once('\\') {
        doubled += before;
        doubled.push('\\');
        let next = after.chars().next()?;
        if starts_an_escape(after) {
            has_escape |= next != '"';
        } else {
            has_stray = true;
            doubled.push('\\');
        }
        doubled.push(next);
        rest = &after[next.len_utf8()..];
    }
    (!has_escape || !has_stray).then(|| doubled + rest)
}

fn starts_an_escape(after_backslash: &str) -> bool {
    let digits = match after_backslash.as_bytes() {
        [b'b' | b't' | b'n' | b'f' | b'r' | b'e' | b'"' | b'\\', ..] => return true,
        [b'x', ..] => 2,
        [b'u', ..] => 4,
        [b'U', ..] => 8,
        _ => {
            return after_backslash
                .trim_start_matches([' ', '\t', '\r'])
                .starts_with('\n');
        }
    };
    let code = after_backslash.get(1..=digits);
    code.is_some_and(|code| code.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

/// The inside of a one-line string with its bare quotes escaped, if they come in pairs around words.
///
/// `Say "hi" first` gives `Say \"hi\" first`. In `a", "b` they close one text and open another.
fn with_quotes_escaped(inside: &str) -> Option<String> {
    let mut escaped = String::with_capacity(inside.len());
    let mut is_in_quotes = false;
    let mut chars = inside.chars();
    while let Some(c) = chars.next() {
        if c == '"' {
            let opens_a_word = (escaped.is_empty() || escaped.ends_with([' ', '(']))
                && !chars.as_str().starts_with([' ', ',', '"']);
            if !is_in_quotes && !opens_a_word {
                return None;
            }
            is_in_quotes = !is_in_quotes;
            escaped.push('\\');
        }
        escaped.push(c);
        if c == '\\' {
            escaped.extend(chars.next());
        }
    }
    (!is_in_quotes).then_some(escaped)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_slips_are_repaired_and_all_else_is_kept() {
        for (before, after) in [
            (
                "\u{feff}a = Use when: asked \r\n",
                "\u{feff}a = \"Use when: asked\" \r\n",
            ),
            (
                r#"a = "Match \d+ in \"é\"""#,
                r#"a = "Match \\d+ in \"é\"""#,
            ),
            (r#"a = "Say "hi" first""#, r#"a = "Say \"hi\" first""#),
            (
                "a = \"\"\"\nb = c\n[x]\n\\.\n\"\"\"\n",
                "a = \"\"\"\nb = c\n[x]\n\\\\.\n\"\"\"\n",
            ),
            (
                "a = [\n[1],\n]\nb = c\n[t]\nd = 1\n",
                "a = [\n[1],\n]\nb = \"c\"\n[t]\nd = 1\n",
            ),
            ("a = 1\n# note\na = 1\n", "a = 1\n# note\n"),
        ] {
            assert_eq!(
                repaired(before).map(|edited| edited.text).as_deref(),
                Some(after)
            );
        }
    }

    #[test]
    fn what_could_be_meant_in_two_ways_is_left() {
        for text in [
            r#"a = "C:\data\new""#,
            r#"a = "x", "y""#,
            "a = text # or a comment",
            "a = True",
            "a = \"never closed\n",
            "a = one\nmore words\n",
            "a = 1\na = 2\n",
            "a = \"\"\"\nnever closed\n",
            "a =\n",
        ] {
            assert!(repaired(text).is_none(), "{text}");
        }
    }
}
