//! Plain frontmatter, as nearly every definition has, read in one pass over its lines.
//!
//! This is a shortcut, several times faster than the two parsers that it stands in for. It takes
//! only one-line scalars, lists of them and mappings of those, on which all YAML parsers agree.
//! It declines anything else, so it never judges a text to be wrong. A test and a fuzz target
//! compare its trees with theirs.

use std::iter::Peekable;
use std::vec;

use crate::format::{Node, Style, Value, frontmatter};
use crate::text::{hidden, indent, range_in};

/// These keep a plain text well within the limits that the usual way enforces.
const LONGEST_TEXT: usize = 16 << 10;
const LONGEST_KEY: usize = 100;
const DEEPEST_INDENT: usize = 16;

/// The mapping in `text` with its spans, if it is plain.
pub(super) fn parse(text: &str) -> Option<Node> {
    if text.len() > LONGEST_TEXT || !has_ordinary_characters(text) {
        return None;
    }
    let lines: Vec<&str> = text
        .lines()
        .filter(|line| !is_blank_or_comment(line))
        .collect();
    let mut reader = Reader {
        text,
        lines: lines.into_iter().peekable(),
    };
    reader.mapping(0)
}

/// Parsers differ on tabs, on line ends and on unusual characters.
fn has_ordinary_characters(text: &str) -> bool {
    let is_part_of_emoji = |run: hidden::Run| {
        text[run.range]
            .chars()
            .all(|c| matches!(c, '\u{FE0F}' | '\u{200D}'))
    };
    text.ends_with('\n') && !text.contains('\t') && hidden::runs(text).all(is_part_of_emoji)
}

fn is_blank_or_comment(line: &str) -> bool {
    let content = line.trim_ascii_start();
    content.is_empty() || content.starts_with('#')
}

/// Whether `rest`, which follows a value on its line, adds nothing to it.
fn ends_value(rest: &str) -> bool {
    rest.is_empty() || (rest.starts_with(' ') && is_blank_or_comment(rest))
}

struct Reader<'a> {
    text: &'a str,
    /// The lines with content that are still to be read.
    lines: Peekable<vec::IntoIter<&'a str>>,
}

impl<'a> Reader<'a> {
    /// The keys that stand at `depth`, up to the first line that is less indented.
    fn mapping(&mut self, depth: usize) -> Option<Node> {
        let mut pairs = Vec::with_capacity(8);
        while let Some(line) = self.lines.next_if(|line| indent(line) >= depth) {
            // A line that is indented further starts with a space here, and so has no key.
            let (key, rest) = frontmatter::key_line(&line[depth..])?;
            if key.len() > LONGEST_KEY || !key.starts_with(|c: char| c.is_ascii_alphabetic()) {
                return None;
            }
            let value = if ends_value(rest) {
                self.nested(depth)?
            } else {
                self.rest_of_line(rest.strip_prefix(' ')?)?
            };
            pairs.push((self.unquoted(key)?, value));
        }
        let span = pairs.first()?.0.span.start..pairs.last()?.1.span.end;
        Some(Node {
            span,
            ..Node::new(Value::Map(pairs))
        })
    }

    /// The list or the mapping on the lines below a key that stands at `key_depth`.
    fn nested(&mut self, key_depth: usize) -> Option<Node> {
        let line = *self.lines.peek()?;
        let depth = indent(line);
        if depth <= key_depth || depth > DEEPEST_INDENT {
            return None;
        }
        if !line[depth..].starts_with('-') {
            return self.mapping(depth);
        }
        let mut items = Vec::new();
        while let Some(line) = self.lines.next_if(|line| indent(line) == depth) {
            items.push(self.rest_of_line(line[depth..].strip_prefix("- ")?)?);
        }
        let span = range_in(self.text, line)?.start + depth..items.last()?.span.end;
        Some(Node {
            span,
            ..Node::new(Value::List(items))
        })
    }

    /// The value that fills the rest of a line.
    fn rest_of_line(&self, written: &'a str) -> Option<Node> {
        let written = written.trim_ascii_start();
        let (node, rest) = match written.as_bytes().first()? {
            b'"' | b'\'' => self.quoted(written)?,
            b'[' => self.bracketed(written)?,
            _ => return self.unquoted(before_comment(written)?),
        };
        ends_value(rest).then_some(node)
    }

    /// The list of scalars that `written` starts with, and what follows it.
    fn bracketed(&self, written: &'a str) -> Option<(Node, &'a str)> {
        let mut items = Vec::new();
        let mut rest = written[1..].trim_ascii_start();
        while !rest.starts_with(']') {
            let (item, after) = if rest.starts_with(['"', '\'']) {
                self.quoted(rest)?
            } else {
                // Any of these but a comma or a closing bracket is declined below.
                let (word, after) =
                    rest.split_at(rest.find([',', ']', '[', '{', '}', ':', '?', '#'])?);
                (self.unquoted(word.trim_ascii_end())?, after)
            };
            items.push(item);
            rest = after.trim_ascii_start();
            if !rest.starts_with(']') {
                rest = rest.strip_prefix(',')?.trim_ascii_start();
            }
        }
        self.delimited(Value::List(items), Style::Flow, written, &rest[1..])
    }

