//! The part of a harness's data in `assets/harnesses` that shared code reads.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use crate::agent::{Effect, Key, Role};
use crate::format::Node;
use crate::text::{Message, loose_key, nearest};

/// A harness's keys and call arguments. They change with its releases, and so are data.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Table {
    /// The version or commit that predictions were checked against, and how.
    pub checked_against: &'static str,
    /// The keys of a definition that it applies, each with its role if it has one.
    pub keys: BTreeMap<&'static str, Option<Role>>,
    /// Keys that it accepts, and on which nothing that a child receives depends.
    #[serde(default)]
    pub cosmetic_keys: Vec<&'static str>,
    /// What its documentation says of a key, where that is not what it does.
    #[serde(default)]
    pub documentation: BTreeMap<&'static str, String>,
    /// The values that a key accepts, where they are few.
    #[serde(default)]
    pub choices: BTreeMap<&'static str, Vec<&'static str>>,
    /// How to write a key's value, as an instruction, where people get that wrong.
    #[serde(default)]
    pub shapes: BTreeMap<&'static str, String>,
    /// The folders whose presence makes the folder around them a plugin or a marketplace.
    #[serde(default)]
    pub package_folders: Vec<&'static str>,
    /// The arguments of its delegation tool.
    pub call: Vec<CallArgument>,
    /// A first definition, for a user who has none.
    pub starter: Starter,
    /// The size of all descriptions together, in tokens, from which it is known to warn.
    pub roster_warning_tokens: Option<usize>,
}

/// One argument of the tool with which a parent delegates.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CallArgument {
    pub name: &'static str,
    #[serde(rename = "type")]
    pub json_type: JsonType,
    /// The field of a [`Call`](crate::agent::Call) that it fills.
    pub field: Option<CallField>,
}

/// The type of a JSON value that is not null.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum JsonType {
    Boolean,
    Number,
    String,
    Array,
    Object,
}

impl JsonType {
    /// The type of `value`, or `None` for null.
    pub fn of(value: &Value) -> Option<Self> {
        match value {
            Value::Null => None,
            Value::Bool(_) => Some(Self::Boolean),
            Value::Number(_) => Some(Self::Number),
            Value::String(_) => Some(Self::String),
            Value::Array(_) => Some(Self::Array),
            Value::Object(_) => Some(Self::Object),
        }
    }
}

/// A field of a call. Blank text counts as absent, except in the prompt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CallField {
    Agent,
    Prompt,
    Mode,
    Model,
    Background,
}

/// A small definition that loads.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Starter {
    pub file_name: String,
    pub text: String,
}

impl Table {
    /// How the harness spells the key of a role.
    pub fn key_of(&self, role: Role) -> Option<&'static str> {
        let mut keys = self.keys.iter();
        keys.find(|(_, known)| **known == Some(role))
            .map(|(name, _)| *name)
    }

    /// Whether the harness knows a key.
    pub fn knows(&self, name: &str) -> bool {
        self.keys.contains_key(name) || self.cosmetic_keys.contains(&name)
    }

    /// The key that `written` was probably meant to be.
    pub fn guess_key(&self, written: &str) -> Option<&'static str> {
        // Several products call the list of tools so, and it is too far from any key to be a slip.
        if written.starts_with(['a', 'A']) && loose_key(written) == "allowedtools" {
            return self.key_of(Role::Tools);
        }
        nearest(written, self.keys.keys().copied())
    }

    /// A key of frontmatter, with the role and effect that its name has in this harness.
    pub fn key(&self, name: &str, line: usize) -> Key {
        let (name, role, effect) = if let Some((name, role)) = self.keys.get_key_value(name) {
            (Message::Borrowed(name), *role, Effect::Applied)
        } else if self.cosmetic_keys.contains(&name) {
            (name.to_owned().into(), None, Effect::Cosmetic)
        } else {
            (name.to_owned().into(), None, Effect::Unrecognised)
        };
        Key {
            name,
            role,
            line,
            value_span: None,
            effect,
            lent_by: None,
        }
    }

    /// The keys of a mapping that was parsed from frontmatter.
    pub fn keys_of(&self, header: &Node) -> Vec<Key> {
        let mut keys = Vec::with_capacity(header.pairs().len());
        for (key, _) in header.pairs() {
            match key.text() {
                Some(name) => keys.push(self.key(name, key.line)),
                None => keys.extend(key.scalar().map(|name| self.key(&name, key.line))),
            }
        }
        keys
    }

    /// The keys of a mapping in a JSON or TOML file, whose spans are offsets into that file.
    pub fn keys_with_spans(&self, mapping: &Node) -> Vec<Key> {
        let mut keys = Vec::new();
        for (name, value) in mapping.entries() {
            let mut key = self.key(name, value.line);
            key.value_span = Some(value.span.clone());
            keys.push(key);
        }
        keys
    }
}
