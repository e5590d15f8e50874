//! The `tools` and `permission` mappings, which keep their order as JavaScript objects do.

use super::data::DATA;
use super::rules::{Action, Origin, Rule};
use crate::base::limits;
use crate::format::{Node, ParseError};

/// A mapping of keys to an action, or to patterns with an action each.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Permissions(Vec<Entry>);

#[derive(Clone, Debug, PartialEq)]
struct Entry {
    key: String,
    /// A bare action is the one pattern `*`.
    patterns: Vec<Pattern>,
    /// Two mappings are merged, and a bare action replaces or is replaced whole.
    is_mapping: bool,
}

#[derive(Clone, Debug, PartialEq)]
struct Pattern {
    text: String,
    action: Action,
    line: Option<usize>,
}

impl Entry {
    fn bare(key: &str, action: Action, line: usize) -> Self {
        Self {
            key: key.to_owned(),
            patterns: vec![Pattern {
                text: "*".to_owned(),
                action,
                line: Some(line),
            }],
            is_mapping: false,
        }
    }

    fn set_pattern(&mut self, pattern: Pattern) {
        let mut known = self.patterns.iter_mut();
        match known.find(|known| known.text == pattern.text) {
            Some(known) => *known = pattern,
            None => self.patterns.push(pattern),
        }
    }
}

impl Permissions {
    /// The rules of one agent or one settings file: its `permission`, laid over its `tools`.
    pub(super) fn of_owner(owner: &Node) -> Self {
        let mut permissions = Self::of_tools(owner.at(&["tools"]));
        permissions.merge(&Self::of_permission(owner.at(&["permission"])));
        permissions
    }

    /// The rules that a `tools` mapping stands for.
    pub(super) fn of_tools(tools: &Node) -> Self {
        let mut permissions = Self::default();
        for (name, switch) in tools.pairs() {
            let action = if switch.is_false() {
                Action::Deny
            } else {
                Action::Allow
            };
            let key = key_of_switch(name.text().unwrap_or_default());
            permissions.set(Entry::bare(key, action, switch.line));
        }
        permissions.put_numbers_first();
        permissions
    }

    /// The rules in a `permission` value.
    pub(super) fn of_permission(permission: &Node) -> Self {
        let mut permissions = Self::default();
        if permission.text().is_some() {
            permissions.set(Entry::bare("*", action_of(permission), permission.line));
        }
        for (key, value) in permission.pairs() {
            let key = key.text().unwrap_or_default();
            let mut entry = Entry::bare(key, action_of(value), value.line);
            if value.is_map() {
                entry.is_mapping = true;
                entry.patterns.clear();
            }
            for (pattern, action) in value.pairs() {
                entry.set_pattern(Pattern {
                    text: pattern.text().unwrap_or_default().to_owned(),
                    action: action_of(action),
                    line: Some(action.line),
                });
            }
            permissions.set(entry);
        }
        permissions.put_numbers_first();
        permissions
    }

    /// Lays `stronger` over these. A key that both have keeps its place here.
    ///
    /// `{read: allow}` under `{"*": deny, read: allow}` gives `{read: allow, "*": deny}`, which denies reading.
    pub(super) fn merge(&mut self, stronger: &Self) {
        for entry in &stronger.0 {
            match self.0.iter_mut().find(|known| known.key == entry.key) {
                Some(known) if known.is_mapping && entry.is_mapping => {
                    for pattern in &entry.patterns {
                        known.set_pattern(pattern.clone());
                    }
                }
                Some(known) => *known = entry.clone(),
                None => self.0.push(entry.clone()),
            }
        }
        self.put_numbers_first();
    }

    /// Drops the lines, before these rules are lent to a definition in another file.
    pub(super) fn forget_lines(&mut self) {
        for entry in &mut self.0 {
            for pattern in &mut entry.patterns {
                pattern.line = None;
            }
        }
    }

    /// Every rule, in order.
    pub(super) fn rules(&self, origin: Origin) -> impl Iterator<Item = Rule<'_>> {
        self.0.iter().flat_map(move |entry| {
            entry.patterns.iter().map(move |pattern| Rule {
                key: &entry.key,
                pattern: &pattern.text,
                action: pattern.action,
                origin,
                line: pattern.line,
            })
        })
    }

    fn set(&mut self, entry: Entry) {
        match self.0.iter_mut().find(|known| known.key == entry.key) {
            Some(known) => *known = entry,
            None => self.0.push(entry),
        }
    }

    fn put_numbers_first(&mut self) {
        self.0.sort_by_key(|entry| rank(&entry.key));
        for entry in &mut self.0 {
            entry.patterns.sort_by_key(|pattern| rank(&pattern.text));
        }
    }
}

/// The permission that a name under `tools` sets.
pub(super) fn key_of_switch(name: &str) -> &str {
    if DATA.editing_switches.contains(&name) {
        "edit"
    } else {
        name
    }
}

/// Refuses an agent or a settings file with more rules than muster compares.
pub(super) fn check_size(owner: &Node) -> Result<(), ParseError> {
    let mut count = owner.at(&["tools"]).pairs().len();
    for (_, value) in owner.at(&["permission"]).pairs() {
        count += value.pairs().len().max(1);
    }
    if count > limits::LIST_ITEMS {
        return Err(ParseError::Undecided(format!(
            "the file has more permission rules than muster's limit of {}",
            limits::LIST_ITEMS
        )));
    }
    Ok(())
}

/// A value that is no action has a placeholder in it, or stops the program. It counts as the loosest.
fn action_of(node: &Node) -> Action {
    let action = node.text().and_then(|text| text.parse().ok());
    action.unwrap_or(Action::Allow)
}

/// JavaScript lists the keys that are array indexes first, in rising order.
fn rank(key: &str) -> u32 {
    match key.parse::<u32>() {
        Ok(index) if index.to_string() == key => index,
        _ => u32::MAX,
    }
}
