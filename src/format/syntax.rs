//! Turns the YAML library's errors into the cause that an author can act on.

use super::ParseError;
use crate::text::{Position, indent, line_around, range_in};

const QUOTE: &str = "quote the value, or write it as a `|-` block";
/// serde_yaml gives up on a key longer than this. Claude Code's parser does not.
const LONGEST_KEY: usize = 1024;

pub(super) fn explain(error: &serde_yaml::Error, text: &str, first_line: usize) -> ParseError {
    let message = error.to_string();
    let mut offset =
        text.floor_char_boundary(error.location().map_or(0, |location| location.index()));
    let stray_line = message.contains("could not find expected ':'");
    if stray_line || message.contains("end of stream") || message.contains("flow") {
        // These are noticed late. The message ends with where the construct began.
        offset = context_offset(&message, text).unwrap_or(offset);
    }
    let spaced_oddly = || {
        let line = line_around(text, offset, LONGEST_KEY).0.len();
        let at = text[..offset - line].trim_end().rfind('\n').unwrap_or(0);
        text[at..].lines().take(3).find_map(|line| {
            Some(range_in(text, line.split_once(':')?.1.strip_prefix('\u{a0}')?)?.start - 2)
        })
    };
    offset = text.find('\0').or_else(spaced_oddly).unwrap_or(offset);
    let (before, after) = line_around(text, offset, 4 * LONGEST_KEY);
    let long_key = format!("{before}{after}")
        .find(": ")
        .is_some_and(|colon| colon > LONGEST_KEY)
        && indent(before) == 0;
    if message.contains("invalid value") || long_key || is_valid_yaml_1_2(text) {
        return ParseError::Undecided(
            "uses YAML that parsers disagree on, so muster cannot tell how it is read".to_owned(),
        );
    }
    let value = before
        .split_once(": ")
        .map_or("", |(_, value)| value.trim_start());
    let (cause, fix) = if after.starts_with('\t') || message.contains("tab character") {
        offset = text[offset..].find('\t').map_or(offset, |tab| offset + tab);
        (
            "a tab is used for indentation, which YAML forbids",
            "indent with spaces",
        )
    } else if after.starts_with('\0') {
        ("a NUL character is not valid YAML", "remove it")
    } else if after.starts_with('\u{a0}') {
        (
            "a no-break space follows the colon, so this is no key",
            "type a plain space",
        )
    } else if stray_line {
        (
            "this line is neither `key: value` nor an indented continuation",
            "indent it under a `|-` block",
        )
    } else if message.contains("mapping values are not allowed") {
        (
            "a colon and a space inside an unquoted value is not valid YAML",
            QUOTE,
        )
    } else if message.contains("escape") || message.contains("hexdecimal") {
        (
            "a backslash in double quotes starts an escape that YAML does not know",
            "use single quotes, or double the backslash",
        )
    } else if message.contains("end of stream") {
        ("this quote is never closed", "close the quote")
    } else if message.contains("alias") || message.contains("anchor") {
        (
            "an unquoted value that starts with `*` or `&` is read as a YAML alias or anchor",
            QUOTE,
        )
    } else if message.contains("flow") {
        (
            "this bracket starts a YAML list or mapping that is not well formed",
            "close the bracket, or quote the value",
        )
    } else if value.starts_with(['"', '\'', '[', '{']) {
        (
            "text follows the closing quote or bracket of a value",
            QUOTE,
        )
    } else if message.contains("cannot start any token")
        || message.contains("not allowed")
        || message.contains("block scalar")
    {
        ("an unquoted value cannot start with this character", QUOTE)
    } else {
        (
            "this line does not fit the YAML structure above it",
            "check its indentation, and quote values that hold punctuation",
        )
    };
    let within = Position::of(text, offset);
    ParseError::Syntax {
        position: Position {
            line: first_line + within.line - 1,
            ..within
        },
        cause: cause.to_owned(),
        fix,
    }
}

fn context_offset(message: &str, text: &str) -> Option<usize> {
    let (line, column) = message.rsplit_once(" at line ")?.1.split_once(" column ")?;
    let start = crate::text::line_offset(text, line.parse().ok()?);
    Some(
        start
            + text[start..]
                .char_indices()
                .nth(column.parse::<usize>().ok()?.checked_sub(1)?)?
                .0,
    )
}

/// A second opinion from a YAML 1.2 parser. Where the two differ, muster claims no verdict.
pub(super) fn is_valid_yaml_1_2(text: &str) -> bool {
    let tab_indented = text.lines().any(|line| line.starts_with('\t'));
    !tab_indented
        && !text.contains('\0')
        && saphyr_parser::Parser::new_from_str(text).all(|event| event.is_ok())
}
