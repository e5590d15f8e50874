//! Cuts the frontmatter out of a Markdown file and reads it, with OpenCode's one attempt at a repair.

use super::yaml::{self, Line};
use crate::format::{Format, Node, ParseError, SyntaxError};
use crate::text::{Position, is_js_space, js_trim, without_bom};

/// What OpenCode makes of a Markdown file.
pub(super) struct Document<'a> {
    pub header: Header,
    /// The trimmed text that becomes the prompt. It is a slice of the file's text.
    pub body: &'a str,
}

/// What comes of the frontmatter.
pub(super) enum Header {
    /// It parses, or there is none.
    Fields(Node),
    /// It parses only after the repair, because of this error.
    Repaired(Node, SyntaxError),
    /// It has this error, and the repair changes nothing. The whole file is then the body.
    Bare(SyntaxError),
    /// It is JavaScript, which OpenCode runs.
    Code,
}

/// A file cut at its fences.
struct Split<'a> {
    /// What follows the opening dashes on their line.
    language: &'a str,
    /// It starts with the end of the first line, so that its lines count as the file's do.
    header: &'a str,
    body: &'a str,
}

/// Reads a file. An error is one for which OpenCode skips it, or one that muster cannot judge.
pub(super) fn read(text: &str) -> Result<Document<'_>, ParseError> {
    let whole = js_trim(text);
    let Some(split) = split(text) else {
        return Ok(Document {
            header: Header::Fields(Node::default()),
            body: whole,
        });
    };
    let mut body = js_trim(split.body);
    let header = match parse(&split) {
        Ok(header) => header,
        Err(ParseError::Syntax(error)) => match repair(text) {
            Some(lines) => Header::Repaired(yaml::parse_lines(lines)?, error),
            // The parser remembers the text before it fails, and the second time returns it unparsed.
            None => {
                body = whole;
                Header::Bare(error)
            }
        },
        Err(undecided) => return Err(undecided),
    };
    Ok(Document { header, body })
}

/// Whether OpenCode runs the frontmatter of this text as JavaScript.
pub(super) fn is_code(text: &str) -> bool {
    split(text).is_some_and(|split| names_javascript(split.language))
}

/// Whether OpenCode sees any frontmatter in this text.
pub(super) fn has_opening_fence(text: &str) -> bool {
    split(text).is_some()
}

fn names_javascript(language: &str) -> bool {
    matches!(language.to_lowercase().as_str(), "js" | "javascript")
}

fn split(text: &str) -> Option<Split<'_>> {
    let rest = without_bom(text).strip_prefix("---")?;
    if rest.starts_with('-') {
        return None;
    }
    let (language, rest) = rest.split_at(rest.find('\n').unwrap_or(rest.len()));
    let (header, body) = rest
        .split_once("\n---")
        .unwrap_or(rest.split_at(rest.len()));
    Some(Split {
        language: js_trim(language),
        header,
        body,
    })
}

fn parse(split: &Split<'_>) -> Result<Header, ParseError> {
    if names_javascript(split.language) {
        return Ok(Header::Code);
    }
    let mut lines = split.header.lines().map(js_trim);
    if lines.all(|line| line.is_empty() || line.starts_with('#')) {
        return Ok(Header::Fields(Node::default()));
    }
    let root = match split.language.to_lowercase().as_str() {
        "" | "yaml" | "yml" => yaml::parse(&format!("{}\n", split.header))?,
        _ if split.language == "json" => Format::Json.parse(split.header)?,
        _ => {
            return Err(ParseError::syntax(
                Position { line: 1, column: 4 },
                "text follows the opening `---` on its line",
                "leave exactly `---` on the first line",
            ));
        }
    };
    Ok(Header::Fields(root))
}

/// The lines of the header after the repair, or `None` if it changes nothing.
///
/// `description: Use when: asked` becomes `description: |-` and `  Use when: asked`. Line ends
/// become line feeds, which counts as a change.
fn repair(text: &str) -> Option<Vec<Line>> {
    let rest = text
        .strip_prefix("---\n")
        .or_else(|| text.strip_prefix("---\r\n"))?;
    let (header, _) = rest.split_once("\n---")?;
    let header = header.strip_suffix('\r').unwrap_or(header);
    let mut has_changed = header.contains("\r\n");
    let mut lines = Vec::new();
    for (number, line) in (2..).zip(header.lines()) {
        match value_with_colon(line) {
            Some((key, value)) => {
                lines.push((number, format!("{key}: |-")));
                lines.push((number, format!("  {value}")));
                has_changed = true;
            }
            None => lines.push((number, line.to_owned())),
        }
    }
    has_changed.then_some(lines)
}

/// The key and the value of an unindented line whose unquoted value holds a colon.
fn value_with_colon(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(':')?;
    let key = key.trim_end_matches(is_js_space);
    let is_key = key.starts_with(|c: char| !c.is_ascii_digit())
        && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    // JavaScript's `.` stops at these, so the pattern does not match a line that has one.
    let is_one_line = !value.contains(['\r', '\u{2028}', '\u{2029}']);
    let value = js_trim(value);
    (is_key && is_one_line && value.contains(':') && !value.starts_with(['"', '\'']))
        .then_some((key, value))
}
