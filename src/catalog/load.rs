//! Reads every source and settles who holds each name.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Catalog, Entry, Status};
use crate::agent::{
    Candidate, Discovered, Fault, FaultKind, Parsed, Presence, Scope, Skip, Source,
    WithheldWithoutTrust,
};
use crate::base::error::Result;
use crate::base::limits;
use crate::base::parallel;
use crate::fs::{DirEntry, File, Kind, ReadError};
use crate::harness::Harness;
use crate::workspace::Workspace;

/// An earlier catalog's entries, by the address of what was found.
type Known<'a> = HashMap<usize, (&'a Source, &'a Entry)>;

impl Catalog {
    pub fn load(workspace: &Workspace, harness: &'static Harness) -> Result<Self> {
        Self::load_after(workspace, harness, None)
    }

    /// Loads without parsing again the files that an earlier catalog of this harness had as they are now.
    pub fn load_after(
        workspace: &Workspace,
        harness: &'static Harness,
        earlier: Option<&Self>,
    ) -> Result<Self> {
        let known: Known = earlier
            .iter()
            .flat_map(|earlier| {
                earlier.entries.iter().filter_map(|entry| {
                    Some((
                        Arc::as_ptr(entry.found.as_ref()?).addr(),
                        (earlier.source(entry), entry),
                    ))
                })
            })
            .collect();
        let behaviour = (harness.open)(workspace)?;
        let discovered = without_repeats(workspace, behaviour.discover()?);
        let mut catalog = Self {
            harness,
            behaviour,
            workspace: workspace.clone(),
            sources: Vec::new(),
            entries: Vec::new(),
            loss: None,
        };
        discovered
            .into_iter()
            .for_each(|found| catalog.add(found, &known));
        catalog.settle(0);
        catalog.loss = catalog.find_loss();
        if catalog.loss.is_some() {
            let active = catalog
                .entries
                .iter_mut()
                .filter(|entry| entry.status == Status::Active);
            active.for_each(|entry| entry.status = Status::Lost);
        }
        catalog.behaviour.learn_roster(&catalog.roster());
        Ok(catalog)
    }

    /// Adds files that are in no source, judged as if each one's folder were a trusted source of its own.
    pub fn add_loose(&mut self, files: &[Arc<DirEntry>]) {
        for folder in files.chunk_by(|a, b| a.path.parent() == b.path.parent()) {
            let first = self.entries.len();
            let label = self
                .workspace
                .short(folder[0].path.parent().unwrap_or(&folder[0].path));
            let candidates = folder
                .iter()
                .map(|found| Candidate::File(found.clone(), None))
                .collect();
            self.add(
                Discovered {
                    source: Source::new(label, "named", Scope::Explicit),
                    candidates,
                },
                &Known::new(),
            );
            self.settle(first);
        }
    }

    fn add(&mut self, Discovered { source, candidates }: Discovered, known: &Known) {
        let is_worth_reading =
            |found: &DirEntry, skip: &Option<Skip>| skip.is_none() || could_be_a_definition(found);
        let wanted: Vec<Option<&Arc<DirEntry>>> = candidates
            .iter()
            .map(|candidate| match candidate {
                Candidate::File(found, skip) if is_worth_reading(found, skip) => Some(found),
                _ => None,
            })
            .collect();
        wanted
            .iter()
            .flatten()
            .for_each(|found| _ = self.workspace.files.reserve(found));
        let read = parallel::map(&wanted, parallel::MANY_FILES, |found| {
            let before = |found: &Arc<DirEntry>| {
                known
                    .get(&Arc::as_ptr(found).addr())
                    .filter(|(old, _)| old.package == source.package)
            };
            let reused = |found: &Arc<DirEntry>| {
                before(found)
                    .and_then(|(_, entry)| Some((entry.file.clone(), entry.parsed.clone()?)))
            };
            found.map(|found| reused(found).unwrap_or_else(|| self.read(&source, found)))
        });
        let withheld =
            source.withheld_without_trust == WithheldWithoutTrust::Everything && !source.trusted;
        self.entries.reserve_exact(candidates.len());
        for (candidate, read) in candidates.into_iter().zip(read) {
            let (file, parsed) = read.map_or((None, None), |read| (read.0, Some(read.1)));
            let (path, found, skip, parsed) = match candidate {
                Candidate::File(found, skip) => {
                    (Some(found.path.clone()), Some(found), skip, parsed)
                }
                Candidate::Gap(path, cause) => (
                    Some(path),
                    None,
                    None,
                    Some(Err(Fault::new(FaultKind::Unchecked, cause))),
                ),
                Candidate::Given(parsed) => (None, None, None, Some(parsed)),
            };
            let status = match &parsed {
                _ if skip.is_some() => Status::Ignored,
                _ if withheld => Status::Untrusted,
                Some(Err(fault)) if fault.kind == FaultKind::Unchecked => Status::Unchecked,
                Some(Ok(_)) => Status::Active,
                _ => Status::Invalid,
            };
            self.entries.push(Entry {
                source: self.sources.len(),
                path,
                found,
                file,
                status,
                parsed,
                skip,
                shadowed_by: None,
                shadows: Vec::new(),
            });
        }
        self.sources.push(source);
    }

