//! Precedence and status: which file holds each name, and why every other file does not.

mod entry;
mod load;
mod reasons;

pub use entry::{Entry, Status};

use std::path::Path;

use crate::agent::{Agent, Call, Child, Scope, Source};
use crate::harness::{Behaviour, Harness};
use crate::workspace::Workspace;

pub struct Catalog {
    pub harness: &'static Harness,
    pub behaviour: Box<dyn Behaviour>,
    pub workspace: Workspace,
    pub sources: Vec<Source>,
    /// Grouped by source, in precedence order.
    pub entries: Vec<Entry>,
    /// Why the harness starts with no agents at all.
    pub loss: Option<String>,
}

impl Catalog {
    pub fn source(&self, entry: &Entry) -> &Source {
        &self.sources[entry.source]
    }

    /// The indexes of a source's entries.
    pub fn range_of(&self, source: usize) -> std::ops::Range<usize> {
        self.entries.partition_point(|entry| entry.source < source)
            ..self.entries.partition_point(|entry| entry.source <= source)
    }

    pub fn agent<'a>(&'a self, entry: &'a Entry) -> Option<Agent<'a>> {
        Some(Agent {
            definition: entry.definition()?,
            source: self.source(entry),
            path: entry.path.as_deref(),
        })
    }

    /// Whether the workspace or a remote source supplies the entry, so that it is under review.
    pub fn is_supplied(&self, entry: &Entry) -> bool {
        let source = self.source(entry);
        let is_inside = || {
            entry
                .path
                .as_ref()
                .is_some_and(|path| path.starts_with(&self.workspace.root))
        };
        source.is_under_review() || (source.scope == Scope::Explicit && is_inside())
    }

    /// The child of the call that gives it the most.
    pub fn fullest_child<'a>(&self, agent: Agent<'a>) -> Child<'a> {
        self.behaviour.resolve(
            agent,
            &Call {
                mode: self.harness.fullest_mode.map(str::to_owned),
                ..Call::default()
            },
        )
    }

    /// The entry's fullest child, whatever its status.
    pub fn child<'a>(&'a self, entry: &'a Entry) -> Option<Child<'a>> {
        Some(self.fullest_child(self.agent(entry)?))
    }

    pub fn roster(&self) -> Vec<Agent<'_>> {
        self.entries
            .iter()
            .filter(|entry| entry.status == Status::Active)
            .filter_map(|entry| self.agent(entry))
            .collect()
    }

    pub fn entry_at(&self, path: &Path) -> Option<usize> {
        self.entries
            .iter()
            .position(|entry| entry.path.as_deref().map(Path::as_os_str) == Some(path.as_os_str()))
    }
}
