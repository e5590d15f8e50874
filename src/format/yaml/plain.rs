//! Plain frontmatter, as nearly every definition has, read in one pass over its lines.
//!
//! This is a shortcut, several times faster than the two parsers that it stands in for. It takes
//! only scalars, simple blocks, and lists and mappings of those, on which all YAML parsers agree.
//! It declines anything else, so it never judges a text to be wrong. A test and a fuzz target
//! compare its trees with theirs.

use crate::format::{Node, Style, Value, frontmatter};
use crate::text::{hidden, indent, range_in};

/// These keep a plain text well within the limits that the usual way enforces.
const LONGEST_TEXT: usize = 16 << 10;
const LONGEST_KEY: usize = 100;
const DEEPEST_INDENT: usize = 16;

/// The mapping in `text` with its spans, if it is plain.
pub(super) fn parse(text: &str, first_line: usize) -> Option<Node> {
    if text.len() > LONGEST_TEXT || !has_ordinary_characters(text) {
        return None;
    }
    let mut root = Reader { text, rest: text }.mapping(0)?;
    root.number_lines(text, first_line);
    Some(root)
}

/// Parsers differ on tabs, on line ends and on unusual characters.
fn has_ordinary_characters(text: &str) -> bool {
    let is_part_of_emoji = |run: hidden::Run| {
        text[run.range]
            .chars()
            .all(|c| matches!(c, '\u{FE0F}' | '\u{200D}'))
    };
    !text.contains('\t') && hidden::runs(text).all(is_part_of_emoji)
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
    /// The lines that are still to be read.
    rest: &'a str,
}

impl<'a> Reader<'a> {
    /// The next line with content, and the text after it.
    fn peek(&self) -> Option<(&'a str, &'a str)> {
        let mut rest = self.rest;
        while !rest.is_empty() {
            let (line, below) = split_line(rest);
            if !is_blank_or_comment(line) {
                return Some((line, below));
            }
            rest = below;
        }
        None
    }

    /// Takes the next line with content, if it passes `test`.
    fn next_line_if(&mut self, test: impl Fn(&str) -> bool) -> Option<&'a str> {
        let (line, below) = self.peek().filter(|(line, _)| test(line))?;
        self.rest = below;
        Some(line)
    }

    /// The keys that stand at `depth`, up to the first line that is less indented.
    fn mapping(&mut self, depth: usize) -> Option<Node> {
        let mut pairs = Vec::with_capacity(8);
        while let Some(line) = self.next_line_if(|line| indent(line) >= depth) {
            // A line that is indented further starts with a space here, and so has no key.
            let (key, rest) = frontmatter::key_line(&line[depth..])?;
            if key.len() > LONGEST_KEY || !key.starts_with(|c: char| c.is_ascii_alphabetic()) {
                return None;
            }
            let value = match rest {
                _ if ends_value(rest) => self.nested(depth)?,
                " |" | " |-" | " >" | " >-" => self.block(&rest[1..], depth)?,
                _ => self.rest_of_line(rest.strip_prefix(' ')?)?,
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
        let (line, _) = self.peek()?;
        let depth = indent(line);
        if depth < key_depth || depth > DEEPEST_INDENT {
            return None;
        }
        let is_item = |line: &str| indent(line) == depth && line[depth..].starts_with("- ");
        if !is_item(line) && depth > key_depth {
            return self.mapping(depth);
        }
        let mut items = Vec::new();
        while let Some(line) = self.next_line_if(is_item) {
            items.push(self.rest_of_line(&line[depth + "- ".len()..])?);
        }
        // saphyr starts a list that is level with its key at its first item, and any other at its dash.
        let start = if depth == key_depth {
            items.first()?.span.start
        } else {
            range_in(self.text, line)?.start + depth
        };
        let span = start..items.last()?.span.end;
        Some(Node {
            span,
            ..Node::new(Value::List(items))
        })
    }

    /// The text on the lines below `marker`, which is `|` to keep line breaks or `>` to fold them.
    ///
    /// Under `>`, the lines `a`, `b`, an empty one and `c` give `a b\nc\n`. A `-` drops the last line break.
    fn block(&mut self, marker: &str, key_depth: usize) -> Option<Node> {
        let depth = indent(self.rest);
        if depth <= key_depth {
            return None;
        }
        let is_folded = marker.starts_with('>');
        let mut text = String::new();
        let mut line_breaks = 0;
        while self.rest.starts_with('\n') || indent(self.rest) >= depth {
            let (line, below) = self.rest.split_once('\n')?;
            self.rest = below;
            if !line.is_empty() {
                let content = &line[depth..];
                // Lines of spaces, and indented lines among folded ones, have rules of their own.
                if content.trim_ascii().is_empty() || (is_folded && content.starts_with(' ')) {
                    return None;
                }
                match (is_folded, line_breaks) {
                    (true, 1) => text.push(' '),
                    (true, 2..) => text.push_str(&"\n".repeat(line_breaks - 1)),
                    _ => text.push_str(&"\n".repeat(line_breaks)),
                }
                text.push_str(content);
                line_breaks = 0;
            }
            line_breaks += 1;
        }
        if is_blank_or_comment(split_line(self.rest).0) && !self.rest.is_empty() {
            return None;
        }
        if !marker.ends_with('-') {
            text.push('\n');
        }
        let end = self.text.len() - self.rest.len() + indent(self.rest);
        Some(Node {
            span: range_in(self.text, marker)?.start..end,
            style: Style::Block,
            ..Node::new(Value::Text(text))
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
        let (quote, escape, style) = match written.as_bytes()[0] {
            b'"' => (b'"', b'\\', Style::DoubleQuoted),
            _ => (b'\'', b'\'', Style::SingleQuoted),
        };
        let mut text = String::new();
        let mut rest = &written[1..];
        loop {
            let at = memchr::memchr2(quote, escape, rest.as_bytes())?;
            text.push_str(&rest[..at]);
            match rest.as_bytes()[at..] {
                [b'\\', b'n', ..] => text.push('\n'),
                [first, second, ..] if first == escape && (second == quote || second == escape) => {
                    text.push(second.into())
                }
                [b'\\', ..] => return None,
                _ => return self.delimited(Value::Text(text), style, written, &rest[at + 1..]),
            }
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
            _ if is_no_number(written) => Value::Text(written.to_owned()),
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

/// Whether a scalar starts as no number and no YAML syntax does, or is a version such as `1.0.0`.
fn is_no_number(written: &str) -> bool {
    match written.as_bytes().first() {
        Some(b'0'..=b'9') => written.matches('.').count() > 1,
        Some(first) => first.is_ascii_alphabetic() || !first.is_ascii(),
        None => false,
    }
}

/// The first line of `text` without its line feed, and the lines below it.
fn split_line(text: &str) -> (&str, &str) {
    match memchr::memchr(b'\n', text.as_bytes()) {
        Some(end) => (&text[..end], &text[end + 1..]),
        None => (text, ""),
    }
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
        "g: |\n  ",
        "g: |-\n  ",
        "g: >\n ",
        "g: >-\n  ",
        "b:\n  g: |\n    ",
        "b:\n- ",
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
        ".",
        "1.0.",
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
        for _ in 0..random.usize(1..6) {
            text += STARTS[random.usize(..STARTS.len())];
            for _ in 0..random.usize(0..4) {
                text += PIECES[random.usize(..PIECES.len())];
            }
            text.push('\n');
        }
        if random.u8(..4) == 0 {
            text.pop();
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