    /// The quoted text that `written` starts with, and what follows it.
    fn quoted(&self, written: &'a str) -> Option<(Node, &'a str)> {
        let mut rest = &written[1..];
        if written.starts_with('\'') {
            // After a doubled quote the value seems not to end, so it is declined.
            let (text, rest) = rest.split_once('\'')?;
            return self.delimited(
                Value::Text(text.to_owned()),
                Style::SingleQuoted,
                written,
                rest,
            );
        }
        let mut text = String::new();
        loop {
            let at = memchr::memchr2(b'"', b'\\', rest.as_bytes())?;
            text.push_str(&rest[..at]);
            text.push(match rest.as_bytes()[at..] {
                [b'"', ..] => {
                    return self.delimited(
                        Value::Text(text),
                        Style::DoubleQuoted,
                        written,
                        &rest[at + 1..],
                    );
                }
                [_, b'n', ..] => '\n',
                [_, escaped @ (b'"' | b'\\'), ..] => escaped.into(),
                _ => return None,
            });
            rest = &rest[at + 2..];
        }
    }

    /// A node that reaches from the start of `written` up to `rest`, and `rest` again.
    fn delimited(
        &self,
        value: Value,
        style: Style,
        written: &str,
        rest: &'a str,
    ) -> Option<(Node, &'a str)> {
        let span = range_in(self.text, &written[..written.len() - rest.len()])?;
        Some((
            Node {
                span,
                style,
                ..Node::new(value)
            },
            rest,
        ))
    }

    /// A scalar without quotes, if its type is beyond doubt.
    fn unquoted(&self, written: &str) -> Option<Node> {
        let is_keyword = ["true", "false", "null"]
            .iter()
            .any(|word| written.eq_ignore_ascii_case(word));
        let value = match written {
            "true" => Value::Bool(true),
            "false" => Value::Bool(false),
            _ if is_keyword => return None,
            _ if written.starts_with(char::is_alphabetic) => Value::Text(written.to_owned()),
            _ if written.starts_with(|c| matches!(c, '1'..='9')) => {
                Value::Integer(written.parse::<u32>().ok()?.into())
            }
            _ => return None,
        };
        let is_text = matches!(value, Value::Text(_));
        Some(Node {
            span: range_in(self.text, written)?,
            spelling: (!is_text).then(|| written.into()),
            ..Node::new(value)
        })
    }
}

/// The unquoted value at the start of `written`. `None` if a colon makes a key of some of it.
fn before_comment(written: &str) -> Option<&str> {
    let bytes = written.as_bytes();
    for at in memchr::memchr2_iter(b':', b'#', bytes) {
        match bytes[at..] {
            [b':'] | [b':', b' ', ..] => return None,
            [b'#', ..] if written[..at].ends_with(' ') => {
                return Some(written[..at].trim_ascii_end());
            }
            _ => {}
        }
    }
    Some(written.trim_ascii_end())
}

#[cfg(test)]
mod tests {
    use super::super::check_shortcut;

    const STARTS: &[&str] = &[
        "a: ",
        "name: ",
        "b:",
        "b:\n  - ",
        "b:\n  c: ",
        "  d: ",
        "  e:\n    f: ",
        "g: |",
        "h: [",
        "i: \"",
        "j: '",
        "  ",
        " ",
        "   ",
        "- ",
        "  - ",
        "",
        "# ",
        "\"k\": ",
    ];
    const PIECES: &[&str] = &[
        "word",
        "two words",
        "word",
        "é",
        "✅\u{FE0F}",
        "12",
        "true",
        "Null",
        " ",
        "  ",
        ", ",
        ",",
        "]",
        "[",
        "\"",
        "'",
        "\\n",
        "\\",
        "\\u00e9",
        "\\/",
        ": ",
        ":",
        " #",
        "#",
        "-",
        "?",
        "*",
        "&",
        "!",
        "{",
        "}",
        "|",
        ">",
        "@",
        "`",
        "%",
        "nan",
        "\u{A0}",
    ];

    fn random_header(random: &mut fastrand::Rng) -> String {
        let mut text = String::new();
        for _ in 0..random.usize(1..5) {
            text += STARTS[random.usize(..STARTS.len())];
            for _ in 0..random.usize(0..4) {
                text += PIECES[random.usize(..PIECES.len())];
            }
            text.push('\n');
        }
        text
    }

    #[test]
    fn whatever_is_accepted_is_read_as_the_two_passes_read_it() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut accepted = 0;
        for _ in 0..100_000 {
            accepted += usize::from(check_shortcut(&random_header(&mut random)));
        }
        assert!(accepted > 1_000, "{accepted}");
    }
}
