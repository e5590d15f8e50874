//! The one API under the commands and the inspector, so that the two cannot disagree.

mod choose;
mod loaded;
mod page;

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::agent::Call;
use crate::analysis::calls::{self, HarnessCall};
use crate::analysis::{lookup, named};
use crate::base::error::Result;
use crate::catalog::{Catalog, Entry, Status};
use crate::fix::{self, Plan};
use crate::fs::{DirEntry, Kind};
use crate::harness::{Harness, editors};
use crate::lint::{self, Finding};
use crate::review::{self, Coverage, Review};
use crate::workspace::Workspace;

pub(crate) use crate::review::{all_recorded as approvals, forget_folder};
pub(crate) use loaded::LoadedHarness;
pub(crate) use page::Page;

/// The harnesses that muster knows. The first is assumed where none shows signs of use.
pub(crate) type Registry = &'static [&'static Harness];

/// One workspace, with the harnesses that the user asks about.
#[derive(Clone)]
pub struct Session {
    pub workspace: Workspace,
    pub registry: Registry,
    /// Those that the user named. It is empty if they are to be detected.
    named: Vec<&'static Harness>,
}

/// What one harness has under the name or path that the user asked for.
pub struct Lookup {
    pub loaded: LoadedHarness,
    /// Indexes of entries. There are several only for a file that holds several definitions.
    entries: Vec<usize>,
    /// Why this is not quite what was asked for.
    pub miss: Option<String>,
}

/// The result of `check`.
pub struct Checked {
    pub catalogs: Vec<Catalog>,
    pub findings: Vec<Finding>,
    /// The number of files that were examined.
    pub files: usize,
}

impl Lookup {
    /// The entries that were found.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries
            .iter()
            .map(|&index| &self.loaded.catalog.entries[index])
    }

    /// A page for each of them.
    pub fn pages(&self) -> Vec<Page<'_>> {
        self.loaded.prepare();
        self.entries()
            .map(|entry| self.loaded.page(entry, &Call::default()))
            .collect()
    }

    /// Whether it is what was asked for, and a call can reach it.
    pub fn is_active(&self) -> bool {
        self.miss.is_none() && self.entries().all(|entry| entry.status == Status::Active)
    }
}

impl Session {
    /// Fails if a flag that changes a child was given, and none of the `named` harnesses takes it.
    pub fn new(
        workspace: Workspace,
        registry: Registry,
        named: Vec<&'static Harness>,
    ) -> Result<Self> {
        choose::check_flags(&workspace, registry, &named)?;
        Ok(Self {
            workspace,
            registry,
            named,
        })
    }

    /// The same session with one harness named.
    pub fn only(&self, harness: &'static Harness) -> Self {
        Self {
            named: vec![harness],
            ..self.clone()
        }
    }

    /// The same session with every harness named.
    pub fn with_every_harness(&self) -> Self {
        Self {
            named: self.registry.to_vec(),
            ..self.clone()
        }
    }

