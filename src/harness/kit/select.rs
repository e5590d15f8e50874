//! Which agent a call reaches.

use crate::agent::{Agent, Candidate, Definition, Discovered, Refusal, Scope, Source, Tier};
use crate::harness::Behaviour;

/// The agent whose name equals `name`, as the harness compares names.
pub(crate) fn by_name<'a>(
    behaviour: &(impl Behaviour + ?Sized),
    name: &str,
    roster: &[Agent<'a>],
) -> Result<Agent<'a>, Refusal> {
    let key = behaviour.name_key(name);
    let found = roster
        .iter()
        .find(|agent| behaviour.name_key(agent.name()) == key);
    found.copied().ok_or_else(|| unknown_name(name, roster))
}

/// The refusal of a call to a name that no agent holds.
pub(crate) fn unknown_name(name: &str, roster: &[Agent<'_>]) -> Refusal {
    let names: Vec<&str> = roster.iter().map(|agent| agent.name()).collect();
    Refusal::unknown_name(name, &names)
}

fn built_in_source() -> Source {
    Source::new("built-in agents", Tier::BuiltIn, Scope::Vendor)
}

/// A harness's built-in agents, as a source.
pub(crate) fn built_in(definitions: impl IntoIterator<Item = Definition>) -> Discovered {
    let candidates = definitions.into_iter().map(Definition::finish);
    Discovered {
        source: built_in_source(),
        candidates: candidates.map(Candidate::Given).collect(),
    }
}

/// The child that a harness starts when a call reaches no definition. It is in no roster.
pub(crate) struct Fallback {
    definition: Definition,
    source: Source,
}

impl Fallback {
    pub(crate) fn new(definition: Definition) -> Self {
        Self {
            definition,
            source: built_in_source(),
        }
    }

    /// It, as an agent that can be resolved.
    pub(crate) fn agent(&self) -> Agent<'_> {
        Agent {
            definition: &self.definition,
            source: &self.source,
            path: None,
        }
    }
}
