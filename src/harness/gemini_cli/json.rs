//! Gemini CLI's JSON files. Some may hold comments, and none may have a trailing comma or a byte order mark.

use std::path::Path;

use crate::format::{Format, Node, ParseError};
use crate::harness::kit::config::{ConfigReader, OnError};
use crate::text::Position;
use crate::workspace::Workspace;

/// Whether a file may hold comments.
#[derive(Clone, Copy)]
pub(super) enum Comments {
    Allowed,
    Refused,
}

/// The object in a file. It is `None` if the file is absent, or if a problem was recorded for it.
pub(super) fn read_object(
    workspace: &Workspace,
    reader: &mut ConfigReader<'_>,
    path: &Path,
    comments: Comments,
    on_error: &OnError,
) -> Option<Node> {
    // This parses nothing, and records a file that cannot be read.
    reader.read(path, Format::Other, on_error)?;
    let file = workspace.files.text(path)?;
    match parse_object(file.raw(), comments) {
        Ok(root) => Some(root),
        Err(error) => {
            reader.reject(path, error, on_error);
            None
        }
    }
}

fn parse_object(text: &str, comments: Comments) -> Result<Node, ParseError> {
    if text.starts_with('\u{FEFF}') {
        return Err(ParseError::syntax(
            Position::START,
            "a byte order mark is not valid JSON",
            "save the file as UTF-8 without one",
        ));
    }
    let root = match comments {
        Comments::Allowed => Format::Json.parse(&blank_comments(text))?,
        Comments::Refused => Format::Json.parse(text)?,
    };
    if !root.is_map() {
        return Err(ParseError::syntax(
            Position::START,
            "the file is not a JSON object",
            "write an object, such as `{}`",
        ));
    }
    Ok(root)
}

/// `text` with a space for each byte of each comment, so that lines and offsets hold.
fn blank_comments(text: &str) -> String {
    let mut blanked = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(at) = rest.find(['"', '/']) {
        blanked.push_str(&rest[..at]);
        rest = &rest[at..];
        if let Some(length) = comment_length(rest) {
            let comment = rest[..length].bytes();
            blanked.extend(comment.map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
            rest = &rest[length..];
        } else {
            let length = string_length(rest).unwrap_or(1);
            blanked.push_str(&rest[..length]);
            rest = &rest[length..];
        }
    }
    blanked + rest
}

/// The length of the comment that `text` starts with. One that is never closed runs to the end.
fn comment_length(text: &str) -> Option<usize> {
    if text.starts_with("//") {
        return Some(text.find('\n').unwrap_or(text.len()));
    }
    let inside = text.strip_prefix("/*")?;
    Some(inside.find("*/").map_or(text.len(), |end| end + 4))
}

/// The length of the string that `text` starts with, quotes included.
fn string_length(text: &str) -> Option<usize> {
    let mut is_escaped = false;
    for (at, byte) in text.strip_prefix('"')?.bytes().enumerate() {
        if byte == b'"' && !is_escaped {
            return Some(at + 2);
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    Some(text.len())
}

#[cfg(test)]
mod tests {
    use super::blank_comments;

    #[test]
    fn only_comments_outside_strings_are_blanked() {
        for (text, expected) in [
            ("{} // é\n", "{}      \n"),
            (r#"["//\"/*"/**/]"#, r#"["//\"/*"    ]"#),
            ("1 / /* a\nb", "1 /     \n "),
        ] {
            assert_eq!(blank_comments(text), expected);
        }
    }
}
