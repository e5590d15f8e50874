//! The first step of a review: all that the workspace holds, as if it were trusted.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use super::{Baseline, Review, absent, agents, spelling};
use crate::agent::Trust;
use crate::base::error::{Error, Result};
use crate::base::parallel;
use crate::catalog::Catalog;
use crate::fs::{AnyCase, Kind, Revision};
use crate::harness::{Editor, Harness, Program, editors};
use crate::lint::{self, Project};
use crate::text::{joined, listed};
use crate::workspace::Workspace;

/// The harnesses and editors that a review considers.
#[derive(Clone, Copy)]
pub(crate) struct Coverage<'a> {
    pub harnesses: &'a [&'static Harness],
    pub editors: &'static [Editor],
}

impl Coverage<'_> {
    pub(super) fn programs(self) -> Vec<Program> {
        let harnesses = self.harnesses.iter().map(|harness| harness.program());
        harnesses
            .chain(self.editors.iter().map(Editor::program))
            .collect()
    }
}

/// Examines the working tree, or `revision` in its place.
pub(super) fn examine(
    working_tree: &Workspace,
    coverage: Coverage,
    revision: Option<&Arc<Revision>>,
) -> Result<Review> {
    let workspace = match revision {
        Some(revision) => working_tree.over(revision.clone()),
        None => working_tree.clone(),
    };
    let mut review = workspace.repeatably(|workspace| examine_once(workspace, coverage))?;

    let top = workspace.files.top();
    let any_case = Arc::new(AnyCase::new(workspace.files.system().clone(), top));
    if spelling::missed_a_file(&review.workspace, &any_case) {
        review = workspace
            .over(any_case.clone())
            .repeatably(|workspace| examine_once(workspace, coverage))?;
        spelling::restore(&mut review, &any_case);
    }
    spelling::report_rivals(&mut review, &any_case);

    let parts = match revision {
        Some(revision) => revision.parts(&working_tree.checkout().parts),
        None => review.workspace.checkout().parts.clone(),
    };
    absent::report(&mut review, &parts);
    review.sort_findings();

    match revision.and_then(|revision| revision.failure()) {
        Some(cause) => Err(Error::new(format!("cannot read the revision: {cause}"))),
        None => Ok(review),
    }
}

fn examine_once(workspace: &Workspace, coverage: Coverage) -> Result<Review> {
    let inventory = workspace.files.inventory();
    let whole_tree = workspace.with_trust(Some(true)).with_whole_tree();
    let top = load(whole_tree, coverage.harnesses, coverage.editors)?;
    let subprojects = subprojects(&top.workspace, coverage)?;
    let examination = lint::review(&top, &subprojects);

    let mut trust = Vec::new();
    for catalog in &top.catalogs {
        trust.push((
            catalog.harness,
            Trust {
                what_if: None,
                ..catalog.behaviour.trust().clone()
            },
        ));
    }
    let mut review = Review {
        workspace: workspace.clone(),
        programs: coverage.programs(),
        in_use: examination.in_use,
        trust,
        findings: examination.findings,
        known: Vec::new(),
        baseline: Baseline::None,
        changes: Vec::new(),
        removed: Vec::new(),
        agents: agents::added_by(&top.catalogs),
        not_examined: examination.not_examined,
        files: examination.files,
        guards: examination.guards,
        submodules: Vec::new(),
    };
    for gap in &inventory.gaps {
        if review
            .findings
            .iter()
            .any(|finding| finding.path.as_ref() == Some(&gap.path))
        {
            continue;
        }
        // What it hides would apply only to a harness that is started there.
        let finding = review.add_unchecked(gap.path.clone(), gap.cause.clone());
        if *gap.path != *workspace.root {
            finding.severity = finding.severity.lower();
        }
    }
    name_what_was_left(&mut review, coverage);
    parallel::discard((top, subprojects));
    Ok(review)
}

fn load(
    workspace: Workspace,
    harnesses: &[&'static Harness],
    editors: &'static [Editor],
) -> Result<Project> {
    workspace.files.expect_readers(harnesses.len());
    let mut catalogs = Vec::new();
    for harness in harnesses {
        catalogs.push(Catalog::load(&workspace, harness, None)?);
    }
    Ok(Project {
        workspace,
        catalogs,
        editors,
    })
}

/// Each subfolder that has files for a harness or an editor, with the harnesses that read them.
fn subprojects(workspace: &Workspace, coverage: Coverage) -> Result<Vec<Project>> {
    let inventory = workspace.files.inventory();
    let mut harnesses_by_folder: BTreeMap<&Path, Vec<&'static Harness>> = BTreeMap::new();
    for &harness in coverage.harnesses {
        for folder in inventory.folders_with(harness.project_names) {
            harnesses_by_folder.entry(folder).or_default().push(harness);
        }
    }
    for folder in inventory.folders_where(|name| {
        coverage
            .editors
            .iter()
            .any(|editor| editor.is_project_name(name))
    }) {
        harnesses_by_folder.entry(folder).or_default();
    }
    harnesses_by_folder.remove(workspace.root.as_path());

    let folders: Vec<_> = harnesses_by_folder.into_iter().collect();
    let projects = parallel::map(&folders, 2, |(folder, harnesses)| {
        load(workspace.in_subfolder(folder), harnesses, coverage.editors)
    });
    projects.into_iter().collect()
}

/// Names the folders of other tools, and the dependency and build folders.
fn name_what_was_left(review: &mut Review, coverage: Coverage) {
    let workspace = &review.workspace;
    let inventory = workspace.files.inventory();
    let mut names = Vec::new();
    for folder in inventory.folders_with(editors::names_not_examined()) {
        for name in editors::names_not_examined() {
            if let Ok(kind) = workspace.files.system().kind(&folder.join(name)) {
                let slash = if kind == Kind::Folder { "/" } else { "" };
                names.push(format!("{}{slash}", workspace.short(&folder.join(name))));
            }
        }
    }
    if !names.is_empty() {
        review.not_examined.insert(
            0,
            format!("the files of other tools: {}", listed(names, 8)).into(),
        );
    }
    if coverage.editors.is_empty() {
        review
            .not_examined
            .push("the files of editors, and of harnesses that you did not name".into());
    }

    let skipped = inventory
        .skipped
        .iter()
        .filter_map(|folder| folder.file_name());
    let skipped: BTreeSet<String> = skipped.map(|name| format!("{}/", name.display())).collect();
    if !skipped.is_empty() {
        review
            .not_examined
            .push(format!("dependency and build folders: {}", joined(skipped)).into());
    }
    for root in &workspace.checkout().unreadable {
        let root = workspace.short(&root.join(".git"));
        review.not_examined.push(
            format!("any submodules that {root} lists, since its index cannot be read").into(),
        );
    }
}
