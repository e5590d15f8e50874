//! The one API under the commands and the inspector, so that the two cannot disagree.

mod check;
mod choose;
mod loaded;
mod page;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::agent::{Call, Discovered};
use crate::analysis::calls::{self, HarnessCall};
use crate::analysis::preview::Preview;
use crate::analysis::{lookup, loose, named};
use crate::base::error::Result;
use crate::catalog::{Catalog, Entry, Status};
use crate::fix::{self, Plan};
use crate::fs::{DirEntry, Keep, Kind};
use crate::harness::{Harness, editors};
use crate::query::Query;
use crate::review::{self, Coverage, Review};
use crate::text::Untrusted;
use crate::workspace::Workspace;

pub(crate) use crate::review::{all_recorded as approvals, forget_folder};
pub(crate) use check::{CheckOptions, Checked};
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
    /// Whether the harness is not in use and has no such agent, so that it has no say in the answer.
    pub is_bystander: bool,
    pub loaded: LoadedHarness,
    /// Indexes of entries. There are several only for a file that holds several definitions.
    entries: Vec<usize>,
    /// Why this is not quite what was asked for.
    pub miss: Option<String>,
}

/// One call, ready to be previewed in one harness.
pub struct PlannedCall {
    loaded: LoadedHarness,
    call: Call,
    /// The index of the entry whose file the user gave, instead of a name.
    entry: Option<usize>,
}

impl PlannedCall {
    /// The entry whose file the user gave.
    pub fn entry(&self) -> Option<&Entry> {
        Some(&self.loaded.catalog.entries[self.entry?])
    }

    /// What the harness does with the call.
    pub fn preview(&self) -> Preview<'_> {
        let of_file = self
            .entry()
            .and_then(|entry| self.loaded.preview_of(entry, self.call.clone()));
        of_file.unwrap_or_else(|| self.loaded.preview(self.call.clone()))
    }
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
    ///
    /// `on_discovered` is shown the sources before their files are read.
    pub fn load(
        &self,
        harness: &'static Harness,
        earlier: Option<&LoadedHarness>,
        mut on_discovered: impl FnMut(&[Discovered]),
    ) -> Result<LoadedHarness> {
        let earlier = earlier.map(|earlier| &earlier.catalog);
        let catalog = self.workspace.repeatably(|workspace| {
            let mut catalog =
                Catalog::load_in_steps(workspace, harness, earlier, &mut on_discovered)?;
            loose::add_from_own_folder(&mut catalog);
            Result::Ok(catalog)
        })?;
        Ok(LoadedHarness::new(catalog))
    }

    /// The catalog of each harness in the session, ready for `query` to be matched against it.
    pub fn catalogs(&self, query: &Query) -> Result<Vec<Catalog>> {
        let keep = if query.reads_bodies() {
            Keep::Everything
        } else {
            Keep::Frontmatter
        };
        self.workspace.keeping(keep).repeatably(|workspace| {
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
        let mut catalogs = self.load_catalogs(workspace)?;
        let files = named::files_at(workspace, &self.harnesses(), paths)?;
        named::add_to(&mut catalogs, &files);
        Ok((catalogs, files))
    }

    fn load_catalogs(&self, workspace: &Workspace) -> Result<Vec<Catalog>> {
        let harnesses = self.harnesses();
        workspace.files.expect_readers(harnesses.len());
        harnesses
            .into_iter()
            .map(|harness| loose::load_catalog(workspace, harness))
            .collect()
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
                is_bystander: entries.is_empty() && self.is_only_among_all(catalog.harness),
                loaded: LoadedHarness::new(catalog),
                entries,
                miss,
            });
        }
        self.keep_relevant(&mut lookups, |lookup| !lookup.entries.is_empty());
        if lookups.iter().all(|lookup| lookup.entries.is_empty()) {
            // That nobody has the agent is the answer, and the first harness gives it.
            lookups[0].is_bystander = false;
        }
        Ok(lookups)
    }

    /// Whether a harness is asked only because all are, and shows no sign of use.
    fn is_only_among_all(&self, harness: &Harness) -> bool {
        self.named.len() == self.registry.len() && !harness.is_in_use(&self.workspace)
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
    /// `json` is a pasted tool call, which the values in `flags` override. The agent may be given by its file.
    pub fn calls(&self, flags: &Call, json: Option<&str>) -> Result<Vec<PlannedCall>> {
        let path = flags
            .agent
            .as_deref()
            .and_then(|wanted| self.as_file(wanted.as_ref()));
        let (mut catalogs, _) = self
            .workspace
            .repeatably(|workspace| self.catalogs_with(workspace, path.as_slice()))?;
        let mut planned = Vec::new();
        for HarnessCall { harness, mut call } in calls::for_each(&self.harnesses(), flags, json)? {
            let Some(at) = catalogs
                .iter()
                .position(|catalog| catalog.harness == harness)
            else {
                continue;
            };
            let catalog = catalogs.remove(at);
            let entry = path
                .as_ref()
                .and_then(|path| catalog.entries_at(path).next());
            if let Some(entry) = entry {
                let stem = path
                    .as_deref()
                    .and_then(Path::file_stem)
                    .unwrap_or_default()
                    .to_string_lossy();
                call.agent = Some(entry.name().map_or(&*stem, Untrusted::raw).to_owned());
            }
            let entry = entry.map(|entry| catalog.index_of(entry));
            planned.push(PlannedCall {
                loaded: LoadedHarness::new(catalog),
                call,
                entry,
            });
        }
        let knows = |planned: &PlannedCall| match (&path, &planned.call.agent) {
            (Some(_), _) => planned.entry.is_some(),
            (None, Some(name)) => !lookup::find(&planned.loaded.catalog, name).is_empty(),
            (None, None) => true,
        };
        self.keep_relevant(&mut planned, knows);
        if planned.iter().any(knows) {
            planned
                .retain(|call| knows(call) || !self.is_only_among_all(call.loaded.catalog.harness));
        }
        Ok(planned)
    }

    /// Leaves out the detected harnesses that know nothing of what was asked for, if another does.
    fn keep_relevant<T>(&self, answers: &mut Vec<T>, knows: impl Fn(&T) -> bool) {
        if self.named.is_empty() && answers.iter().any(&knows) {
            answers.retain(knows);
        }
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
