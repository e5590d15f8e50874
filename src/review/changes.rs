//! Narrows a review to what differs from a baseline.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::snapshot::{self, FileState, Snapshot};
use super::{Baseline, Review};
use crate::agent::{Abilities, TrustRequirement};
use crate::analysis::compare;
use crate::base::parallel;
use crate::harness::Harness;
use crate::lint::{CONTENT_CHANGED, Finding, Impact, Severity};

pub struct Change {
    /// From the workspace.
    pub name: String,
    /// `added`, `changed` or `removed`.
    pub kind: &'static str,
    /// How much it matters, and why.
    pub weight: Option<(Severity, &'static str)>,
    /// Deny and ask rules that are gone.
    pub lost_guards: Vec<String>,
    /// What its agent can now do that it could not, by harness.
    pub gains: Vec<(&'static Harness, Abilities)>,
    /// Absent for text that is never shown.
    pub diff: Option<String>,
}

pub(super) fn compare(review: &mut Review, earlier: &Snapshot, baseline: Baseline) {
    let (now, workspace) = (Snapshot::of(review), review.workspace.clone());
    let is_known = |finding: &Finding| {
        snapshot::fingerprints(&workspace, finding).is_some_and(|prints| {
            prints
                .iter()
                .all(|print| earlier.findings.contains_key(print))
        })
    };
    (review.known, review.findings) = std::mem::take(&mut review.findings)
        .into_iter()
        .partition(is_known);
    // With fewer harnesses than the baseline had, what is absent may just not have been looked at.
    let sees_all = earlier
        .harnesses
        .iter()
        .all(|harness| now.harnesses.contains(harness));
    let names: BTreeSet<&String> = now
        .files
        .keys()
        .chain(earlier.files.keys().filter(|_| sees_all))
        .collect();
    let names: Vec<_> = names.into_iter().collect();
    let changes = parallel::map(&names, parallel::MANY_FILES, |name| {
        change(name, earlier.files.get(*name), now.files.get(*name))
    });
    review.changes = changes.into_iter().flatten().collect();
    let current: HashSet<&String> = now.findings.values().collect();
    let gone: BTreeSet<&String> = earlier
        .findings
        .values()
        .filter(|line| sees_all && !current.contains(line))
        .collect();
    review.removed = gone.into_iter().cloned().collect();
    let changed: HashSet<&str> = review
        .changes
        .iter()
        .map(|change| change.name.as_str())
        .collect();
    // The whole list is kept for the next approval.
    review.agents.iter_mut().for_each(|agent| {
        agent.is_known = !changed.contains(snapshot::agent_key(&workspace, agent).as_str())
    });
    review.baseline = baseline;
    weigh_changes(review);
}

fn change(name: &str, old: Option<&FileState>, new: Option<&FileState>) -> Option<Change> {
    let kind = match (old, new) {
        (Some(old), Some(new)) if old.sha256 == new.sha256 => return None,
        (Some(_), Some(_)) => "changed",
        (None, _) => "added",
        (_, None) => "removed",
    };
    let abilities = |state: Option<&FileState>, harness: &str| {
        let names = state
            .and_then(|state| state.can.get(harness))
            .into_iter()
            .flatten()
            .map(String::as_str);
        Abilities::try_from(names.collect::<Vec<_>>()).unwrap_or_default()
    };
    let gains = crate::harness::ALL.iter().map(|&harness| {
        (
            harness,
            abilities(new, harness.id).without(abilities(old, harness.id)),
        )
    });
    let [old_text, new_text] =
        [old, new].map(|state| state.map_or(Some(""), |state| state.text.as_deref()));
    Some(Change {
        name: name.to_owned(),
        kind,
        weight: None,
        lost_guards: old
            .iter()
            .flat_map(|old| &old.guards)
            .filter(|rule| new.is_none_or(|new| !new.guards.contains(*rule)))
            .cloned()
            .collect(),
        gains: gains
            .filter(|(_, gained)| *gained != Abilities::NONE)
            .collect(),
        diff: old_text
            .zip(new_text)
            .map(|(old, new)| compare::diff(old, new)),
    })
}

/// An approval covers content, so an edit that raises no finding of its own is still reported.
fn weigh_changes(review: &mut Review) {
    let workspace = &review.workspace;
    let keys = |findings: &[Finding]| -> HashSet<String> {
        let serious = findings
            .iter()
            .filter(|finding| finding.severity == Severity::High);
        let paths = serious.flat_map(|finding| {
            finding
                .path
                .iter()
                .chain(finding.scripts().iter().map(|script| &script.path))
        });
        paths.map(|path| snapshot::key(workspace, path)).collect()
    };
    let (reported, approved) = (keys(&review.findings), keys(&review.known));
    let is_approval = matches!(review.baseline, Baseline::Approval { .. });
    // Nobody vouched for a revision, so a change from it counts for less.
    let serious = if is_approval {
        Severity::High
    } else {
        Severity::Medium
    };
    for change in &mut review.changes {
        let is_approved = || {
            Path::new(&change.name)
                .ancestors()
                .any(|path| approved.contains(&*path.to_string_lossy()))
        };
        let (severity, why) = if !change.lost_guards.is_empty() {
            (Severity::High, "a permission rule is gone")
        } else if reported.contains(&change.name) {
            change.weight = Some((Severity::High, "a new finding rests on it"));
            continue;
        } else if change.kind == "changed" && !change.gains.is_empty() {
            (serious, "its agent can do more")
        } else if change.kind != "removed" && is_approved() {
            (serious, "an earlier high finding rests on it")
        } else if !is_approval || change.kind == "removed" {
            continue;
        } else {
            (CONTENT_CHANGED.severity, "you have not approved this text")
        };
        change.weight = Some((severity, why));
        let path: Arc<Path> = workspace.root.join(&change.name).into();
        let impact = |(harness, _): &(&'static Harness, _)| {
            let gained = change
                .gains
                .iter()
                .find(|(known, _)| known == harness)
                .map(|(_, gained)| format!("can now {gained}"));
            Impact {
                harness,
                consequence: gained.unwrap_or_default().into(),
                gate: TrustRequirement::Unknown,
            }
        };
        review.findings.push(Finding {
            rule: &CONTENT_CHANGED,
            severity,
            file: workspace
                .files
                .text(&path)
                .filter(|_| change.diff.is_some()),
            path: Some(path),
            position: None,
            message: format!("{}: {why}", change.kind).into(),
            impacts: review.trust.iter().map(impact).collect(),
            fix: "".into(),
            evidence: None,
        });
    }
    review
        .findings
        .sort_by_key(|finding| (std::cmp::Reverse(finding.severity), finding.rule.rank()));
}
