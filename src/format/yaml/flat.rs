//! Flat frontmatter, as nearly every definition has: keys with a scalar or a list of scalars each.
//!
//! serde_yaml and saphyr agree on such a text, so one pass of saphyr gives both values and positions.
//! Whatever they might read differently is declined here, and takes the usual two passes.

use saphyr_parser::{Event, Parser, ScalarStyle, Span};

use super::spans;
use crate::format::{Node, Value};
use crate::text::hidden;

/// These keep a flat text well within the limits that the usual way enforces.
const MOST_EVENTS: usize = 2_000;
const LONGEST_KEY: usize = 100;

/// The mapping in `text` with its spans, if it is flat.
pub(super) fn parse(text: &str) -> Option<Node> {
    if !has_ordinary_lines(text) {
        return None;
    }
    let events = Parser::new_from_str(text).take(MOST_EVENTS);
    let events: Vec<(Event<'_>, Span)> = events.collect::<Result<_, _>>().ok()?;
    let mut documents = [mapping(&events)?];
    let is_placed = spans::attach_events(&mut documents, events.into_iter(), text);
    let [root] = documents;
    is_placed.then_some(root)
}

/// The parsers differ on tabs, unusual characters, explicit keys and the markers of documents.
fn has_ordinary_lines(text: &str) -> bool {
    let is_part_of_emoji = |run: hidden::Run| {
        text[run.range]
            .chars()
            .all(|c| matches!(c, '\u{FE0F}' | '\u{200D}'))
    };
    let mut lines = text.lines().map(str::trim_start);
    text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.ends_with('\n')
        && memchr::memchr2(b'\t', b'\r', text.as_bytes()).is_none()
        && hidden::runs(text).all(is_part_of_emoji)
        && !lines.any(|line| {
            line.starts_with(['?', ':', '%']) || line.starts_with("---") || line.starts_with("...")
        })
}

fn mapping(events: &[(Event<'_>, Span)]) -> Option<Node> {
    let mut events = events.iter().map(|(event, _)| event);
    let opening =
        events.find(|event| !matches!(event, Event::StreamStart | Event::DocumentStart(_)))?;
    if *opening != Event::MappingStart(0, None) {
        return None;
    }

    let mut pairs = Vec::new();
    loop {
        let key = match events.next()? {
            Event::MappingEnd => return Some(Node::new(Value::Map(pairs))),
            event => scalar(event)?,
        };
        key.text().filter(|text| text.len() <= LONGEST_KEY)?;
        let value = match events.next()? {
            Event::SequenceStart(0, None) => list(&mut events)?,
            event => scalar(event)?,
        };
        pairs.push((key, value));
    }
}

fn list<'a>(events: &mut impl Iterator<Item = &'a Event<'a>>) -> Option<Node> {
    let mut items = Vec::new();
    loop {
        match events.next()? {
            Event::SequenceEnd => return Some(Node::new(Value::List(items))),
            // Between brackets, only one of the parsers takes these for text.
            Event::Scalar(text, ScalarStyle::Plain, ..) if text.contains([':', '?']) => {
                return None;
            }
            event => items.push(scalar(event)?),
        }
    }
}

/// A scalar with no anchor and no tag, whose type is beyond doubt.
fn scalar(event: &Event<'_>) -> Option<Node> {
    let Event::Scalar(text, style, 0, None) = event else {
        return None;
    };
    let is_keyword = ["true", "false", "null"]
        .iter()
        .any(|word| text.eq_ignore_ascii_case(word));
    let value = match (style, &**text) {
        (ScalarStyle::Plain, "true") => Value::Bool(true),
        (ScalarStyle::Plain, "false") => Value::Bool(false),
        (ScalarStyle::Plain, _) if is_keyword => return None,
        (ScalarStyle::Plain, digits) if digits.starts_with(|c| matches!(c, '1'..='9')) => {
            Value::Integer(digits.parse::<u32>().ok()?.into())
        }
        (ScalarStyle::Plain, word) if !word.starts_with(char::is_alphabetic) => return None,
        (_, text) => Value::Text(text.to_owned()),
    };
    Some(Node::new(value))
}

#[cfg(test)]
mod tests {
    use super::super::parse_any;
    use super::*;

    const STARTS: &[&str] = &[
        "a: ", "name: ", "b:", "c: |", "d: >", "e: >-", "f: |+", "g: |2", "h: [", "i: \"", "j: '",
        "  ", " ", "   ", "- ", "  - ", "", "# ", "\"k\": ",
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
            let text = random_header(&mut random);
            let Some(mut root) = parse(&text) else {
                continue;
            };
            root.number_lines(&text, 1);
            let usual = parse_any(&text, 1).unwrap_or_else(|_| panic!("{text:?} is refused"));
            assert!(usual.is_yaml_1_2 && !usual.was_relaxed, "{text:?}");
            assert_eq!(
                format!("{:?}", [root]),
                format!("{:?}", usual.documents),
                "{text:?}"
            );
            accepted += 1;
        }
        assert!(accepted > 1_000, "{accepted}");
    }
}
