//! What a Copilot CLI agent has that a [`Definition`] has no field for.

use crate::agent::Definition;

/// Copilot CLI's own part of a definition.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Options {
    /// The file's path within its source, as Copilot CLI spells it: `qa--lint` for `qa/lint.agent.md`.
    pub id: String,
    /// The key that keeps the parent from calling it.
    pub hidden_by: Option<&'static str>,
    /// Whether its model beats the call's and the settings'.
    pub is_model_required: bool,
    /// The models after the first, where `model` is a list.
    pub further_models: Vec<String>,
    pub includes_instructions: bool,
    pub reasoning_effort: Option<String>,
    /// Each of its own servers, with the tools that the entry lets through.
    pub servers: Vec<ServerTools>,
}

/// An MCP server's name, with the `tools` of its entry.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct ServerTools {
    pub name: String,
    /// Names of tools, or `*`.
    pub tools: Vec<String>,
}

impl Options {
    /// The options of a definition that Copilot CLI has read.
    pub(super) fn of(definition: &Definition) -> &Self {
        definition
            .extras()
            .expect("every definition of Copilot CLI has its options")
    }
}

/// Whether the parent may call the agent.
pub(super) fn is_callable(definition: &Definition) -> bool {
    Options::of(definition).hidden_by.is_none()
}

/// Whether a call to `name` can reach the agent, which it does by its name or by its id.
pub(super) fn answers_to(definition: &Definition, name: &str) -> bool {
    is_callable(definition) && (definition.name.raw() == name || Options::of(definition).id == name)
}
