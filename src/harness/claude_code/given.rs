//! Definitions that have no file: the built-in agents, and those given as JSON.

use super::asset::{ASSET, BuiltInAgent};
use super::fields;
use super::options::Options;
use crate::agent::{Body, Candidate, Definition, Discovered, Scope, Source, Tier};
use crate::base::error::{Error, Result};
use crate::base::shared::Shared;
use crate::format::{self, Node};
use crate::harness::kit::select;
use crate::text::Untrusted;
use crate::workspace::{Flag, Takes, Workspace};

/// Stands for Claude Code's `--agents`.
pub(super) static AGENTS_JSON: Flag = Flag::source(
    "agents-json",
    Takes::Text("JSON"),
    "Add the agents in JSON, which is what Claude Code's --agents takes: an object, or the path of a file that holds one",
);

/// The built-in agents, as a source.
pub(super) fn built_in() -> Discovered {
    select::built_in(ASSET.built_in.iter().map(built_in_definition))
}

fn built_in_definition(agent: &BuiltInAgent) -> Definition {
    let mut definition = Definition {
        name: Untrusted::prose(&agent.name),
        description: Untrusted::prose("(built in; muster does not have its description)"),
        tools: agent.tools.clone().map(Shared::from),
        denied_tools: agent.denied_tools.clone(),
        model: agent.model.clone(),
        ..Definition::default()
    };
    let options = Options {
        project_context: agent.project_context,
        ..Options::default()
    };
    options.store_in(&mut definition);
    definition
}

/// The agents that [`AGENTS_JSON`] gives, as a source.
///
/// One bad entry stops Claude Code from starting, so it is an error here too.
pub(super) fn from_flag(workspace: &Workspace) -> Result<Option<Discovered>> {
    let Some(value) = AGENTS_JSON.text(workspace) else {
        return Ok(None);
    };
    let file = match AGENTS_JSON.paths(workspace).last() {
        Some(path) if !value.trim_start().starts_with('{') => workspace.files.text(path),
        _ => None,
    };
    let json = file.as_ref().map_or(value, |file| file.raw());
    let root = format::json::parse(json).map_err(|error| refused(&error.to_string()))?;
    if !root.is_map() {
        return Err(refused("it is not an object of definitions"));
    }
    let mut candidates = Vec::new();
    for (name, entry) in root.entries() {
        candidates.push(Candidate::Given(json_definition(name, entry)?.finish()));
    }
    Ok(Some(Discovered {
        source: Source::new("--agents-json", Tier::CommandLine, Scope::Explicit),
        candidates,
    }))
}

fn json_definition(name: &str, entry: &Node) -> Result<Definition> {
    let description = required_text(name, entry, "description")?;
    let prompt = required_text(name, entry, "prompt")?;
    if entry.get("tools").is_some_and(|tools| !tools.is_list()) {
        return Err(refused(&format!("`tools` of `{name}` is not an array")));
    }
    let mut definition = fields::read_common(entry);
    if let Err(error) = fields::read_privileged(entry, &mut definition) {
        return Err(refused(&format!("in `{name}`, {}", error.cause)));
    }
    // It is the body here. In a file it would be an unknown key.
    definition.keys.retain(|key| key.name != "prompt");
    definition.name = Untrusted::prose(name);
    definition.description = Untrusted::prose(description);
    definition.body = Body::decoded(prompt.to_owned(), None);
    Ok(definition)
}

fn required_text<'a>(name: &str, entry: &'a Node, key: &str) -> Result<&'a str> {
    match entry.at(&[key]).text() {
        Some(text) if !text.is_empty() => Ok(text),
        _ => Err(refused(&format!("`{name}` has no `{key}`"))),
    }
}

fn refused(cause: &str) -> Error {
    Error::new(format!(
        "--agents-json: {cause}; Claude Code would not start"
    ))
}
