//! TOML 1.1.

use toml::Spanned;
use toml::de::DeValue;

use super::{Node, ParseError, Style, Value};
use crate::base::limits;
use crate::text::Position;

/// The tree of a TOML document. Dates and times become text.
pub(crate) fn parse(text: &str) -> Result<Node, ParseError> {
    ParseError::check_size(text)?;
    let table = toml::de::DeTable::parse(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        // The library's `message` names what it expected. Its `Display` would quote the line.
        ParseError::syntax(
            Position::of(text, offset),
            format!("the file is not valid TOML: {}", error.message().trim()),
            "correct the TOML",
        )
    })?;
    let table = Spanned::new(0..text.len(), DeValue::Table(table.into_inner()));
    let mut root = convert(text, table, 0)?;
    root.number_lines(text, 1);
    Ok(root)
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
        DeValue::Integer(number) => i128::from_str_radix(number.as_str(), number.radix())
            .map_or(Value::Float(f64::INFINITY), Value::Integer),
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
    fn an_error_has_a_position_and_quotes_no_value() {
        let error = parse("a = 1\nb = made-up-value\n").unwrap_err().to_string();
        assert!(
            error.starts_with("2:") && !error.contains("made-up"),
            "{error}"
        );
    }
}
