//! Faults that several harnesses find, in the same words, so that one cause is one finding.

use crate::agent::{Definition, Fault, FaultKind, Parsed};
use crate::format::Node;
use crate::format::frontmatter::{self, FenceError, FenceRules, Split};
use crate::fs::File;
use crate::text::{Message, Position, Untrusted, nearest, without_bom};

/// Cuts a file at its fences, or says what is wrong with them.
pub(crate) fn split(file: &File, rules: FenceRules) -> Result<Split<'_>, Box<Fault>> {
    let split = frontmatter::split(file.raw(), rules).map_err(|error| match error {
        FenceError::NoOpening => no_opening_fence(file),
        // With no line feed at all, the real cause is the file's line ends.
        FenceError::NoClosing if !file.raw().contains('\n') => no_opening_fence(file),
        FenceError::NoClosing => no_closing_fence(file),
    })?;
    Ok(Split {
        memo: file.yaml_memo(),
        ..split
    })
}

fn no_opening_fence(file: &File) -> Box<Fault> {
    const NEAR_TOP: usize = 20;
    let text = without_bom(file.raw());
    let first = text.lines().next().unwrap_or_default();
    let has_fields = text
        .lines()
        .take(2 * NEAR_TOP)
        .any(|line| line.starts_with("name:") || line.starts_with("description:"));
    let has_later_fence = text
        .lines()
        .take(NEAR_TOP)
        .take_while(|line| !line.starts_with("```"))
        .any(|line| line.trim() == "---");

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
        let what = if first.trim_end() == "---" {
            "white space"
        } else {
            "text"
        };
        return Fault::at(
            Position { line: 1, column: 4 },
            format!("{what} follows the opening `---` on its line"),
            "leave exactly `---` on the first line",
        );
    } else if has_fields && has_later_fence {
        (
            "text or white space stands before the opening `---`",
            "make `---` the very start of the file",
        )
    } else if has_fields && !text.contains("```") {
        (
            "the fields have no opening `---` above them",
            "put a `---` line above the fields and one below",
        )
    } else if text.trim().is_empty() {
        return documentation("the file is empty");
    } else {
        return documentation("the file has no frontmatter, and looks like documentation");
    };
    Fault::at(Position::START, cause, fix)
}

fn documentation(cause: &'static str) -> Box<Fault> {
    let fix = "if it is an agent, give it frontmatter with `name` and `description`; if not, move it out of this folder";
    Fault::at(Position::START, cause, fix).of_kind(FaultKind::Documentation)
}

fn no_closing_fence(file: &File) -> Box<Fault> {
    let almost_a_fence = file
        .raw()
        .lines()
        .skip(1)
        .position(|line| line.trim_start().starts_with("---") || line.trim() == "...");
    match almost_a_fence {
        Some(index) => Fault::at(
            Position::line(index + 2),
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

/// A required key that is absent or empty, given each key that is there and its line.
pub(crate) fn missing(key: &str, present: &[(&str, usize)]) -> Box<Fault> {
    if let Some(line) = line_of(key, present) {
        return Fault::at(
            Position::line(line),
            format!("`{key}` is empty"),
            format!("give `{key}` a value on the same line"),
        );
    }
    let disguised = present.iter().find(|(name, _)| {
        name.contains(key) && (!name.is_ascii() || name.contains(char::is_control))
    });
    if let Some((_, line)) = disguised {
        return Fault::at(
            Position::line(*line),
            format!("the key `{key}` has hidden characters around it"),
            "retype the key",
        );
    }
    let cause = format!("`{key}` is missing");
    if let Some(slip) = nearest(key, present.iter().map(|(name, _)| *name)) {
        let line = line_of(slip, present).unwrap_or(1);
        return Fault::at(
            Position::line(line),
            cause,
            format!("rename `{slip}` to `{key}`"),
        );
    }
    let is_agent = ["name", "description", "tools", "model"]
        .iter()
        .any(|usual| line_of(usual, present).is_some());
    if is_agent {
        Fault::at(
            Position::START,
            cause,
            format!("add `{key}` to the definition"),
        )
    } else {
        documentation("the file has none of an agent's fields, and looks like documentation")
    }
}

fn line_of(key: &str, present: &[(&str, usize)]) -> Option<usize> {
    let found = present.iter().rfind(|(name, _)| *name == key);
    found.map(|(_, line)| *line)
}

/// For frontmatter that is a list, a single value or nothing.
pub(crate) fn not_a_mapping(header: &Node) -> Box<Fault> {
    Fault::at(
        Position::line(2),
        format!(
            "the frontmatter is {}, not `key: value` lines",
            header.shape()
        ),
        "write each field as `key: value`, with a plain space after the colon",
    )
}

/// A fault in the value of the key on `line`.
pub(crate) fn in_value(
    file: &File,
    line: usize,
    cause: impl Into<Message>,
    fix: impl Into<Message>,
) -> Box<Fault> {
    let text = file.raw()[file.line_start(line)..]
        .lines()
        .next()
        .unwrap_or_default();
    let from_value = match text.split_once([':', '=']) {
        Some((_, value)) if !value.trim().is_empty() => value.trim_start(),
        _ => text.trim_start(),
    };
    let column = Position::of(text, text.len() - from_value.len()).column;
    Fault::at(Position { line, column }, cause, fix)
}

/// For a value that should be text.
pub(crate) fn not_text(file: &File, key: &str, node: &Node) -> Box<Fault> {
    // What serde_yaml left as text and the harness's parser does not is a number to that parser.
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

/// Finishes one of a file's several definitions. It, or the fault in its place, says where in the file it stands.
pub(crate) fn placed(
    outcome: Result<Definition, Box<Fault>>,
    name: &str,
    key_path: String,
) -> Parsed {
    let key_path = Some(key_path.into());
    match outcome {
        Ok(mut definition) => {
            definition.key_path = key_path;
            definition.finish()
        }
        Err(mut fault) => {
            fault.name = Some(Untrusted::prose(name));
            fault.key_path = key_path;
            Err(fault)
        }
    }
}
