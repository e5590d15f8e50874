//! Turns serde_yaml's errors into a cause that an author can act on.
//!
//! The library gives no error codes, only libyaml's fixed sentences. [`Complaint::of`] is the one
//! place that reads them, and a test pins each.

use super::spans;
use crate::format::{ParseError, SyntaxError, SyntaxKind};
use crate::text::{Position, indent, line_around, line_offset, range_in};

const QUOTE_IT: &str = "quote the value, or write it as a `|-` block";
/// serde_yaml gives up on a key longer than this. Other parsers do not.
const MAX_KEY_BYTES: usize = 1024;

/// The parser whose verdict is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Parser {
    /// Any YAML parser. Where they disagree, there is no verdict.
    Any,
    /// libyaml, of which serde_yaml's parser is a port.
    Libyaml,
}

/// What the library objected to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Complaint {
    /// A value does not fit its tag, which other parsers may overlook.
    BadTaggedValue,
    Tab,
    StrayLine,
    ColonInValue,
    BadEscape,
    UnclosedQuote,
    BadAlias,
    BadBrackets,
    BadFirstCharacter,
    Other,
}

impl Complaint {
    fn of(message: &str) -> Self {
        const PHRASES: &[(&str, Complaint)] = &[
            ("invalid value", Complaint::BadTaggedValue),
            ("tab character", Complaint::Tab),
            ("could not find expected ':'", Complaint::StrayLine),
            ("mapping values are not allowed", Complaint::ColonInValue),
            ("escape", Complaint::BadEscape),
            ("decimal number", Complaint::BadEscape),
            ("end of stream", Complaint::UnclosedQuote),
            ("alias", Complaint::BadAlias),
            ("anchor", Complaint::BadAlias),
            ("flow", Complaint::BadBrackets),
            ("cannot start any token", Complaint::BadFirstCharacter),
            ("not allowed", Complaint::BadFirstCharacter),
            ("block scalar", Complaint::BadFirstCharacter),
        ];
        PHRASES
            .iter()
            .find(|(phrase, _)| message.contains(phrase))
            .map_or(Self::Other, |(_, complaint)| *complaint)
    }

    /// Whether the library notices it only further on, and names its start as context.
    fn is_noticed_late(self) -> bool {
        matches!(
            self,
            Self::StrayLine | Self::UnclosedQuote | Self::BadBrackets
        )
    }
}

/// The fault in `text`, or [`ParseError::Undecided`] if another parser would not see one.
pub(super) fn explain(
    error: &serde_yaml::Error,
    text: &str,
    first_line: usize,
    parser: Parser,
) -> ParseError {
    let message = error.to_string();
    let complaint = Complaint::of(&message);
    let mut offset = error.location().map_or(0, |location| location.index());
    offset = text.floor_char_boundary(offset);
    if complaint.is_noticed_late() {
        offset = context_offset(&message, text).unwrap_or(offset);
    }
    if let Some(odd) = text.find('\0').or_else(|| no_break_space(text, offset)) {
        offset = odd;
    }
    if complaint == Complaint::Tab {
        offset += text[offset..].find('\t').unwrap_or(0);
    }

    let (before, after) = line_around(text, offset, 4 * MAX_KEY_BYTES);
    if parser == Parser::Any
        && (complaint == Complaint::BadTaggedValue
            || has_long_key(&[before, after].concat())
            || has_second_opinion(text))
    {
        return ParseError::Undecided(
            "the file uses YAML that parsers disagree on, so muster cannot tell how it is read"
                .to_owned(),
        );
    }
    let (cause, fix) = describe(complaint, before, after);
    let mut position = Position::of(text, offset);
    position.line += first_line - 1;
    ParseError::Syntax(SyntaxError {
        kind: match complaint {
            Complaint::UnclosedQuote => SyntaxKind::UnclosedQuote,
            _ => SyntaxKind::Other,
        },
        position,
        cause: cause.into(),
        fix,
    })
}

