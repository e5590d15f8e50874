//! Makes one definition of several that share a name.

use std::sync::Arc;

use super::extras::ToyExtras;
use crate::agent::{Agent, Definition, Key, Parsed};

/// The strongest definition, with each key that it lacks taken whole from the first weaker one that has it.
///
/// If the project's file sets `model_id`, and the user's sets `model_id` and `tool_names`, the agent has
/// the project's model and the user's tools.
pub(super) fn merged(strongest: &Definition, weaker: &[Agent<'_>]) -> Parsed {
    let mut merged = strongest.clone();
    for lender in weaker {
        for key in lender.definition.keys.iter() {
            if merged.keys.iter().any(|own| own.name == key.name) {
                continue;
            }
            copy_value(&key.name, lender.definition, &mut merged);
            merged.keys.push(Key {
                lent_by: lender.path.map(Arc::from),
                ..key.clone()
            });
        }
    }
    merged.finish()
}

fn copy_value(key: &str, lender: &Definition, merged: &mut Definition) {
    let lent = ToyExtras::of(lender);
    let mut extras = ToyExtras::of(merged).clone();
    match key {
        "summary" => merged.description = lender.description.clone(),
        "system_prompt" => merged.body = lender.body.clone(),
        "tool_names" => merged.tools = lender.tools.clone(),
        "denied_tools" => merged.denied_tools = lender.denied_tools.clone(),
        "model_id" => merged.model = lender.model.clone(),
        "max_turns" => merged.max_turns = lender.max_turns,
        "on_start" => merged.hooks = lender.hooks.clone(),
        "mcp_servers" => merged.servers = lender.servers.clone(),
        "enabled" => extras.is_enabled = lent.is_enabled,
        "ask_before" => extras.ask_before = lent.ask_before.clone(),
        "only_commands" => extras.only_commands = lent.only_commands.clone(),
        // Toy does not know the key, so it has no value to copy.
        _ => {}
    }
    merged.extras = Some(Arc::new(extras));
}
