//! The only module that calls serde_yaml: its guards, and the places where it is stricter than the harnesses.

use std::borrow::Cow;

use serde::de::DeserializeSeed;

use super::builder::{Builder, State};
use super::{Node, ParseError, Value, syntax};
use crate::base::limits;
use crate::text::{delimited_len, indent};

/// Characters that serde_yaml refuses or takes for line ends travel through it as private-use characters.
const STAND_IN: u32 = 0x10_0000;

/// The documents in `text`, whose first line is line `first_line` of its file. Merge keys are applied.
pub fn documents(text: &str, first_line: usize) -> Result<Vec<Node>, ParseError> {
    guard(text)?;
    let disguised = disguise(text);
    let strict = parse(&disguised, first_line);
    let relaxed = strict.as_ref().err().and_then(|_| relax(&disguised));
    let mut documents = match &relaxed {
        Some(relaxed) => parse(relaxed, first_line),
        None => strict,
    }?;
    if text
        .lines()
        .map(str::trim)
        .find(|line| !line.is_empty() && !line.starts_with('#'))
        .is_some_and(|line| line.starts_with('{'))
    {
        documents.iter_mut().for_each(Node::forgive);
    }
    let is_disguised = relaxed.is_some() || matches!(disguised, Cow::Owned(_));
    if is_disguised || text.contains("<<") {
        documents
            .iter_mut()
            .for_each(|document| finish(document, is_disguised));
    }
    Ok(documents)
}

/// The first document of a settings file.
pub fn document(text: &str) -> Result<Node, ParseError> {
    let documents = documents(crate::text::without_bom(text), 1)?;
    Ok(documents
        .into_iter()
        .next()
        .unwrap_or_else(|| Node::null().clone()))
}

/// Whether a quoted list item goes on without being indented, which serde_yaml lets pass and YAML 1.2 does not.
pub fn has_flush_item(text: &str) -> bool {
    let is_open = |line: &str| {
        line.trim_start()
            .strip_prefix("- ")
            .is_some_and(|item| item.starts_with(['"', '\'']) && delimited_len(item).is_none())
    };
    text.lines().any(is_open) && !syntax::is_valid_yaml_1_2(text)
}

fn guard(text: &str) -> Result<(), ParseError> {
    let brackets = memchr::memchr2_iter(b'[', b'{', text.as_bytes()).count();
    let step = |depth: usize, byte| match byte {
        b'[' | b'{' => Some(depth + 1).filter(|&depth| depth <= limits::NESTING),
        b']' | b'}' => Some(depth.saturating_sub(1)),
        _ => Some(depth),
    };
    let allowed = limits::YAML_BRACKETS.min(limits::YAML_BRACKETS_TIMES_BYTES / text.len().max(1));
    if text.len() > limits::YAML_BYTES {
        Err(ParseError::Undecided(format!(
            "more YAML than muster's limit of {} MiB",
            limits::YAML_BYTES >> 20
        )))
    } else if brackets > allowed {
        Err(ParseError::Undecided(format!(
            "more brackets than muster's limit of {allowed} for YAML of this size"
        )))
    } else if brackets > limits::NESTING && text.bytes().try_fold(0, step).is_none() {
        Err(ParseError::Undecided(format!(
            "nested deeper than muster's limit of {} levels",
            limits::NESTING
        )))
    } else {
        Ok(())
    }
}

fn parse(text: &str, first_line: usize) -> Result<Vec<Node>, ParseError> {
    let state = State::new(text, first_line, true);
    serde_yaml::Deserializer::from_str(text)
        .map(|document| Builder::new(&state).deserialize(document))
        .collect::<Result<_, _>>()
        .map_err(|error| {
            state
                .limit()
                .unwrap_or_else(|| syntax::explain(&error, text, first_line))
        })
}

fn needs_stand_in(c: char) -> bool {
    (c.is_control() && !matches!(c, '\0' | '\t' | '\n' | '\r'))
        || matches!(
            c,
            '\u{2028}' | '\u{2029}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}'
        )
}

fn stand_in(c: char) -> char {
    char::from_u32(STAND_IN + c as u32).unwrap_or(c)
}

fn disguise(text: &str) -> Cow<'_, str> {
    let suspect =
        crate::text::hidden::runs(text).any(|run| text[run.range].contains(needs_stand_in));
    if suspect {
        text.chars()
            .map(|c| if needs_stand_in(c) { stand_in(c) } else { c })
            .collect()
    } else {
        text.into()
    }
}

