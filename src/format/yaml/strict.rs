//! YAML for a harness that is as strict as serde_yaml, whose verdict then needs no second opinion.

use std::collections::HashSet;

use super::errors::Parser;
use super::{Memo, check_limits, plain, search, spans, values};
use crate::format::{Node, ParseError, Value};
use crate::text::Position;

/// The one document in `text`, whose first line is line `first_line` of its file.
///
/// Nothing is relaxed. A control character, a repeated key, a second document and an integer of more
/// than 64 bits are errors, and `<<` is an ordinary key.
pub(crate) fn parse_strictly(
    text: &str,
    first_line: usize,
    memo: Option<&Memo>,
) -> Result<Node, ParseError> {
    check_limits(text)?;
    if let Some(offset) = text.find(is_unprintable) {
        let mut position = Position::of(text, offset);
        position.line += first_line - 1;
        let cause = "a control character is not valid YAML";
        return Err(ParseError::syntax(position, cause, "remove it"));
    }
    let known =
        plain::parse(text, first_line).or_else(|| memo?.without_last_line_end(text, first_line));
    let root = match known {
        Some(root) => root,
        None => only_document(text, first_line)?,
    };
    match root.search(&mistake_in) {
        Some(error) => Err(error),
        None => Ok(root),
    }
}

fn only_document(text: &str, first_line: usize) -> Result<Node, ParseError> {
    let mut documents = values::parse(text, first_line, Parser::Libyaml)?;
    if documents.len() > 1 {
        return Err(ParseError::syntax(
            Position::line(first_line),
            "the text holds more than one YAML document",
            "remove the `...` or `---` between the fields",
        ));
    }
    if !spans::attach(&mut documents, text, text) {
        search::attach(&mut documents, text);
    }
    let mut root = documents.pop().unwrap_or_default();
    root.number_lines(text, first_line);
    Ok(root)
}

/// Whether YAML forbids a character to stand in a text as it is.
pub(crate) fn is_unprintable(c: char) -> bool {
    (c.is_control() && !matches!(c, '\t' | '\n' | '\r' | '\u{85}'))
        || matches!(c, '\u{FFFE}' | '\u{FFFF}')
}

fn mistake_in(node: &Node) -> Option<ParseError> {
    if let Value::Integer(number) = node.value
        && i64::try_from(number).is_err()
        && u64::try_from(number).is_err()
    {
        let position = Position::line(node.line);
        let cause = "the number does not fit in 64 bits";
        return Some(ParseError::syntax(position, cause, "quote the value"));
    }
    let repeated = repeated_key(node)?;
    Some(ParseError::syntax(
        Position::line(repeated.line),
        "this key is written twice",
        "keep only one of the two",
    ))
}

fn repeated_key(mapping: &Node) -> Option<&Node> {
    let mut texts = HashSet::new();
    let mut other_scalars = HashSet::new();
    for (key, _) in mapping.pairs() {
        // The number `1` and the text `"1"` are different keys.
        let is_new = match key.text() {
            Some(text) => texts.insert(text),
            None => key.scalar().is_none_or(|text| other_scalars.insert(text)),
        };
        if !is_new {
            return Some(key);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_other_parsers_forgive_is_an_error_on_its_line() {
        for (text, line) in [
            ("a: b\nc: x\u{1b}y", 3),
            ("a:\n  b: 1\n  b: 2", 4),
            ("a: b\nc: \"\\ud83d\\ude00\"", 3),
            ("a: 99999999999999999999999", 2),
            ("a: b\n...\n---\nc: d", 2),
        ] {
            let Err(ParseError::Syntax(error)) = parse_strictly(text, 2, None) else {
                panic!("{text:?} is not a syntax error");
            };
            assert_eq!(error.position.line, line, "{text:?}");
        }
    }

    #[test]
    fn a_merge_key_is_an_ordinary_key() {
        let root = parse_strictly("b: &b {a: x}\n<<: *b\n1: x\n\"1\": y", 1, None).unwrap();
        assert!(root.get("a").is_none() && root.get("<<").is_some());
    }
}
