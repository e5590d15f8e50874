//! Builds a catalog: reads every source of a harness, and gives each entry its first status.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use super::read::Contents;
use super::{Catalog, Entry, Status};
use crate::agent::{
    Candidate, Discovered, Fault, FaultKind, Parsed, Presence, Scope, Source, Tier,
};
use crate::base::error::Result;
use crate::base::parallel;
use crate::base::shared::Pool;
use crate::fs::DirEntry;
use crate::harness::Harness;
use crate::workspace::Workspace;

impl Catalog {
    /// Finds and reads all of a harness's definitions.
    ///
    /// Files that `earlier`, a catalog of the same harness, has as they are now are not parsed again.
    pub fn load(
        workspace: &Workspace,
        harness: &'static Harness,
        earlier: Option<&Self>,
    ) -> Result<Self> {
        Self::load_in_steps(workspace, harness, earlier, |_| {})
    }

    /// [`Catalog::load`], which shows its sources to `on_discovered` before it reads their files.
    pub fn load_in_steps(
        workspace: &Workspace,
        harness: &'static Harness,
        earlier: Option<&Self>,
        on_discovered: impl FnOnce(&[Discovered]),
    ) -> Result<Self> {
        let behaviour = (harness.open)(workspace)?;
        let mut sources = behaviour.discover()?;
        drop_repeated_folders(workspace, &mut sources);
        on_discovered(&sources);
        let mut catalog = Self {
            harness,
            behaviour,
            workspace: workspace.clone(),
            sources: Vec::new(),
            entries: Vec::new(),
            loss: None,
            wiring: OnceLock::new(),
            key_lists: Pool::default(),
            tool_lists: Pool::default(),
        };
        let cache = earlier.map(Cache::of).unwrap_or_default();
        catalog
            .entries
            .reserve(sources.iter().map(|source| source.candidates.len()).sum());
        for source in sources {
            catalog.add_source(source, &cache);
        }
        catalog.settle_names(0);
        catalog.settle_loss();
        catalog.behaviour.learn_roster(&catalog.roster());
        Ok(catalog)
    }

    /// Adds files that are in no source, as if each one's folder were a trusted source of its own.
    ///
    /// The files of one folder must stand together.
    pub fn add_loose(&mut self, files: &[Arc<DirEntry>]) {
        for siblings in files.chunk_by(|a, b| a.path.parent() == b.path.parent()) {
            let path = &siblings[0].path;
            let label = self.workspace.short(path.parent().unwrap_or(path));
            let candidates = siblings
                .iter()
                .map(|file| Candidate::File(file.clone(), None));
            let discovered = Discovered {
                source: Source::new(label, Tier::Named, Scope::Explicit),
                candidates: candidates.collect(),
            };
            let first = self.entries.len();
            self.add_source(discovered, &Cache::default());
            self.settle_names(first);
        }
    }

    fn add_source(&mut self, Discovered { source, candidates }: Discovered, cache: &Cache<'_>) {
        let contents = parallel::map(&candidates, parallel::MANY_FILES, |candidate| {
            self.contents_of(&source, candidate, cache)
        });
        self.sources.push(source);

        for (candidate, Contents { file, definitions }) in candidates.iter().zip(contents) {
            if definitions.is_empty() && matches!(candidate, Candidate::File(_, Some(_))) {
                self.entries.push(self.new_entry(candidate, None));
            }
            for parsed in definitions {
                let mut entry = self.new_entry(candidate, Some(parsed));
                entry.file = file.clone();
                self.entries.push(entry);
            }
        }
    }

    fn contents_of(&self, source: &Source, candidate: &Candidate, cache: &Cache<'_>) -> Contents {
        let parsed = match candidate {
            Candidate::File(file, Some(_)) if !self.could_be_a_definition(file) => {
                return Contents::default();
            }
            Candidate::File(file, _) => {
                return cache
                    .get(source, file)
                    .unwrap_or_else(|| self.read(source, file));
            }
            Candidate::Gap(_, cause) => Err(Fault::new(FaultKind::Unchecked, cause.clone())),
            Candidate::Given(parsed) => parsed.clone(),
        };
        Contents {
            file: None,
            definitions: vec![parsed],
        }
    }

