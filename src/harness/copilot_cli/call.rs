//! Which agent a call of the `task` tool reaches, and why a call is refused.

use super::built_in;
use super::config::Config;
use super::data::{BuiltInClass, DATA};
use super::options::{Options, answers_to, is_callable};
use super::servers::is_url;
use crate::agent::{Agent, Call, Definition, Passage, Refusal, Transport};
use crate::harness::kit::select::unknown_name;
use crate::text::joined;

/// The values of the call's `mode`, with the default first.
pub(super) const MODES: &[&str] = &["sync", "background"];
const CONTEXT_TIERS: &[&str] = &["default", "long_context"];
const REQUIRED_ARGUMENTS: [&str; 3] = ["name", "description", "prompt"];

pub(super) const DISABLED: &str = "`subagents.disabledSubagents` in your settings lists it";

/// The first file that answers to the call's name. An id counts only once some agent has it as its name.
pub(super) fn select<'a>(
    config: &Config,
    call: &Call,
    roster: &[Agent<'a>],
) -> Result<Agent<'a>, Refusal> {
    let name = call.agent.as_deref().unwrap_or_default();
    if config.disables(name) {
        let reason = format!("`{name}` is switched off");
        return Err(Refusal::new(
            reason,
            "take it out of `subagents.disabledSubagents`",
        ));
    }
    if let Some(refusal) = refusal_of_name(name) {
        return Err(refusal);
    }
    let namesake = roster.iter().copied().find(|agent| agent.name() == name);
    let is_known = DATA.built_ins.get(name).is_some()
        || namesake.is_some_and(|agent| is_callable(agent.definition));
    let reached = roster
        .iter()
        .copied()
        .find(|agent| is_known && answers_to(agent.definition, name));
    // A namesake that may not be called is resolved, so that the preview says why it is refused.
    if let Some(agent) = reached.or_else(|| built_in::agent(name)).or(namesake) {
        return Ok(agent);
    }
    let mut callable = roster.to_vec();
    callable.retain(|agent| is_callable(agent.definition));
    let mut refusal = unknown_name(name, &callable);
    if let Some(agent) = callable
        .iter()
        .find(|agent| answers_to(agent.definition, name))
    {
        let name = &agent.definition.name;
        refusal.remedy =
            format!("call `{name}`, since a file's name does not count once it has a `name`")
                .into();
    }
    Err(refusal)
}

fn refusal_of_name(name: &str) -> Option<Refusal> {
    let built_in = DATA.built_ins.get(name)?;
    (built_in.class == BuiltInClass::Refusing).then(|| {
        Refusal::new(
            format!("`{name}` is a built-in agent that refuses calls in an offline session"),
            "give your own agent another name",
        )
    })
}

/// Why Copilot CLI turns down a call that has reached `definition`.
pub(super) fn refusal(definition: &Definition, call: &Call) -> Option<Refusal> {
    if let Some(refusal) = refusal_of_arguments(call) {
        return Some(refusal);
    }
    if let Some(key) = Options::of(definition).hidden_by {
        return Some(Refusal::new(
            format!("`{key}` keeps the parent from calling this agent"),
            "remove the key, or choose the agent yourself with `--agent`",
        ));
    }
    for server in &definition.servers {
        if let Transport::Address { url, .. } = &server.transport
            && !is_url(url.raw())
            && !url.raw().contains("${")
        {
            return Some(Refusal::new(
                format!(
                    "the `url` of the server `{}` is not an address",
                    server.name
                ),
                "write it in full, starting with `https://`",
            ));
        }
    }
    refusal_of_name(built_in::called_name(definition, call))
}

fn refusal_of_arguments(call: &Call) -> Option<Refusal> {
    // A call that was put together from flags has no arguments to check.
    let is_pasted = !call.arguments.is_empty();
    for key in REQUIRED_ARGUMENTS {
        let is_given = call
            .arguments
            .get(key)
            .is_some_and(|value| !value.is_null())
            || (key == "prompt" && call.prompt.is_some());
        if is_pasted && !is_given {
            return Some(Refusal::new(
                format!("the call has no `{key}`"),
                "give `agent_type`, `name`, `description` and `prompt`",
            ));
        }
    }
    for (key, value, choices) in [
        ("mode", call.mode.as_deref(), MODES),
        ("context_tier", call.text("context_tier"), CONTEXT_TIERS),
    ] {
        if value.is_some_and(|value| !choices.contains(&value)) {
            return Some(Refusal::new(
                format!("the call's `{key}` is not one that Copilot CLI knows"),
                format!("use one of: {}", joined(choices)),
            ));
        }
    }
    None
}

/// The agent's line in the description of the `task` tool.
pub(super) fn advertisement(agent: Agent<'_>) -> Option<Passage> {
    let definition = agent.definition;
    is_callable(definition).then(|| {
        let (name, description) = (definition.name.masked(), definition.description.masked());
        Passage::whole(format!("- **{name}**: {description}"))
    })
}
