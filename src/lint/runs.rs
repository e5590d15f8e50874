//! What each command asks the engine to look at.

use crate::base::platform;
use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::Path;

use super::engine::{Engine, Purpose};
use super::finding::Finding;
use super::merge::merge;
use super::reads::Reads;
use crate::base::parallel;
use crate::catalog::{Catalog, Entry};
use crate::workspace::Workspace;

/// From this many entries on, giving memory back is worth its time.
const MANY_ENTRIES: usize = 2_000;
/// Real definitions have about three findings each.
const FINDINGS_PER_ENTRY: usize = 4;

/// Faults in the definitions that are the user's to edit, or in just the files at `only`.
pub(crate) fn check(
    workspace: &Workspace,
    catalogs: &[Catalog],
    only: Option<&HashSet<&OsStr>>,
) -> Vec<Finding> {
    let engine = Engine::new(workspace, Purpose::Check);
    let mut findings = Vec::new();
    let mut chosen = Vec::new();
    for catalog in catalogs {
        let mut entries: Vec<&Entry> = catalog.entries.iter().collect();
        let mut catalog_wide = engine.catalog(catalog);
        match only {
            Some(only) => {
                entries.retain(|entry| is_among(only, entry.path.as_deref()));
                catalog_wide.retain(|finding| is_among(only, finding.path.as_deref()));
            }
            None => entries.retain(|entry| catalog.is_editable(entry)),
        }
        findings.extend(catalog_wide);
        chosen.push((catalog, entries));
    }
    findings.extend(of_files(&engine, &chosen));

    // Most findings are still to come. They do not reuse the room that the work so far has left behind.

    let entry_count: usize = chosen.iter().map(|(_, entries)| entries.len()).sum();
    if entry_count >= MANY_ENTRIES {
        platform::return_free_memory();
    }
    // Room that stays unused costs no memory, while each step of growing leaves a copy behind.
    findings.reserve(entry_count * FINDINGS_PER_ENTRY);
    for (catalog, entries) in &chosen {
        parallel::extend(&mut findings, entries, |entry| engine.entry(catalog, entry));
    }
    merge(findings)
}

/// The findings in the text of some entries' files. A file that several harnesses read is examined once.
fn of_files(engine: &Engine<'_>, chosen: &[(&Catalog, Vec<&Entry>)]) -> Vec<Finding> {
    let mut reads = Reads::default();
    for (catalog, entries) in chosen {
        for entry in entries {
            reads.add_entry(catalog, entry);
        }
    }
    let mut findings = Vec::new();
    parallel::extend(&mut findings, &reads.files, |read| engine.file(read));
    findings
}

fn is_among(paths: &HashSet<&OsStr>, path: Option<&Path>) -> bool {
    path.is_some_and(|path| paths.contains(path.as_os_str()))
}

/// The findings of one entry and of its file's text. Those that depend on other entries are in [`of_catalog`].
pub(crate) fn of_entry(catalog: &Catalog, entry: &Entry, purpose: Purpose) -> Vec<Finding> {
    let engine = Engine::new(&catalog.workspace, purpose);
    let mut findings = engine.entry(catalog, entry);
    if purpose == Purpose::Review {
        findings.extend(engine.unparsed(catalog, entry));
    }
    let mut reads = Reads::default();
    reads.add_entry(catalog, entry);
    for read in &reads.files {
        findings.extend(engine.file(read));
    }
    findings
}

/// The findings that take a whole catalog to see.
pub(crate) fn of_catalog(catalog: &Catalog, purpose: Purpose) -> Vec<Finding> {
    Engine::new(&catalog.workspace, purpose).catalog(catalog)
}

/// The hooks, servers and settings that the harness takes from the file at `path`.
pub(crate) fn of_survey(catalog: &Catalog, path: &Path) -> Vec<Finding> {
    let engine = Engine::new(&catalog.workspace, Purpose::Review);
    let capabilities = catalog.behaviour.survey().capabilities;
    let in_file = capabilities.iter().filter(|found| *found.path == *path);
    in_file
        .flat_map(|found| engine.surveyed(catalog.harness.program(), found))
        .collect()
}
