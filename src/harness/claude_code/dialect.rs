//! Where Claude Code's YAML parser reads a text differently from muster's.

use std::borrow::Cow;

use crate::format::yaml::{self, Memo, Stream};
use crate::format::{Node, ParseError, Style, Value};
use crate::text::indent;

/// Stands in for a comma that starts a key, which muster's parser refuses.
const COMMA: char = '\u{10FFFD}';

/// Parses `text` as Claude Code does. It also returns the text that the spans refer to.
///
/// What only Claude Code accepts is first respelt so that muster's parser gives the same tree.
pub(super) fn parse<'a>(
    text: &'a str,
    first_line: usize,
    memo: Option<&Memo>,
) -> Result<(Stream, Cow<'a, str>), ParseError> {
    let mut text = with_whole_anchor_names(text);
    let mut stream = match yaml::parse_once(&text, first_line, memo) {
        Err(error @ ParseError::Syntax(_)) => {
            let respelt = respell(&text);
            if respelt == text {
                return Err(error);
            }
            text = respelt.into();
            let mut stream = yaml::parse(&text, first_line)?;
            for document in &mut stream.documents {
                document.walk_mut(&mut restore_commas);
            }
            stream
        }
        outcome => outcome?,
    };
    if text.contains("\r\n") {
        for document in &mut stream.documents {
            document.walk_mut(&mut |node| keep_line_breaks(node, &text));
        }
    }
    Ok((stream, text))
}

/// Removes the tabs that lead a blank line or a comment, except in the midst of a `|` or `>` block.
///
/// Claude Code overlooks such tabs, so `a: 1\n\t# note\n` is read as `a: 1\n# note\n`.
pub(super) fn without_ignored_tabs(text: &str) -> String {
    let mut result = String::with_capacity(text.len());
    // The indentation of the line that opened the current block.
    let mut block_start = None;
    // Blank and comment lines wait here until the next line with content shows whether the block goes on.
    let mut waiting = Vec::new();
    for line in text.split_inclusive('\n') {
        let content = line.trim();
        if content.is_empty() || (line.starts_with('\t') && content.starts_with('#')) {
            waiting.push(line);
            continue;
        }
        if block_start.is_some_and(|start| indent(line) > start) {
            result.extend(waiting.drain(..));
        } else {
            result.extend(waiting.drain(..).map(|line| line.trim_start_matches('\t')));
            let last_word = content.rsplit(' ').next().unwrap_or_default();
            let opens_block = matches!(last_word.trim_end_matches(['-', '+']), "|" | ">");
            block_start = opens_block.then(|| indent(line));
        }
        result.push_str(line);
    }
    result.extend(waiting.iter().map(|line| line.trim_start_matches('\t')));
    result
}

/// In `&model: opus` the anchor's name takes in the colon, so the line has no key.
fn with_whole_anchor_names(text: &str) -> Cow<'_, str> {
    if !text.starts_with('&') && !text.contains("\n&") {
        return text.into();
    }
    let mut result = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        if line.starts_with('&') {
            let end = line.find([' ', '\t', '\r', '\n']).unwrap_or(line.len());
            result.push_str(&line[..end].replace(':', "_"));
            result.push_str(&line[end..]);
        } else {
            result.push_str(line);
        }
    }
    result.into()
}

/// Rewrites the lines that only Claude Code accepts.
fn respell(text: &str) -> String {
    let mut result = String::with_capacity(text.len());
    let mut lines = text.split_inclusive('\n').peekable();
    while let Some(line) = lines.next() {
        let content = line.trim_end();
        let precedes_explicit_key = lines
            .peek()
            .is_some_and(|next| next.starts_with("? ") || next.trim_end() == "?");
        let has_key = content.contains(": ") || content.contains(":\t") || content.ends_with(':');
        // In column 0, only a key can start with a comma.
        if line.trim_start().starts_with(',') && (has_key || line.starts_with(' ')) {
            result.push_str(&line.replacen(',', &COMMA.to_string(), 1));
        } else if precedes_explicit_key && !has_key && line.starts_with(char::is_alphanumeric) {
            // There, bare text passes as a key with no value.
            result.push_str(&format!("{content}:{}", &line[content.len()..]));
        } else if let Some((key, rest)) = after_tag_and_comma(line) {
            result.push_str(&format!("{key}: {COMMA}{rest}"));
        } else {
            result.push_str(line);
        }
    }
    result
}

/// In `tools: !Read, Grep` the tag ends at the comma, and the value is `, Grep`.
fn after_tag_and_comma(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(": ")?;
    let (tag, rest) = value.trim_start().strip_prefix('!')?.split_once(',')?;
    let is_tag = tag
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "-_*/.:()".contains(c));
    is_tag.then_some((key, rest))
}

/// Undoes the stand-in that [`respell`] wrote for a comma.
fn restore_commas(node: &mut Node) {
    if let Value::Text(text) = &mut node.value {
        *text = text.replace(COMMA, ",");
    }
}

/// Inside quotes, a CRLF stays a line break where an LF is folded into a space.
///
/// `"a\r\n b"` gives `a\nb`, and `"a\n b"` gives `a b`.
fn keep_line_breaks(node: &mut Node, text: &str) {
    if !matches!(node.style, Style::SingleQuoted | Style::DoubleQuoted) {
        return;
    }
    let written = text.get(node.span.clone()).unwrap_or_default();
    if !written.contains("\r\n") {
        return;
    }
    // Folding takes one break from each run of them, so each run is given one more.
    let mut padded = String::new();
    for line in written.split_inclusive('\n') {
        padded.push_str(line);
        if line.ends_with("\r\n") && !line.trim().is_empty() {
            padded.push('\n');
        }
    }
    if let Ok(unfolded) = yaml::document(&padded) {
        node.value = unfolded.value;
    }
}
