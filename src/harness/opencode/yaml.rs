//! Parses YAML as js-yaml 3 does, which accepts some texts that muster's parser refuses, and the other way round.

use super::scalars;
use super::yaml_keys::{settle_keys, undecided};
use crate::format::yaml::{self, is_unprintable};
use crate::format::{Node, ParseError, Style};
use crate::text::{Position, delimited_len, indent};

/// A header that needs more rewrites than this is not judged.
const MAX_REWRITES: usize = 32;

/// One line of a header that is being rewritten, with the line of the file that it comes from.
pub(super) type Line = (usize, String);

/// The tree of `header`, which starts on the first line of its file.
pub(super) fn parse(header: &str) -> Result<Node, ParseError> {
    match parse_strictly(header) {
        Err(ParseError::Syntax(_)) => {
            parse_lines((1..).zip(header.lines().map(str::to_owned)).collect())
        }
        outcome => outcome,
    }
}

/// The tree of some lines. Its nodes and its error have the lines of the file.
pub(super) fn parse_lines(mut lines: Vec<Line>) -> Result<Node, ParseError> {
    for _ in 0..MAX_REWRITES {
        let mut text = String::new();
        for (_, line) in &lines {
            text.push_str(line);
            text.push('\n');
        }
        let mut error = match parse_strictly(&text) {
            Ok(mut root) => {
                root.walk_mut(&mut |node| node.line = line_in_file(&lines, node.line));
                return Ok(root);
            }
            Err(ParseError::Syntax(error)) => error,
            Err(undecided) => return Err(undecided),
        };
        let at = error.position.line - 1;
        if !drop_tabs(&mut lines, at) && !split_after_value(&mut lines, at) {
            if lines.get(at).is_some_and(|(_, line)| has_empty_item(line)) {
                break;
            }
            error.position.line = line_in_file(&lines, error.position.line);
            return Err(ParseError::Syntax(error));
        }
    }
    Err(undecided())
}

/// Whether a line's value is in brackets and has a comma with nothing before it, which js-yaml lets pass.
fn has_empty_item(line: &str) -> bool {
    let value = line
        .split_once(": ")
        .map_or(line, |(_, value)| value)
        .replace(' ', "");
    value.starts_with(['[', '{']) && ["[,", "{,", ",,"].iter().any(|gap| value.contains(gap))
}

fn line_in_file(lines: &[Line], line: usize) -> usize {
    let found = lines.get(line - 1).or(lines.last());
    found.map_or(1, |(number, _)| *number)
}

/// js-yaml counts only the spaces before the first tab as indentation, and skips the rest.
///
/// This drops that rest from the line at `at`, and from all that start with a tab. Returns whether any changed.
fn drop_tabs(lines: &mut [Line], at: usize) -> bool {
    let mut has_changed = false;
    for (index, (_, line)) in lines.iter_mut().enumerate() {
        let end = indent(line);
        if let Some(tab) = line[..end].find('\t')
            && (tab == 0 || index == at)
        {
            line.replace_range(tab..end, "");
            has_changed = true;
        }
    }
    has_changed
}

/// js-yaml lets another key follow a quoted or bracketed value, so `a: "x" b: c` is two lines to it.
///
/// This splits the line at `at` if it is such a one, and returns whether it was.
fn split_after_value(lines: &mut Vec<Line>, at: usize) -> bool {
    let Some((number, line)) = lines.get_mut(at) else {
        return false;
    };
    let Some((_, value)) = line.split_once(": ") else {
        return false;
    };
    let value = value.trim_start();
    let length = match value.chars().next() {
        Some('"' | '\'') => delimited_len(value),
        Some('[') => value.find(']').map(|at| at + 1),
        Some('{') => value.find('}').map(|at| at + 1),
        _ => None,
    };
    let Some(rest) = length.map(|length| value[length..].trim_start()) else {
        return false;
    };
    if !rest.contains(':') || rest.starts_with(['#', ':']) {
        return false;
    }
    let next = (*number, format!("{}{rest}", &line[..indent(line)]));
    line.truncate(line.len() - rest.len());
    lines.insert(at + 1, next);
    true
}

fn parse_strictly(text: &str) -> Result<Node, ParseError> {
    let stream = yaml::parse(text, 1)?;
    if let Some(second) = stream.documents.iter().skip(1).find(|root| !root.is_null()) {
        return Err(ParseError::syntax(
            Position::line(second.line),
            "`...` starts a second YAML document",
            "remove that line",
        ));
    }
    // Styles and spans are exact only for text that is also valid YAML 1.2.
    let has_exact_styles = stream.is_yaml_1_2;
    let has_controls = text.contains(is_unprintable);
    if has_controls && !has_exact_styles {
        return Err(undecided());
    }
    let mut root = stream.into_first();
    let mut refusal = None;
    root.walk_mut(&mut |node| {
        if has_exact_styles {
            scalars::retype(node);
        }
        let written = text.get(node.span.clone()).unwrap_or_default();
        if refusal.is_none() {
            refusal = check_tag(node)
                .and_then(|()| check_characters(node, written, has_controls))
                .and_then(|()| settle_keys(node))
                .err();
        }
    });
    refusal.map_or(Ok(root), Err)
}

fn check_tag(node: &Node) -> Result<(), ParseError> {
    match node.properties.tag.as_deref() {
        None | Some("!!str" | "!!int" | "!!float" | "!!bool" | "!!null" | "!!map" | "!!seq") => {
            Ok(())
        }
        Some("!" | "!!binary" | "!!timestamp" | "!!set" | "!!omap" | "!!pairs" | "!!merge") => {
            Err(undecided())
        }
        Some(_) => Err(ParseError::syntax(
            Position::line(node.line),
            "an unquoted value that starts with `!` is read as a YAML tag",
            "quote the value",
        )),
    }
}

fn check_characters(node: &Node, written: &str, has_controls: bool) -> Result<(), ParseError> {
    let Some(text) = node.text() else {
        return Ok(());
    };
    let is_quoted = matches!(node.style, Style::SingleQuoted | Style::DoubleQuoted);
    if has_controls && written.contains(|c| is_unprintable(c) && (c < ' ' || !is_quoted)) {
        return Err(ParseError::syntax(
            Position::line(node.line),
            "the value holds a control character, which is not valid YAML",
            "remove it",
        ));
    }
    if node.style == Style::Plain && text.starts_with(',') && written.starts_with(',') {
        return Err(ParseError::syntax(
            Position::line(node.line),
            "an unquoted value cannot start with this character",
            "quote the value",
        ));
    }
    Ok(())
}