/// The cause and the fix, given the faulty line cut at the fault.
fn describe(complaint: Complaint, before: &str, after: &str) -> (&'static str, &'static str) {
    let value = before
        .split_once(": ")
        .map_or("", |(_, value)| value.trim_start());
    match complaint {
        _ if complaint == Complaint::Tab || after.starts_with('\t') => (
            "a tab is used for indentation, which YAML forbids",
            "indent with spaces",
        ),
        _ if after.starts_with('\0') => ("a NUL character is not valid YAML", "remove it"),
        _ if after.starts_with('\u{a0}') => (
            "a no-break space follows the colon, so YAML does not see a key here",
            "type a plain space",
        ),
        Complaint::StrayLine => (
            "this line is neither `key: value` nor an indented continuation",
            "indent it under a `|-` block",
        ),
        Complaint::ColonInValue => (
            "a colon and a space inside an unquoted value is not valid YAML",
            QUOTE_IT,
        ),
        Complaint::BadEscape => (
            "a backslash in double quotes starts an escape that YAML does not know",
            "use single quotes, or double the backslash",
        ),
        Complaint::UnclosedQuote => ("this quote is never closed", "close the quote"),
        Complaint::BadAlias => (
            "an unquoted value that starts with `*` or `&` is read as a YAML alias or anchor",
            QUOTE_IT,
        ),
        Complaint::BadBrackets => (
            "this bracket starts a YAML list or mapping that is not well formed",
            "close the bracket, or quote the value",
        ),
        _ if value.starts_with(['"', '\'', '[', '{']) => (
            "text follows the closing quote or bracket of a value",
            QUOTE_IT,
        ),
        Complaint::BadFirstCharacter => (
            "an unquoted value cannot start with this character",
            QUOTE_IT,
        ),
        _ => (
            "this line does not fit the YAML structure above it",
            "check its indentation, and quote values that hold punctuation",
        ),
    }
}

/// Where the construct began, from the `at line 3 column 5` that ends the library's message.
fn context_offset(message: &str, text: &str) -> Option<usize> {
    let (line, column) = message.rsplit_once(" at line ")?.1.split_once(" column ")?;
    let start = line_offset(text, line.parse().ok()?);
    let column = column.parse::<usize>().ok()?.checked_sub(1)?;
    Some(start + text[start..].char_indices().nth(column)?.0)
}

/// A no-break space after a key's colon, on the line of `offset` or next to it.
fn no_break_space(text: &str, offset: usize) -> Option<usize> {
    let line_start = offset - line_around(text, offset, MAX_KEY_BYTES).0.len();
    let previous_line = text[..line_start].trim_end().rfind('\n').unwrap_or(0);
    for line in text[previous_line..].lines().take(3) {
        if let Some((_, value)) = line.split_once(':')
            && value.starts_with('\u{a0}')
        {
            return Some(range_in(text, value)?.start);
        }
    }
    None
}

fn has_long_key(line: &str) -> bool {
    indent(line) == 0 && line.find(": ").is_some_and(|colon| colon > MAX_KEY_BYTES)
}

/// Whether a YAML 1.2 parser accepts the text. It overlooks tabs and NUL, which no harness does.
fn has_second_opinion(text: &str) -> bool {
    let is_tab_indented = text.lines().any(|line| line.starts_with('\t'));
    !is_tab_indented && !text.contains('\0') && spans::is_valid(text)
}

#[cfg(test)]
mod tests {
    use super::Complaint;

    #[test]
    fn each_of_the_library_s_complaints_is_recognised() {
        for (yaml, expected) in [
            ("a: !!int x", Complaint::BadTaggedValue),
            ("a: b\n\tc", Complaint::Tab),
            ("a: b\nstray\nc: d", Complaint::StrayLine),
            ("a: b: c", Complaint::ColonInValue),
            (r#"a: "\d""#, Complaint::BadEscape),
            (r#"a: "\xzz""#, Complaint::BadEscape),
            ("a: 'b", Complaint::UnclosedQuote),
            ("a: *b", Complaint::BadAlias),
            ("a: [b", Complaint::BadBrackets),
            ("a: @b", Complaint::BadFirstCharacter),
        ] {
            let error = serde_yaml::from_str::<serde_yaml::Value>(yaml).unwrap_err();
            assert_eq!(Complaint::of(&error.to_string()), expected, "{yaml:?}");
        }
    }
}
