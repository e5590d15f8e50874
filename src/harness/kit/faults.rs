//! Faults that several harnesses find, in the same words, so that one cause is one finding.

use crate::agent::{Fault, FaultKind};
use crate::format::Node;
use crate::fs::File;
use crate::text::{Message, Position, nearest, without_bom};

/// Why the file does not open with a fence that the harness accepts.
pub fn no_opening_fence(file: &File) -> Box<Fault> {
    const NEAR_TOP: usize = 20;
    let text = without_bom(file.raw());
    let first = text.lines().next().unwrap_or_default();
    let declares = text
        .lines()
        .take(2 * NEAR_TOP)
        .any(|line| line.starts_with("name:") || line.starts_with("description:"));
    let fence = text
        .lines()
        .take(NEAR_TOP)
        .take_while(|line| !line.starts_with("```"))
        .position(|line| line.trim() == "---");
    let (cause, fix) = if first.contains('\0') {
        (
            "the file is not UTF-8 text; it looks like UTF-16",
            "save it as UTF-8",
        )
    } else if first.starts_with("---\r") {
        (
            "lines end with a carriage return alone",
            "save it with LF or CRLF line ends",
        )
    } else if first.starts_with("---") {
        let position = Position { line: 1, column: 4 };
        let what = if first.trim_end() == "---" {
            "white space"
        } else {
            "text"
        };
        return Fault::at(
            position,
            format!("{what} follows the opening `---` on its line"),
            "leave exactly `---` on the first line",
        );
    } else if declares && fence.is_some() {
        (
            "text or white space stands before the opening `---`",
            "make `---` the very start of the file",
        )
    } else if declares && !text.contains("```") {
        (
            "the fields have no opening `---` above them",
            "put a `---` line above the fields and one below",
        )
    } else {
        let cause = if text.trim().is_empty() {
            "the file is empty"
        } else {
            "no frontmatter; looks like documentation"
        };
        return Fault::at(
            Position::START,
            cause,
            "if it is an agent, add frontmatter; if not, move it out of this folder",
        )
        .of_kind(FaultKind::Documentation);
    };
    Fault::at(Position::START, cause, fix)
}

pub fn no_closing_fence(file: &File) -> Box<Fault> {
    let almost = |line: &str| line.trim_start().starts_with("---") || line.trim() == "...";
    match file.raw().lines().skip(1).position(almost) {
        Some(line) => Fault::at(
            Position::line(line + 2),
            "the closing fence is not exactly `---`",
            "leave exactly `---` on this line",
        ),
        None => Fault::at(
            Position::START,
            "the frontmatter is never closed",
            "add a `---` line after the last field",
        ),
    }
}

/// A required key that is absent or empty, given the keys that are there.
pub fn missing<'a>(
    key: &str,
    present: impl Iterator<Item = (&'a str, usize)> + Clone,
) -> Box<Fault> {
    let line_of = |name: &str| {
        present
            .clone()
            .filter(|(written, _)| *written == name)
            .last()
            .map(|(_, line)| line)
    };
    if let Some(line) = line_of(key) {
        return Fault::at(
            Position::line(line),
            format!("`{key}` is empty"),
            format!("give `{key}` a value on the same line"),
        );
    }
    let cause = format!("`{key}` is missing");
    let names = present.clone().map(|(name, _)| name);
    let is_disguised =
        |name: &&str| name.contains(key) && (!name.is_ascii() || name.contains(char::is_control));
    if let Some(line) = names.clone().find(is_disguised).and_then(line_of) {
        return Fault::at(
            Position::line(line),
            format!("the key `{key}` has hidden characters around it"),
            "retype the key",
        );
    }
    match nearest(key, names) {
        Some(slip) => Fault::at(
            Position::line(line_of(slip).unwrap_or(1)),
            cause,
            format!("rename `{slip}` to `{key}`"),
        ),
        None if ["name", "description", "tools", "model"]
            .iter()
            .all(|known| line_of(known).is_none()) =>
        {
            Fault::at(
                Position::START,
                "the frontmatter has no agent fields; looks like documentation",
                "add `name` and `description`",
            )
            .of_kind(FaultKind::Documentation)
        }
        None => Fault::at(
            Position::START,
            cause,
            format!("add `{key}: …` to the frontmatter"),
        ),
    }
}

pub fn missing_in(key: &str, header: &Node) -> Box<Fault> {
    missing(
        key,
        header
            .pairs()
            .iter()
            .filter_map(|(name, _)| Some((name.text()?, name.line))),
    )
}

pub fn not_a_mapping(header: &Node) -> Box<Fault> {
    let cause = format!(
        "the frontmatter is {}, not `key: value` lines",
        header.shape()
    );
    Fault::at(
        Position::line(2),
        cause,
        "write each field as `key: value`, with a plain space after the colon",
    )
}

/// A fault in the value of a key.
pub fn in_value(
    file: &File,
    line: usize,
    cause: impl Into<Message>,
    fix: impl Into<Message>,
) -> Box<Fault> {
    let text = file.raw()[file.line_start(line)..]
        .lines()
        .next()
        .unwrap_or_default();
    let value = text
        .split_once(':')
        .map(|(_, value)| value.trim_start())
        .filter(|value| !value.is_empty());
    let column = Position::of(text, text.len() - value.unwrap_or(text.trim_start()).len()).column;
    Fault::at(Position { line, column }, cause, fix)
}

pub fn not_text(file: &File, key: &str, node: &Node) -> Box<Fault> {
    let shape = if node.text().is_some() {
        "a number"
    } else {
        node.shape()
    };
    in_value(
        file,
        node.line,
        format!("`{key}` is {shape}, not text"),
        "quote the value",
    )
}
