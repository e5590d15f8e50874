//! Repairs whose meaning is plain, each proved by loading the result.
//!
//! `loading`, `respell` and the two `toml_` modules propose edits, `reading` loads each in every harness
//! that reads the file, and `proof` accepts one only if it changes nothing that it does not name.

mod edit;
mod loading;
mod mend;
mod proof;
mod quoting;
mod reading;
mod respell;
mod toml_keys;
mod toml_syntax;
mod widening;
mod write;

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use reading::Judge;

use crate::agent::{Scope, Tier};
use crate::analysis::{loose, named};
use crate::base::error::Result;
use crate::base::parallel;
use crate::catalog::{Catalog, Entry, Status};
use crate::fs::{DirEntry, File};
use crate::harness::Harness;
use crate::text::unified_diff;
use crate::workspace::Workspace;

/// A proven change to one file.
pub struct Repair {
    pub before: Arc<File>,
    after: Arc<File>,
    /// What was done, each as an instruction: "indent with spaces".
    pub steps: Vec<String>,
    /// The harnesses in which the file loads now and did not before.
    pub now_loads: Vec<&'static Harness>,
}

/// A repair that muster will not make, with the reason.
pub struct Advice {
    pub path: Arc<Path>,
    pub message: String,
}

/// All that `fix` would do.
#[derive(Default)]
pub struct Plan {
    pub repairs: Vec<Repair>,
    pub advice: Vec<Advice>,
    /// The number of files that would still fail to load in a chosen harness.
    pub unrepaired: usize,
}

/// The harnesses that have a say in a repair.
#[derive(Clone, Copy)]
pub(crate) struct Harnesses<'a> {
    /// Those in which files should come to load.
    pub chosen: &'a [&'static Harness],
    /// All that muster knows. A repair must not change what any of them makes of a file.
    pub all: &'a [&'static Harness],
}

impl Repair {
    /// The hunks of the change, with secrets masked.
    pub fn diff(&self) -> String {
        unified_diff(self.before.masked(), self.after.masked())
    }

    /// Writes the repaired text into the file, unless the file has changed since it was read.
    pub fn write(&self, workspace: &Workspace) -> Result<()> {
        write::replace(workspace, &self.before, self.after.bytes())
    }
}

/// The repairs for the workspace's definitions, or for just those at `paths`.
pub(crate) fn plan(
    workspace: &Workspace,
    harnesses: Harnesses<'_>,
    paths: &[PathBuf],
) -> Result<Plan> {
    // A repair must still hold once the workspace is trusted.
    let workspace = workspace.with_trust(Some(true));
    let named = named::files_at(&workspace, harnesses.chosen, paths)?;
    let catalogs = load_catalogs(&workspace, harnesses, &named)?;

    let only: HashSet<&OsStr> = named.iter().map(|file| file.path.as_os_str()).collect();
    let only = (!paths.is_empty()).then_some(&only);
    let files = files_to_mend(&catalogs, harnesses.chosen, only);
    let outcomes = parallel::map(&files, parallel::MANY_FILES, |(file, judges)| {
        mend::mend(file, judges)
    });

    let mut plan = Plan::default();
    let mut repaired = HashSet::new();
    for outcome in outcomes {
        // A file that is reached through several links is repaired once.
        if let Some(repair) = outcome.repair
            && repaired.insert(workspace.files.real_path(&repair.before.path))
        {
            plan.repairs.push(repair);
        }
        plan.advice.extend(outcome.advice);
        if outcome.still_fails {
            plan.unrepaired += 1;
        }
    }
    Ok(plan)
}

fn load_catalogs(
    workspace: &Workspace,
    harnesses: Harnesses<'_>,
    named: &[Arc<DirEntry>],
) -> Result<Vec<Catalog>> {
    workspace.files.expect_readers(harnesses.all.len());
    let mut catalogs = Vec::new();
    for harness in harnesses.chosen {
        catalogs.push(loose::load_catalog(workspace, harness)?);
    }
    // The chosen harnesses get the same files as in `check`, so that the two commands agree.
    named::add_to(&mut catalogs, named);

    for harness in harnesses
        .all
        .iter()
        .filter(|harness| !harnesses.chosen.contains(harness))
    {
        match Catalog::load(workspace, harness, None) {
            Ok(catalog) => catalogs.push(catalog),
            Err(error) if harness.is_in_use(workspace) => return Err(error),
            // A harness that nobody uses here must not stop a repair.
            Err(_) => {}
        }
    }

    // A file in no source may later be installed for any harness that is in use.
    let (chosen, others) = catalogs.split_at_mut(harnesses.chosen.len());
    let loose = named_tier_files(chosen);
    for catalog in others
        .iter_mut()
        .filter(|catalog| catalog.harness.is_in_use(workspace))
    {
        let mut own = named::in_no_source(std::slice::from_ref(catalog), &loose);
        own.retain(|file| catalog.harness.files.is_of_format(&file.path));
        catalog.add_loose(&own);
    }
    Ok(catalogs)
}

/// The files that the catalogs hold only because the user named them.
fn named_tier_files(catalogs: &[Catalog]) -> Vec<Arc<DirEntry>> {
    let mut files = BTreeMap::new();
    for catalog in catalogs {
        for entry in &catalog.entries {
            if let Some(file) = &entry.dir_entry
                && catalog.source(entry).tier == Tier::Named
            {
                files.insert((file.path.parent(), file.name()), file.clone());
            }
        }
    }
    files.into_values().collect()
}

/// Each file that a chosen harness wants repaired, with every definition that any harness takes from it.
fn files_to_mend<'a>(
    catalogs: &'a [Catalog],
    chosen: &[&'static Harness],
    only: Option<&HashSet<&OsStr>>,
) -> Vec<(&'a Arc<File>, Vec<Judge<'a>>)> {
    let is_in_use = |catalog: &Catalog| catalog.harness.is_in_use(&catalog.workspace);
    // With `--harness all`, a harness that nobody uses here must not keep a file broken in one that is used.
    let has_chosen_in_use = catalogs
        .iter()
        .any(|catalog| chosen.contains(&catalog.harness) && is_in_use(catalog));
    let mut files = BTreeMap::new();
    for catalog in catalogs {
        let is_chosen = chosen.contains(&catalog.harness);
        let is_strict = is_in_use(catalog) || (is_chosen && !has_chosen_in_use);
        for entry in &catalog.entries {
            let Some(file) = &entry.file else {
                continue;
            };
            let is_wanted = match only {
                Some(only) => only.contains(file.path.as_os_str()),
                None => is_repaired_by_default(catalog, entry),
            };
            let (_, judges) = files
                .entry(file.path.as_os_str())
                .or_insert((file, Vec::new()));
            judges.push(Judge {
                catalog,
                entry,
                is_target: is_chosen && is_wanted,
                is_strict,
            });
        }
    }

    let mut files: Vec<_> = files.into_values().collect();
    files.retain(|(_, judges)| judges.iter().any(|judge| judge.is_target));
    files
}

fn is_repaired_by_default(catalog: &Catalog, entry: &Entry) -> bool {
    matches!(
        catalog.source(entry).scope,
        Scope::Project | Scope::Explicit
    ) && entry.status != Status::Ignored
}
