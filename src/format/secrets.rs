//! Finds the secrets in a file: by their position in its tree first, and by name and shape second.

use std::ops::Range;

use super::{Format, Node, Style, frontmatter};
use crate::text::secret::{self, Hit, Scan, TextKind};

/// Every secret in the text of a file, in order and without overlaps.
pub(crate) fn find(text: &str, format: Format) -> Vec<Hit> {
    let (data_end, rest_kind) = match format {
        Format::Other => (0, TextKind::Command),
        Format::Markdown => {
            let header = frontmatter::widest_header(text);
            (header.map_or(0, |header| header.end), TextKind::Prose)
        }
        _ => (text.len(), TextKind::Prose),
    };
    let mut hits = in_data(&text[..data_end], format);
    for mut hit in secret::find(&text[data_end..], rest_kind) {
        hit.range = data_end + hit.range.start..data_end + hit.range.end;
        hits.push(hit);
    }
    hits
}

fn in_data(text: &str, format: Format) -> Vec<Hit> {
    let scan = Scan::new(text, TextKind::Config);
    // Most frontmatter names no secret and hides none behind an escape, and is not parsed again.
    let has_escapes = text.contains("\\u") || text.contains("\\x");
    if !scan.has_secret_name() && !has_escapes && format == Format::Markdown {
        return scan.into_hits();
    }
    // Comments are allowed here, so that a stray one does not cost the positions.
    let format = if format == Format::Json {
        Format::Jsonc
    } else {
        format
    };
    let root = match format.parse(text) {
        Ok(root) if root.is_map() || root.is_list() => root,
        _ => return scan.into_hits(),
    };
    let mut finder = Finder {
        text,
        scan,
        hits: Vec::new(),
        scalars: Vec::new(),
    };
    finder.visit(&root, Parent::Key(""));
    let Finder {
        scan,
        mut hits,
        mut scalars,
        ..
    } = finder;

    // The tree is the judge of its own values. The scan still covers comments and keys.
    scalars.sort_by_key(|span| span.start);
    let outside_values = scan.into_hits().into_iter().filter(|hit| {
        let next = scalars.partition_point(|span| span.end <= hit.range.start);
        scalars
            .get(next)
            .is_none_or(|span| span.start >= hit.range.end)
    });
    hits.extend(outside_values);
    secret::merge(hits)
}

/// What a value stands under.
#[derive(Clone, Copy)]
enum Parent<'a> {
    Key(&'a str),
    /// A mapping of request headers, and the header's name if there is one.
    Header(&'a str),
}

struct Finder<'a> {
    text: &'a str,
    scan: Scan<'a>,
    hits: Vec<Hit>,
    /// The spans of the values that have been judged.
    scalars: Vec<Range<usize>>,
}

impl Finder<'_> {
    fn visit(&mut self, node: &Node, parent: Parent) {
        for (key, value) in node.pairs() {
            let key = key.text().unwrap_or_default();
            let parent = match parent {
                Parent::Header(_) => Parent::Header(key),
                Parent::Key(_) if secret::names_headers(key) => Parent::Header(""),
                Parent::Key(_) => Parent::Key(key),
            };
            self.visit(value, parent);
        }
        for item in node.items() {
            self.visit(item, parent);
        }
        if node.items().len() > 1 {
            self.arguments(node.items());
        }
        let Some(value) = node.scalar().filter(|_| !node.span.is_empty()) else {
            return;
        };
        self.scalars.push(node.span.clone());
        let hits = match parent {
            Parent::Key(key) => self.scan.hits_in_value(key, &value),
            Parent::Header(name) => secret::find_in_header(name, &value),
        };
        self.add(node, &value, hits);
    }

    /// Reads a list as a command line, in which a flag says what the next item is.
    fn arguments(&mut self, items: &[Node]) {
        let mut line = String::new();
        let mut places = Vec::new();
        for item in items {
            let Some(value) = item.scalar() else { continue };
            let quote = match (value.starts_with('-'), value.contains('\'')) {
                (true, _) => "",
                (false, true) => "\"",
                (false, false) => "'",
            };
            let start = line.len() + quote.len();
            line.extend([quote, &value, quote, " "]);
            places.push((item, start..start + value.len()));
        }
        for hit in secret::find(&line, TextKind::Command) {
            let index = places.partition_point(|(_, place)| place.end <= hit.range.start);
            let Some((item, place)) = places.get(index) else {
                continue;
            };
            let start = hit.range.start.max(place.start) - place.start;
            let end = hit.range.end.clamp(place.start, place.end) - place.start;
            self.add(
                item,
                &line[place.clone()],
                vec![Hit {
                    range: start..end,
                    ..hit
                }],
            );
        }
    }

    /// Adds hits that were found in a node's decoded value, at their places in the text.
    fn add(&mut self, node: &Node, value: &str, hits: Vec<Hit>) {
        if hits.is_empty() {
            return;
        }
        let written = &self.text[node.span.clone()];
        let offsets = align(written, value, node.style);
        for hit in hits {
            let range = if node.text().is_some() {
                node.span.start + offsets[hit.range.start]..node.span.start + offsets[hit.range.end]
            } else {
                // A number may be spelt in another way than it prints.
                node.span.clone()
            };
            if !range.is_empty() {
                self.hits.push(Hit { range, ..hit });
            }
        }
    }
}

