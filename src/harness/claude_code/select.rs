//! Which agents the parent may call, and which one a call reaches.

use super::config::Config;
use super::tools::names::{canonical, specifier};
use crate::agent::{Agent, Call, Definition, Passage, Refusal};
use crate::harness::kit::select::unknown_name;
use crate::text::{joined, loose_key};

/// The agent that a call with no name reaches.
const DEFAULT_AGENT: &str = "general-purpose";

/// The tool with which a parent delegates.
const DELEGATION_TOOL: &str = "Agent";

/// The agent that a call reaches.
pub(super) fn agent<'a>(
    config: &Config,
    call: &Call,
    roster: &[Agent<'a>],
) -> Result<Agent<'a>, Refusal> {
    let agent = by_name(call.agent.as_deref().unwrap_or(DEFAULT_AGENT), roster)?;
    if let Some(main) = main_agent(config, roster)
        && !may_delegate(main.definition, agent.name())
    {
        return Err(Refusal::new(
            format!(
                "the main agent `{}` may not delegate to `{}`",
                main.name(),
                agent.name()
            ),
            "add it to `Agent(…)` in the main agent's `tools`",
        ));
    }
    Ok(agent)
}

/// The definition that the setting `agent` makes the parent. An unknown name is ignored.
pub(super) fn main_agent<'a>(config: &Config, roster: &[Agent<'a>]) -> Option<Agent<'a>> {
    by_exact_name(config.main_agent()?, roster)
}

fn by_exact_name<'a>(name: &str, roster: &[Agent<'a>]) -> Option<Agent<'a>> {
    roster.iter().copied().find(|agent| agent.name() == name)
}

/// The agent of exactly this name, or else the only one that differs just in case, spaces, `-` and `_`.
fn by_name<'a>(written: &str, roster: &[Agent<'a>]) -> Result<Agent<'a>, Refusal> {
    if let Some(agent) = by_exact_name(written, roster) {
        return Ok(agent);
    }
    let key = loose_key(written);
    let mut similar = roster.to_vec();
    similar.retain(|agent| loose_key(agent.name()) == key);
    match similar.as_slice() {
        [] => Err(unknown_name(written, roster)),
        [only] => Ok(*only),
        several => {
            let names = joined(several.iter().map(|agent| agent.name()));
            Err(Refusal::new(
                format!("`{written}` matches several agents"),
                format!("give one of these names exactly: {names}"),
            ))
        }
    }
}

/// Whether the main agent's own tools let it call `target`. `Agent(a, b)` allows only those two.
fn may_delegate(main: &Definition, target: &str) -> bool {
    let mut denied = main.denied_tools.iter();
    if denied.any(|entry| canonical(entry) == DELEGATION_TOOL) {
        return false;
    }
    match &main.tools {
        Some(tools) => tools.iter().any(|entry| allows_call(entry, target)),
        None => true,
    }
}

fn allows_call(entry: &str, target: &str) -> bool {
    if canonical(entry) != DELEGATION_TOOL {
        return false;
    }
    match specifier(entry) {
        Some(names) => names.split(',').any(|name| name.trim() == target),
        None => true,
    }
}

/// The deny rule that stops calls to `name`: `Agent`, `Agent(*)`, or `Agent` with exactly that name.
pub(super) fn denying_rule<'a>(config: &'a Config, name: &str) -> Option<&'a String> {
    config.deny_rules.iter().find(|rule| {
        canonical(rule) == DELEGATION_TOOL
            && specifier(rule).is_none_or(|target| target == name || target == "*")
    })
}

/// What the parent is told of an agent, unless a deny rule hides it.
pub(super) fn advertisement(config: &Config, agent: Agent<'_>) -> Option<Passage> {
    let definition = agent.definition;
    let (name, description) = (definition.name.masked(), definition.description.masked());
    roster_line(config, definition, &name, &description).map(Passage::whole)
}

/// The length of the [`advertisement`]. A mask is as long as what it covers, so none is needed.
pub(super) fn advertised_bytes(config: &Config, agent: Agent<'_>) -> Option<usize> {
    let definition = agent.definition;
    Some(
        roster_line(
            config,
            definition,
            definition.name.raw(),
            definition.description.raw(),
        )?
        .len(),
    )
}

fn roster_line(
    config: &Config,
    definition: &Definition,
    name: &str,
    description: &str,
) -> Option<String> {
    if denying_rule(config, definition.name.raw()).is_some() {
        return None;
    }
    let tools = match &definition.tools {
        Some(tools) => tools.join(", "),
        None => "all tools".to_owned(),
    };
    Some(format!("{name}: {description} ({tools})"))
}
