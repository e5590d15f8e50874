//! The files that harnesses read, each once, with who reads it.

use std::collections::HashMap;
use std::sync::Arc;

use super::Finding;
use crate::agent::TrustRequirement;
use crate::catalog::{Catalog, Entry, Status};
use crate::fs::DirEntry;
use crate::harness::Harness;

#[derive(Default)]
pub struct Reads {
    pub files: Vec<Read>,
    /// A path is found once, so the address of what was found identifies it.
    by_address: HashMap<usize, usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// It has a status of its own.
    Definition,
    Script,
    Other,
}

pub struct Read {
    pub found: Arc<DirEntry>,
    pub readers: Vec<(&'static Harness, TrustRequirement)>,
    pub role: Role,
}

impl Reads {
    fn note(
        &mut self,
        found: &Arc<DirEntry>,
        harness: &'static Harness,
        gate: TrustRequirement,
        role: Role,
    ) {
        let at = *self
            .by_address
            .entry(Arc::as_ptr(found).addr())
            .or_insert(self.files.len());
        match self.files.get_mut(at) {
            None => self.files.push(Read {
                found: found.clone(),
                readers: vec![(harness, gate)],
                role,
            }),
            Some(read) if read.readers.iter().all(|(reader, _)| *reader != harness) => {
                read.readers.push((harness, gate))
            }
            Some(_) => {}
        }
    }

    pub fn add(
        &mut self,
        found: &Arc<DirEntry>,
        harness: &'static Harness,
        gate: TrustRequirement,
    ) {
        self.note(found, harness, gate, Role::Other);
    }

    pub fn add_entry(&mut self, catalog: &Catalog, entry: &Entry) {
        // A link that is passed over here may lead somewhere on another machine.
        let counts = |found: &&Arc<DirEntry>| {
            entry.status != Status::Ignored || (found.is_link && found.outside.is_some())
        };
        if let Some(found) = entry.found.as_ref().filter(counts) {
            self.note(
                found,
                catalog.harness,
                catalog.source(entry).gate(),
                Role::Definition,
            );
        }
    }

    /// A source that is a link counts even while nothing is behind it.
    pub fn add_linked_sources(&mut self, catalog: &Catalog) {
        for source in catalog
            .sources
            .iter()
            .filter(|source| source.is_under_review())
        {
            let steps = source.path.iter().flat_map(|path| path.ancestors().take(2));
            let links = steps
                .filter_map(|path| catalog.workspace.files.find(path))
                .filter(|found| found.is_link && found.outside.is_some());
            links.for_each(|found| self.add(&found, catalog.harness, source.gate()));
        }
    }

    pub fn add_scripts(&mut self, finding: &Finding) {
        for script in finding.scripts() {
            finding
                .impacts
                .iter()
                .for_each(|impact| self.note(script, impact.harness, impact.gate, Role::Script));
        }
    }

    pub fn into_found(self) -> Vec<Arc<DirEntry>> {
        self.files.into_iter().map(|read| read.found).collect()
    }
}