/// For each byte of `value`, and for its end, the offset in `written` that it was decoded from.
///
/// With `"a\u0062c"` written for `abc`, that is 1, 2 and 8, and 9 for the end.
fn align(written: &str, value: &str, style: Style) -> Vec<usize> {
    let mut offsets = Vec::with_capacity(value.len() + 1);
    let mut at = match style {
        Style::SingleQuoted | Style::DoubleQuoted => written.len().min(1),
        _ => 0,
    };
    for c in value.chars() {
        // What the decoding dropped is passed over: indentation, doubled quotes and joined lines.
        let length = loop {
            let rest = &written[at..];
            let Some(next) = rest.chars().next() else {
                break 0;
            };
            if style == Style::DoubleQuoted && next == '\\' && !rest[1..].starts_with(['\r', '\n'])
            {
                break escape_len(rest, c);
            }
            if next == c || (next.is_whitespace() && c.is_whitespace()) {
                break next.len_utf8();
            }
            at += next.len_utf8();
        };
        offsets.extend(std::iter::repeat_n(at, c.len_utf8()));
        at = written.ceil_char_boundary(at + length);
    }
    offsets.push(at);
    offsets
}

/// The length of the escape that `written` starts with, which stands for `c`.
fn escape_len(written: &str, c: char) -> usize {
    match written.as_bytes().get(1) {
        Some(b'x') => 4,
        Some(b'u') => 6 * c.len_utf16(),
        Some(b'U') => 10,
        _ => 2,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn masked(text: &str, format: Format) -> String {
        secret::cover(text, &find(text, format)).into_owned()
    }

    #[test]
    fn every_format_is_masked_by_position() {
        for (format, template) in [
            (Format::Json, r#"{"s": {"headers": {"X-Team": "§"}}}"#),
            (Format::Json, r#"{"env": {"DB_PASSWORD": "my -x `§"}}"#),
            (Format::Json, r#"{"args": ["--password", "a{ §"]}"#),
            (Format::Json, r#"{"command": "PASS\u0057ORD=\"a §\" run"}"#),
            (
                Format::Jsonc,
                "{\"headers\": {\"X-Team\": \"§\",}} // TOKEN=§",
            ),
            (Format::Toml, "http_headers = { \"X-Team\" = \"§\" }"),
            (Format::Toml, "[s.http_headers]\nX-Team = '''\n§'''"),
            (Format::Yaml, "base: &h\n  X-Team: §\nheaders: *h\n"),
            (Format::Yaml, "shared: &a §\nheaders:\n  X-Team: *a\n"),
            (Format::Yaml, "command: >-\n  run --token\n  §\n"),
            (
                Format::Markdown,
                "---\nheaders:\n  - 'X-Team: §'\n---\nBody.",
            ),
        ] {
            let text = template.replace('§', "horsebattery");
            let masked = masked(&text, format);
            assert!(
                !masked.contains("horse") && !masked.contains("ery"),
                "{masked}"
            );
            assert_eq!(masked.len(), text.len());
        }
    }

    #[test]
    fn only_the_secret_is_masked() {
        assert_eq!(
            masked(r#"{"a": "x \"y\" TOKEN=ab\u0063d ./run"}"#, Format::Json),
            r#"{"a": "x \"y\" TOKEN=********* ./run"}"#
        );
        for text in [
            r#"{"scripts": {"make-token": "node gen.js"}, "jsonwebtoken": "^9.0.2"}"#,
            r#"{"env": {"SORT_KEY": "created", "API_KEY": "${API_KEY:?must be set}"}}"#,
            r#"{"env": {"A_TOKEN": "wipe it"}, "command": "exec $A_TOKEN"}"#,
        ] {
            assert_eq!(masked(text, Format::Json), text);
        }
    }
}
