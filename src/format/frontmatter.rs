//! The block of fields between two `---` fences at the top of a Markdown file.

use std::ops::Range;

use super::{Node, ParseError, yaml};
use crate::text::{count_lines, indent, is_js_space, without_bom};

const FENCE: &str = "---";

/// What a harness accepts as fences.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FenceRules {
    pub opening: Opening,
    pub closing: Closing,
}

/// What may follow the `---` that starts the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Opening {
    /// Only a line end.
    Exact,
    /// White space, and a line end.
    Padded,
    /// Anything: the header starts right after the dashes.
    Prefix,
}

/// Which `---` ends the header.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Closing {
    /// A line that holds nothing else.
    ExactLine,
    /// A line that holds only white space after it.
    PaddedLine,
    /// One at the start of a line. The rest of that line is body.
    LineStart,
    /// The next one, even in the middle of a line.
    Anywhere,
}

/// Which fence is missing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FenceError {
    NoOpening,
    NoClosing,
}

/// A file cut at its fences. Both parts are slices of its text.
#[derive(Clone, Copy)]
pub(crate) struct Split<'a> {
    pub header: &'a str,
    /// The line of the file on which `header` starts.
    pub first_line: usize,
    /// Where a parse of the header is kept, if several harnesses will read it.
    pub memo: Option<&'a yaml::Memo>,
    /// All that follows the closing dashes, untrimmed.
    pub body: &'a str,
}

/// Cuts `text` at its fences, after an optional byte order mark.
///
/// For `"---\na: b --- c\n---\nx"` the header is `"a: b "` if the closing fence may stand
/// [`Closing::Anywhere`], and `"a: b --- c\n"` under the other rules.
pub(crate) fn split(text: &str, rules: FenceRules) -> Result<Split<'_>, FenceError> {
    let after_dashes = without_bom(text)
        .strip_prefix(FENCE)
        .ok_or(FenceError::NoOpening)?;
    let start = header_start(after_dashes, rules.opening).ok_or(FenceError::NoOpening)?;
    let rest = &after_dashes[start..];
    let end = memchr::memmem::find_iter(rest.as_bytes(), FENCE)
        .find(|&at| closes(&after_dashes[..start + at], &rest[at..], rules.closing))
        .ok_or(FenceError::NoClosing)?;
    Ok(Split {
        memo: None,
        header: &rest[..end],
        first_line: 1 + count_lines(&after_dashes[..start]),
        body: &rest[end + FENCE.len()..],
    })
}

fn header_start(after_dashes: &str, opening: Opening) -> Option<usize> {
    match opening {
        Opening::Prefix => Some(0),
        Opening::Exact => ["\n", "\r\n"]
            .into_iter()
            .find(|line_end| after_dashes.starts_with(line_end))
            .map(str::len),
        Opening::Padded => {
            let padding = after_dashes.len() - after_dashes.trim_start_matches(is_js_space).len();
            Some(after_dashes[..padding].rfind('\n')? + 1)
        }
    }
}

fn closes(before: &str, from_dashes: &str, closing: Closing) -> bool {
    let after = &from_dashes[FENCE.len()..];
    let ends_line = after.is_empty() || after.starts_with('\n') || after.starts_with("\r\n");
    match closing {
        Closing::Anywhere => true,
        Closing::LineStart => before.ends_with('\n'),
        Closing::ExactLine => before.ends_with('\n') && ends_line,
        Closing::PaddedLine => before.ends_with('\n') && is_blank_to_line_end(after),
    }
}

fn is_blank_to_line_end(text: &str) -> bool {
    let mut rest_of_line = text.chars().take_while(|&c| c != '\n');
    rest_of_line.all(char::is_whitespace)
}

