//! The text that Mecatl's YAML library makes of a single value.

use std::borrow::Cow;

use crate::format::{Node, Value};

/// Whether a node is a list or a mapping.
pub(crate) fn is_collection(node: &Node) -> bool {
    node.is_list() || node.is_map()
}

/// The text that a text field receives, or `None` for null, a list or a mapping.
///
/// An unquoted number or boolean arrives in its canonical form: `007` as `7`, and `1.50` as `1.5`.
pub(crate) fn scalar_text(node: &Node) -> Option<Cow<'_, str>> {
    match (&node.value, node.spelling.as_deref()) {
        (Value::Text(text), _) if node.is_quoted_or_block() => Some(Cow::Borrowed(text)),
        (Value::Text(text), _) => Some(unquoted_text(text)),
        // Without a point, as in `1e3`, the library sees no number.
        (Value::Float(_), Some(spelling)) if !spelling.contains('.') => {
            Some(Cow::Borrowed(spelling))
        }
        _ => node.scalar().map(Cow::Owned),
    }
}

fn unquoted_text(text: &str) -> Cow<'_, str> {
    if let Some(number) = older_integer(text) {
        return Cow::Owned(number.to_string());
    }
    if text.contains('\t') {
        return Cow::Owned(text.replace('\t', ""));
    }
    Cow::Borrowed(text)
}

/// An integer in a form that muster's parser leaves as text: `010` is octal, and `1_000` is grouped.
fn older_integer(text: &str) -> Option<i64> {
    let starts_with_digit = text.starts_with(|c: char| c.is_ascii_digit());
    if !starts_with_digit
        || !text
            .bytes()
            .all(|byte| byte.is_ascii_digit() || byte == b'_')
    {
        return None;
    }
    let radix = if text.starts_with('0') { 8 } else { 10 };
    i64::from_str_radix(&text.replace('_', ""), radix).ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::yaml;

    #[test]
    fn unquoted_numbers_and_booleans_become_canonical_text() {
        for (written, expected) in [
            ("007", Some("7")),
            ("'007'", Some("007")),
            ("0x1F", Some("31")),
            ("1.50", Some("1.5")),
            ("1e3", Some("1e3")),
            ("True", Some("true")),
            ("yes", Some("yes")),
            ("~", None),
            ("[a]", None),
        ] {
            let root = yaml::document(&format!("key: {written}\n")).unwrap();
            assert_eq!(
                scalar_text(root.at(&["key"])).as_deref(),
                expected,
                "{written}"
            );
        }
    }
}
