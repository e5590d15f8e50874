//! Edits to the keys of a TOML definition that parses: their spelling, and their place.

use super::edit::Edited;
use crate::agent::Role;
use crate::format::{Format, Node};
use crate::harness::Table;
use crate::text::{line_offset, loose_key};

/// What authors call the instructions, in lower case and without separators.
const WORDS_FOR_INSTRUCTIONS: [&str; 2] = ["prompt", "systemprompt"];

/// `base` with its keys named and placed as the harness wants them, or `None` if that changes nothing.
pub(super) fn repaired(base: &Edited, table: &Table) -> Option<Edited> {
    let mut edited = base.clone();
    rename_keys(&mut edited, table);
    lift_instructions(&mut edited, table);
    (edited.text != base.text).then_some(edited)
}

fn rename_keys(edited: &mut Edited, table: &Table) {
    let Ok(root) = Format::Toml.parse(&edited.text) else {
        return;
    };
    // Two keys that are given one name make the text invalid, which the proof then finds.
    let mut renamings = Vec::new();
    for (key, value) in root.pairs() {
        if let Some(from) = key.text().filter(|_| !value.is_map())
            && let Some(to) = intended_key(from, table)
            && root.get(to).is_none()
        {
            edited.steps.push(format!("write `{to}` for `{from}`"));
            renamings.push((key.span.clone(), to));
        }
    }
    renamings.sort_by_key(|(span, _)| span.start);
    for (span, to) in renamings.into_iter().rev() {
        edited.text.replace_range(span, to);
    }
}

/// The key that `written` plainly stands for: the same words, or all of them but the first.
///
/// `reasoning-effort` stands for `model_reasoning_effort`. A key that could switch something on is never meant.
fn intended_key(written: &str, table: &Table) -> Option<&'static str> {
    if table.knows(written) {
        return None;
    }
    let words = loose_key(written);
    if WORDS_FOR_INSTRUCTIONS.contains(&words.as_str()) {
        return table.key_of(Role::Instructions);
    }
    let mut matching = table.keys.iter().filter(|(key, _)| {
        let shortened = key.split_once('_').map_or(**key, |(_, rest)| rest);
        loose_key(key) == words || loose_key(shortened) == words
    });
    let (key, role) = matching.next()?;
    let is_harmless = matches!(
        role,
        None | Some(Role::Name | Role::Description | Role::Instructions | Role::Model)
    );
    (is_harmless && matching.next().is_none()).then_some(key)
}

/// Moves instructions that stand below a table's header, and so belong to that table, above every table.
fn lift_instructions(edited: &mut Edited, table: &Table) {
    let (Some(key), Ok(root)) = (
        table.key_of(Role::Instructions),
        Format::Toml.parse(&edited.text),
    ) else {
        return;
    };
    let Some(value) = only_misplaced(&root, key) else {
        return;
    };
    let text = &edited.text;
    let start = line_offset(text, value.line);
    let end = text[value.span.end..]
        .find('\n')
        .map_or(text.len(), |at| value.span.end + at + 1);
    // The top-level keys end with the last value that is no table.
    let values = root
        .children()
        .filter(|value| value.span.end <= start && value.scalar().is_some());
    let Some(last) = values.map(|value| value.span.end).max() else {
        return;
    };
    let Some(top) = text[last..start].find('\n').map(|at| last + at + 1) else {
        return;
    };
    let mut lifted = text[start..end].to_owned();
    if !lifted.trim_start().starts_with(key) {
        return;
    }
    if !lifted.ends_with('\n') {
        lifted += if text[..top].ends_with("\r\n") {
            "\r\n"
        } else {
            "\n"
        };
    }
    edited.text = [&text[..top], &lifted, &text[top..start], &text[end..]].concat();
    edited.steps.push(format!("move `{key}` above the tables"));
}

/// The text under `key`, if the top level lacks it and exactly one table has it.
fn only_misplaced<'a>(root: &'a Node, key: &str) -> Option<&'a Node> {
    let mut found = Vec::new();
    root.walk(&mut |node| found.extend(node.get(key)));
    match found.as_slice() {
        [value] if root.get(key).is_none() && value.text().is_some() => Some(value),
        _ => None,
    }
}
