//! JSON, strict or with comments.

use jsonc_parser::common::Ranged;
use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::{CollectOptions, ParseOptions, ast};
use serde::de::IgnoredAny;

use super::{Node, ParseError, Style, Value};
use crate::base::limits;
use crate::text::{Position, line_offset, without_bom};

/// Strict JSON, after an optional byte order mark.
pub(crate) fn parse(text: &str) -> Result<Node, ParseError> {
    // jsonc-parser lets a few things pass that no harness does, so serde_json is the judge.
    if let Err(error) = serde_json::from_str::<IgnoredAny>(without_bom(text)) {
        return Err(explain(&error, without_bom(text)));
    }
    match parse_with_comments(text) {
        Err(ParseError::Syntax(_)) => Err(ParseError::Undecided(
            "the file uses JSON that parsers disagree on, so muster cannot tell how it is read"
                .to_owned(),
        )),
        outcome => outcome,
    }
}

/// JSON that may hold comments and trailing commas. An empty text gives null.
pub(crate) fn parse_with_comments(text: &str) -> Result<Node, ParseError> {
    ParseError::check_size(text)?;
    let options = ParseOptions {
        allow_comments: true,
        allow_trailing_commas: true,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    let json = without_bom(text);
    let value = match jsonc_parser::parse_to_ast(json, &CollectOptions::default(), &options) {
        Ok(parsed) => parsed.value,
        Err(error) if matches!(error.kind(), ParseErrorKind::NestingDepthExceeded) => {
            return Err(ParseError::too_deep());
        }
        Err(error) => {
            return Err(ParseError::syntax(
                Position::of(json, error.range().start),
                "the file is not valid JSON from here on",
                "correct the JSON",
            ));
        }
    };
    let Some(value) = value else {
        return Ok(Node::default());
    };
    let mut root = convert(value, 0)?;
    root.number_lines(json, 1);
    root.shift_spans(text.len() - json.len());
    Ok(root)
}

fn convert(value: ast::Value<'_>, depth: usize) -> Result<Node, ParseError> {
    if depth > limits::NESTING {
        return Err(ParseError::too_deep());
    }
    let span = value.start()..value.end();
    let (value, style) = match value {
        ast::Value::NullKeyword(_) => (Value::Null, Style::Plain),
        ast::Value::BooleanLit(truth) => (Value::Bool(truth.value), Style::Plain),
        ast::Value::NumberLit(number) => (parse_number(number.value), Style::Plain),
        ast::Value::StringLit(text) => (Value::Text(text.value.into()), Style::DoubleQuoted),
        ast::Value::Array(array) => {
            let mut items = Vec::with_capacity(array.elements.len());
            for element in array.elements {
                items.push(convert(element, depth + 1)?);
            }
            (Value::List(items), Style::Flow)
        }
        ast::Value::Object(object) => {
            let mut pairs = Vec::with_capacity(object.properties.len());
            for property in object.properties {
                let key = Node {
                    span: property.name.start()..property.name.end(),
                    style: Style::DoubleQuoted,
                    ..Node::new(Value::Text(property.name.into_string()))
                };
                pairs.push((key, convert(property.value, depth + 1)?));
            }
            (Value::Map(pairs), Style::Flow)
        }
    };
    Ok(Node {
        span,
        style,
        ..Node::new(value)
    })
}

fn parse_number(text: &str) -> Value {
    match text.parse() {
        Ok(integer) => Value::Integer(integer),
        Err(_) => Value::Float(text.parse().unwrap_or(f64::NAN)),
    }
}

/// Names the usual slips by what stands at the error's position.
fn explain(error: &serde_json::Error, text: &str) -> ParseError {
    let offset = line_offset(text, error.line()) + error.column().saturating_sub(1);
    let offset = text.floor_char_boundary(offset);
    let (before, after) = text.split_at(offset);
    let (cause, fix) = if text.trim().is_empty() {
        ("the file is empty, which is not valid JSON", "write `{}`")
    } else if text.contains('\0') {
        (
            "the file is not UTF-8 text; it looks like UTF-16",
            "save it as UTF-8",
        )
    } else if error.is_eof() {
        (
            "the JSON ends before a bracket or a quote is closed",
            "close it",
        )
    } else if after.starts_with(['}', ']']) && before.trim_end().ends_with(',') {
        (
            "a comma before a closing bracket is not valid JSON",
            "remove the comma",
        )
    } else if after.starts_with('/') {
        ("a comment is not valid JSON", "remove the comment")
    } else {
        (
            "the file is not valid JSON from here on",
            "correct the JSON",
        )
    };
    ParseError::syntax(Position::of(text, offset), cause, fix)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nodes_know_their_span_and_line() {
        let text = "\u{feff}{\n // note\n \"a\": [1, \"é\"],\n}";
        let root = parse_with_comments(text).unwrap();
        let item = &root.at(&["a"]).items()[1];
        assert_eq!((&text[item.span.clone()], item.line), ("\"é\"", 3));
    }

    #[test]
    fn strict_json_names_the_usual_slips() {
        for (text, cause) in [
            ("{\"a\": [1,]}", "1:10: a comma before"),
            ("{\n// note\n}", "2:1: a comment"),
            ("{\"a\": 1", "ends before"),
            ("", "empty"),
            ("{\"a\": \"x\ty\"}", "not valid JSON"),
        ] {
            let error = parse(text).unwrap_err().to_string();
            assert!(error.contains(cause), "{text:?}: {error}");
        }
    }

    #[test]
    fn deep_json_is_undecided_rather_than_invalid() {
        for depth in [100, 10_000] {
            let text = "[".repeat(depth) + &"]".repeat(depth);
            assert!(matches!(parse(&text), Err(ParseError::Undecided(_))));
        }
    }
}
