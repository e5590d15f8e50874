//! Decides how much each changed file matters, and raises `content-changed` for those that do.
//!
//! An approval covers content, so an edit that raises no finding of its own is still reported.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::change::{Change, ChangeKind, Weight};
use super::{Review, fingerprint};
use crate::fs::{Revision, ShowAs};
use crate::lint::{Finding, Impact, Read, Ring, Severity, rules};
use crate::workspace::Workspace;

/// What is known of a changed file besides the change itself.
#[derive(Clone, Copy, Default)]
struct Circumstances {
    /// The baseline is an approval. Nobody has vouched for a revision.
    is_approval: bool,
    /// How close a command comes to the file, and that command's grade.
    ring: Option<(Ring, Severity)>,
    /// It is of the user's own making, such as a log or a `.env` file, and so is in no revision.
    is_local: bool,
    /// It is read only by a harness that is started in a subfolder.
    is_in_subfolder: bool,
    /// A high finding that the baseline does not cover stands in the file, or runs it.
    has_new_finding: bool,
    /// A high finding that the baseline covers does so.
    has_known_finding: bool,
    /// Its agent asks for a looser permission mode than it did.
    is_loosened: bool,
}

/// What the findings and the files of a review say of each file, by name.
struct Index<'a> {
    reads: HashMap<String, &'a Read>,
    with_new_finding: HashSet<String>,
    with_known_finding: HashSet<String>,
    loosened: HashSet<String>,
    /// The folders of the named scripts, and the submodules that hold one.
    watched_folders: HashSet<&'a Path>,
}

/// Gives each change its weight, and adds a finding for each that no other finding accounts for.
///
/// `revision` is the baseline, unless that is an approval.
pub(super) fn weigh_changes(review: &mut Review, revision: Option<&Revision>) {
    let mut changes = std::mem::take(&mut review.changes);
    if changes.is_empty() {
        return;
    }
    let index = Index::of(review);
    let mut findings = Vec::new();
    changes.retain_mut(|change| {
        let circumstances = index.circumstances_of(change, &review.workspace, revision);
        if circumstances.is_local {
            return false;
        }
        change.weight = weight_of(change, circumstances);
        change.is_run = circumstances.ring.is_some();
        let is_reported = circumstances.has_new_finding && change.lost_guards.is_empty();
        if let Some(weight) = change.weight
            && !is_reported
        {
            change.has_own_finding = true;
            findings.push(finding_for(review, change, weight));
        }
        true
    });
    review.changes = changes;
    review.findings.extend(findings);
    review.sort_findings();
}

impl<'a> Index<'a> {
    fn of(review: &'a Review) -> Self {
        let workspace = &review.workspace;
        let name_of = |path: &Path| fingerprint::name_of(workspace, path);
        let loosening = review
            .findings
            .iter()
            .filter(|finding| *finding.rule == rules::permission_loosened::RULE);
        let mut watched_folders: HashSet<&Path> = review
            .submodules
            .iter()
            .map(|part| part.path.as_path())
            .collect();
        for reach in review.reaches() {
            watched_folders.extend(reach.folders.iter().map(PathBuf::as_path));
        }
        Self {
            reads: review
                .files
                .iter()
                .map(|read| (name_of(&read.dir_entry.path), read))
                .collect(),
            with_new_finding: files_of_high_findings(workspace, &review.findings),
            with_known_finding: files_of_high_findings(workspace, &review.known),
            loosened: loosening
                .filter_map(|finding| finding.path.as_deref())
                .map(name_of)
                .collect(),
            watched_folders,
        }
    }

