//! TOML 1.1.

use toml::Spanned;
use toml::de::DeValue;

use super::{Node, ParseError, Style, Value};
use crate::base::limits;
use crate::text::{Position, without_bom};

/// The tree of a TOML document. Dates and times become text.
pub(crate) fn parse(text: &str) -> Result<Node, ParseError> {
    ParseError::check_size(text)?;
    let table = toml::de::DeTable::parse(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        // The library's `message` names what it expected. Its `Display` would quote the line.
        ParseError::syntax(
            Position::of(text, offset),
            format!("the file is not valid TOML: {}", error.message().trim()),
            advice(text, offset),
        )
    })?;
    let table = Spanned::new(0..text.len(), DeValue::Table(table.into_inner()));
    let mut root = convert(text, table, 0)?;
    root.number_lines(text, 1);
    Ok(root)
}

/// What to do about an error at `offset`, judged by the text around it.
fn advice(text: &str, offset: usize) -> &'static str {
    let (before, after) = text.split_at(text.floor_char_boundary(offset));
    let line = before.rsplit('\n').next().unwrap_or_default();
    let value = line.split_once('=').map(|(_, value)| value.trim());
    if without_bom(text).starts_with("---") {
        "write `key = \"value\"` lines, since this file is not read as frontmatter"
    } else if before.ends_with('\\') {
        "double the backslash, or put the text in single quotes, where a backslash is only a backslash"
    } else if value == Some("") && after.starts_with(char::is_alphabetic) {
        "put the text in quotes"
    } else {
        "correct the TOML"
    }
}

fn convert(text: &str, value: Spanned<DeValue<'_>>, depth: usize) -> Result<Node, ParseError> {
    if depth > limits::NESTING {
        return Err(ParseError::too_deep());
    }
    let span = value.span();
    let style = match text.as_bytes().get(span.start) {
        Some(b'"') => Style::DoubleQuoted,
        Some(b'\'') => Style::SingleQuoted,
        _ => Style::Plain,
    };
    let value = match value.into_inner() {
        DeValue::String(string) => Value::Text(string.into_owned()),
        DeValue::Boolean(truth) => Value::Bool(truth),
        DeValue::Datetime(time) => Value::Text(time.to_string()),
        DeValue::Float(number) => Value::Float(number.as_str().parse().unwrap_or(f64::NAN)),
        DeValue::Integer(number) => match i64::from_str_radix(number.as_str(), number.radix()) {
            Ok(number) => Value::Integer(number.into()),
            Err(_) => {
                return Err(ParseError::syntax(
                    Position::of(text, span.start),
                    "the file is not valid TOML: a number does not fit into 64 bits",
                    "write a smaller number, or put it in quotes",
                ));
            }
        },
        DeValue::Array(array) => {
            let mut items = Vec::new();
            for item in array {
                items.push(convert(text, item, depth + 1)?);
            }
            Value::List(items)
        }
        DeValue::Table(table) => {
            let mut pairs = Vec::new();
            for (key, value) in table {
                let key = Node {
                    span: key.span(),
                    ..Node::new(Value::Text(key.into_inner().into_owned()))
                };
                pairs.push((key, convert(text, value, depth + 1)?));
            }
            Value::Map(pairs)
        }
    };
    Ok(Node {
        span,
        style,
        ..Node::new(value)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nodes_know_their_span_and_line() {
        let text = "\u{feff}a = 0x10\n[b]\nc = \"x\\ey\"\n";
        let root = parse(text).unwrap();
        assert_eq!(root.at(&["a"]).value, Value::Integer(16));
        let node = root.at(&["b", "c"]);
        assert_eq!(node.text(), Some("x\u{1b}y"));
        assert_eq!((&text[node.span.clone()], node.line), ("\"x\\ey\"", 3));
    }

    #[test]
    fn the_usual_slips_get_their_own_advice() {
        for (text, start) in [
            ("a = \"\\d+\"", "double the backslash"),
            ("a = Use when asked", "put the text in quotes"),
            ("---\nname: a\n---\n", "write `key = "),
            ("a = 9223372036854775808", "write a smaller number"),
            ("[a", "correct the TOML"),
        ] {
            let Err(ParseError::Syntax(error)) = parse(text) else {
                panic!("{text} is not a syntax error");
            };
            assert!(error.fix.starts_with(start), "{text}: {}", error.fix);
        }
    }

    #[test]
    fn an_error_has_a_position_and_quotes_no_value() {
        let error = parse("a = 1\nb = made-up-value\n").unwrap_err().to_string();
        assert!(
            error.starts_with("2:") && !error.contains("made-up"),
            "{error}"
        );
    }
}
