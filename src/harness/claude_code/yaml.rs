//! Parses a header as Claude Code's YAML parser does, which refuses some texts that muster's accepts.

use std::borrow::Cow;

use super::dialect;
use crate::format::yaml::Memo;
use crate::format::{Node, ParseError, Style};
use crate::text::{Position, indent};

/// The tree of `header`, which starts on `first_line` of its file. No repair is tried.
pub(super) fn parse(
    header: &str,
    first_line: usize,
    memo: Option<&Memo>,
) -> Result<Node, ParseError> {
    let mut text = Cow::Borrowed(header);
    if header.contains("\n\t") {
        text = dialect::without_ignored_tabs(header).into();
    }
    if !text.ends_with('\n') {
        text.to_mut().push('\n');
    }
    let (stream, text) = dialect::parse(&text, first_line, memo)?;
    let stream = stream.merged();
    if let Some(second) = stream.documents.get(1) {
        return Err(ParseError::syntax(
            Position::line(second.line),
            "`...` starts a second YAML document",
            "remove that line",
        ));
    }
    let is_yaml_1_2 = stream.is_yaml_1_2;
    let root = stream.into_first();

    // The check for YAML 1.2 lets a quoted list item go on level with its dash, and Claude Code does not.
    let may_be_under_indented =
        !is_yaml_1_2 || root.search(&|node| multi_line_item(&text, node)).is_some();
    if may_be_under_indented && let Some(line) = under_indented_line(&text, &root) {
        return Err(ParseError::syntax(
            Position::line(line),
            "a quoted or bracketed value goes on unindented, or touches a comment",
            "indent its further lines",
        ));
    }
    if let Some(line) = root.search(&|node| unindented_block_marker(&text, node)) {
        return Err(ParseError::syntax(
            Position::line(line),
            "the `|` or `>` of this key stands unindented on a line of its own",
            "move it up, after the colon",
        ));
    }
    Ok(root)
}

fn is_quoted_or_bracketed(node: &Node) -> bool {
    !matches!(node.style, Style::Plain | Style::Block)
}

/// An item of `node` that is quoted or bracketed, and takes several lines.
fn multi_line_item<'a>(text: &str, node: &'a Node) -> Option<&'a Node> {
    node.items().iter().find(|item| {
        let written = text.get(item.span.clone()).unwrap_or_default();
        is_quoted_or_bracketed(item) && written.contains('\n')
    })
}

/// The line of a key in `node` whose `|` or `>` is on a later line, and no further in than the key.
fn unindented_block_marker(text: &str, node: &Node) -> Option<usize> {
    for (key, _) in node.pairs() {
        let after_key = text.get(key.span.end..).unwrap_or_default();
        let Some((rest_of_line, below)) = after_key.split_once('\n') else {
            continue;
        };
        if rest_of_line.trim() != ":" || !below.trim_start().starts_with(['|', '>']) {
            continue;
        }
        let marker_line = below.lines().find(|line| !line.trim().is_empty())?;
        if indent(marker_line) < Position::of(text, key.span.start).column {
            return Some(key.line);
        }
    }
    None
}

/// The line of a quoted or bracketed value below `node` that serde_yaml accepts and Claude Code does not.
///
/// In `a: "one\ntwo"`, the line `two"` is no further in than the key `a`, so the result is the line of `a`.
fn under_indented_line(text: &str, node: &Node) -> Option<usize> {
    // Inside brackets, indentation is judged for the outermost pair only.
    if node.style == Style::Flow {
        return None;
    }
    let key_indent = Position::of(text, node.span.start).column - 1;
    for child in node.children() {
        if !is_quoted_or_bracketed(child) {
            if let Some(line) = under_indented_line(text, child) {
                return Some(line);
            }
            continue;
        }
        let parent_indent = if node.is_list() {
            // The item's dash is the first thing on its line.
            let before = &text[..child.span.start];
            indent(before.rsplit('\n').next().unwrap_or_default())
        } else {
            key_indent
        };
        let touches_comment = text[child.span.end..].starts_with('#');
        if touches_comment || goes_on_unindented(text, child, parent_indent) {
            return Some(child.line);
        }
    }
    None
}

fn goes_on_unindented(text: &str, value: &Node, parent_indent: usize) -> bool {
    for line in text[value.span.clone()].lines().skip(1) {
        let may_stand_anywhere = line.trim().is_empty()
            || (value.style == Style::Flow && line.trim_start().starts_with([']', '}', '#']));
        if !may_stand_anywhere && indent(line) <= parent_indent {
            return true;
        }
    }
    false
}

/// The text of a value, unless Claude Code reads it as something else.
///
/// It draws the line between text and numbers a little differently from serde_yaml: `007` is a number
/// to it, and `0b11` is text.
pub(super) fn as_text(node: &Node) -> Option<Cow<'_, str>> {
    let is_tagged = node.properties.tag.is_some();
    if let Some(text) = node.text() {
        let is_number = !node.is_quoted_or_block() && !is_tagged && is_decimal(text);
        return (!is_number).then_some(text.into());
    }
    let spelling = node.spelling.as_deref()?;
    let is_text = spelling.starts_with("0b") || (is_tagged && !node.is_null());
    is_text.then_some(spelling.into())
}

fn is_decimal(text: &str) -> bool {
    let digits = text.trim_start_matches(['+', '-']);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn further_lines_of_a_value_must_be_indented() {
        for (header, is_accepted) in [
            ("a: \"one\n  two\"\n", true),
            ("a: \"one\ntwo\"\n", false),
            ("a: [\n  one\n]\n", true),
            ("a:\n  - \"one\n  two\"\n", false),
            ("a:\n|\n  one\n", false),
        ] {
            assert_eq!(parse(header, 2, None).is_ok(), is_accepted, "{header:?}");
        }
    }

    #[test]
    fn numbers_are_not_text() {
        for (written, text) in [
            ("007", None),
            ("42", None),
            ("'42'", Some("42")),
            ("0b11", Some("0b11")),
            ("yes", Some("yes")),
        ] {
            let root = parse(&format!("a: {written}"), 2, None).unwrap();
            assert_eq!(as_text(root.at(&["a"])).as_deref(), text, "{written}");
        }
    }
}
