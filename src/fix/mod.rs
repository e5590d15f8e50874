//! Repairs whose meaning is plain, each proved by loading the result.

mod edits;
mod proof;
mod write;

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use crate::agent::{FaultKind, Scope};
use crate::analysis::compare;
use crate::analysis::lookup;
use crate::base::error::Result;
use crate::base::parallel;
use crate::catalog::{Catalog, Entry, Status};
use crate::fs::File;
use crate::harness::{self, Harness};
use crate::workspace::Workspace;
use edits::Edited;
use proof::{Judge, Reading, Rejection};

/// Each repair can uncover another, and there are only a few kinds.
const MAX_ROUNDS: usize = 4;

pub struct Repair {
    pub before: Arc<File>,
    after: Arc<File>,
    /// What was done.
    pub steps: Vec<String>,
    /// Where the file loads now and did not.
    pub now_loads: Vec<&'static Harness>,
}

/// A repair that muster will not make.
pub struct Advice {
    pub path: Arc<Path>,
    pub message: String,
}

#[derive(Default)]
pub struct Plan {
    pub repairs: Vec<Repair>,
    pub advice: Vec<Advice>,
    /// Files that still fail to load in a chosen harness.
    pub unrepaired: usize,
}

impl Repair {
    /// The hunks of the change, with secrets masked.
    pub fn diff(&self) -> String {
        compare::diff(self.before.masked(), self.after.masked())
    }

    pub fn write(&self, workspace: &Workspace) -> Result<()> {
        write::replace(workspace, &self.before, self.after.bytes())
    }
}

/// Repairs for the workspace's definitions, or for just those at `paths`.
pub fn plan(
    workspace: &Workspace,
    chosen: &[&'static Harness],
    paths: &[impl AsRef<Path>],
) -> Result<Plan> {
    // Every harness has a say in what a repair may change, and trust may come later.
    let as_if_trusted = workspace.with_trust(Some(true));
    let mut catalogs = harness::ALL
        .iter()
        .map(|harness| Catalog::load(&as_if_trusted, harness))
        .collect::<Result<Vec<_>>>()?;
    let named = lookup::add_named_files(&mut catalogs, paths)?;
    let named: std::collections::HashSet<&OsStr> =
        named.iter().map(|path| path.as_os_str()).collect();
    let mut files: BTreeMap<&OsStr, (&Arc<File>, Vec<Judge>)> = BTreeMap::new();
    for catalog in &catalogs {
        let (is_chosen, is_in_use) = (
            chosen.contains(&catalog.harness),
            (catalog.harness.in_use)(workspace),
        );
        for (entry, file) in catalog
            .entries
            .iter()
            .filter_map(|entry| Some((entry, entry.file.as_ref()?)))
        {
            let by_default = matches!(
                catalog.source(entry).scope,
                Scope::Project | Scope::Explicit
            ) && entry.status != Status::Ignored;
            let is_wanted = if paths.is_empty() {
                by_default
            } else {
                named.contains(file.path.as_os_str())
            };
            let judge = Judge {
                catalog,
                entry,
                is_target: is_chosen && is_wanted,
                is_strict: is_chosen || is_in_use,
            };
            files
                .entry(file.path.as_os_str())
                .or_insert((file, Vec::new()))
                .1
                .push(judge);
        }
    }
    let files: Vec<_> = files
        .into_values()
        .filter(|(_, judges)| judges.iter().any(|judge| judge.is_target))
        .collect();
    let mut plan = Plan::default();
    let mut repaired = std::collections::HashSet::new();
    for (repair, advice, still_fails) in
        parallel::map(&files, parallel::MANY_FILES, |(file, judges)| {
            mend(file, judges)
        })
    {
        // A file that is reached through several links is repaired once.
        plan.repairs.extend(
            repair.filter(|repair| repaired.insert(workspace.files.real_path(&repair.before.path))),
        );
        plan.advice.extend(advice);
        plan.unrepaired += usize::from(still_fails);
    }
    Ok(plan)
}

fn fails(entry: &Entry) -> bool {
    entry
        .fault()
        .is_some_and(|fault| fault.kind != FaultKind::Documentation)
}

fn mend(original: &Arc<File>, judges: &[Judge]) -> (Option<Repair>, Option<Advice>, bool) {
    let (mut reading, mut steps, mut rejection) =
        (Reading::as_loaded(judges, original), Vec::new(), None);
    for _ in 0..MAX_ROUNDS {
        rejection = None;
        let proven = candidates(&reading).into_iter().find_map(|edited| {
            let next = reading.with_text(&edited.text);
            match proof::prove(&reading, &next, edited.names_tools) {
                Ok(()) => return Some((next, edited.steps)),
                Err(Rejection::Unsafe(why)) => {
                    _ = rejection
                        .get_or_insert(format!("could {}, but {why}", edited.steps.join(" and ")))
                }
                Err(Rejection::Useless) => {}
            }
            None
        });
        let Some((next, done)) = proven else { break };
        reading = next;
        steps.extend(done);
    }
    let obstacle = match (original.outside, original.first_bad_byte()) {
        (true, _) => Some("it is reached through a link that leaves the workspace"),
        (_, Some(_)) => Some("it is not valid UTF-8"),
        _ => None,
    };
    if let Some(obstacle) = obstacle.filter(|_| !steps.is_empty()) {
        rejection = Some(format!("could {}, but {obstacle}", steps.join(" and ")));
        (reading, steps) = (Reading::as_loaded(judges, original), Vec::new());
    }
    let was_failing = judges
        .iter()
        .enumerate()
        .filter(|(_, judge)| fails(judge.entry));
    let now_loads = was_failing
        .clone()
        .filter(|(at, _)| reading.definition(*at).is_some())
        .map(|(_, judge)| judge.catalog.harness)
        .collect();
    let still_fails = was_failing
        .into_iter()
        .any(|(at, judge)| judge.is_target && reading.definition(at).is_none());
    let repair = (!steps.is_empty()).then(|| Repair {
        before: original.clone(),
        after: reading.file,
        steps,
        now_loads,
    });
    (
        repair,
        rejection.map(|message| Advice {
            path: original.path.clone(),
            message,
        }),
        still_fails,
    )
}

/// Texts to try, the most complete first.
fn candidates(reading: &Reading) -> Vec<Edited> {
    let unchanged = Edited::new(reading.file.raw());
    let mut bases = if reading.fails_somewhere() {
        edits::toward_loading(&unchanged)
    } else {
        Vec::new()
    };
    bases.push(unchanged);
    let with_tools = |base: &Edited| {
        let respelt = if base.steps.is_empty() {
            reading.respellings()
        } else {
            reading.with_text(&base.text).respellings()
        };
        // The names under a renamed key are read only once it is renamed.
        let once = edits::respell(base, &respelt)?;
        edits::respell(&once, &reading.with_text(&once.text).respellings()).or(Some(once))
    };
    let mut candidates: Vec<Edited> = bases.iter().filter_map(with_tools).collect();
    candidates.extend(bases.into_iter().filter(|base| !base.steps.is_empty()));
    candidates
}