    /// What the harness makes of a file in `source`.
    pub fn read(&self, source: &Source, found: &DirEntry) -> (Option<Arc<File>>, Parsed) {
        let read = self.workspace.files.read(found);
        let parsed = match (&read, self.oversize(found.size())) {
            (_, Some(fault)) => Err(fault),
            (Ok(file), None) => self.parse(source, file),
            (
                Err(error @ (ReadError::Special | ReadError::TooLarge | ReadError::OverTotal)),
                None,
            ) => Err(Fault::new(FaultKind::Unchecked, error.to_string())),
            (Err(error @ ReadError::Io(_)), None) => {
                Err(Fault::new(FaultKind::Unreadable, error.to_string()))
            }
            (Err(error), None) => Err(Fault::new(FaultKind::Invalid, error.to_string())),
        };
        (read.ok(), parsed)
    }

    fn oversize(&self, size: u64) -> Option<Box<Fault>> {
        let max = self.harness.max_file_bytes.filter(|&max| size > max)?;
        let cause = format!(
            "the file is over the {max} bytes that {} reads",
            self.harness.title
        );
        Some(Box::new(Fault {
            fix: "shorten it".into(),
            ..*Fault::new(FaultKind::Invalid, cause)
        }))
    }

    pub fn parse(&self, source: &Source, file: &Arc<File>) -> Parsed {
        if let Some(fault) = self.oversize(file.bytes().len() as u64) {
            return Err(fault);
        }
        let definition = self.behaviour.parse(source, file)?;
        if definition.longest_list() > limits::LIST_ITEMS {
            return Err(Fault::new(
                FaultKind::Unchecked,
                format!(
                    "a list is longer than muster's limit of {} entries",
                    limits::LIST_ITEMS
                ),
            ));
        }
        Ok(definition)
    }

    /// Gives each name, among the entries from `first` on, to its strongest claimant.
    fn settle(&mut self, first: usize) {
        let mut claimants: Vec<usize> = (first..self.entries.len())
            .filter(|&at| self.entries[at].status == Status::Active)
            .collect();
        if self.harness.duplicate_names.last_wins {
            claimants.sort_by_key(|&at| (self.entries[at].source, std::cmp::Reverse(at)));
        }
        let mut holders = HashMap::with_capacity(claimants.len());
        let holder = |at: usize| {
            let name = self.behaviour.name_key(self.entries[at].name()?.raw());
            Some((at, *holders.entry(name).or_insert(at))).filter(|(at, holder)| at != holder)
        };
        let losers: Vec<(usize, usize)> = claimants.into_iter().filter_map(holder).collect();
        for (loser, winner) in losers {
            (self.entries[loser].status, self.entries[loser].shadowed_by) =
                (Status::Shadowed, Some(winner));
            self.entries[winner].shadows.push(loser);
        }
    }

    fn find_loss(&self) -> Option<String> {
        let admitted = self
            .sources
            .iter()
            .filter(|source| self.harness.needs_every_source && source.trusted);
        let unlistable = admitted.filter_map(|source| match &source.presence {
            Presence::Unlistable(cause) => {
                Some(format!("{} cannot be listed ({cause})", source.label))
            }
            _ => None,
        });
        let is_fatal = |entry: &&Entry| {
            entry.status == Status::Invalid
                && entry
                    .fault()
                    .is_some_and(|fault| fault.kind == FaultKind::Fatal)
        };
        let fatal = self
            .entries
            .iter()
            .filter(is_fatal)
            .map(|entry| format!("{} crashes the loader", self.place(entry)));
        unlistable
            .chain(fatal)
            .next()
            .map(|cause| format!("{cause}, so {} starts with no agents", self.harness.title))
    }
}

/// Whether a file that the harness passes over is worth reading, to show what it would have been.
fn could_be_a_definition(found: &DirEntry) -> bool {
    let name = found.name().to_string_lossy().to_lowercase();
    let is_text = !name.contains('.')
        || [".md", ".markdown", ".txt", ".yaml", ".yml"]
            .iter()
            .any(|ending| name.contains(ending));
    is_text && matches!(found.kind, Kind::File { .. })
}

/// In the home folder, a project source and a user source are one folder. The one that is read stays.
fn without_repeats(workspace: &Workspace, mut sources: Vec<Discovered>) -> Vec<Discovered> {
    let is_read = |source: &Source| {
        source.presence == Presence::Present
            && (source.trusted || source.withheld_without_trust != WithheldWithoutTrust::Everything)
    };
    let mut keepers = HashMap::new();
    for (at, found) in sources.iter().enumerate() {
        let keeper = keepers.entry(found.source.path.clone()).or_insert(at);
        if !is_read(&sources[*keeper].source) && is_read(&found.source) {
            *keeper = at;
        }
    }
    for (at, found) in sources.iter_mut().enumerate() {
        if let Some(path) = found
            .source
            .path
            .as_ref()
            .filter(|_| keepers[&found.source.path] != at)
        {
            found.source.presence = Presence::Unused(
                format!("{} is listed under another tier", workspace.short(path)).into(),
            );
            found.candidates.clear();
        }
    }
    sources
}
