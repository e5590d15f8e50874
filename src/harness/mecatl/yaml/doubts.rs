//! Finds YAML that Mecatl's library may read differently from muster's.

use std::collections::HashSet;

use crate::format::frontmatter::key_line;
use crate::format::yaml::Stream;
use crate::format::{Node, ParseError, Style, Value};

/// The keys under which a file can start a command, contact a host or remove a prompt.
const GRANTING_KEYS: &[&str] = &["hooks", "mcpServers", "permissions", "trustedWorkspaces"];

/// The error for a file that holds `construct`.
pub(crate) fn undecided(construct: &str) -> ParseError {
    ParseError::Undecided(format!(
        "the YAML has {construct}, which Mecatl may read differently from muster"
    ))
}

/// Refuses characters on whose meaning the parsers differ.
pub(super) fn check_characters(text: &str) -> Result<(), ParseError> {
    if text.contains('\0') {
        return Err(undecided("a NUL character"));
    }
    for (at, _) in text.match_indices('\r') {
        if !text[at..].starts_with("\r\n") {
            return Err(undecided("a carriage return that no line feed follows"));
        }
    }
    Ok(())
}

/// Whether some parser could find one of the [`GRANTING_KEYS`] in `text`, however it is spelt.
///
/// It is true for `"hooks" : x`, and false for `description: Lists the hooks in a file`.
pub(super) fn may_grant_something(text: &str) -> bool {
    // An escape or a binary tag can spell any key.
    let escapes = ["\\x", "\\u", "\\U", "\\\n", "\\\r", "!!binary"];
    if escapes.iter().any(|escape| text.contains(escape)) {
        return true;
    }
    // The library deletes a tab inside a key.
    let text = text.replace('\t', "");
    for key in GRANTING_KEYS {
        for (at, _) in text.match_indices(key) {
            let after = text[at + key.len()..].trim_start_matches([' ', '"', '\'', '\r', '\n']);
            // An anchored value can become a key through an alias.
            let is_anchored = text[..at].contains('&') && text.contains('*');
            if after.starts_with([':', '#']) || is_anchored {
                return true;
            }
        }
    }
    false
}

/// Refuses to call a file invalid if Mecatl's more forgiving library could find a hook in it.
///
/// `line` is where muster's parser stopped, counted from zero.
pub(super) fn check_syntax_error(text: &str, line: usize) -> Result<(), ParseError> {
    let broken = text.lines().nth(line).unwrap_or_default();
    if is_known_mistake(broken) || !may_grant_something(text) {
        return Ok(());
    }
    Err(undecided("a syntax error"))
}

/// Whether the line has a mistake that Mecatl's library was observed to refuse.
///
/// Examples are `color: @red`, `description: [draft] text` and `description: Use when: asked`.
fn is_known_mistake(line: &str) -> bool {
    if line.starts_with('\t') {
        return true;
    }
    let Some((_, value)) = key_line(line) else {
        return false;
    };
    if !value.starts_with(' ') {
        return false;
    }
    let value = value.trim();
    match value.chars().next() {
        Some('@' | '`' | '%') => true,
        Some('[') => value.contains("] ") && !value.contains([':', '#']),
        Some(first) if first.is_alphanumeric() => value.contains(": ") || value.ends_with(':'),
        _ => false,
    }
}

/// Refuses a text that muster's parser accepts, if Mecatl's may build another tree from it.
pub(super) fn check_stream(text: &str, stream: &Stream) -> Result<(), ParseError> {
    // With no content there is no tree on which to differ.
    if text.lines().all(is_blank_or_comment) {
        return Ok(());
    }
    if !stream.is_yaml_1_2 {
        return Err(undecided("syntax that only some parsers accept"));
    }
    if stream.documents.len() > 1 && stream.documents[0].is_null() {
        return Err(undecided("an empty first document"));
    }
    if text.lines().any(looks_like_marker) {
        return Err(undecided(
            "a directive, or text that starts like a document marker",
        ));
    }
    for document in &stream.documents {
        check_node(text, document, Nesting::OutsideBraces)?;
        if document.search(&alias).is_some() && repeats_an_anchor(text) {
            return Err(undecided("two anchors with one name"));
        }
    }
    Ok(())
}

fn is_blank_or_comment(line: &str) -> bool {
    let content = line.trim_start_matches(' ');
    content.is_empty() || content.starts_with('#')
}

