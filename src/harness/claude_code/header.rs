//! Splits a file, and parses its header: once as YAML and, failing that, once more after a repair of every line.

use super::dialect;
use crate::agent::Fault;
use crate::format::Style;
use crate::format::frontmatter::{self, Closing, FenceError, FenceRules, Opening};
use crate::format::{Node, ParseError};
use crate::fs::File;
use crate::harness::kit::faults;
use crate::text::indent;
use crate::text::{Position, is_js_space, js_trim, range_in};

const FENCES: FenceRules = FenceRules {
    opening: Opening::Padded,
    closing: Closing::Anywhere,
};

pub struct Split<'a> {
    pub header: &'a str,
    first_line: usize,
    /// All that follows the closing dashes, untrimmed.
    pub rest: &'a str,
}

pub fn split(file: &File) -> Result<Split<'_>, Box<Fault>> {
    match frontmatter::split(file.raw(), FENCES) {
        Ok(split) => Ok(Split {
            header: split.header,
            first_line: split.first_line,
            rest: split.body,
        }),
        Err(FenceError::NoOpening) => Err(faults::no_opening_fence(file)),
        Err(FenceError::NoClosing) => Err(faults::no_closing_fence(file)),
    }
}

impl Split<'_> {
    pub fn body(&self) -> &str {
        js_trim(self.rest)
    }

    /// Where the header ends, if that is in the middle of a line.
    pub fn early_end(&self, file: &File) -> Option<Position> {
        let end = range_in(file.raw(), self.header)?.end;
        (!self.header.is_empty() && !self.header.ends_with('\n'))
            .then(|| Position::of(file.raw(), end))
    }

    /// The header, with the fault that the repair overcame if it was needed.
    pub fn parse(&self) -> Result<(Node, Option<ParseError>), ParseError> {
        let first = match strict(self.header, self.first_line) {
            Err(error @ ParseError::Syntax { .. }) => error,
            decided => return decided.map(|root| (root, None)),
        };
        let mut outcome = strict(&repair(self.header), self.first_line);
        // The repair passes over a line that ends in CR. Such lines get one more, warier, try.
        if matches!(outcome, Err(ParseError::Syntax(_))) && self.header.contains("\r\n") {
            let with_line_feeds = self.header.replace("\r\n", "\n");
            if !with_line_feeds.split('\n').any(repair_would_hide_syntax) {
                outcome = strict(&repair(&with_line_feeds), self.first_line);
            }
        }
        match outcome {
            Ok(root) => Ok((root, Some(first))),
            // The first fault is the author's; the second may be the repair's own doing.
            Err(ParseError::Syntax { .. }) => Err(first),
            Err(undecided) => Err(undecided),
        }
    }
}