/// The stretch that any harness, or any author, could take for frontmatter, without its fences.
///
/// It is generous: text may stand above the first fence, and without a second one it runs to the end.
pub(crate) fn widest_header(text: &str) -> Option<Range<usize>> {
    const MAX_LINES_ABOVE: usize = 20;
    let mut start = 0;
    let lines = text.split_inclusive('\n');
    let lines_above = lines.take(MAX_LINES_ABOVE).position(|line| {
        start += line.len();
        without_bom(line).trim_start().starts_with(FENCE)
    })?;

    // Below the first line, dashes that no key follows are a rule in ordinary Markdown.
    let first_word = text[start..].split_whitespace().next().unwrap_or_default();
    if lines_above > 0 && !first_word.ends_with(':') {
        return None;
    }
    // The line feed before `start` lets a fence on the very next line be found too.
    let mut fences = memchr::memmem::find_iter(&text.as_bytes()[start - 1..], "\n---");
    let closing = fences.find(|&at| is_blank_to_line_end(&text[start + at + FENCE.len()..]));
    Some(start..closing.map_or(text.len(), |at| start + at))
}

/// The YAML tree of the [`widest_header`], with lines and spans that count from the top of `text`.
pub(crate) fn tree(text: &str) -> Result<Node, ParseError> {
    let Some(header) = widest_header(text) else {
        return Ok(Node::default());
    };
    let first_line = 1 + count_lines(&text[..header.start]);
    let stream = yaml::parse(&text[header.clone()], first_line)?;
    let mut root = stream.merged().into_first();
    root.shift_spans(header.start);
    Ok(root)
}

/// The key and all that follows its colon, if `line` starts with letters, digits, `_` or `-` and a colon.
pub(crate) fn key_line(line: &str) -> Option<(&str, &str)> {
    let length = line
        .bytes()
        .position(|byte| !byte.is_ascii_alphanumeric() && !matches!(byte, b'_' | b'-'))?;
    let (key, rest) = line.split_at(length);
    Some((key, rest.strip_prefix(':')?)).filter(|_| !key.is_empty())
}

/// The value of the key whose line `text` starts with: what follows the colon, and the lines nested under it.
///
/// This goes by indentation alone, so it works on frontmatter that is not valid YAML.
pub(crate) fn written_value(text: &str) -> &str {
    let mut lines = text.split_inclusive('\n');
    let first = lines.next().unwrap_or_default();
    let nested = lines.take_while(|line| indent(line) > indent(first) || line.starts_with("- "));
    let start = first.find(':').map_or(first.len(), |colon| colon + 1);
    let end = first.len() + nested.map(str::len).sum::<usize>();
    text[start..end].trim()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_rule_finds_its_own_fences() {
        use {Closing::*, FenceError::*, Opening::*};
        let dashes = "---\na: b --- c\n---\nx";
        for (text, opening, closing, expected) in [
            (dashes, Exact, Anywhere, Ok("a: b ")),
            (dashes, Exact, ExactLine, Ok("a: b --- c\n")),
            (
                "\u{feff}---\r\na: b\r\n---",
                Exact,
                ExactLine,
                Ok("a: b\r\n"),
            ),
            ("--- \na: b\n---\n", Exact, ExactLine, Err(NoOpening)),
            ("--- \na: b\n---\n", Padded, ExactLine, Ok("a: b\n")),
            ("---a: b\n-----", Prefix, LineStart, Ok("a: b\n")),
            ("---\na: b\n----\n", Exact, ExactLine, Err(NoClosing)),
            ("---\na: b\n--- \t\r\nx", Exact, PaddedLine, Ok("a: b\n")),
            ("---\na: b\n--- x\n", Exact, PaddedLine, Err(NoClosing)),
            ("---\n---\n", Exact, ExactLine, Ok("")),
            ("\n---\na: b\n---\n", Prefix, Anywhere, Err(NoOpening)),
        ] {
            let header = split(text, FenceRules { opening, closing }).map(|split| split.header);
            assert_eq!(header, expected, "{text:?}");
        }
    }

    #[test]
    fn the_widest_header_covers_misplaced_and_unclosed_frontmatter() {
        for (text, expected) in [
            ("---\na: b\n---\nx\n---\n", Some("a: b\n")),
            ("# Title\n\n---\na: b\n--- \nx", Some("a: b\n")),
            ("---\na: b\nx", Some("a: b\nx")),
            ("# Title\n\n---\nProse.\n---\n", None),
            ("No fences.", None),
        ] {
            assert_eq!(widest_header(text).map(|range| &text[range]), expected);
        }
    }
}
