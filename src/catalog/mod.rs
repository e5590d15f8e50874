//! Precedence and status: which definition has each name, and why every other file does not.

mod entry;
mod load;
mod precedence;
mod read;
mod reasons;

pub(crate) use entry::{Entry, Status, key_path_of};

use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;

use crate::agent::{Abilities, Agent, Child, ConfigProblem, Key, Scope, Source};
use crate::base::shared::Pool;
use crate::harness::{Behaviour, Harness, Wiring};
use crate::workspace::Workspace;

/// Everything that one harness finds in one workspace.
pub struct Catalog {
    pub harness: &'static Harness,
    pub behaviour: Box<dyn Behaviour>,
    pub workspace: Workspace,
    /// Strongest first.
    pub sources: Vec<Source>,
    /// Grouped by source, in the order of `sources`.
    pub entries: Vec<Entry>,
    /// Why the harness has no agents at all.
    pub loss: Option<String>,
    wiring: OnceLock<Wiring>,
    /// Most definitions have the same keys on the same lines, and one of a few lists of tools.
    key_lists: Pool<Vec<Key>>,
    tool_lists: Pool<Vec<String>>,
}

impl Catalog {
    /// The source that an entry is in.
    pub fn source(&self, entry: &Entry) -> &Source {
        &self.sources[entry.source]
    }

    /// The index of one of this catalog's entries.
    pub fn index_of(&self, entry: &Entry) -> usize {
        self.entries
            .element_offset(entry)
            .expect("the entry belongs to this catalog")
    }

    /// The indexes of a source's entries.
    pub fn range_of(&self, source: usize) -> Range<usize> {
        let start = self.entries.partition_point(|entry| entry.source < source);
        let end = self.entries.partition_point(|entry| entry.source <= source);
        start..end
    }

    /// The entry's definition in its place, whatever its status.
    pub fn agent<'a>(&'a self, entry: &'a Entry) -> Option<Agent<'a>> {
        Some(Agent {
            definition: entry.definition()?,
            source: self.source(entry),
            path: entry.path.as_deref(),
        })
    }

    /// The entry that has `entry`'s name instead of it.
    pub fn winner(&self, entry: &Entry) -> Option<&Entry> {
        Some(&self.entries[entry.shadowed_by?])
    }

    /// The entries that lose their name to `entry`.
    pub fn losers<'a>(&'a self, entry: &'a Entry) -> impl Iterator<Item = &'a Entry> {
        entry.shadows.iter().map(|&at| &self.entries[at])
    }

    /// Whether the workspace or a remote source supplies the entry, so that a review covers it.
    pub fn is_under_review(&self, entry: &Entry) -> bool {
        let source = self.source(entry);
        match (source.scope, &entry.path) {
            (Scope::Explicit, Some(path)) => path.starts_with(&self.workspace.root),
            _ => source.is_under_review(),
        }
    }

    /// Whether the entry is the user's to edit, as built-in and installed agents are not.
    pub fn is_editable(&self, entry: &Entry) -> bool {
        self.source(entry).scope != Scope::Vendor
    }

    /// The child of the call that gives it the most.
    pub fn fullest_child<'a>(&self, agent: Agent<'a>) -> Child<'a> {
        self.behaviour
            .resolve(agent, &self.behaviour.fullest_call())
    }

    /// The entry's fullest child, whatever its status.
    pub fn child<'a>(&'a self, entry: &'a Entry) -> Option<Child<'a>> {
        let child = self.fullest_child(self.agent(entry)?);
        entry.abilities.get_or_init(|| child.abilities());
        Some(child)
    }

    /// What the entry's fullest child can do. That child is not resolved a second time for this.
    pub fn abilities(&self, entry: &Entry) -> Option<Abilities> {
        entry
            .abilities
            .get()
            .copied()
            .or_else(|| Some(self.child(entry)?.abilities()))
    }

    /// The entries that a call can reach.
    pub fn active(&self) -> impl Iterator<Item = &Entry> {
        self.entries
            .iter()
            .filter(|entry| entry.status == Status::Active)
    }

    /// The agents that a call can reach.
    pub fn roster(&self) -> Vec<Agent<'_>> {
        let mut agents = Vec::with_capacity(self.entries.len());
        agents.extend(self.active().filter_map(|entry| self.agent(entry)));
        agents
    }

    /// This harness's entry for what another catalog has as `other`: the same file and place in it.
    pub fn counterpart(&self, other: &Entry) -> Option<&Entry> {
        let Some(path) = &other.path else {
            let mut without_file = self.entries.iter().filter(|entry| entry.path.is_none());
            return without_file.find(|entry| entry.name() == other.name());
        };
        self.entries_at(path)
            .find(|entry| entry.key_path() == other.key_path())
    }

    /// The entries that come from the file at `path`.
    pub fn entries_at<'a>(&'a self, path: &Path) -> impl Iterator<Item = &'a Entry> {
        self.entries.iter().filter(move |entry| entry.is_at(path))
    }

    /// The hooks outside definitions, and the places that name an agent.
    pub fn wiring(&self) -> &Wiring {
        self.wiring
            .get_or_init(|| self.behaviour.wiring(&self.roster()))
    }

    /// The configuration files that the harness cannot use, or that muster could not examine.
    pub fn config_problems(&self) -> &[ConfigProblem] {
        self.behaviour.config_problems()
    }
}
