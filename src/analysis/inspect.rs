//! One entry, resolved: each written key with what it really does, and the child.

use strum::IntoStaticStr;

use crate::agent::{Call, Child, Definition, Effect, Key, MemoryScope, Outcome, Role, ToolOrigin};
use crate::catalog::{Catalog, Entry};
use crate::text::{did_you_mean, listed};
use crate::wiring;

const MAX_NAMES: usize = 24;
const MAX_WORDS: usize = 40;

/// An entry as one call would resolve it.
pub struct Inspection<'a> {
    pub catalog: &'a Catalog,
    pub entry: &'a Entry,
    /// `None` for an entry that has no definition.
    pub child: Option<Child<'a>>,
    pub fields: Vec<Field>,
}

/// Whether a written key has an effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Mark {
    Applied,
    Ignored,
    Unknown,
}

/// One written key, with what it comes to.
pub struct Field {
    pub key: String,
    pub role: Option<Role>,
    pub line: usize,
    /// The value that takes effect, or else the value as it is written.
    pub value: String,
    pub mark: Mark,
    pub note: String,
    /// The file that it was merged from, if that is not the entry's own.
    pub lent_by: Option<String>,
    /// What the harness's documentation says instead, where that differs from what it does.
    pub documentation: Option<&'static str>,
}

impl<'a> Inspection<'a> {
    pub fn new(catalog: &'a Catalog, entry: &'a Entry, call: &Call) -> Self {
        let mut inspection = Self {
            catalog,
            entry,
            child: None,
            fields: Vec::new(),
        };
        let Some(agent) = catalog.agent(entry) else {
            return inspection;
        };
        let mut child = catalog.behaviour.resolve(agent, call);
        wiring::mark_dead_hooks(catalog, agent, &mut child, &mut []);
        let keys = &agent.definition.keys;
        for (at, key) in keys.iter().enumerate() {
            // Of a repeated key, only the last counts.
            if keys[at + 1..].iter().all(|later| later.name != key.name) {
                let field = inspection.field(agent.definition, &child, key);
                inspection.fields.push(field);
            }
        }
        inspection.child = Some(child);
        inspection
    }

    /// The other entries that claim the same name, with the winner first.
    pub fn rivals(&self) -> Vec<&'a Entry> {
        let winner = self.catalog.winner(self.entry).unwrap_or(self.entry);
        std::iter::once(winner)
            .chain(self.catalog.losers(winner))
            .filter(|rival| !std::ptr::eq(*rival, self.entry))
            .collect()
    }

    fn field(&self, definition: &Definition, child: &Child<'_>, key: &Key) -> Field {
        let table = self.catalog.harness.table();
        let effect = child.effect(key);
        let (mark, note) = match effect {
            Effect::Applied => mark_of_applied(child, key.role),
            Effect::Cosmetic => (Mark::Ignored, "it has no effect on the child".to_owned()),
            Effect::Ignored(why) => (Mark::Ignored, why.to_string()),
            Effect::Unknown(why) => (Mark::Unknown, why.to_string()),
            Effect::Unrecognised => (
                Mark::Ignored,
                format!("unknown key{}", did_you_mean(table.guess_key(&key.name))),
            ),
        };
        let effective = match (effect, key.role) {
            (Effect::Applied, Some(role)) => effective_value(definition, child, role),
            _ => None,
        };
        Field {
            key: key.name.to_string(),
            role: key.role,
            line: key.line,
            value: effective.unwrap_or_else(|| self.written_value(key)),
            mark,
            note,
            lent_by: key
                .lent_by
                .as_ref()
                .map(|path| self.catalog.workspace.short(path)),
            documentation: table.documentation.get(&*key.name).map(String::as_str),
        }
    }

    /// The start of a key's value as it is written, on one line.
    fn written_value(&self, key: &Key) -> String {
        let Some(Ok(file)) = self.entry.shown_file() else {
            return String::new();
        };
        let words: Vec<&str> = key
            .written_value(&file)
            .split_whitespace()
            .take(MAX_WORDS)
            .collect();
        words.join(" ")
    }
}

/// A key that the harness applies can still come to nothing, or to less than it says.
fn mark_of_applied(child: &Child<'_>, role: Option<Role>) -> (Mark, String) {
    if let Some((fallen, verdict)) = &child.model.fallback
        && role == Some(*fallen)
    {
        // A model that the provider will refuse is still sent as it is written.
        let mark = if verdict.outcome == Outcome::Fails {
            Mark::Applied
        } else {
            Mark::Ignored
        };
        return (mark, verdict.explained().into_owned());
    }
    if role == Some(Role::Tools) {
        let dropped = dropped_tools(child);
        if !dropped.is_empty() {
            return (Mark::Applied, format!("dropped: {}", listed(dropped, 8)));
        }
    }
    let mut parts = child
        .parts()
        .filter(|part| Some(part.role) == role)
        .peekable();
    if parts.peek().is_some() && parts.all(|part| !part.verdict.takes_effect()) {
        return (Mark::Ignored, String::new());
    }
    (Mark::Applied, String::new())
}

fn dropped_tools<'a>(child: &Child<'a>) -> Vec<&'a str> {
    let mut names = Vec::new();
    for tool in &child.tools {
        if let ToolOrigin::Written(name) = tool.origin
            && tool.verdict.outcome == Outcome::Dropped
        {
            names.push(name);
        }
    }
    names
}

/// What the key of a role comes to, where that can differ from what is written.
fn effective_value(definition: &Definition, child: &Child<'_>, role: Role) -> Option<String> {
    let value = match role {
        Role::Name => definition.name.masked().into_owned(),
        Role::Description => definition.description.masked().into_owned(),
        Role::Instructions => "shown below".to_owned(),
        Role::Tools => listed(child.tool_names(), MAX_NAMES),
        Role::DeniedTools => listed(&definition.denied_tools, MAX_NAMES),
        Role::Permissions => return None,
        Role::Model => resolved(definition.model.as_deref(), child.model.label()),
        Role::Provider => resolved(
            definition.provider.as_deref(),
            child.model.provider.clone()?,
        ),
        Role::Mode => child.permission_mode.as_ref()?.name.to_owned(),
        Role::MaxTurns => child.max_turns?.to_string(),
        Role::MaxToolCalls => child.max_tool_calls?.to_string(),
        Role::Memory => child
            .memory_scope()
            .map_or("none", MemoryScope::name)
            .to_owned(),
        Role::Skills => listed(child.skill_names(), MAX_NAMES),
        Role::Hooks => listed(child.hook_events(), MAX_NAMES),
        Role::Servers => listed(child.server_names(), MAX_NAMES),
    };
    Some(value)
}

/// `written → result`, or just the result where the two are the same.
fn resolved(written: Option<&str>, result: String) -> String {
    match written {
        Some(written) if written != result => format!("{written} → {result}"),
        _ => result,
    }
}
