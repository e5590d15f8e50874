//! YAML as js-yaml reads it, where that differs from muster's shared parser.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::agent::{Fault, FaultKind};
use crate::format::frontmatter::Split;
use crate::format::yaml::{self, is_unprintable};
use crate::format::{Node, Style, Value};
use crate::harness::kit::fields::Checked;
use crate::text::Position;

static DECIMAL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:[-+]?\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?$")
        .expect("the pattern is well formed")
});

static DATE: LazyLock<Regex> = LazyLock::new(|| {
    let time = r"(?:[Tt]|[ \t]+)\d\d?:\d\d:\d\d(?:\.\d*)?(?:[ \t]*(?:Z|[-+]\d\d?(?::\d\d)?))?";
    Regex::new(&format!(r"^\d{{4}}-(?:\d\d-\d\d|\d\d?-\d\d?{time})$"))
        .expect("the pattern is well formed")
});

/// The tag that marks a value which js-yaml reads as a date.
const DATE_TAG: &str = "!!timestamp";

/// The tree of the frontmatter. Every key in it is text.
pub(super) fn parse(split: &Split<'_>) -> Checked<Node> {
    let mut stream = yaml::parse(split.header, split.first_line)?;
    if let Some(second) = stream.documents.get(1) {
        return Err(Fault::at(
            Position::line(second.line),
            "the frontmatter holds more than one YAML document",
            "remove the `---` or `...` line between them",
        ));
    }
    let may_hold_controls = split.header.contains(is_unprintable);
    let mut fault = None;
    for document in &mut stream.documents {
        document.walk_mut(&mut |node| {
            if fault.is_none() {
                fault = adjust(node, may_hold_controls.then_some(split.header)).err();
            }
        });
    }
    match fault {
        Some(fault) => Err(fault),
        None => Ok(stream.merged().into_first()),
    }
}

/// The kind of a value, for a message that must not quote it.
pub(super) fn shape(node: &Node) -> &'static str {
    match node.properties.tag.as_deref() {
        Some(DATE_TAG) => "a date",
        _ => node.shape(),
    }
}

/// Gives one node js-yaml's value, or fault. `header` is given if it has control characters to look for.
fn adjust(node: &mut Node, header: Option<&str>) -> Checked<()> {
    check_tag(node)?;
    if let Some(header) = header {
        check_characters(node, header)?;
    }
    if node.style == Style::Plain && node.properties.tag.is_none() {
        retype(node);
    }
    if let Value::Map(pairs) = &mut node.value {
        check_keys(pairs)?;
    }
    Ok(())
}

fn check_tag(node: &Node) -> Checked<()> {
    match node.properties.tag.as_deref() {
        None | Some("!" | "!!str" | "!!int" | "!!float" | "!!bool" | "!!null") => Ok(()),
        Some("!!seq") if node.is_list() => Ok(()),
        Some("!!map") if node.is_map() => Ok(()),
        Some("!!binary" | "!!set" | "!!omap" | "!!pairs" | "!!merge" | DATE_TAG) => {
            Err(undecided("a rare YAML tag"))
        }
        Some(_) => Err(Fault::at(
            Position::line(node.line),
            "an unquoted value that starts with `!` is read as a YAML tag, and this one is unknown",
            "quote the value",
        )),
    }
}

fn undecided(what: &str) -> Box<Fault> {
    let cause = format!("the file uses {what}, so muster cannot tell how it is read");
    Fault::new(FaultKind::Unchecked, cause)
}

/// An escape such as `\e` is fine, so the test is on the text as it is written. Quotes allow all but C0.
fn check_characters(node: &Node, header: &str) -> Checked<()> {
    let written = header.get(node.span.clone()).unwrap_or_default();
    let is_quoted = matches!(node.style, Style::SingleQuoted | Style::DoubleQuoted);
    if node.text().is_some() && written.contains(|c| is_unprintable(c) && (!is_quoted || c < ' ')) {
        return Err(Fault::at(
            Position::line(node.line),
            "a control character is not valid YAML",
            "remove it",
        ));
    }
    Ok(())
}

/// `017` is a number and `2024-01-02` a date to js-yaml, while `-.5` is text.
fn retype(node: &mut Node) {
    if let Some(spelling) = &node.spelling
        && let Some(fraction) = spelling.strip_prefix("-.").or(spelling.strip_prefix("+."))
        && fraction.starts_with(|c: char| c.is_ascii_digit())
    {
        node.value = Value::Text(spelling.to_string());
        return;
    }
    let Some(text) = node.text() else { return };
    if !text.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '+' | '-' | '.')) {
        return;
    }
    if DATE.is_match(text) {
        // No field accepts a date, and none accepts this number either.
        node.value = Value::Float(f64::NAN);
        node.properties.tag = Some(DATE_TAG.into());
    } else if DECIMAL.is_match(text)
        && let Ok(number) = text.parse::<f64>()
        && number.is_finite()
    {
        node.value = Value::Float(number);
    }
}

/// Turns each key into text, as JavaScript does, and refuses a repeat.
fn check_keys(pairs: &mut [(Node, Node)]) -> Checked<()> {
    for (key, _) in pairs.iter_mut() {
        if key.is_list() || key.is_map() {
            return Err(undecided("a list or a mapping as a key"));
        }
        if key.text().is_none() {
            key.value = Value::Text(key.scalar().unwrap_or_else(|| "null".to_owned()));
        }
    }
    let mut seen = HashSet::with_capacity(pairs.len());
    for (key, value) in pairs.iter() {
        let name = key.text().unwrap_or_default();
        if name == "<<" {
            check_merge(value)?;
        } else if !seen.insert(name) {
            return Err(Fault::at(
                Position::line(key.line),
                format!("the key `{name}` is repeated"),
                "keep one of the two",
            ));
        }
    }
    Ok(())
}

fn check_merge(value: &Node) -> Checked<()> {
    if value.is_map() || (value.is_list() && value.items().iter().all(Node::is_map)) {
        return Ok(());
    }
    Err(Fault::at(
        Position::line(value.line),
        "`<<` merges something that is not a mapping",
        "give it a mapping, or remove the line",
    ))
}
