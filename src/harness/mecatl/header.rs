//! Splits a file and reads its header as Mecatl's YAML library does. Skills are split the same way.

use std::borrow::Cow;
use std::collections::HashSet;

use crate::agent::{Fault, FaultKind};
use crate::format::{Node, Value, yaml};
use crate::fs::File;
use crate::harness::kit::faults;
use crate::text::{Position, range_in, without_bom};

/// The header as a mapping, and the trimmed body.
pub fn split(file: &File) -> Result<(Node, &str), Box<Fault>> {
    let text = without_bom(file.raw());
    let rest = text
        .strip_prefix("---\n")
        .or(text.strip_prefix("---\r\n"))
        .ok_or_else(|| faults::no_opening_fence(file))?;
    let fence = rest
        .split_inclusive('\n')
        .find(|line| matches!(*line, "---" | "---\n" | "---\r\n"));
    let fence = fence
        .and_then(|fence| range_in(rest, fence))
        .ok_or_else(|| faults::no_closing_fence(file))?;
    let (header, body) = (&rest[..fence.start], &rest[fence.end..]);
    if file
        .first_bad_byte()
        .is_some_and(|at| at < file.raw().len() - body.len())
    {
        let cause =
            "the frontmatter is not valid UTF-8, and what Mecatl makes of that is not known";
        let position = Position::of(file.raw(), file.first_bad_byte().unwrap_or_default());
        return Err(
            Fault::at(position, cause, "save the file as UTF-8").of_kind(FaultKind::Unchecked)
        );
    }
    if let Some(line) = header.lines().position(|line| line.starts_with('\t')) {
        let cause = "a tab is used for indentation, which YAML forbids";
        return Err(Fault::at(
            Position::line(line + 2),
            cause,
            "indent with spaces",
        ));
    }
    let root = yaml::parse(header, 2)?.merged().into_first();
    if !root.is_map() {
        return Err(faults::not_a_mapping(&root));
    }
    if let Some(key) = repeated_key(&root) {
        let name = key.scalar().unwrap_or_default();
        return Err(Fault::at(
            file.locate(key.line, &name),
            format!("the key `{name}` is repeated"),
            "keep one of them",
        ));
    }
    if let Some((key, _)) = root.pairs().iter().find(|(key, _)| key.text().is_none()) {
        let cause = format!("a top-level key is {}, so no field is read", key.shape());
        return Err(Fault::at(Position::line(key.line), cause, "quote that key"));
    }
    Ok((root, body.trim()))
}

pub fn repeated_key(root: &Node) -> Option<&Node> {
    root.search(&|node| {
        let mut seen = HashSet::with_capacity(node.pairs().len());
        node.pairs()
            .iter()
            .map(|(key, _)| key)
            .find(|key| scalar_text(key).is_some_and(|name| !seen.insert(name)))
    })
}

/// A scalar as a text field receives it.
pub fn scalar_text(node: &Node) -> Option<Cow<'_, str>> {
    let spelling = node.spelling.as_deref().unwrap_or_default();
    Some(match &node.value {
        Value::Text(text) if node.is_quoted_or_block() => text.into(),
        Value::Text(text) => match plain_integer(text) {
            Some(number) => number.to_string().into(),
            None if text.contains('\t') => text.replace('\t', "").into(),
            None => text.into(),
        },
        // Without a point, an exponent does not make a number.
        Value::Float(_) if !spelling.is_empty() && !spelling.contains('.') => spelling.into(),
        _ => node.scalar()?.into(),
    })
}

/// Integers that serde_yaml leaves as text: a leading zero means octal, and underscores group digits.
fn plain_integer(text: &str) -> Option<i64> {
    if !text.starts_with(|c: char| c.is_ascii_digit())
        || !text
            .bytes()
            .all(|byte| byte.is_ascii_digit() || byte == b'_')
    {
        return None;
    }
    i64::from_str_radix(
        &text.replace('_', ""),
        if text.starts_with('0') { 8 } else { 10 },
    )
    .ok()
}
