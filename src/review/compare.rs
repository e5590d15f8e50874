//! Narrows a review to what differs from a baseline.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use super::snapshot::{FileState, HarnessState, Snapshot};
use super::{Change, ChangeKind, Review, fingerprint, weigh};
use crate::agent::Abilities;
use crate::fs::Revision;
use crate::harness::{Harness, Program};
use crate::lint::Finding;
use crate::workspace::Workspace;

/// Two snapshots of one workspace. Only the harnesses in `now` are compared.
struct Comparison<'a> {
    workspace: &'a Workspace,
    harnesses: Vec<&'static Harness>,
    programs: Vec<Program>,
    /// What each agent could do in each harness, so that renaming its file hides no gain.
    earlier_agents: HashMap<(&'a str, &'a str), Abilities>,
    earlier: &'a Snapshot,
    now: &'a Snapshot,
}

/// Moves the findings that `earlier` covers to `review.known`, and lists the files that differ.
///
/// `revision` is what `earlier` was made from, unless that is an approval.
pub(super) fn narrow(review: &mut Review, earlier: &Snapshot, revision: Option<&Revision>) {
    let now = Snapshot::of(review);
    let workspace = review.workspace.clone();
    let comparison = Comparison {
        workspace: &workspace,
        harnesses: review.trust.iter().map(|(harness, _)| *harness).collect(),
        programs: review.programs.clone(),
        earlier_agents: agents_in(earlier),
        earlier,
        now: &now,
    };

    for mut finding in std::mem::take(&mut review.findings) {
        if comparison.is_known(&finding) {
            review.known.push(finding);
        } else {
            finding.is_newly_examined = comparison.is_newly_examined(&finding);
            review.findings.push(finding);
        }
    }
    review.changes = comparison.changes();
    review.removed = comparison.removed_findings();

    let changed: HashSet<&str> = review
        .changes
        .iter()
        .map(|change| change.name.as_str())
        .collect();
    for agent in &mut review.agents {
        agent.is_known = !changed.contains(agent.file_name(&workspace).as_str());
    }
    weigh::weigh_changes(review, revision);
}

fn agents_in(snapshot: &Snapshot) -> HashMap<(&str, &str), Abilities> {
    let mut agents = HashMap::new();
    for (harness, part) in &snapshot.harnesses {
        for file in part.files.values() {
            agents.extend(
                file.agents
                    .iter()
                    .map(|name| ((harness.as_str(), name.as_str()), file.can)),
            );
        }
    }
    agents
}