    /// The harnesses that were named, or else those that show signs of use. There is at least one.
    pub fn harnesses(&self) -> Vec<&'static Harness> {
        if self.named.is_empty() {
            choose::detect(&self.workspace, self.registry)
        } else {
            self.named.clone()
        }
    }

    /// The harness that the inspector opens on.
    pub fn first_harness(&self) -> &'static Harness {
        self.harnesses()[0]
    }

    /// Loads one harness. Files that `earlier` has as they are now are not parsed again.
    pub fn load(
        &self,
        harness: &'static Harness,
        earlier: Option<&LoadedHarness>,
    ) -> Result<LoadedHarness> {
        let earlier = earlier.map(|earlier| &earlier.catalog);
        let catalog = self
            .workspace
            .repeatably(|workspace| Catalog::load(workspace, harness, earlier))?;
        Ok(LoadedHarness::new(catalog))
    }

    /// The catalog of each harness in the session.
    pub fn catalogs(&self) -> Result<Vec<Catalog>> {
        self.workspace.repeatably(|workspace| {
            self.catalogs_with(workspace, &[])
                .map(|(catalogs, _)| catalogs)
        })
    }

    /// The catalogs, with the files at `paths` added where they are in no source, and those files.
    fn catalogs_with(
        &self,
        workspace: &Workspace,
        paths: &[PathBuf],
    ) -> Result<(Vec<Catalog>, Vec<Arc<DirEntry>>)> {
        let harnesses = self.harnesses();
        let mut catalogs = Vec::new();
        for harness in &harnesses {
            catalogs.push(Catalog::load(workspace, harness, None)?);
        }
        let files = named::files_at(workspace, &harnesses, paths)?;
        named::add_to(&mut catalogs, &files);
        Ok((catalogs, files))
    }

    /// What each harness has under `wanted`, which is an agent's name or a file's path.
    pub fn look_up(&self, wanted: &Path) -> Result<Vec<Lookup>> {
        let path = self.as_file(wanted);
        let (catalogs, _) = self
            .workspace
            .repeatably(|workspace| self.catalogs_with(workspace, path.as_slice()))?;

        let mut lookups = Vec::new();
        for catalog in catalogs {
            let (entries, miss) = match &path {
                Some(path) => entries_at(&catalog, path),
                None => entries_named(&catalog, &wanted.to_string_lossy()),
            };
            lookups.push(Lookup {
                loaded: LoadedHarness::new(catalog),
                entries,
                miss,
            });
        }
        self.keep_relevant(&mut lookups, |lookup| !lookup.entries.is_empty());
        Ok(lookups)
    }

    /// The file that `wanted` names, unless it reads as an agent's name.
    fn as_file(&self, wanted: &Path) -> Option<PathBuf> {
        if wanted.components().count() == 1 && wanted.extension().is_none() {
            return None;
        }
        let found = self.workspace.files.find(&self.workspace.locate(wanted))?;
        (found.kind != Kind::Folder).then(|| found.path.to_path_buf())
    }

    /// Each harness that has a use for the call, with the call as it gets it.
    ///
    /// `json` is a pasted tool call, which the values in `flags` override.
    pub fn calls(&self, flags: &Call, json: Option<&str>) -> Result<Vec<(LoadedHarness, Call)>> {
        let mut calls = Vec::new();
        for HarnessCall { harness, call } in calls::for_each(&self.harnesses(), flags, json)? {
            calls.push((self.load(harness, None)?, call));
        }
        self.keep_relevant(&mut calls, |(loaded, call)| {
            call.agent
                .as_ref()
                .is_none_or(|name| !lookup::find(&loaded.catalog, name).is_empty())
        });
        Ok(calls)
    }

    /// Leaves out the detected harnesses that know nothing of what was asked for, if another does.
    fn keep_relevant<T>(&self, answers: &mut Vec<T>, knows: impl Fn(&T) -> bool) {
        if self.named.is_empty() && answers.iter().any(&knows) {
            answers.retain(knows);
        }
    }

    /// The faults in the user's definitions, or in just those at `paths`.
    pub fn check(&self, paths: &[PathBuf]) -> Result<Checked> {
        self.workspace.repeatably(|workspace| {
            let (catalogs, named) = self.catalogs_with(workspace, paths)?;
            let named: HashSet<&OsStr> = named.iter().map(|file| file.path.as_os_str()).collect();
            let only = (!paths.is_empty()).then_some(&named);
            Ok(Checked {
                findings: lint::check(workspace, &catalogs, only),
                files: only.map_or_else(|| count_editable_files(&catalogs), HashSet::len),
                catalogs,
            })
        })
    }

    /// The trust review, against a git revision or else the user's approval.
    ///
    /// It covers every harness and editor unless some harnesses were named, since a workspace can be opened in any.
    pub fn review(&self, against: Option<&str>) -> Result<Review> {
        let harnesses = if self.named.is_empty() {
            self.registry
        } else {
            &self.named
        };
        let is_narrowed = harnesses.len() < self.registry.len();
        let coverage = Coverage {
            harnesses,
            editors: if is_narrowed { &[] } else { editors::all() },
        };
        match against {
            Some(range) => Review::against(&self.workspace, coverage, range),
            None => Review::run(&self.workspace, coverage),
        }
    }

    /// Removes the workspace's approval, and says whether there was one.
    pub fn forget_approval(&self) -> Result<bool> {
        review::forget(&self.workspace)
    }

    /// The repairs for the workspace's definitions, or for just those at `paths`.
    pub fn plan_repairs(&self, paths: &[PathBuf]) -> Result<Plan> {
        let harnesses = fix::Harnesses {
            chosen: &self.harnesses(),
            all: self.registry,
        };
        self.workspace
            .repeatably(|workspace| fix::plan(workspace, harnesses, paths))
    }
}

fn entries_at(catalog: &Catalog, path: &Path) -> (Vec<usize>, Option<String>) {
    let entries: Vec<usize> = catalog
        .entries_at(path)
        .map(|entry| catalog.index_of(entry))
        .collect();
    let miss = entries.is_empty().then(|| {
        format!(
            "{} does not look for agents where this file is",
            catalog.harness.title
        )
    });
    (entries, miss)
}

fn entries_named(catalog: &Catalog, name: &str) -> (Vec<usize>, Option<String>) {
    let best = lookup::find(catalog, name).first().copied();
    let entries = best.iter().map(|entry| catalog.index_of(entry)).collect();
    (entries, lookup::miss(catalog, name, best))
}

fn count_editable_files(catalogs: &[Catalog]) -> usize {
    let mut files = HashSet::new();
    for catalog in catalogs {
        for entry in catalog
            .entries
            .iter()
            .filter(|entry| catalog.is_editable(entry))
        {
            // A file is read once for all harnesses, so its address stands for it.
            files.extend(entry.file.as_ref().map(Arc::as_ptr));
        }
    }
    files.len()
}
