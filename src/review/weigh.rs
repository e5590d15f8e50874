//! Decides how much each changed file matters, and raises `content-changed` for those that do.
//!
//! An approval covers content, so an edit that raises no finding of its own is still reported.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::change::Weight;
use super::{Baseline, Change, ChangeKind, Review, fingerprint};
use crate::agent::TrustRequirement;
use crate::fs::ShowAs;
use crate::lint::{Finding, Impact, Severity, rules};
use crate::text::Message;
use crate::workspace::Workspace;

/// What is known of a changed file besides the change itself.
#[derive(Clone, Copy, Default)]
struct Circumstances {
    /// The baseline is an approval. Nobody has vouched for a revision.
    is_approval: bool,
    /// A command runs the file.
    is_script: bool,
    /// A high finding that the baseline does not cover stands in the file, or runs it.
    has_new_finding: bool,
    /// A high finding that the baseline covers does so.
    has_known_finding: bool,
}

/// Gives each change its weight, and adds a finding for each that no other finding accounts for.
pub(super) fn weigh_changes(review: &mut Review) {
    let workspace = &review.workspace;
    let with_new_finding = files_of_high_findings(workspace, &review.findings);
    let with_known_finding = files_of_high_findings(workspace, &review.known);
    let scripts: HashSet<String> = review
        .files
        .iter()
        .filter(|read| read.is_script())
        .map(|read| fingerprint::name_of(workspace, &read.dir_entry.path))
        .collect();

    let mut changes = std::mem::take(&mut review.changes);
    let mut findings = Vec::new();
    for change in &mut changes {
        // A finding about a linked folder concerns every file under it.
        let mut folders = Path::new(&change.name).ancestors();
        let circumstances = Circumstances {
            is_approval: matches!(review.baseline, Baseline::Approval { .. }),
            is_script: scripts.contains(&change.name),
            has_new_finding: with_new_finding.contains(&change.name),
            has_known_finding: folders
                .any(|path| with_known_finding.contains(&*path.to_string_lossy())),
        };
        change.weight = weight_of(change, circumstances);

        let is_reported = circumstances.has_new_finding && change.lost_guards.is_empty();
        if let Some(weight) = change.weight
            && !is_reported
        {
            findings.push(finding_for(review, change, weight));
        }
    }

    review.changes = changes;
    review.findings.extend(findings);
    review
        .findings
        .sort_by_key(|finding| (Reverse(finding.severity), rules::rank(finding.rule)));
}

fn files_of_high_findings(workspace: &Workspace, findings: &[Finding]) -> HashSet<String> {
    let mut names = HashSet::new();
    for finding in findings
        .iter()
        .filter(|finding| finding.severity == Severity::High)
    {
        let scripts = finding.scripts().iter().map(|script| &script.path);
        for path in finding.path.iter().chain(scripts) {
            names.insert(fingerprint::name_of(workspace, path));
        }
    }
    names
}

fn weight_of(change: &Change, circumstances: Circumstances) -> Option<Weight> {
    let serious = if circumstances.is_approval {
        Severity::High
    } else {
        Severity::Medium
    };
    let (severity, reason) = match change.kind {
        _ if !change.lost_guards.is_empty() => {
            (Severity::High, "a rule that denied or asked is gone")
        }
        ChangeKind::Removed => return None,
        ChangeKind::NewlyExamined => (
            Severity::Low,
            "your approval was made without examining this file",
        ),
        ChangeKind::Changed if circumstances.is_script => (
            Severity::High,
            "a command runs this script, and it has changed",
        ),
        _ if circumstances.has_new_finding => {
            (Severity::High, "it has to do with a new high finding")
        }
        ChangeKind::Changed if !change.gains.is_empty() => {
            (serious, "its agent can do more than before")
        }
        _ if circumstances.has_known_finding => (
            serious,
            "it has to do with a high finding that you have seen",
        ),
        _ if circumstances.is_approval => (Severity::Medium, "you have not approved this text"),
        _ => return None,
    };
    Some(Weight { severity, reason })
}

fn finding_for(review: &Review, change: &Change, weight: Weight) -> Finding {
    let path: Arc<Path> = review.workspace.root.join(&change.name).into();
    let message = format!("{}: {}", change.kind.name(), weight.reason);
    let mut finding = Finding::of_file(&rules::content_changed::RULE, path.clone(), message);
    finding.severity = weight.severity;
    finding.is_newly_examined = change.kind == ChangeKind::NewlyExamined;
    finding.file = review
        .workspace
        .files
        .text(&path)
        .and_then(|file| file.show(ShowAs::Text).ok());

    for &(harness, _) in &review.trust {
        let consequence = match change.gains.iter().find(|(gainer, _)| *gainer == harness) {
            Some((_, gained)) => format!("its agent can now {gained}").into(),
            None => Message::default(),
        };
        finding.impacts.push(Impact {
            harness,
            consequence,
            requirement: TrustRequirement::Unknown,
        });
    }
    finding
}

#[cfg(test)]
mod tests {
    use super::*;
    use ChangeKind::{Added, Changed, NewlyExamined, Removed};
    use Severity::{High, Low, Medium};

    fn change(kind: ChangeKind) -> Change {
        Change {
            name: "a".to_owned(),
            kind,
            weight: None,
            lost_guards: Vec::new(),
            gains: Vec::new(),
            texts: None,
        }
    }

    #[test]
    fn a_change_weighs_by_what_the_file_does() {
        let revision = Circumstances::default();
        let approval = Circumstances {
            is_approval: true,
            ..revision
        };
        let unguarded = Change {
            lost_guards: vec!["deny Bash".to_owned()],
            ..change(Removed)
        };
        let cases = [
            (change(Changed), revision, None),
            (change(Changed), approval, Some(Medium)),
            (change(Added), approval, Some(Medium)),
            (change(Removed), approval, None),
            (change(NewlyExamined), approval, Some(Low)),
            (unguarded, revision, Some(High)),
            (
                change(Changed),
                Circumstances {
                    is_script: true,
                    ..revision
                },
                Some(High),
            ),
            (
                change(Changed),
                Circumstances {
                    has_known_finding: true,
                    ..revision
                },
                Some(Medium),
            ),
            (
                change(Changed),
                Circumstances {
                    has_known_finding: true,
                    ..approval
                },
                Some(High),
            ),
        ];
        for (index, (change, circumstances, expected)) in cases.into_iter().enumerate() {
            assert_eq!(
                weight_of(&change, circumstances).map(|weight| weight.severity),
                expected,
                "case {index}"
            );
        }
    }
}
