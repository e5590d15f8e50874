//! What a review saw, in a form that can be stored and compared.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Review, fingerprint, format_1};
use crate::agent::Abilities;
use crate::base::{hash, parallel};
use crate::fs::{DirEntry, ShowAs};
use crate::harness::Harness;
use crate::lint::Finding;
use crate::text::SafeText;
use crate::workspace::Workspace;

/// The files and findings of one review.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Snapshot {
    /// Each harness has a part of its own, so that approving for one changes nothing for another.
    pub harnesses: BTreeMap<String, HarnessState>,
    /// The masked text of each file that may be shown, by the file's hash. Diffs are made from it.
    pub texts: BTreeMap<String, Arc<str>>,
}

/// What one harness takes from a workspace.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct HarnessState {
    /// `None` in a snapshot that was not approved.
    pub approved_at: Option<String>,
    /// By path from the workspace.
    pub files: BTreeMap<String, FileState>,
    /// By the hash of the finding's stable key.
    pub findings: BTreeMap<String, FindingState>,
    /// What stands in for `findings` in an approval that was recorded in format 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub format_1: Option<format_1::Findings>,
}

/// One file as one harness takes it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct FileState {
    /// `None` if the content could not be read.
    pub sha256: Option<String>,
    /// What the agents in it can do.
    #[serde(default, skip_serializing_if = "Abilities::is_empty")]
    pub can: Abilities,
    /// Its rules that deny or ask.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub guards: BTreeSet<String>,
}

/// One finding.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct FindingState {
    /// What a report says of it once it is gone. It plays no part in recognising it.
    pub description: String,
    /// See [`fingerprint::rests_on`].
    pub rests_on: String,
}

impl FileState {
    /// Whether both are the same content.
    pub(super) fn is_same_file(&self, other: &Self) -> bool {
        self.sha256 == other.sha256
    }
}

impl Snapshot {
    /// All that a review saw, whether or not its baseline covers it.
    pub(super) fn of(review: &Review) -> Self {
        let mut snapshot = Self::default();
        for (harness, _) in &review.trust {
            snapshot.part(harness.id);
        }
        snapshot.add_files(review);
        snapshot.add_guards(review);
        snapshot.add_agents(review);
        snapshot.add_findings(review);
        snapshot
    }

    /// The last time that any of `harnesses` was approved.
    pub(super) fn approved_at(&self, harnesses: &[&Harness]) -> Option<&str> {
        let parts = harnesses
            .iter()
            .filter_map(|harness| self.harnesses.get(harness.id));
        // The times are written from the year down, so the greatest text is the latest.
        parts.filter_map(|part| part.approved_at.as_deref()).max()
    }

    /// The masked text of a file, unless it is never shown.
    pub(super) fn text_of(&self, file: &FileState) -> Option<&Arc<str>> {
        self.texts.get(file.sha256.as_ref()?)
    }

    /// Takes over the harnesses of `newer`, and keeps the others as they are.
    pub(super) fn update(&mut self, newer: Self) {
        self.harnesses.extend(newer.harnesses);
        self.texts.extend(newer.texts);

        let files = self.harnesses.values().flat_map(|part| part.files.values());
        let in_use: HashSet<&String> = files.filter_map(|file| file.sha256.as_ref()).collect();
        self.texts.retain(|sha256, _| in_use.contains(sha256));
    }

    fn part(&mut self, harness: &str) -> &mut HarnessState {
        self.harnesses.entry(harness.to_owned()).or_default()
    }

    fn add_files(&mut self, review: &Review) {
        let workspace = &review.workspace;
        let contents = parallel::map(&review.files, parallel::MANY_FILES, |read| {
            (
                fingerprint::of_file(workspace, &read.dir_entry),
                shown_text(workspace, &read.dir_entry),
            )
        });

        for (read, (sha256, text)) in review.files.iter().zip(contents) {
            if let (Some(sha256), Some(text)) = (&sha256, text) {
                self.texts.insert(sha256.clone(), text);
            }
            let name = fingerprint::name_of(workspace, &read.dir_entry.path);
            let state = FileState {
                sha256,
                ..FileState::default()
            };
            for (harness, _) in &read.readers {
                self.part(harness.id)
                    .files
                    .insert(name.clone(), state.clone());
            }
        }
    }

    fn add_guards(&mut self, review: &Review) {
        for (harness, guard) in &review.guards {
            let name = fingerprint::name_of(&review.workspace, &guard.path);
            let file = self.part(harness.id).files.entry(name).or_default();
            file.guards.insert(guard.rule.to_string());
        }
    }

    fn add_agents(&mut self, review: &Review) {
        for agent in &review.agents {
            let mut stand_in = FileState::default();
            if let Some(text) = &agent.text {
                let sha256 = hash::sha256(text);
                self.texts.insert(sha256.clone(), text.as_str().into());
                stand_in.sha256 = Some(sha256);
            }

            let name = agent.file_name(&review.workspace);
            for (harness, abilities) in &agent.abilities {
                let file = self
                    .part(harness.id)
                    .files
                    .entry(name.clone())
                    .or_insert_with(|| stand_in.clone());
                file.can |= *abilities;
            }
        }
    }

    fn add_findings(&mut self, review: &Review) {
        let workspace = &review.workspace;
        let findings: Vec<&Finding> = review.lasting_findings().collect();
        let states = parallel::map(&findings, parallel::MANY_FILES, |finding| {
            let state = FindingState {
                rests_on: fingerprint::rests_on(workspace, finding)?,
                description: describe(workspace, finding),
            };
            Some((fingerprint::of_finding(workspace, finding), state))
        });

        for (finding, state) in findings.iter().zip(states) {
            let Some((key, state)) = state else {
                continue;
            };
            for harness in finding.harnesses() {
                self.part(harness)
                    .findings
                    .insert(key.clone(), state.clone());
            }
        }
    }
}

/// A record holds no more of a file than the screen would show.
fn shown_text(workspace: &Workspace, dir_entry: &DirEntry) -> Option<Arc<str>> {
    let file = workspace
        .files
        .read(dir_entry)
        .ok()?
        .show(ShowAs::Text)
        .ok()?;
    if file.is_binary() {
        return None;
    }
    Some(file.masked().into())
}

/// `path: message: first value`, masked.
fn describe(workspace: &Workspace, finding: &Finding) -> String {
    let mut parts = Vec::new();
    if let Some(path) = &finding.path {
        parts.push(fingerprint::name_of(workspace, path));
    }
    parts.push(finding.message.to_string());
    if let Some(value) = finding.values().first() {
        parts.push(value.to_string());
    }
    SafeText::of(&parts.join(": ")).to_string()
}