fn strict(header: &str, first_line: usize) -> Result<Node, ParseError> {
    let mut text = std::borrow::Cow::Borrowed(header);
    if header.contains("\n\t") {
        text = dialect::without_idle_tabs(header).into();
    }
    if !text.ends_with('\n') {
        text.to_mut().push('\n');
    }
    let (stream, text) = dialect::parse(&text, first_line)?;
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
    // saphyr lets a quoted list item go on level with its dash, so that needs the check too.
    let needs_check = !is_yaml_1_2 || root.search(&|node| wrapped_item(&text, node)).is_some();
    if needs_check && let Some(line) = under_indented_line(&text, &root) {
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

/// An item of `node` that is quoted or bracketed, and takes several lines.
fn wrapped_item<'a>(text: &str, node: &'a Node) -> Option<&'a Node> {
    node.items().iter().find(|item| {
        !matches!(item.style, Style::Plain | Style::Block)
            && text
                .get(item.span.clone())
                .is_some_and(|written| written.contains('\n'))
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

/// The line of a quoted or bracketed value that serde_yaml lets pass and Claude Code does not.
fn under_indented_line(text: &str, node: &Node) -> Option<usize> {
    // Inside brackets, indentation is judged for the outermost pair only.
    if node.style == Style::Flow {
        return None;
    }
    let column = Position::of(text, node.span.start).column - 1;
    for child in node.children() {
        if matches!(child.style, Style::Plain | Style::Block) {
            if let Some(line) = under_indented_line(text, child) {
                return Some(line);
            }
            continue;
        }
        let least = if node.is_list() {
            // The item's dash is the first thing on its line.
            let before = &text[..child.span.start];
            indent(before.rsplit('\n').next().unwrap_or_default())
        } else {
            column
        };
        for line in text[child.span.clone()].lines().skip(1) {
            let is_free =
                child.style == Style::Flow && line.trim_start().starts_with([']', '}', '#']);
            if !line.trim().is_empty() && indent(line) <= least && !is_free {
                return Some(child.line);
            }
        }
        if text[child.span.end..].starts_with('#') {
            return Some(child.line);
        }
    }
    None
}

fn repair(header: &str) -> String {
    let mut repaired = String::with_capacity(header.len() + 16);
    for line in header.split_terminator('\n') {
        let rest = line.trim_start_matches('\t');
        repaired.extend(std::iter::repeat_n("  ", line.len() - rest.len()));
        match candidate(line).filter(|(_, value)| needs_quoting(value)) {
            Some((key, value)) => repaired.extend([key, ": '", &value.replace('\'', "''"), "'"]),
            None => repaired.push_str(rest),
        }
        repaired.push('\n');
    }
    repaired
}

/// Whether the repair would quote a value on this line that may have been meant as YAML.
///
/// `a: b` and `**bold**` can only be prose. `[a`, `*alias` and `a # note` could be syntax.
fn repair_would_hide_syntax(line: &str) -> bool {
    let Some((_, value)) = candidate(line).filter(|(_, value)| needs_quoting(value)) else {
        return false;
    };
    let is_alias = value.strip_prefix('*').is_some_and(|name| {
        name.starts_with(|c: char| c.is_ascii_alphanumeric() || "_-".contains(c))
    });
    let has_comment = value
        .match_indices('#')
        .any(|(at, _)| value[..at].ends_with(is_js_space));
    let is_open_list = value.starts_with('[') && !value.trim_end().ends_with(']');
    // The repair drops white space such as U+00A0, which YAML counts as part of the value.
    let loses_space = !line[..line.len() - value.len()].is_ascii() && !value.contains(": ");
    let has_indicator = value.starts_with(['"', '\'', '{', '&', '!', '|', '>', '#']);
    is_alias || has_comment || is_open_list || loses_space || has_indicator
}

fn candidate(line: &str) -> Option<(&str, &str)> {
    let (key, rest) = line.split_once(':')?;
    let is_key = !key.is_empty()
        && key
            .bytes()
            .all(|byte| byte.is_ascii_alphabetic() || matches!(byte, b'_' | b'-'));
    (is_key && rest.starts_with(is_js_space) && !rest.contains(['\r', '\u{2028}', '\u{2029}']))
        .then(|| (key, rest.trim_start_matches(is_js_space)))
}

fn needs_quoting(value: &str) -> bool {
    let is_wrapped = ['"', '\'']
        .iter()
        .any(|&quote| value.starts_with(quote) && value.ends_with(quote));
    let stands_alone =
        || value.starts_with(['"', '\'', '[']) && strict(&format!("key: {value}"), 1).is_ok();
    (value.contains(": ")
        || value.contains([
            '!', '#', '%', '&', '*', '>', '@', '[', ']', '`', '{', '|', '}',
        ]))
        && !is_wrapped
        && !stands_alone()
}

/// Text, unless YAML 1.2 reads it as a number. serde_yaml draws that line a little differently.
pub fn string(node: &Node) -> Option<String> {
    let is_decimal = |text: &str| {
        !text.is_empty()
            && text
                .trim_start_matches(['+', '-'])
                .bytes()
                .all(|byte| byte.is_ascii_digit())
            && text.ends_with(|c: char| c.is_ascii_digit())
    };
    match (node.text(), node.spelling.as_deref()) {
        (Some(text), _) => {
            (node.is_quoted_or_block() || node.properties.tag.is_some() || !is_decimal(text))
                .then(|| text.to_owned())
        }
        (_, Some(spelling)) if spelling.starts_with("0b") => Some(spelling.to_owned()),
        (_, Some(spelling)) if node.properties.tag.is_some() && !node.is_null() => {
            Some(spelling.to_owned())
        }
        _ => None,
    }
}
