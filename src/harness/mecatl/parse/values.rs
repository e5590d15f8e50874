//! The three simple shapes of field: text, a list of names, and a limit.

use crate::format::{Node, Value};
use crate::harness::kit::faults;
use crate::harness::kit::fields::{Checked, Fields};
use crate::harness::mecatl::yaml::scalar_text;

/// A text field, trimmed. Blank text counts as absent.
pub(super) fn text(fields: Fields<'_>, key: &str) -> Checked<Option<String>> {
    match fields.text(key)? {
        Some(text) if !text.trim().is_empty() => Ok(Some(text.trim().to_owned())),
        _ => Ok(None),
    }
}

/// A text field that must not be absent or blank.
pub(super) fn required(fields: Fields<'_>, key: &str) -> Checked<String> {
    text(fields, key)?.ok_or_else(|| fields.missing(key))
}

/// A list of names, written as one text or as a list of texts.
///
/// `[Read, "Grep Glob"]` gives three names. A key with no value gives the one name `null`.
pub(super) fn names(fields: Fields<'_>, key: &str) -> Checked<Vec<String>> {
    let Some(node) = fields.mapping.get(key) else {
        return Ok(Vec::new());
    };
    check_written_out(fields, key, node)?;

    let mut names = Vec::new();
    for item in items_or_self(node) {
        if let Some(text) = scalar_text(item) {
            names.extend(split_names(&text).map(str::to_owned));
        } else if item.is_null() {
            names.push(null_as_name(item).to_owned());
        } else {
            let fix = "write a flat list of names";
            return Err(fields.wrong_type(key, item, "a name or a list of names", fix));
        }
    }
    Ok(names)
}

/// The items of a list. Any other value counts as a list of itself.
pub(super) fn items_or_self(node: &Node) -> &[Node] {
    if node.is_list() {
        node.items()
    } else {
        std::slice::from_ref(node)
    }
}

/// The names in one text. Brackets protect nothing, so `Bash(git log)` is two names.
pub(super) fn split_names(text: &str) -> impl Iterator<Item = &str> {
    text.split([',', ' ', '\t', '\n'])
        .map(str::trim)
        .filter(|name| !name.is_empty())
}

/// Mecatl takes a null in a list of names for the word that spells it.
fn null_as_name(null: &Node) -> &'static str {
    match null.spelling.as_deref() {
        Some("~") => "~",
        _ => "null",
    }
}

/// Fails for an anchor, alias or tag in `node`. Mecatl decodes its lists itself, and knows none of these.
pub(super) fn check_written_out(fields: Fields<'_>, key: &str, node: &Node) -> Checked<()> {
    if !has_properties(node) {
        return Ok(());
    }
    Err(faults::in_value(
        fields.file,
        node.line,
        format!("`{key}` has a YAML anchor, alias or tag, which Mecatl does not accept there"),
        "write the list out in full",
    ))
}

/// Whether `node` or a value below it has an anchor or a tag, or is an alias.
pub(super) fn has_properties(node: &Node) -> bool {
    !node.properties.is_empty() || node.children().any(has_properties)
}

/// A limit on turns or tool calls. Zero or less counts as absent.
pub(super) fn limit(fields: Fields<'_>, key: &str) -> Checked<Option<u64>> {
    let node = fields.node(key);
    if node.is_null() {
        return Ok(None);
    }
    match integer(node) {
        Some(number) if number > 0 => Ok(Some(number.unsigned_abs())),
        Some(_) => Ok(None),
        None => Err(fields.wrong_type(key, node, "a whole number", "write a number such as 8")),
    }
}

/// What Mecatl's YAML library puts into a 64-bit integer: `8`, `"8"` and `8.9` all give 8.
fn integer(node: &Node) -> Option<i64> {
    let number = match &node.value {
        Value::Integer(number) => return i64::try_from(*number).ok(),
        Value::Float(number) => *number,
        Value::Text(_) => scalar_text(node)?.parse().ok()?,
        _ => return None,
    };
    // The comparison is also false for infinity, and for what is not a number.
    let fits = number.abs() < i64::MAX as f64;
    fits.then_some(number as i64)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::harness::mecatl::yaml;

    #[test]
    fn an_integer_may_be_quoted_or_have_a_fraction() {
        for (written, expected) in [
            ("8", Some(8)),
            ("\"8.9\"", Some(8)),
            ("-8.9", Some(-8)),
            ("010", Some(8)),
            ("0x10", Some(16)),
            ("1e2", Some(100)),
            ("\" 8\"", None),
            ("eight", None),
            ("true", None),
            (".inf", None),
            ("9223372036854775808", None),
        ] {
            let root = yaml::parse(&format!("limit: {written}\n"), 1, None).unwrap();
            assert_eq!(integer(root.at(&["limit"])), expected, "{written}");
        }
    }
}