/// Whether a line is a `%` directive, or has text right after `---` or `...`.
fn looks_like_marker(line: &str) -> bool {
    match line.strip_prefix("---").or(line.strip_prefix("...")) {
        Some(rest) => !rest.is_empty() && !rest.starts_with(' '),
        None => line.starts_with('%'),
    }
}

/// Whether a node stands in a `{…}` mapping, where the library treats colons differently.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Nesting {
    OutsideBraces,
    InsideBraces,
}

/// Checks `node`, and every key and value below it.
fn check_node(text: &str, node: &Node, mut nesting: Nesting) -> Result<(), ParseError> {
    check_properties(node)?;
    let source = text.get(node.span.clone()).unwrap_or_default();
    if node.style == Style::DoubleQuoted && source.contains('\t') {
        return Err(undecided("a tab inside double quotes"));
    }

    if node.is_map() && node.style == Style::Flow {
        nesting = Nesting::InsideBraces;
    }
    for item in node.items() {
        if nesting == Nesting::InsideBraces && has_bare_colon(item) {
            return Err(undecided("an unquoted colon in a list inside braces"));
        }
        check_node(text, item, nesting)?;
    }
    for (key, value) in node.pairs() {
        check_key(text, key, nesting)?;
        check_node(text, key, nesting)?;
        check_node(text, value, nesting)?;
    }
    Ok(())
}

/// Inside braces Mecatl's library needs no space after a colon: `{Stop:./x}` is a pair.
fn has_bare_colon(node: &Node) -> bool {
    node.style == Style::Plain && node.text().is_some_and(|text| text.contains(':'))
}

fn check_key(text: &str, key: &Node, nesting: Nesting) -> Result<(), ParseError> {
    let in_braces = nesting == Nesting::InsideBraces;
    if in_braces && has_bare_colon(key) {
        return Err(undecided("a colon with no space after it inside braces"));
    }
    if !key.properties.is_empty() {
        return Err(undecided("an anchor, alias or tag on a key"));
    }
    if key.is_list() || key.is_map() {
        return Err(undecided("a list or mapping as a key"));
    }
    let before = text.get(..key.span.start).unwrap_or_default();
    let after = text.get(key.span.end..).unwrap_or_default();
    let is_explicit = before.trim_end_matches([' ', '\t']).ends_with('?');
    let has_colon = after.trim_start_matches([' ', '\t']).starts_with(':');
    // `{name}` is a key with no value to every parser.
    if is_explicit || !(has_colon || in_braces) {
        return Err(undecided("a key that is introduced by `?`"));
    }
    let name = key.text().unwrap_or_default();
    if name.contains("<<") && (name != "<<" || key.style != Style::Plain) {
        return Err(undecided("a key that resembles the merge key `<<`"));
    }
    Ok(())
}

fn check_properties(node: &Node) -> Result<(), ParseError> {
    // The library may take the lines below for the missing value.
    if !node.properties.is_empty() && node.span.is_empty() {
        return Err(undecided("an anchor or tag with no value"));
    }
    let Some(tag) = node.properties.tag.as_deref() else {
        return Ok(());
    };
    let changes_nothing = match (tag, &node.value) {
        ("!!str", Value::Text(_))
        | ("!!int", Value::Integer(_))
        | ("!!seq", Value::List(_))
        | ("!!map", Value::Map(_)) => true,
        // The library drops a tag of the author's own, such as `!note`.
        (_, Value::Text(_)) => tag.starts_with('!') && !tag.starts_with("!!"),
        _ => false,
    };
    if changes_nothing {
        Ok(())
    } else {
        Err(undecided("a tag that can change its value"))
    }
}

/// The library resolves an alias by name alone, so it may pick another anchor of that name.
fn repeats_an_anchor(text: &str) -> bool {
    let mut seen = HashSet::new();
    for word in text.split(|c: char| c.is_whitespace() || "[]{},:".contains(c)) {
        if word.starts_with('&') && !matches!(word, "&" | "&&") && !seen.insert(word) {
            return true;
        }
    }
    false
}

fn alias(node: &Node) -> Option<&Node> {
    node.properties.is_alias.then_some(node)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_granting_key_is_found_in_any_spelling() {
        for (text, expected) in [
            ("hooks: x", true),
            ("\"hooks\" : x", true),
            ("hoo\tks: x", true),
            ("\"\\x68ooks\": x", true),
            ("a: &key hooks\n*key : x", true),
            ("description: Lists the hooks in a file", false),
        ] {
            assert_eq!(may_grant_something(text), expected, "{text:?}");
        }
    }
}
