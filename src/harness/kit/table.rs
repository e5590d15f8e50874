//! A harness's tools, keys and models, which change with its releases and so are data in `assets/harnesses`.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::agent::{Abilities, Effect, Key};
use crate::format::Node;
use crate::text::{Message, loose_key, nearest};

type Name = &'static str;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'static"))]
pub struct Table {
    /// The version or commit that predictions were checked against, and how.
    pub checked_against: Name,
    pub keys: Vec<Name>,
    pub cosmetic_keys: Vec<Name>,
    /// Where the harness's documentation says something else than its source does, by key.
    #[serde(default)]
    pub documentation: BTreeMap<Name, Name>,
    /// The arguments of its delegation tool, with their JSON types. The first names the agent.
    pub call: Vec<(Name, Name)>,
    tools: Vec<ToolGroup>,
    /// Other products' names for its tools, for suggestions.
    #[serde(default)]
    hints: BTreeMap<Name, Name>,
    #[serde(default)]
    maps: BTreeMap<Name, BTreeMap<Name, Vec<Name>>>,
    #[serde(default)]
    lists: BTreeMap<Name, Vec<Name>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'static"))]
struct ToolGroup {
    class: Name,
    #[serde(default)]
    can: Abilities,
    names: Vec<Name>,
}

#[derive(Clone, Copy)]
pub struct KnownTool {
    pub name: Name,
    pub class: Name,
    pub can: Abilities,
}

impl Table {
    pub(in crate::harness) fn parse(json: &'static str) -> Self {
        serde_json::from_str(json).expect("an embedded table is well formed")
    }

    pub fn tools(&self) -> impl Iterator<Item = KnownTool> {
        self.tools.iter().flat_map(|group| {
            group.names.iter().map(|name| KnownTool {
                name,
                class: group.class,
                can: group.can,
            })
        })
    }

    pub fn tool(&self, name: &str) -> Option<KnownTool> {
        self.tools().find(|tool| tool.name == name)
    }

    /// The tool among `classes` that `written` was probably meant to be.
    pub fn guess_tool(&self, written: &str, classes: &[&str]) -> Option<Name> {
        let usable = self
            .tools()
            .filter(|tool| classes.contains(&tool.class))
            .map(|tool| tool.name);
        let hinted = self
            .hints
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(written))
            .map(|(_, tool)| *tool);
        hinted.or_else(|| nearest(written, usable))
    }

    /// The key that `written` was probably meant to be.
    pub fn guess_key(&self, written: &str) -> Option<Name> {
        let is_allowlist = written.starts_with(['a', 'A']) && loose_key(written) == "allowedtools";
        if is_allowlist {
            Some("tools")
        } else {
            nearest(written, self.keys.iter().copied())
        }
    }

    pub(in crate::harness) fn list(&self, name: &str) -> &[Name] {
        &self.lists[name]
    }

    pub(in crate::harness) fn map(&self, name: &str) -> &BTreeMap<Name, Vec<Name>> {
        &self.maps[name]
    }

    pub(in crate::harness) fn lookup(&self, map: &str, key: &str) -> &[Name] {
        self.map(map).get(key).map_or(&[], Vec::as_slice)
    }

    pub(in crate::harness) fn key(&self, name: &str, line: usize) -> Key {
        let known = |names: &[Name]| names.iter().copied().find(|known| *known == name);
        let (name, effect): (Message, _) = match (known(&self.keys), known(&self.cosmetic_keys)) {
            (Some(name), _) => (name.into(), Effect::Applied),
            (_, Some(name)) => (name.into(), Effect::Cosmetic),
            _ => (name.to_owned().into(), Effect::Unrecognised),
        };
        Key { name, line, effect }
    }

    pub(in crate::harness) fn keys_of(&self, header: &Node) -> Vec<Key> {
        header
            .pairs()
            .iter()
            .filter_map(|(key, _)| Some(self.key(&key.scalar()?, key.line)))
            .collect()
    }
}
