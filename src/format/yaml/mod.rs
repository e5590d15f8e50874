//! YAML. serde_yaml judges the text and gives the values, and saphyr says where each one stands.
//! Plain frontmatter takes a shortcut past both.

mod errors;
mod memo;
mod plain;
mod relax;
mod search;
mod spans;
mod strict;
mod values;

use std::collections::HashSet;

use errors::Parser;

use super::{Node, ParseError, Value};
use crate::base::limits;
use crate::text::without_bom;

pub(crate) use memo::Memo;
pub(crate) use strict::{is_unprintable, parse_strictly};

/// The documents of one YAML text.
#[derive(Clone)]
pub(crate) struct Stream {
    pub documents: Vec<Node>,
    /// False when serde_yaml let something pass that a strict YAML 1.2 parser refuses, such as an
    /// unindented continuation of a quoted value. Spans then come from a search, and may be rough.
    pub is_yaml_1_2: bool,
    /// Whether the text had to be rewritten before serde_yaml took it.
    was_relaxed: bool,
}

impl Stream {
    /// Applies `<<` merge keys. A key that is written beats a merged one.
    pub(crate) fn merged(mut self) -> Self {
        for document in &mut self.documents {
            document.walk_mut(&mut apply_merge_keys);
        }
        self
    }

    /// The first document, or null.
    pub(crate) fn into_first(self) -> Node {
        self.documents.into_iter().next().unwrap_or_default()
    }
}

/// Parses `text`, whose first line is line `first_line` of its file. Spans are offsets into `text`.
///
/// Merge keys and repeated keys are left as written, since harnesses differ on both.
pub(crate) fn parse(text: &str, first_line: usize) -> Result<Stream, ParseError> {
    parse_once(text, first_line, None)
}

/// [`parse`], which takes the slow way only once for each `memo`.
pub(crate) fn parse_once(
    text: &str,
    first_line: usize,
    memo: Option<&Memo>,
) -> Result<Stream, ParseError> {
    check_limits(text)?;
    if let Some(root) = plain::parse(text, first_line) {
        return Ok(Stream {
            documents: vec![root],
            is_yaml_1_2: true,
            was_relaxed: false,
        });
    }
    match memo {
        Some(memo) => memo.get_or_parse(text, first_line, parse_any),
        None => parse_any(text, first_line),
    }
}

fn parse_any(text: &str, first_line: usize) -> Result<Stream, ParseError> {
    let mut readable = relax::disguise(text);
    let mut outcome = values::parse(&readable, first_line, Parser::Any);
    if outcome.is_err()
        && let Some(relaxed) = relax::rewrite(&readable)
    {
        outcome = values::parse(&relaxed, first_line, Parser::Any);
        readable = relaxed.into();
    }
    let mut documents = outcome?;

    let is_yaml_1_2 = spans::attach(&mut documents, &readable, text);
    if !is_yaml_1_2 {
        search::attach(&mut documents, text);
    }
    let was_relaxed = readable != text;
    for document in &mut documents {
        document.number_lines(text, first_line);
        if was_relaxed {
            document.walk_mut(&mut relax::restore);
        }
    }
    Ok(Stream {
        documents,
        is_yaml_1_2,
        was_relaxed,
    })
}

/// The first document of a settings file, with merge keys applied.
pub(crate) fn document(text: &str) -> Result<Node, ParseError> {
    let yaml = without_bom(text);
    let mut root = parse(yaml, 1)?.merged().into_first();
    root.shift_spans(text.len() - yaml.len());
    Ok(root)
}

/// The scanner's time grows with open brackets times length, so both are bounded before it starts.
fn check_limits(text: &str) -> Result<(), ParseError> {
    if text.len() > limits::YAML_BYTES {
        return Err(ParseError::Undecided(format!(
            "the file holds more YAML than muster's limit of {} MiB",
            limits::YAML_BYTES >> 20
        )));
    }
    let brackets = memchr::memchr2_iter(b'[', b'{', text.as_bytes()).count();
    let allowed = limits::YAML_BRACKETS.min(limits::YAML_BRACKETS_TIMES_BYTES / text.len().max(1));
    if brackets > allowed {
        return Err(ParseError::Undecided(format!(
            "the file has more brackets than muster's limit of {allowed} for YAML of this size"
        )));
    }
    if brackets > limits::NESTING && deepest_bracket(text) > limits::NESTING {
        return Err(ParseError::too_deep());
    }
    Ok(())
}

