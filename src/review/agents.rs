//! The agents that a workspace adds.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use super::fingerprint;
use crate::agent::{Abilities, Definition, Outcome};
use crate::base::parallel;
use crate::catalog::{Catalog, Entry, Status};
use crate::fs::ShowAs;
use crate::harness::Harness;
use crate::text::Untrusted;
use crate::workspace::Workspace;

/// An agent that the workspace adds, and what it can do in each harness that loads it.
pub struct AddedAgent {
    pub name: Untrusted,
    pub path: Option<Arc<Path>>,
    pub abilities: Vec<(&'static Harness, Abilities)>,
    /// Whether the baseline has it unchanged.
    pub is_known: bool,
    /// Its own hooks that can block a tool call.
    pub(super) guards: BTreeSet<String>,
    /// What stands in for its file in a snapshot, when it has none.
    pub(super) text: Option<String>,
}

impl AddedAgent {
    fn new(entry: &Entry, definition: &Definition) -> Self {
        Self {
            name: definition.name.clone(),
            path: entry.path.clone(),
            abilities: Vec::new(),
            is_known: false,
            guards: BTreeSet::new(),
            text: entry.path.is_none().then(|| stand_in_text(definition)),
        }
    }

    /// The name of its file in a snapshot.
    pub(super) fn file_name(&self, workspace: &Workspace) -> String {
        match &self.path {
            Some(path) => fingerprint::name_of(workspace, path),
            None => format!("remote agent {}", self.name),
        }
    }
}

/// Approval records hold a hash of this text, so its layout never changes.
fn stand_in_text(definition: &Definition) -> String {
    format!(
        "{}\n{:?}\n{}\n",
        definition.description,
        definition.tools,
        definition.body.masked()
    )
}

/// The agents that the workspace or a remote source supplies, in order of path.
pub(super) fn added_by(catalogs: &[Catalog]) -> Vec<AddedAgent> {
    let mut agents = BTreeMap::new();
    for catalog in catalogs {
        let mut entries: Vec<&Entry> = catalog.entries.iter().collect();
        entries.retain(|entry| is_added(catalog, entry));
        let children = parallel::map(&entries, parallel::MANY_FILES, |entry| {
            Some((catalog.abilities(entry)?, guards_of(catalog, entry)))
        });
        for (entry, child) in entries.into_iter().zip(children) {
            let (Some(definition), Some((abilities, guards))) = (entry.definition(), child) else {
                continue;
            };
            let place = match &entry.path {
                Some(path) => path.as_os_str(),
                None => OsStr::new(definition.name.raw()),
            };
            let agent = agents
                .entry((place, entry.key_path()))
                .or_insert_with(|| AddedAgent::new(entry, definition));
            agent.abilities.push((catalog.harness, abilities));
            agent.guards.extend(guards);
        }
    }
    agents.into_values().collect()
}

fn guards_of(catalog: &Catalog, entry: &Entry) -> Vec<String> {
    let has_hooks = entry
        .definition()
        .is_some_and(|definition| !definition.hooks.is_empty());
    let Some(child) = has_hooks.then(|| catalog.child(entry)).flatten() else {
        return Vec::new();
    };
    let firing = child
        .hooks
        .iter()
        .filter(|(_, verdict)| matches!(verdict.outcome, Outcome::Applies | Outcome::Unverified));
    firing
        .filter_map(|(hook, _)| hook.as_guard())
        .map(|guard| guard.to_string())
        .collect()
}

fn is_added(catalog: &Catalog, entry: &Entry) -> bool {
    // Even the name of an agent behind a link out of the workspace is text from outside it.
    let may_be_shown = entry
        .file
        .as_ref()
        .is_none_or(|file| file.show(ShowAs::Text).is_ok());
    matches!(entry.status, Status::Active | Status::Lost)
        && catalog.is_under_review(entry)
        && may_be_shown
}
