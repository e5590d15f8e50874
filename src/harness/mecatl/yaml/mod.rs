//! YAML as Mecatl's library, goccy/go-yaml, reads it.
//!
//! Where its reading is known and simple, the tree is adjusted to match. Text that it may read in
//! another way is [`ParseError::Undecided`], because the difference could be a live hook.

mod doubts;
mod scalar;

use std::collections::HashSet;

use crate::format::yaml::{self, Memo};
use crate::format::{Node, ParseError, Style, Value};
use crate::text::Position;

pub(crate) use doubts::undecided;
pub(crate) use scalar::{is_collection, scalar_text};

const MERGE_KEY: &str = "<<";

/// The first document of `text`, whose first line is line `first_line` of its file.
pub(super) fn parse(
    text: &str,
    first_line: usize,
    memo: Option<&Memo>,
) -> Result<Node, ParseError> {
    doubts::check_characters(text)?;
    let mut stream = match yaml::parse_once(text, first_line, memo) {
        Ok(stream) => stream,
        Err(ParseError::Syntax(error)) => {
            let line = error.position.line.saturating_sub(first_line);
            doubts::check_syntax_error(text, line)?;
            return Err(ParseError::Syntax(error));
        }
        Err(other) => return Err(other),
    };
    check_indentation(text, first_line)?;
    doubts::check_stream(text, &stream)?;

    for document in &mut stream.documents {
        if text.contains('\t') {
            document.walk_mut(&mut delete_plain_tabs);
        }
        check_repeated_keys(document)?;
    }
    if text.contains(MERGE_KEY) {
        if let Some(root) = stream.documents.first() {
            check_merges(root)?;
        }
        stream = stream.merged();
    }
    Ok(stream.into_first())
}

/// The library refuses a line of only tabs, which other parsers take for a blank one.
fn check_indentation(text: &str, first_line: usize) -> Result<(), ParseError> {
    for (index, line) in text.lines().enumerate() {
        if !line.starts_with('\t') {
            continue;
        }
        // A line that other parsers accept with a tab in front is inside quotes or brackets.
        if !line.trim().is_empty() || doubts::may_grant_something(text) {
            return Err(undecided("a line that starts with a tab"));
        }
        return Err(ParseError::syntax(
            Position::line(first_line + index),
            "a tab is used for indentation, which YAML forbids",
            "indent with spaces",
        ));
    }
    Ok(())
}

/// The library deletes a tab inside unquoted text, so `hoo<TAB>ks` is the key `hooks`.
fn delete_plain_tabs(node: &mut Node) {
    if node.style == Style::Plain
        && let Value::Text(text) = &mut node.value
    {
        text.retain(|c| c != '\t');
    }
}

/// The library refuses a repeated key at any depth, even one that Mecatl does not know.
fn check_repeated_keys(root: &Node) -> Result<(), ParseError> {
    let Some(key) = root.search(&repeated_key) else {
        return Ok(());
    };
    Err(ParseError::syntax(
        Position::line(key.line),
        format!("the key `{}` is repeated", key.scalar().unwrap_or_default()),
        "keep one of them",
    ))
}

fn repeated_key(mapping: &Node) -> Option<&Node> {
    let mut seen = HashSet::with_capacity(mapping.pairs().len());
    for (key, _) in mapping.pairs() {
        if let Some(name) = scalar_text(key)
            && !seen.insert(name)
        {
            return Some(key);
        }
    }
    None
}

/// Accepts only merges that add new keys from one mapping, on which all parsers agree.
///
/// At the top level the library is known to refuse any other merge. Further down it is not.
fn check_merges(root: &Node) -> Result<(), ParseError> {
    if let Some(merge) = disputed_merge(root) {
        return Err(ParseError::syntax(
            Position::line(merge.line),
            "`<<` must merge one mapping, with no key that is also written",
            "write the merged fields out",
        ));
    }
    if root.search(&disputed_merge).is_some() {
        return Err(undecided(
            "a `<<` merge of a list or of a key that is also written",
        ));
    }
    if root.search(&merge_in_list).is_some() {
        return Err(undecided("a `<<` merge in an item of a list"));
    }
    Ok(())
}

/// The value of a mapping's `<<`, if it is not one mapping or if it repeats a written key.
fn disputed_merge(mapping: &Node) -> Option<&Node> {
    let merge = mapping.get(MERGE_KEY)?;
    let written: HashSet<_> = mapping
        .pairs()
        .iter()
        .map(|(key, _)| scalar_text(key))
        .collect();
    // `<<` is itself written, so a merge within the merged mapping counts as an overlap.
    let overlaps = merge
        .pairs()
        .iter()
        .any(|(key, _)| written.contains(&scalar_text(key)));
    (overlaps || !merge.is_map()).then_some(merge)
}

fn merge_in_list(list: &Node) -> Option<&Node> {
    list.items().iter().find_map(|item| item.get(MERGE_KEY))
}

/// The error for valid YAML in which `node` is not what Mecatl needs.
pub(super) fn mistake(node: &Node, cause: &'static str, fix: &'static str) -> ParseError {
    ParseError::syntax(Position::line(node.line), cause, fix)
}
