//! What each command asks the engine to look at.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::Path;

use super::engine::{Engine, Purpose};
use super::finding::Finding;
use super::merge::merge;
use super::reads::{Read, Reads};
use super::subject::Use;
use crate::agent::{Capability, Guard};
use crate::base::parallel;
use crate::catalog::{Catalog, Entry};
use crate::harness::Harness;
use crate::text::Message;
use crate::workspace::Workspace;

/// All that a review found and looked at.
#[derive(Default)]
pub(crate) struct Examination {
    pub findings: Vec<Finding>,
    pub files: Vec<Read>,
    pub guards: Vec<(&'static Harness, Guard)>,
    pub not_examined: Vec<Message>,
}

/// Faults in the definitions that are the user's to edit, or in just the files at `only`.
pub(crate) fn check(
    workspace: &Workspace,
    catalogs: &[Catalog],
    only: Option<&HashSet<&OsStr>>,
) -> Vec<Finding> {
    let engine = Engine::new(workspace, Purpose::Check);
    let mut findings = Vec::new();
    let mut reads = Reads::default();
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
        parallel::extend(&mut findings, &entries, |entry| {
            engine.entry(catalog, entry)
        });
        findings.extend(catalog_wide);
        for entry in entries {
            reads.add_entry(catalog, entry);
        }
    }
    parallel::extend(&mut findings, &reads.files, |read| engine.file(read));
    merge(findings)
}

fn is_among(paths: &HashSet<&OsStr>, path: Option<&Path>) -> bool {
    path.is_some_and(|path| paths.contains(path.as_os_str()))
}

/// What the workspace can do. The catalogs must be loaded as if it were trusted.
pub(crate) fn review(workspace: &Workspace, catalogs: &[Catalog]) -> Examination {
    let engine = Engine::new(workspace, Purpose::Review);
    let mut examination = Examination::default();
    let mut findings = Vec::new();
    let mut reads = Reads::default();
    for catalog in catalogs {
        let harness = catalog.harness;
        let entries = entries_under_review(catalog);
        parallel::extend(&mut findings, &entries, |entry| {
            engine.entry(catalog, entry)
        });
        findings.extend(engine.catalog(catalog));
        for entry in entries {
            reads.add_entry(catalog, entry);
        }
        reads.add_linked_sources(catalog);

        let survey = catalog.behaviour.survey();
        parallel::extend(&mut findings, &survey.capabilities, |found| {
            engine.surveyed(harness, found)
        });
        for found in survey
            .capabilities
            .iter()
            .filter(|found| matches!(found.capability, Capability::Code { .. }))
        {
            if let Some(file) = workspace.files.find(&found.path) {
                reads.add(&file, Use::Script, harness, found.requirement);
            }
        }
        for (file, requirement) in &survey.files {
            reads.add(file, Use::Other, harness, *requirement);
        }
        examination
            .guards
            .extend(survey.guards.into_iter().map(|guard| (harness, guard)));
        examination.not_examined.extend(survey.not_examined);
    }
    for finding in &findings {
        reads.add_scripts(finding);
    }
    parallel::extend(&mut findings, &reads.files, |read| engine.file(read));
    let unparsed = unparsed_entries(&engine, catalogs, &findings);
    findings.extend(unparsed);

    examination.findings = merge(findings);
    examination.files = reads.files;
    examination
}

fn entries_under_review(catalog: &Catalog) -> Vec<&Entry> {
    catalog
        .entries
        .iter()
        .filter(|entry| catalog.is_under_review(entry))
        .collect()
}

fn unparsed_entries(engine: &Engine<'_>, catalogs: &[Catalog], so_far: &[Finding]) -> Vec<Finding> {
    // A file from which another harness takes a command has been examined, and is reported already.
    let reported: HashSet<_> = so_far
        .iter()
        .filter(|finding| !finding.values().is_empty())
        .map(|finding| &finding.path)
        .collect();
    let mut findings = Vec::new();
    for catalog in catalogs {
        for entry in &catalog.entries {
            if entry.fault().is_some()
                && catalog.is_under_review(entry)
                && !reported.contains(&entry.path)
            {
                findings.extend(engine.unparsed(catalog, entry));
            }
        }
    }
    findings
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
        .flat_map(|found| engine.surveyed(catalog.harness, found))
        .collect()
}
