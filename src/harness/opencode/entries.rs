//! The agents that a settings file holds, under `agent`, `agents` and `mode`.

use std::sync::Arc;

use super::data::DATA;
use super::fields::{self, Written};
use super::visibility::Mode;
use super::{permissions, placeholders, schema};
use crate::agent::{Body, Definition, Effect, Fault, Key, Parsed, RemarkKind, Role};
use crate::format::{Node, Value};
use crate::fs::File;
use crate::harness::kit::faults;
use crate::harness::kit::fields::Checked;
use crate::text::Position;

/// The agents under `agent` and `agents`.
pub(super) fn agents(file: &Arc<File>, root: &Node) -> Vec<Parsed> {
    let mut found = Vec::new();
    for (name, entry) in root.at(&["agent"]).entries() {
        found.push(placed("agent", name, singular(file, name, entry, None)));
    }
    for (name, entry) in root.at(&["agents"]).entries() {
        let outcome = match root.at(&["agent"]).get(name) {
            None => plural(file, name, entry),
            Some(_) => Err(Fault::at(
                Position::of(file.raw(), entry.span.start),
                "the same file has this name under `agent` too",
                "keep only the entry under `agent`",
            )),
        };
        found.push(placed("agents", name, outcome));
    }
    found
}

/// The agents under `mode`, which are main agents.
pub(super) fn modes(file: &Arc<File>, root: &Node) -> Vec<Parsed> {
    let mut found = Vec::new();
    for (name, entry) in root.at(&["mode"]).entries() {
        let outcome = singular(file, name, entry, Some(Mode::Primary));
        found.push(placed("mode", name, outcome));
    }
    found
}

/// Says where in its file a definition, or the fault in its place, stands.
fn placed(section: &str, name: &str, outcome: Checked<Definition>) -> Parsed {
    faults::placed(outcome, name, format!("{section}.{name}"))
}

fn singular(
    file: &Arc<File>,
    name: &str,
    entry: &Node,
    forced_mode: Option<Mode>,
) -> Checked<Definition> {
    permissions::check_size(entry)?;
    let prompt = entry.at(&["prompt"]);
    // Settings that come from a variable have no file to point into.
    let origin = file
        .path
        .is_absolute()
        .then(|| (file.clone(), prompt.span.clone()));
    let mut definition = fields::definition(Written {
        name,
        fields: entry,
        keys: DATA.table.keys_with_spans(entry),
        prompt: prompt
            .text()
            .map(|text| Body::decoded(text.to_owned(), origin)),
        forced_mode,
        is_computed: false,
    });
    let why = "in settings, an agent is called by its key";
    definition.mark(Role::Name, Effect::Ignored(why.into()));
    if prompt.text().is_some_and(placeholders::has_any) {
        let cause = "the prompt takes in a variable or a file that may be private";
        let remark = RemarkKind::Note
            .at(prompt.line, "", cause)
            .consequence("sends its text to the model, where muster shows only the placeholder");
        definition.remarks.push(remark);
    }
    Ok(definition)
}

/// An entry under `agents`, which OpenCode rewrites as one under `agent`.
fn plural(file: &Arc<File>, name: &str, entry: &Node) -> Checked<Definition> {
    if let Err(mismatch) = schema::check("plural-agent", entry) {
        let position = Position::of(file.raw(), mismatch.node.span.start);
        return Err(Fault::at(position, mismatch.cause(), mismatch.fix()));
    }
    let mut pairs = Vec::new();
    let mut keys = Vec::new();
    for (written, value) in entry.entries() {
        let kept = name_under_agent(written);
        keys.push(plural_key(written, kept, value));
        if let Some(kept) = kept {
            let mut value = value.clone();
            if kept == "model" {
                value.value = Value::Text(model_name(&value));
            }
            pairs.push((Node::new(Value::Text(kept.to_owned())), value));
        }
    }
    let mut definition = singular(file, name, &Node::new(Value::Map(pairs)), None)?;
    definition.keys = keys.into();
    if let Some(permission) = entry.get("permission") {
        let remark = RemarkKind::Widens
            .at(
                permission.line,
                "permission",
                "`permission` looks like a limit",
            )
            .consequence("drops it from an entry under `agents`")
            .fix("move the entry under `agent`");
        definition.remarks.push(remark);
    }
    Ok(definition)
}

/// What a key under `agents` is called under `agent`, if it is kept.
fn name_under_agent(written: &str) -> Option<&str> {
    if DATA.kept_under_agents.contains(&written) {
        return Some(written);
    }
    DATA.renamed_under_agents.get(written).copied()
}

fn plural_key(written: &str, kept: Option<&str>, value: &Node) -> Key {
    let mut key = DATA.table.key(kept.unwrap_or(written), value.line);
    key.name = written.to_owned().into();
    key.value_span = Some(value.span.clone());
    if written == "request" {
        key.effect = Effect::Applied;
    } else if kept.is_none() {
        key.role = None;
        key.effect = Effect::Ignored("OpenCode drops it from an entry under `agents`".into());
    }
    key
}

/// `provider/model`, from `provider/model#variant` or from a mapping of the parts.
fn model_name(model: &Node) -> String {
    if let Some(text) = model.text() {
        return text.split('#').next().unwrap_or(text).to_owned();
    }
    let parts = ["providerID", "model"].map(|key| model.at(&[key]).text().unwrap_or_default());
    parts.join("/")
}
