//! The calls that Mecatl turns down although their agent exists.

use crate::agent::{Call, Definition, Refusal};
use crate::harness::mecatl::call::{Delegation, READ_ONLY, READ_WRITE};
use crate::harness::mecatl::config::{AliasTarget, Config};
use crate::harness::mecatl::data::DATA;

/// The first reason for which Mecatl refuses the call, if there is one.
pub(super) fn find(config: &Config, definition: &Definition, call: &Call) -> Option<Refusal> {
    if Delegation::of(call).is_member() {
        return teams_switched_off(config)
            .or_else(|| unknown_mode(call))
            .or_else(|| conflict_with_agent(call));
    }
    blank_prompt(call)
        .or_else(|| unknown_mode(call))
        .or_else(|| conflict_with_read_write(call))
        .or_else(|| conflict_with_agent(call))
        .or_else(|| conflict_with_inline_server(definition, call))
        .or_else(|| unusable_model(config, call))
}

fn teams_switched_off(config: &Config) -> Option<Refusal> {
    if config.has_teams {
        return None;
    }
    Some(Refusal::new(
        "this deployment has teams switched off",
        "pass --enable-teams, or call the agent as a Subagent",
    ))
}

fn blank_prompt(call: &Call) -> Option<Refusal> {
    // A preview that has no prompt yet stands for a call with any prompt.
    let prompt = call.prompt.as_deref()?;
    if !prompt.trim().is_empty() {
        return None;
    }
    Some(Refusal::new(
        "the prompt is blank",
        "give the call a `prompt`",
    ))
}

fn unknown_mode(call: &Call) -> Option<Refusal> {
    match call.mode.as_deref() {
        None | Some(READ_ONLY | READ_WRITE) => None,
        Some(_) => Some(Refusal::new(
            "the mode is neither `read-only` nor `read-write`",
            "use one of those two modes",
        )),
    }
}

fn conflict_with_read_write(call: &Call) -> Option<Refusal> {
    if !Delegation::of(call).writes() {
        return None;
    }
    if call.model.is_some() {
        return Some(Refusal::new(
            "a read-write call cannot choose a model",
            "leave the model out of the call, and set `model` in the definition",
        ));
    }
    if call.background == Some(true) {
        return Some(Refusal::new(
            "a read-write call cannot run in the background",
            "run it in the foreground",
        ));
    }
    None
}

/// Arguments that only a call with no named agent may have.
fn conflict_with_agent(call: &Call) -> Option<Refusal> {
    for argument in ["fork", "resume"] {
        if call.is_set(argument) {
            return Some(Refusal::new(
                format!("a call cannot have both `agent` and `{argument}`"),
                "leave one of them out",
            ));
        }
    }
    if call.is_set("provider") {
        return Some(Refusal::new(
            "a call cannot have both `agent` and `provider`",
            "set `provider` in the definition instead",
        ));
    }
    None
}

fn conflict_with_inline_server(definition: &Definition, call: &Call) -> Option<Refusal> {
    if !definition
        .servers
        .iter()
        .any(|server| server.transport.is_inline())
    {
        return None;
    }
    if call.model.is_some() {
        return Some(Refusal::new(
            "a call cannot choose the model of an agent that has an inline MCP server",
            "leave the model out of the call, or refer to a configured server by name",
        ));
    }
    if Delegation::of(call).writes() {
        return Some(Refusal::new(
            "an agent that has an inline MCP server cannot be called read-write",
            "refer to a configured server by name, or call the agent as a team member",
        ));
    }
    None
}

fn unusable_model(config: &Config, call: &Call) -> Option<Refusal> {
    let model = call.model.as_deref()?;
    match config.alias(model) {
        None if DATA.built_in_aliases.contains(&model) => Some(Refusal::new(
            "the call's model is a built-in alias that is not bound to any model",
            "bind it with --model-alias, or give a model id",
        )),
        Some(AliasTarget::WithProvider) => Some(Refusal::new(
            "the call's model is an alias that also names a provider",
            "give a model id instead",
        )),
        _ => None,
    }
}