    fn circumstances_of(
        &self,
        change: &Change,
        workspace: &Workspace,
        revision: Option<&Revision>,
    ) -> Circumstances {
        let path = workspace.root.join(&change.name);
        let read = self.reads.get(&change.name);
        let mut ring = read.and_then(|read| read.ring);
        // No read stands for a submodule's commit, or for a file that is gone.
        let is_gone =
            change.kind == ChangeKind::Removed && change.was_run && !workspace.files.exists(&path);
        let is_submodule = read.is_none() && change.kind == ChangeKind::Changed;
        if (is_gone || is_submodule)
            && path
                .ancestors()
                .any(|folder| self.watched_folders.contains(folder))
        {
            ring = Some((Ring::Beside, Severity::High));
        }

        let could_be_local = read.is_some_and(|read| {
            read.is_only_watched() || fingerprint::is_secrets_file(workspace, &read.dir_entry)
        });
        // A finding about a linked folder concerns every file under it.
        let mut folders = Path::new(&change.name).ancestors();
        Circumstances {
            is_approval: revision.is_none(),
            ring,
            is_local: change.kind == ChangeKind::Added
                && could_be_local
                && revision.is_some_and(|revision| revision.ignores(&path)),
            is_in_subfolder: change.is_in_subfolder,
            has_new_finding: self.with_new_finding.contains(&change.name),
            has_known_finding: folders
                .any(|path| self.with_known_finding.contains(&*path.to_string_lossy())),
            is_loosened: self.loosened.contains(&change.name),
        }
    }
}

fn files_of_high_findings(workspace: &Workspace, findings: &[Finding]) -> HashSet<String> {
    let mut paths = HashSet::new();
    for finding in findings
        .iter()
        .filter(|finding| finding.severity == Severity::High)
    {
        paths.extend(&finding.path);
        paths.extend(finding.scripts().iter().map(|script| &script.path));
    }
    paths
        .into_iter()
        .map(|path| fingerprint::name_of(workspace, path))
        .collect()
}

fn weight_of(change: &Change, circumstances: Circumstances) -> Option<Weight> {
    let (severity, reason) = match (change.kind, circumstances.ring) {
        _ if !change.lost_guards.is_empty() => (
            Severity::High,
            "a rule, hook or sandbox that guarded is gone",
        ),
        (ChangeKind::NewlyExamined, _) => (
            Severity::Low,
            "your approval was made without examining this file",
        ),
        (ChangeKind::Removed, None) => return None,
        (_, Some((Ring::Named, severity))) => (severity, "a command runs it"),
        (_, Some((Ring::Beside, severity))) => (severity, "a command or an agent could run it"),
        _ if !change.gains.is_empty() => (Severity::High, "its agent can do more than before"),
        _ if circumstances.has_new_finding => {
            (Severity::High, "it has to do with a new high finding")
        }
        (ChangeKind::Changed, _) if circumstances.is_loosened => {
            (Severity::High, "its agent asks less often than before")
        }
        _ if circumstances.has_known_finding => {
            let severity = if circumstances.is_approval {
                Severity::High
            } else {
                Severity::Medium
            };
            (
                severity,
                "it has to do with a high finding that you have seen",
            )
        }
        _ if circumstances.is_approval => (Severity::Medium, "you have not approved this text"),
        _ => return None,
    };
    let severity = if circumstances.is_in_subfolder {
        severity.lower()
    } else {
        severity
    };
    Some(Weight { severity, reason })
}

fn finding_for(review: &Review, change: &Change, weight: Weight) -> Finding {
    let path: Arc<Path> = review.workspace.root.join(&change.name).into();
    let message = format!("{}: {}", change.kind.name(), weight.reason);
    let mut finding = Finding::of_file(&rules::content_changed::RULE, path.clone(), message);
    finding.severity = weight.severity;
    finding.is_newly_examined = change.kind == ChangeKind::NewlyExamined;
    if change.texts.is_some() {
        finding.file = review
            .workspace
            .files
            .text(&path)
            .and_then(|file| file.show(ShowAs::Text).ok());
    }
    for &program in &change.readers {
        let mut impact = Impact::unknown(program);
        if let Some((_, gained)) = change
            .gains
            .iter()
            .find(|(harness, _)| harness.id == program.id)
        {
            impact.consequence = format!("its agent can now {gained}").into();
        }
        finding.cause.impacts.push(impact);
    }
    finding
}
