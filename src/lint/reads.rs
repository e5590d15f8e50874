//! The files that harnesses read or that commands can reach, each once.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::finding::Finding;
use super::severity::Severity;
use super::subject::Use;
use crate::agent::TrustRequirement;
use crate::catalog::{Catalog, Entry, Status};
use crate::fs::DirEntry;
use crate::harness::Program;
use crate::reach::Finder;

/// One file, with every program that reads it and what that waits for.
pub(crate) struct Read {
    pub dir_entry: Arc<DirEntry>,
    pub readers: Vec<(Program, TrustRequirement)>,
    /// The subfolder in which a harness must be started to read it, if it must.
    pub subfolder: Option<Arc<Path>>,
    /// How close a command comes to it, with the worst grade among those commands.
    pub ring: Option<(Ring, Severity)>,
    pub(super) used_as: Use,
    /// Whether some harness takes an agent from it.
    pub(super) holds_agent: bool,
}

/// How close a command comes to a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Ring {
    /// It lies beside a named script, or is a script in a harness's own folder. It is only watched.
    Beside,
    /// A command or a script names or imports it.
    Named,
}

impl Read {
    /// Whether it is only watched for changes, and its text is not examined.
    pub(crate) fn is_only_watched(&self) -> bool {
        self.used_as == Use::Watched
    }

    pub(super) fn add_ring(&mut self, ring: Ring, severity: Severity) {
        let (known_ring, known_severity) = self.ring.unwrap_or((ring, severity));
        self.ring = Some((ring.max(known_ring), severity.max(known_severity)));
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
    fn get(&self, dir_entry: &Arc<DirEntry>) -> Option<usize> {
        self.by_address.get(&Arc::as_ptr(dir_entry).addr()).copied()
    }

    fn push(&mut self, read: Read) -> usize {
        self.by_address
            .insert(Arc::as_ptr(&read.dir_entry).addr(), self.files.len());
        self.files.push(read);
        self.files.len() - 1
    }

    /// Records that `program` reads a file.
    pub(super) fn add(
        &mut self,
        dir_entry: &Arc<DirEntry>,
        used_as: Use,
        program: Program,
        requirement: TrustRequirement,
    ) -> &mut Read {
        let at = self.get(dir_entry).unwrap_or_else(|| {
            self.push(Read {
                dir_entry: dir_entry.clone(),
                readers: Vec::with_capacity(1),
                subfolder: None,
                ring: None,
                used_as,
                holds_agent: false,
            })
        });
        let read = &mut self.files[at];
        if read.is_only_watched() && used_as != Use::Watched {
            read.used_as = used_as;
            read.ring = None;
        }
        if read.readers.iter().all(|(reader, _)| *reader != program) {
            read.readers.push((program, requirement));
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
        let read = self.add(
            dir_entry,
            Use::Definition,
            catalog.harness.program(),
            requirement,
        );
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
                    self.add(
                        &link,
                        Use::Other,
                        catalog.harness.program(),
                        source.requirement(),
                    );
                }
            }
        }
    }

    /// Records the scripts that the findings' commands name, and all that lies beside those.
    pub(super) fn add_reach(&mut self, findings: &[Finding], finder: &Finder) {
        let mut watched = HashSet::new();
        for finding in findings {
            let Some(reach) = finding.reach() else {
                continue;
            };
            for impact in &finding.cause.impacts {
                for script in &reach.scripts {
                    let read = self.add(script, Use::Script, impact.program, impact.requirement);
                    read.add_ring(Ring::Named, finding.severity);
                }
                for folder in &reach.folders {
                    if watched.insert((folder, impact.program.id, finding.severity)) {
                        for (entry, _) in &finder.tree(folder).found {
                            self.watch(entry, impact.program, finding.severity);
                        }
                    }
                }
            }
        }
    }

    /// Records every program under one of a harness's own folders, since a model can be told to run it.
    pub(super) fn add_programs_under(&mut self, folder: &Path, program: Program, finder: &Finder) {
        for (entry, _) in &finder.tree(folder).found {
            if entry.outside.is_none() && finder.is_program(entry) {
                self.watch(entry, program, Severity::High);
            }
        }
    }

    fn watch(&mut self, entry: &Arc<DirEntry>, program: Program, severity: Severity) {
        // A definition or an instruction file is weighed by what it says, wherever it lies.
        if self
            .get(entry)
            .is_some_and(|at| self.files[at].ring.is_none())
        {
            return;
        }
        let read = self.add(entry, Use::Watched, program, TrustRequirement::Unknown);
        read.add_ring(Ring::Beside, severity);
    }

    /// Takes over the files of the subproject in `folder`, unless they are read without it.
    pub(super) fn absorb(&mut self, subproject: Self, folder: &Arc<Path>) {
        for mut read in subproject.files {
            let is_own = read.ring.is_some() || read.dir_entry.path.starts_with(folder);
            if is_own && self.get(&read.dir_entry).is_none() {
                read.subfolder = Some(folder.clone());
                self.push(read);
            }
        }
    }
}