    /// Whether a file that the harness passes over is worth reading, to show what it would have been.
    fn could_be_a_definition(&self, file: &DirEntry) -> bool {
        const TEXT: [&str; 5] = ["md", "markdown", "txt", "yaml", "yml"];
        let name = file.name().to_string_lossy().to_lowercase();
        // Any part of the name may be the ending, as in `reviewer.md.bak`.
        let has_text_ending = name.split('.').skip(1).any(|ending| {
            ending.starts_with(self.harness.files.extension) || TEXT.contains(&ending)
        });
        file.is_file() && (has_text_ending || !name.contains('.'))
    }

    /// An entry in the latest source. If it loads, it counts as active until names are settled.
    fn new_entry(&self, candidate: &Candidate, parsed: Option<Parsed>) -> Entry {
        let source = self.sources.len() - 1;
        let (path, dir_entry, skip) = match candidate {
            Candidate::File(file, skip) => (
                Some(file.path.clone()),
                Some(file.clone()),
                skip.clone().map(Box::new),
            ),
            Candidate::Gap(path, _) => (Some(path.clone()), None, None),
            Candidate::Given(_) => (None, None, None),
        };
        let status = match &parsed {
            _ if skip.is_some() => Status::Ignored,
            _ if self.sources[source].is_withheld() => Status::Untrusted,
            Some(Err(fault)) if fault.kind == FaultKind::Unchecked => Status::Unchecked,
            Some(Ok(_)) => Status::Active,
            _ => Status::Invalid,
        };
        Entry {
            source,
            path,
            dir_entry,
            file: None,
            status,
            parsed,
            merged: None,
            skip,
            obstacle: None,
            shadowed_by: None,
            shadows: Vec::new(),
            abilities: OnceLock::new(),
        }
    }
}

/// The entries of an earlier catalog, by file.
///
/// A refreshed workspace keeps the same `DirEntry` for a file that has not changed, so its address is the key.
#[derive(Default)]
struct Cache<'a>(HashMap<usize, (&'a Source, &'a [Entry])>);

impl<'a> Cache<'a> {
    fn of(catalog: &'a Catalog) -> Self {
        let mut cache = Self::default();
        for entries in catalog
            .entries
            .chunk_by(|a, b| a.source == b.source && a.path == b.path)
        {
            if let Some(file) = &entries[0].dir_entry {
                cache.0.insert(
                    Arc::as_ptr(file).addr(),
                    (catalog.source(&entries[0]), entries),
                );
            }
        }
        cache
    }

    fn get(&self, source: &Source, file: &Arc<DirEntry>) -> Option<Contents> {
        // A file that is no part of a folder of definitions holds settings, which may take in other files.
        if source
            .path
            .as_deref()
            .is_none_or(|path| *path == *file.path)
        {
            return None;
        }
        let (old_source, entries) = self.0.get(&Arc::as_ptr(file).addr())?;
        if old_source.package != source.package {
            return None;
        }
        Some(Contents {
            file: entries[0].file.clone(),
            definitions: entries
                .iter()
                .map(|entry| entry.parsed.clone())
                .collect::<Option<_>>()?,
        })
    }
}

/// Empties all but one of the sources that share a folder, as a project's and the user's do in the home folder.
fn drop_repeated_folders(workspace: &Workspace, sources: &mut [Discovered]) {
    // The first that is read stays, or else the first.
    let mut keepers = HashMap::new();
    for (at, Discovered { source, .. }) in sources.iter().enumerate() {
        let keeper = keepers.entry(source.path.clone()).or_insert(at);
        if is_read(source) && !is_read(&sources[*keeper].source) {
            *keeper = at;
        }
    }
    for (at, Discovered { source, candidates }) in sources.iter_mut().enumerate() {
        if let Some(path) = &source.path
            && keepers[&source.path] != at
        {
            let why = format!("{} is listed under another tier", workspace.short(path));
            source.presence = Presence::Unused(why.into());
            candidates.clear();
        }
    }
}

fn is_read(source: &Source) -> bool {
    source.presence == Presence::Present && !source.is_withheld()
}
