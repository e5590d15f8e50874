//! The keys of a YAML mapping, as js-yaml 3 puts them into a JavaScript object.

use std::collections::HashSet;

use crate::base::limits;
use crate::format::{Node, ParseError, Style, Value};
use crate::text::Position;

/// For YAML of which muster cannot tell how js-yaml reads it.
pub(super) fn undecided() -> ParseError {
    ParseError::Undecided(
        "the file uses YAML that parsers disagree on, so muster cannot tell how it is read"
            .to_owned(),
    )
}

/// Turns a mapping's keys into text, refuses a repeated one, and puts what `<<` merges in its place.
pub(super) fn settle_keys(node: &mut Node) -> Result<(), ParseError> {
    let Value::Map(pairs) = &mut node.value else {
        return Ok(());
    };
    for (key, _) in pairs.iter_mut().filter(|(key, _)| key.text().is_none()) {
        // Parsers differ on a key that is empty, a list or a mapping, as in `&a: b`.
        let name = key.scalar().ok_or_else(undecided)?;
        key.value = Value::Text(name);
    }
    let mut seen = HashSet::new();
    for (key, _) in pairs.iter().filter(|(key, _)| !is_merge_key(key)) {
        if !seen.insert(key.text()) {
            return Err(ParseError::syntax(
                Position::line(key.line),
                "this key is written twice",
                "remove one of the two",
            ));
        }
    }
    if pairs.iter().any(|(key, _)| is_merge_key(key)) {
        *pairs = with_merges(pairs)?;
    }
    Ok(())
}

fn is_merge_key(key: &Node) -> bool {
    key.text() == Some("<<") && key.style == Style::Plain
}

/// The order matters for permissions: a merged key stands where the `<<` does, even if it is written again.
fn with_merges(pairs: &[(Node, Node)]) -> Result<Vec<(Node, Node)>, ParseError> {
    let mut merged: Vec<(Node, Node)> = Vec::new();
    for (key, value) in pairs {
        let lent: usize = value.items().iter().map(|item| item.pairs().len()).sum();
        if merged.len() + value.pairs().len() + lent > limits::LIST_ITEMS {
            return Err(ParseError::Undecided(format!(
                "a mapping has more keys than muster's limit of {}",
                limits::LIST_ITEMS
            )));
        }
        if !is_merge_key(key) {
            match merged
                .iter_mut()
                .find(|(known, _)| known.value == key.value)
            {
                Some(pair) => *pair = (key.clone(), value.clone()),
                None => merged.push((key.clone(), value.clone())),
            }
            continue;
        }
        let mappings = match &value.value {
            Value::List(items) => items.as_slice(),
            _ => std::slice::from_ref(value),
        };
        if !mappings.iter().all(Node::is_map) {
            return Err(ParseError::syntax(
                Position::line(key.line),
                "`<<` can merge only mappings",
                "give it a mapping, or remove it",
            ));
        }
        for pair in mappings.iter().flat_map(Node::pairs) {
            if merged.iter().all(|(known, _)| known.value != pair.0.value) {
                merged.push(pair.clone());
            }
        }
    }
    Ok(merged)
}