fn deepest_bracket(text: &str) -> usize {
    let mut depth: usize = 0;
    let mut deepest = 0;
    for byte in text.bytes() {
        match byte {
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}

fn apply_merge_keys(node: &mut Node) {
    let Value::Map(pairs) = &mut node.value else {
        return;
    };
    let merges: Vec<_> = pairs
        .extract_if(.., |(key, _)| key.text() == Some("<<"))
        .collect();
    if merges.is_empty() {
        return;
    }
    let mut present: HashSet<String> = pairs.iter().filter_map(|(key, _)| key.scalar()).collect();
    for (_, merged) in &merges {
        // The value is one mapping, or a list of them in which the earlier wins.
        for mapping in std::iter::once(merged).chain(merged.items()) {
            for (key, value) in mapping.pairs().iter().rev() {
                if key.scalar().is_some_and(|name| present.insert(name)) {
                    pairs.push((key.clone(), value.clone()));
                }
            }
        }
    }
}

/// Whether the shortcut takes `text`. It panics if the parsers read such a text otherwise.
///
/// Only the tests and the fuzzer call this.
pub fn check_shortcut(text: &str) -> bool {
    let Some(root) = plain::parse(text, 1).filter(|_| check_limits(text).is_ok()) else {
        return false;
    };

    let usual = parse_any(text, 1).unwrap_or_else(|_| panic!("{text:?} is refused"));
    assert!(usual.is_yaml_1_2 && !usual.was_relaxed, "{text:?}");
    assert_eq!(usual.documents, [root], "{text:?}");
    true
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::Style;

    fn text_of(yaml: &str) -> String {
        let root = document(yaml).unwrap();
        root.at(&["a"]).text().unwrap().to_owned()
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
    fn spans_hold_for_valid_yaml_and_for_what_only_serde_yaml_accepts() {
        let valid = "é: \u{1b}\na: 1e3 # note\nb:\n  - 'x' # note\n  - !!str y\nc: [d]\n";
        let lax = format!("{valid}e: \"one\ntwo\"\n");
        for (text, is_yaml_1_2) in [(valid, true), (&lax, false)] {
            let stream = parse(text, 2).unwrap();
            assert_eq!(stream.is_yaml_1_2, is_yaml_1_2);
            let root = stream.into_first();
            assert_eq!(root.at(&["a"]).spelling.as_deref(), Some("1e3"));
            let [quoted, tagged] = root.at(&["b"]).items() else {
                panic!("two items");
            };
            assert_eq!((quoted.line, quoted.style), (5, Style::SingleQuoted));
            assert_eq!(&text[quoted.span.clone()], "'x'");
            assert_eq!(tagged.properties.tag.as_deref(), Some("!!str"));
            assert_eq!(&text[root.at(&["c"]).span.clone()], "[d]");
        }
    }

    #[test]
    fn an_alias_has_the_span_of_its_anchor() {
        let text = "a: &x {k: secret}\nb: *x\n";
        let root = document(text).unwrap();
        assert!(root.at(&["b"]).properties.is_alias);
        assert_eq!(&text[root.at(&["b", "k"]).span.clone()], "secret");
    }

    #[test]
    fn bombs_are_undecided_not_invalid() {
        let flat = format!(
            "a: &a [{}]\nb: [{}]",
            "x,".repeat(15_000),
            "*a,".repeat(10_000)
        );
        let brackets = format!("a: {}", "[".repeat(60_000));
        for bomb in [flat, brackets, "- ".repeat(500), "a: &a [*a]".to_owned()] {
            assert!(matches!(document(&bomb), Err(ParseError::Undecided(_))));
        }
    }

    #[test]
    fn errors_never_quote_a_value() {
        let error = document("a: !!int made-up-value").unwrap_err();
        assert!(!error.to_string().contains("made-up"));
    }
}
