//! What the parent is told of all its agents, and what that costs on every request.

use crate::agent::{Agent, Passage, Tier};
use crate::catalog::{Catalog, Entry};
use crate::text::Untrusted;

/// The list of agents from which a parent chooses.
#[derive(Clone, Default)]
pub struct Roster {
    /// How many agents are in the list.
    pub agents: usize,
    /// How many active agents are not.
    pub left_out: usize,
    pub bytes: usize,
    pub largest: Option<Largest>,
    /// Each active agent's line, in the catalog's order.
    lines: Vec<Option<Passage>>,
}

/// The agent that takes the most room in the list.
#[derive(Clone)]
pub struct Largest {
    pub name: Untrusted,
    pub bytes: usize,
    position: usize,
}

impl Roster {
    /// The list that a catalog's active agents make.
    pub fn of(catalog: &Catalog) -> Self {
        let agents = catalog.roster();
        let lines = catalog.behaviour.advertise(&agents);
        let sizes = lines.iter().map(|line| Some(line.as_ref()?.text.len()));
        let counted = Self::count(&agents, sizes);
        Self { lines, ..counted }
    }

    /// The same with only its figures, which takes less memory.
    pub fn without_lines(catalog: &Catalog) -> Self {
        let agents = catalog.roster();
        Self::count(&agents, catalog.behaviour.advertised_bytes(&agents))
    }

    fn count(agents: &[Agent<'_>], sizes: impl IntoIterator<Item = Option<usize>>) -> Self {
        let mut roster = Self::default();
        for (position, (agent, size)) in agents.iter().zip(sizes).enumerate() {
            // What is not installed takes no room in the parent's context.
            if matches!(agent.source.tier, Tier::Published | Tier::Named) {
                continue;
            }
            let Some(bytes) = size else {
                roster.left_out += 1;
                continue;
            };

            roster.agents += 1;
            roster.bytes += bytes;
            if roster
                .largest
                .as_ref()
                .is_none_or(|largest| bytes >= largest.bytes)
            {
                let name = agent.definition.name.clone();
                roster.largest = Some(Largest {
                    name,
                    bytes,
                    position,
                });
            }
        }
        roster
    }

    /// The entry of the largest agent, in the catalog that this list was made from.
    pub fn largest_entry<'a>(&self, catalog: &'a Catalog) -> Option<&'a Entry> {
        catalog.active().nth(self.largest.as_ref()?.position)
    }

    /// What the parent is told of `agent`, which is one of the catalog's `active` agents.
    pub fn line_of(&self, active: &[Agent<'_>], agent: Agent<'_>) -> Option<Passage> {
        let position = active
            .iter()
            .position(|other| std::ptr::eq(other.definition, agent.definition))?;
        self.lines.get(position)?.clone()
    }
}
