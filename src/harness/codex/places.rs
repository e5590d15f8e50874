//! The places in which Codex finds agents: each layer's tables, and then its `agents` folder.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::config::{Config, Layer};
use super::folders::FILES;
use super::parse;
use super::tables::Tables;
use crate::agent::{
    Candidate, ConfigEffect, ConfigProblem, Definition, Discovered, Fault, FaultKind, Skip, Source,
    WithheldWithoutTrust,
};
use crate::fs::{DirEntry, File, Kind, Links, ReadError};
use crate::harness::kit::fields::Checked;
use crate::harness::kit::sources::{self, Depth};
use crate::workspace::Workspace;

/// One source, with what is needed to read its files.
pub(super) struct Place {
    /// The index of its layer.
    pub layer: usize,
    pub discovered: Discovered,
    /// `None` for a folder.
    tables: Option<Tables>,
}

impl Place {
    /// Whether it is a `config.toml`, with the files that its tables name.
    pub(super) fn is_tables(&self) -> bool {
        self.tables.is_some()
    }

    /// The files that Codex reads, in its order.
    pub(super) fn files(&self) -> impl Iterator<Item = &Arc<DirEntry>> {
        let candidates = self.discovered.candidates.iter();
        candidates.filter_map(|candidate| match candidate {
            Candidate::File(entry, None) => Some(entry),
            _ => None,
        })
    }

    /// The agent files that are themselves links. A linked `config.toml` does no harm.
    pub(super) fn links(&self) -> Vec<Arc<Path>> {
        let config = self.tables.as_ref().map(|tables| &tables.path);
        let linked = self
            .files()
            .filter(|entry| entry.is_link && Some(&entry.path) != config);
        linked.map(|entry| entry.path.clone()).collect()
    }

    /// The definitions in one of its files. They may still lack a description.
    pub(super) fn definitions(&self, file: &Arc<File>) -> Vec<Checked<Definition>> {
        match &self.tables {
            None => vec![parse::definition(file, None)],
            Some(tables) if tables.path == file.path => tables.alone.clone(),
            Some(tables) => tables.definitions_in(file),
        }
    }
}

/// Every place, strongest first. A `config.toml` is one only if it declares agents or stops Codex.
pub(super) fn all(
    workspace: &Workspace,
    config: &Config,
    problems: &[ConfigProblem],
) -> Vec<Place> {
    let mut places = Vec::new();
    for (index, layer) in config.layers.iter().enumerate() {
        let mut tables = Tables::of(workspace, config, layer);
        if let Some(fault) = fatal_fault(layer, problems) {
            tables.alone.insert(0, Err(fault));
        }
        let declared: HashSet<Arc<Path>> = tables
            .with_file
            .iter()
            .map(|table| table.file.clone())
            .collect();
        if !tables.alone.is_empty() || !declared.is_empty() {
            places.push(Place {
                layer: index,
                discovered: list_tables(workspace, layer, &tables),
                tables: Some(tables),
            });
        }
        if let Some(folder) = &layer.folder {
            places.push(Place {
                layer: index,
                discovered: scan(workspace, layer, &folder.join("agents"), &declared),
                tables: None,
            });
        }
    }
    places
}

/// The error in a layer's `config.toml` that stops Codex, or would once the layer is trusted.
fn fatal_fault(layer: &Layer, problems: &[ConfigProblem]) -> Option<Box<Fault>> {
    let mut all = problems.iter();
    let problem = all.find(|problem| {
        problem.effect == ConfigEffect::StopsHarness && problem.path == layer.path
    })?;
    let cause = if layer.is_active {
        problem.cause.clone()
    } else {
        format!("{}, which will stop Codex from starting", problem.cause).into()
    };
    Some(Fault::at(problem.position?, cause, problem.fix.clone()).of_kind(FaultKind::Fatal))
}

fn source(workspace: &Workspace, layer: &Layer, path: &Path) -> Source {
    let mut source = sources::at_path(workspace, path.to_owned(), layer.tier, layer.scope());
    if layer.is_project() {
        source.withheld_without_trust = WithheldWithoutTrust::Everything;
        source.is_trusted = layer.is_active;
    }
    source
}

/// The `config.toml`, for its tables without a file, among the files that the other tables name.
///
/// Of two tables that come to one name, that with the first key wins. A file can only clash with a table
/// alone by renaming itself to that table's key, so it goes first if its own key sorts before its name.
fn list_tables(workspace: &Workspace, layer: &Layer, tables: &Tables) -> Discovered {
    let mut before = Vec::new();
    let mut after = Vec::new();
    for table in &tables.with_file {
        let file = workspace.files.text(&table.file);
        match file.map(|file| table.definition(&file)) {
            Some(Ok(definition)) if *table.key < *definition.name.raw() => before.push(&table.file),
            _ => after.push(&table.file),
        }
    }
    if !tables.alone.is_empty() {
        before.push(&layer.path);
    }
    let mut source = source(workspace, layer, &layer.path);
    // The files are listed by their paths from this folder, as `config_file` names them.
    source.path = layer.folder.clone().or(source.path);
    let mut seen = HashSet::new();
    let paths = before
        .into_iter()
        .chain(after)
        .filter(|path| seen.insert(*path));
    Discovered {
        source,
        candidates: paths
            .filter_map(|path| Some(Candidate::File(workspace.files.find(path)?, None)))
            .collect(),
    }
}

fn scan(
    workspace: &Workspace,
    layer: &Layer,
    folder: &Path,
    declared: &HashSet<Arc<Path>>,
) -> Discovered {
    let source = source(workspace, layer, folder);
    let mut found = sources::scan(workspace, source, Depth::Deep(Links::Follow), |entry| {
        skip(workspace, entry)
    });
    found.candidates.retain(|candidate| match candidate {
        Candidate::File(entry, _) if entry.kind == Kind::Folder => entry.is_link_out(),
        Candidate::File(entry, _) => declared.is_empty() || !declared.contains(&entry.path),
        _ => true,
    });
    // Paths compare by component, as in Codex, which puts `c/x` before `c-x`.
    found.candidates.sort_by(|a, b| path_of(a).cmp(&path_of(b)));
    found
}

fn path_of(candidate: &Candidate) -> Option<&Path> {
    match candidate {
        Candidate::File(entry, _) => Some(&entry.path),
        Candidate::Gap(path, _) => Some(path),
        Candidate::Given(_) => None,
    }
}

fn skip(workspace: &Workspace, entry: &DirEntry) -> Option<Skip> {
    if entry.kind == Kind::Folder {
        return Some(Skip::new(
            "it is a link to a folder, whose files Codex reads",
            "",
        ));
    }
    if entry.is_link && matches!(workspace.files.read(entry), Err(ReadError::Dangling)) {
        return Some(Skip::new(
            "the link leads nowhere",
            "replace it with a copy of the file",
        ));
    }
    let skip = sources::unless_accepted(&FILES, &entry.path)?;
    if entry.path.extension().is_some_and(|ending| ending == "md") {
        let fix =
            "rewrite it as a `.toml` file with `name`, `description` and `developer_instructions`";
        return Some(Skip::new(
            "Codex reads agents from TOML, and not from Markdown",
            fix,
        ));
    }
    Some(skip)
}
