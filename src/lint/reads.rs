//! The files that harnesses read, each once, with who reads it.

use std::collections::HashMap;
use std::sync::Arc;

use super::finding::Finding;
use super::subject::Use;
use crate::agent::TrustRequirement;
use crate::catalog::{Catalog, Entry, Status};
use crate::fs::DirEntry;
use crate::harness::Harness;

/// One file, with every harness that reads it and what that waits for.
pub(crate) struct Read {
    pub dir_entry: Arc<DirEntry>,
    pub readers: Vec<(&'static Harness, TrustRequirement)>,
    pub(super) used_as: Use,
    /// Whether some harness takes an agent from it.
    pub(super) holds_agent: bool,
}

impl Read {
    /// Whether a command may run it.
    pub(crate) fn is_script(&self) -> bool {
        self.used_as == Use::Script
    }
}

/// Collects [`Read`]s.
#[derive(Default)]
pub(super) struct Reads {
    pub files: Vec<Read>,
    /// Indexes into `files`. A path has only one `DirEntry`, so its address stands for the path.
    by_address: HashMap<usize, usize>,
}

impl Reads {
    /// Records that `harness` reads a file.
    pub(super) fn add(
        &mut self,
        dir_entry: &Arc<DirEntry>,
        used_as: Use,
        harness: &'static Harness,
        requirement: TrustRequirement,
    ) -> &mut Read {
        let next = self.files.len();
        let at = *self
            .by_address
            .entry(Arc::as_ptr(dir_entry).addr())
            .or_insert(next);
        if at == next {
            self.files.push(Read {
                dir_entry: dir_entry.clone(),
                readers: Vec::new(),
                used_as,
                holds_agent: false,
            });
        }
        let read = &mut self.files[at];
        if read.readers.iter().all(|(reader, _)| *reader != harness) {
            read.readers.push((harness, requirement));
        }
        read
    }

    /// Records an entry's file, unless the harness passes over it.
    pub(super) fn add_entry(&mut self, catalog: &Catalog, entry: &Entry) {
        let Some(dir_entry) = &entry.dir_entry else {
            return;
        };
        // A link that is passed over here may lead to an agent on another machine.
        if entry.status == Status::Ignored && !dir_entry.is_link_out() {
            return;
        }
        let requirement = catalog.source(entry).requirement();
        let read = self.add(dir_entry, Use::Definition, catalog.harness, requirement);
        read.holds_agent |= entry.definition().is_some();
    }

    /// Records each source folder, or its parent, that is a link out. It counts even while nothing is behind it.
    pub(super) fn add_linked_sources(&mut self, catalog: &Catalog) {
        for source in catalog
            .sources
            .iter()
            .filter(|source| source.is_under_review())
        {
            for folder in source.path.iter().flat_map(|path| path.ancestors().take(2)) {
                if let Some(link) = catalog.workspace.files.find(folder)
                    && link.is_link_out()
                {
                    self.add(&link, Use::Other, catalog.harness, source.requirement());
                }
            }
        }
    }

    /// Records the scripts that a finding's commands run.
    pub(super) fn add_scripts(&mut self, finding: &Finding) {
        for script in finding.scripts() {
            for impact in &finding.impacts {
                self.add(script, Use::Script, impact.harness, impact.requirement);
            }
        }
    }
}