/// Rewrites what both harnesses accept and serde_yaml does not. Lines keep their numbers.
fn relax(text: &str) -> Option<String> {
    let mut relaxed = String::with_capacity(text.len());
    let mut opens_block = false;
    for line in text.split_inclusive('\n') {
        let (lead, rest) = line.split_at(indent(line));
        if opens_block && lead.starts_with(' ') && lead.contains('\t') {
            relaxed.push_str(&line.replacen('\t', &stand_in('\t').to_string(), 1));
        } else if let Some(item) = rest.strip_prefix("-\t") {
            relaxed.extend([lead, "- ", item.trim_start_matches('\t')]);
        } else if rest
            .split_once(": ")
            .is_some_and(|(key, value)| value.starts_with(',') && !key.contains(['{', '[']))
        {
            relaxed.push_str(&line.replacen(": ,", &format!(": {}", stand_in(',')), 1));
        } else if line.trim_end() == "..." {
            relaxed.push_str(&line.replace("...", "---"));
        } else {
            relaxed.push_str(&join_surrogates(line));
        }
        opens_block = line
            .trim_end()
            .trim_end_matches(['-', '+'])
            .ends_with(['|', '>']);
    }
    (relaxed != text).then_some(relaxed)
}

/// Turns the escaped pairs that JSON writers produce into single escapes.
fn join_surrogates(line: &str) -> String {
    const PAIR: usize = r"\ud83d\ude00".len();
    let mut joined = String::new();
    let mut rest = line;
    while let Some(at) = rest.find("\\u") {
        let pair = rest
            .get(at..at + PAIR)
            .and_then(|pair| serde_json::from_str::<char>(&format!("\"{pair}\"")).ok());
        match pair.filter(|c| c.len_utf16() == 2) {
            Some(c) => joined.extend([&rest[..at], &format!("\\U{:08X}", c as u32)]),
            None => joined.push_str(&rest[..at + 2]),
        }
        rest = &rest[at
            + if pair.is_some_and(|c| c.len_utf16() == 2) {
                PAIR
            } else {
                2
            }..];
    }
    joined + rest
}

fn finish(node: &mut Node, is_disguised: bool) {
    match &mut node.value {
        Value::Text(text) if is_disguised => {
            let original = |c: char| {
                (c as u32)
                    .checked_sub(STAND_IN)
                    .and_then(char::from_u32)
                    .filter(|&c| needs_stand_in(c) || matches!(c, '\t' | ','))
                    .unwrap_or(c)
            };
            *text = text.chars().map(original).collect();
        }
        Value::List(items) => items.iter_mut().for_each(|item| finish(item, is_disguised)),
        Value::Map(pairs) => {
            pairs
                .iter_mut()
                .flat_map(|(key, value)| [key, value])
                .for_each(|node| finish(node, is_disguised));
            merge(pairs);
        }
        _ => {}
    }
}

fn merge(pairs: &mut Vec<(Node, Node)>) {
    let merges: Vec<_> = pairs
        .extract_if(.., |(key, _)| key.text() == Some("<<"))
        .collect();
    let mut present: std::collections::HashSet<_> =
        pairs.iter().filter_map(|(key, _)| key.scalar()).collect();
    for (_, value) in &merges {
        for (key, value) in std::iter::once(value)
            .chain(value.items())
            .flat_map(|map| map.pairs().iter().rev())
        {
            if key.scalar().is_some_and(|key| present.insert(key)) {
                pairs.push((key.clone(), value.clone()));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text_of(yaml: &str) -> String {
        document(yaml)
            .unwrap()
            .at(&["a"])
            .text()
            .unwrap()
            .to_owned()
    }

    #[test]
    fn accepts_what_the_harnesses_accept() {
        assert_eq!(text_of("a: x\u{1b}y\u{2028}z"), "x\u{1b}y\u{2028}z");
        assert_eq!(text_of(r#"a: "\ud83d\ude00""#), "😀");
        assert_eq!(text_of("a: |\n  \tx\n"), "\tx\n");
        assert_eq!(text_of("b: &b {a: merged}\n<<: *b"), "merged");
        assert_eq!(text_of("a: !note x"), "x");
    }

    #[test]
    fn nodes_know_their_line_and_spelling() {
        let root = &documents("a: 1e3\nb:\n  - 'x'\n", 2).unwrap()[0];
        assert_eq!(root.at(&["a"]).spelling.as_deref(), Some("1e3"));
        let item = &root.at(&["b"]).items()[0];
        assert_eq!((item.line, item.opener), (4, '\''));
    }

    #[test]
    fn bombs_are_undecided_not_invalid() {
        let flat = format!(
            "a: &a [{}]\nb: [{}]",
            "x,".repeat(15_000),
            "*a,".repeat(10_000)
        );
        for bomb in [
            flat,
            format!("a: {}", "[".repeat(60_000)),
            "- ".repeat(500),
            "a: &a [*a]".to_owned(),
        ] {
            assert!(
                matches!(document(&bomb), Err(ParseError::Undecided(cause)) if cause.contains("limit"))
            );
        }
    }

    #[test]
    fn errors_never_quote_a_value() {
        assert!(
            !document("a: !!int made-up-value")
                .unwrap_err()
                .to_string()
                .contains("made-up")
        );
    }
}
