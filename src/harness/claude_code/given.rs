//! Definitions that have no file: the built-in agents, and those given as JSON.

use super::{TABLE, parse};
use crate::agent::{Body, Candidate, Definition, Discovered, Scope, Source};
use crate::base::error::{Error, Result};
use crate::format;
use crate::text::Untrusted;
use crate::workspace::Workspace;

pub const BUILT_IN: &str = "built-in";

fn discovered(source: Source, definitions: Vec<Definition>) -> Discovered {
    Discovered {
        source,
        candidates: definitions
            .into_iter()
            .map(|definition| Candidate::Given(definition.finish()))
            .collect(),
    }
}

pub fn built_in() -> Discovered {
    let definition = |name: &&str| {
        let owned = |map| {
            TABLE
                .lookup(map, name)
                .iter()
                .map(|&item| item.to_owned())
                .collect::<Vec<_>>()
        };
        Definition {
            name: Untrusted::prose(*name),
            description: Untrusted::prose("(built in; its own wording is not reproduced)"),
            tools: Some(owned("built_in_tools")).filter(|tools| !tools.is_empty()),
            disallowed_tools: owned("built_in_disallowed"),
            model: owned("built_in_models").pop(),
            switches: vec![BUILT_IN],
            ..Definition::default()
        }
    };
    discovered(
        Source::new("built-in agents", BUILT_IN, Scope::Vendor),
        TABLE.list("built_in").iter().map(definition).collect(),
    )
}

/// One bad entry stops Claude Code from starting, so it is an error here too.
pub fn from_flag(workspace: &Workspace) -> Result<Option<Discovered>> {
    let Some(value) = workspace.flags.text("agents-json") else {
        return Ok(None);
    };
    let bad = |cause: String| {
        Error::new(format!(
            "--agents-json: {cause}; Claude Code would not start"
        ))
    };
    let path = workspace
        .flag_paths("agents-json")
        .pop()
        .filter(|_| !value.trim_start().starts_with('{'));
    let file = path.and_then(|path| workspace.files.text(&path));
    let root = format::json::parse(file.as_ref().map_or(value, |file| file.raw()))
        .map_err(|error| bad(error.to_string()))?;
    if !root.is_map() {
        return Err(bad("it is not an object of definitions".to_owned()));
    }
    let mut definitions = Vec::new();
    for (name, entry) in root.entries() {
        let required = |key| {
            entry
                .at(&[key])
                .text()
                .filter(|text| !text.is_empty())
                .ok_or_else(|| bad(format!("`{name}` has no `{key}`")))
        };
        let (description, prompt) = (required("description")?, required("prompt")?);
        if entry.get("tools").is_some_and(|tools| !tools.is_list()) {
            return Err(bad(format!("`tools` of `{name}` is not an array")));
        }
        let mut definition = parse::common_fields(entry);
        parse::host_fields(entry, &mut definition)
            .map_err(|(_, cause)| bad(format!("in `{name}`, {cause}")))?;
        definition.keys.retain(|key| key.name != "prompt");
        (definition.name, definition.description) =
            (Untrusted::prose(name), Untrusted::prose(description));
        definition.body = Body::given(prompt.to_owned());
        definitions.push(definition);
    }
    Ok(Some(discovered(
        Source::new("--agents-json", "command line", Scope::Explicit),
        definitions,
    )))
}
