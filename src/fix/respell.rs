//! Writes a key or a tool's name as the harness spells it.

use super::edit::{Aim, Edited};
use super::reading::{Loaded, Reading};
use crate::agent::{Definition, Effect, Key, Role, Tool, ToolOrigin};
use crate::harness::Table;
use crate::text::{indent, line_offset, loose_key};

/// A key or a tool's name to write differently.
#[derive(PartialEq)]
pub(super) struct Respelling {
    kind: WordKind,
    /// The line of the key, or of the key that lists the tool.
    line: usize,
    from: String,
    to: String,
}

#[derive(Clone, Copy, PartialEq)]
enum WordKind {
    Key,
    Tool,
}

/// The keys and tool names that a chosen harness would know if they were spelt its way.
pub(super) fn find(reading: &Reading<'_>) -> Vec<Respelling> {
    let mut found: Vec<Respelling> = Vec::new();
    for judge in reading.targets() {
        let Some(Loaded { definition, child }) = reading.loaded(judge) else {
            continue;
        };
        let table = reading.judges[judge].catalog.harness.table();
        let keys = definition
            .keys
            .iter()
            .filter_map(|key| of_key(table, definition, key));
        let tools = child
            .tools
            .iter()
            .filter_map(|tool| of_tool(definition, tool));
        for respelling in keys.chain(tools) {
            // Two keys must not be given the same name.
            let clashes = found
                .iter()
                .any(|known| known.kind == WordKind::Key && known.to == respelling.to);
            if !clashes && !found.contains(&respelling) {
                found.push(respelling);
            }
        }
    }
    found
}

/// Only a key that lists tools is renamed, as `allowed-tools` to `tools`. Any other could switch something on.
fn of_key(table: &Table, definition: &Definition, key: &Key) -> Option<Respelling> {
    if key.effect != Effect::Unrecognised {
        return None;
    }
    let to = table.guess_key(&key.name)?;
    let role = table.keys.get(to).copied().flatten()?;
    let is_plain = matches!(role, Role::Tools | Role::DeniedTools)
        && loose_key(&key.name).ends_with(&loose_key(to))
        && definition.key(role).is_none();
    is_plain.then(|| Respelling {
        kind: WordKind::Key,
        line: key.line,
        from: key.name.to_string(),
        to: to.to_owned(),
    })
}

/// Only case and separators are changed, as `web_fetch` to `WebFetch`. Anything more would be a guess.
fn of_tool(definition: &Definition, tool: &Tool<'_>) -> Option<Respelling> {
    let (role, from) = match tool.origin {
        ToolOrigin::Written(from) => (Role::Tools, from),
        ToolOrigin::Disallowed(from) => (Role::DeniedTools, from),
        ToolOrigin::Default | ToolOrigin::Implied => return None,
    };
    let to = tool.verdict.suggestion.as_ref()?;
    (loose_key(to) == loose_key(from)).then(|| Respelling {
        kind: WordKind::Tool,
        line: definition.line_of(role),
        from: from.to_owned(),
        to: to.to_string(),
    })
}

/// `base` with the respellings made, or `None` if that changes nothing.
pub(super) fn apply(base: &Edited, respellings: &[Respelling]) -> Option<Edited> {
    if respellings.is_empty() {
        return None;
    }
    let mut edited = Edited {
        aim: Aim::Tools,
        ..base.clone()
    };
    for respelling in respellings {
        let start = line_offset(&edited.text, respelling.line);
        let Some(offset) = respelling.offset_in(first_field(&edited.text[start..])) else {
            continue;
        };
        let Respelling { from, to, .. } = respelling;
        edited
            .text
            .replace_range(start + offset..start + offset + from.len(), to);
        edited.steps.push(format!("write `{to}` for `{from}`"));
    }
    (edited.text != base.text).then_some(edited)
}

/// The first line of `text`, with the lines of a list under it.
fn first_field(text: &str) -> &str {
    let mut lines = text.split_inclusive('\n');
    let first = lines.next().unwrap_or_default().len();
    let list: usize = lines
        .take_while(|line| indent(line) > 0 || line.starts_with("- "))
        .map(str::len)
        .sum();
    &text[..first + list]
}

impl Respelling {
    /// Where the word stands by itself in a field, outside any comment or pattern.
    fn offset_in(&self, field: &str) -> Option<usize> {
        let mut offsets = field
            .match_indices(self.from.as_str())
            .map(|(offset, _)| offset);
        offsets.find(|&offset| {
            let before = &field[..offset];
            let starts_word = match self.kind {
                WordKind::Key => before.is_empty(),
                WordKind::Tool => before.ends_with(is_separator),
            };
            let is_in_pattern = before.rfind('(') > before.rfind(')');
            let is_in_comment = before.rfind('#') > before.rfind('\n');
            let ends_word = field[offset + self.from.len()..].starts_with(is_separator);
            starts_word && ends_word && !is_in_pattern && !is_in_comment
        })
    }
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || ",[]\"':".contains(c)
}