impl Comparison<'_> {
    /// The earlier state of each harness that both snapshots have.
    fn earlier_parts(&self) -> impl Iterator<Item = (&str, &HarnessState)> {
        let parts = self.earlier.harnesses.iter();
        parts
            .filter(|(harness, _)| self.now.harnesses.contains_key(*harness))
            .map(|(harness, part)| (harness.as_str(), part))
    }

    /// The earlier states of the harnesses that a finding affects.
    ///
    /// A harness that the baseline never considered has no say. Otherwise each new harness in
    /// muster would void the approval of everything that it shares with an older one.
    fn judges(&self, finding: &Finding) -> Vec<(&str, &HarnessState)> {
        let affected = finding.harnesses();
        self.earlier_parts()
            .filter(|(harness, _)| affected.contains(harness))
            .collect()
    }

    fn is_known(&self, finding: &Finding) -> bool {
        let key = fingerprint::of_finding(self.workspace, finding);
        let judges = self.judges(finding);
        !judges.is_empty()
            && judges.iter().all(|(harness, earlier)| {
                // What could not be read is in no snapshot, and so is never known.
                let Some(now) = self.now.harnesses[*harness].findings.get(&key) else {
                    return false;
                };
                match &earlier.format_1 {
                    Some(old) => old.covers(self.workspace, &earlier.files, finding),
                    None => earlier
                        .findings
                        .get(&key)
                        .is_some_and(|old| old.rests_on == now.rests_on),
                }
            })
    }

    /// Whether a finding that is not known comes from muster's looking further, and from no edit.
    fn is_newly_examined(&self, finding: &Finding) -> bool {
        self.judges(finding).iter().all(|(_, earlier)| {
            let old = earlier.format_1.as_ref();
            old.is_some_and(|old| old.has_same_files(self.workspace, &earlier.files, finding))
        })
    }

    fn removed_findings(&self) -> Vec<String> {
        let mut descriptions = BTreeSet::new();
        for (_, earlier) in self.earlier_parts() {
            for (key, finding) in &earlier.findings {
                if !self
                    .now
                    .harnesses
                    .values()
                    .any(|now| now.findings.contains_key(key))
                {
                    descriptions.insert(finding.description.clone());
                }
            }
        }
        descriptions.into_iter().collect()
    }

    fn changes(&self) -> Vec<Change> {
        let mut names = BTreeSet::new();
        for now in self.now.harnesses.values() {
            names.extend(now.files.keys());
        }
        for (_, earlier) in self.earlier_parts() {
            names.extend(earlier.files.keys());
        }
        names
            .into_iter()
            .filter_map(|name| self.change(name))
            .collect()
    }

    fn change(&self, name: &str) -> Option<Change> {
        let new = self
            .now
            .harnesses
            .values()
            .find_map(|now| now.files.get(name));
        // Harnesses may have been approved at different times. One that differs is enough.
        let olds: Vec<&FileState> = self
            .earlier_parts()
            .filter_map(|(_, part)| part.files.get(name))
            .collect();
        let old = olds
            .iter()
            .copied()
            .find(|old| new.is_none_or(|new| !new.is_same_file(old)));

        let kind = match (old, new) {
            (Some(_), Some(_)) => ChangeKind::Changed,
            (Some(_), None) if self.may_be_for_another_harness(name) => return None,
            (Some(_), None) => ChangeKind::Removed,
            (None, _) if !olds.is_empty() => return None,
            (None, _) if self.was_out_of_sight(name) => ChangeKind::NewlyExamined,
            (None, _) => ChangeKind::Added,
        };
        // An agent that is gone needs no guard.
        let was_an_agent = olds.iter().any(|old| !old.agents.is_empty());
        let lost_guards = if kind == ChangeKind::Removed && was_an_agent {
            Vec::new()
        } else {
            self.lost_guards(name)
        };
        Some(Change {
            name: name.to_owned(),
            kind,
            weight: None,
            is_run: false,
            has_own_finding: false,
            new_run_bit: new
                .filter(|new| old.is_some_and(|old| old.differs_in_run_bit(new)))
                .and_then(|new| new.is_executable),
            lost_guards,
            gains: self.gains(name),
            was_run: old.is_some_and(|old| old.is_executable.is_some()),
            is_in_subfolder: new.or(old).is_some_and(|file| file.is_in_subfolder),
            readers: self.readers(name),
            texts: text_in(self.earlier, name, old).zip(text_in(self.now, name, new)),
        })
    }

    fn readers(&self, name: &str) -> Vec<Program> {
        let mut readers = self.programs.clone();
        readers.retain(|program| {
            file_in(self.now, program.id, name)
                .or(file_in(self.earlier, program.id, name))
                .is_some()
        });
        readers
    }

    /// Format 1 does not say which harness reads a file, so only one that is gone counts as removed.
    fn may_be_for_another_harness(&self, name: &str) -> bool {
        let mut holders = self
            .earlier_parts()
            .filter(|(_, part)| part.files.contains_key(name));
        holders.all(|(_, part)| part.format_1.is_some())
            && self.workspace.files.exists(&self.workspace.root.join(name))
    }

    /// Whether the baseline could have missed a file that it does not list.
    fn was_out_of_sight(&self, name: &str) -> bool {
        let dir_entry = self.workspace.files.find(&self.workspace.root.join(name));
        self.earlier_parts()
            .filter(|(harness, _)| self.now.harnesses[*harness].files.contains_key(name))
            .all(|(_, earlier)| match (&earlier.format_1, &dir_entry) {
                (Some(old), Some(dir_entry)) => old.is_older_than_record(dir_entry),
                _ => false,
            })
    }

    /// A guard is lost if one harness no longer runs it, even where another still does.
    fn lost_guards(&self, name: &str) -> Vec<String> {
        let mut lost = BTreeSet::new();
        for (harness, earlier) in self.earlier_parts() {
            let kept = file_in(self.now, harness, name).map(|file| &file.guards);
            let before = earlier
                .files
                .get(name)
                .into_iter()
                .flat_map(|file| &file.guards);
            lost.extend(before.filter(|guard| !kept.is_some_and(|kept| kept.contains(*guard))));
        }
        lost.into_iter().cloned().collect()
    }

    fn gains(&self, name: &str) -> Vec<(&'static Harness, Abilities)> {
        let mut gains = Vec::new();
        for &harness in &self.harnesses {
            let Some(now) = file_in(self.now, harness.id, name) else {
                continue;
            };
            let by_name = now
                .agents
                .iter()
                .find_map(|agent| self.earlier_agents.get(&(harness.id, agent.as_str())));
            let by_file = file_in(self.earlier, harness.id, name).map(|file| &file.can);
            // An agent that is new has gained nothing.
            let Some(&before) = by_file.or(by_name) else {
                continue;
            };
            let gained = now.can - before;
            if !gained.is_empty() {
                gains.push((harness, gained));
            }
        }
        gains
    }
}

fn file_in<'a>(snapshot: &'a Snapshot, program: &str, name: &str) -> Option<&'a FileState> {
    snapshot.harnesses.get(program)?.files.get(name)
}

/// A file that is absent has an empty text. `None` is a text that may not be shown.
fn text_in(snapshot: &Snapshot, name: &str, file: Option<&FileState>) -> Option<Arc<str>> {
    match file {
        Some(file) => snapshot.text_of(name, file),
        None => Some("".into()),
    }
}
