//! One entry, resolved: its warnings, its fields and its child.

use crate::agent::{Call, Child, Definition, Effect, Key, Outcome, ToolOrigin};
use crate::catalog::{Catalog, Entry};

use crate::text::listed;

pub struct Inspection<'a> {
    pub catalog: &'a Catalog,
    pub entry: &'a Entry,
    pub child: Option<Child<'a>>,
    pub fields: Vec<Field>,
}

pub struct Field {
    pub key: String,
    pub line: usize,
    /// The effective value.
    pub value: String,
    /// `applied`, `ignored` or `unknown`.
    pub mark: &'static str,
    pub note: String,
    /// What the harness's documentation says instead, where that differs from what it does.
    pub documentation: Option<&'static str>,
}

impl<'a> Inspection<'a> {
    pub fn new(catalog: &'a Catalog, entry: &'a Entry, call: &Call) -> Self {
        let child = catalog
            .agent(entry)
            .map(|agent| catalog.behaviour.resolve(agent, call));
        let fields = entry
            .definition()
            .zip(child.as_ref())
            .map(|(definition, child)| {
                let is_last = |key: &&Key| {
                    definition
                        .key(&key.name)
                        .is_some_and(|last| std::ptr::eq(last, *key))
                };
                definition
                    .keys
                    .iter()
                    .filter(is_last)
                    .map(|key| field(catalog, entry, definition, child, key))
                    .collect()
            });
        Self {
            catalog,
            entry,
            child,
            fields: fields.unwrap_or_default(),
        }
    }

    /// The other entries that claim the same name, the winner first.
    pub fn rivals(&self) -> Vec<&'a Entry> {
        let winner = self
            .entry
            .shadowed_by
            .map_or(self.entry, |at| &self.catalog.entries[at]);
        let all = std::iter::once(winner)
            .chain(winner.shadows.iter().map(|&at| &self.catalog.entries[at]));
        all.filter(|entry| !std::ptr::eq(*entry, self.entry))
            .collect()
    }
}

fn field(
    catalog: &Catalog,
    entry: &Entry,
    definition: &Definition,
    child: &Child,
    key: &Key,
) -> Field {
    let table = catalog.harness.table;
    let fallback = child
        .model
        .fallback
        .as_ref()
        .filter(|(name, _)| *name == key.name);
    let mut parts = child
        .parts()
        .filter(|(name, ..)| *name == key.name)
        .peekable();
    let all_lost = parts.peek().is_some() && parts.all(|(.., verdict)| !verdict.takes_effect());
    let dropped = || {
        let lost = child
            .tools
            .iter()
            .filter(|tool| tool.verdict.outcome == Outcome::Dropped);
        lost.filter_map(|tool| {
            if let ToolOrigin::Written(written) = tool.origin {
                Some(written)
            } else {
                None
            }
        })
    };
    let (mark, note) = match (child.effect(key), fallback) {
        (Effect::Applied, Some((_, verdict))) => ("ignored", verdict.explained().into_owned()),
        (Effect::Applied, None) if key.name == "tools" && dropped().next().is_some() => {
            ("applied", format!("dropped: {}", listed(dropped(), 8)))
        }
        (Effect::Applied, None) => (if all_lost { "ignored" } else { "applied" }, String::new()),
        (Effect::Cosmetic, _) => ("ignored", "no effect on the child".to_owned()),
        (Effect::Ignored(why), _) => ("ignored", why.to_string()),
        (Effect::Unknown(why), _) => ("unknown", why.to_string()),
        (Effect::Unrecognised, _) => {
            let guess = table
                .guess_key(&key.name)
                .map(|guess| format!("; did you mean `{guess}`?"))
                .unwrap_or_default();
            ("ignored", format!("unknown key{guess}"))
        }
    };
    let effective = effective_value(definition, child, &key.name)
        .filter(|_| *child.effect(key) == Effect::Applied);
    let written = || {
        entry
            .file
            .as_ref()
            .map_or("", |file| file.value_at(key.line))
            .split_whitespace()
            .take(40)
            .collect::<Vec<_>>()
            .join(" ")
    };
    Field {
        key: key.name.to_string(),
        line: key.line,
        value: effective.unwrap_or_else(written),
        mark,
        note,
        documentation: table.documentation.get(&*key.name).copied(),
    }
}

fn effective_value(definition: &Definition, child: &Child, key: &str) -> Option<String> {
    let resolved = |written: &Option<String>, result: String| match written {
        Some(written) if *written != result => format!("{written} → {result}"),
        _ => result,
    };
    Some(match key {
        "name" => definition.name.masked().into_owned(),
        "description" => definition.description.masked().into_owned(),
        "tools" => listed(child.tool_names(), 24),
        "disallowedTools" => listed(&definition.disallowed_tools, 24),
        "model" => resolved(&definition.model, child.model.label()),
        "provider" => resolved(&definition.provider, child.model.provider.clone()?),
        "permissionMode" => child.permission_mode.as_ref()?.0.to_owned(),
        "maxTurns" => child.max_turns?.to_string(),
        "maxToolCalls" => child.max_tool_calls?.to_string(),
        "memory" => child.memory_tier().unwrap_or("none").to_owned(),
        "skills" => listed(child.skill_names(), 24),
        "hooks" => listed(child.hook_events(), 24),
        "mcpServers" => listed(child.server_names(), 24),
        _ => return None,
    })
}
