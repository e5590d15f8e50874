//! What a review saw, in a form that can be stored and compared.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Review, fingerprint, format_1};
use crate::agent::Abilities;
use crate::base::{hash, parallel};
use crate::fs::{Kind, ShowAs};
use crate::harness::Program;
use crate::lint::{Finding, Read};
use crate::reach::PROGRAMS;
use crate::text::SafeText;
use crate::workspace::Workspace;

/// The files and findings of one review.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Snapshot {
    /// Each harness has a part of its own, so that approving for one changes nothing for another.
    pub harnesses: BTreeMap<String, HarnessState>,
    /// The masked text of each file that may be shown, by the file's hash. Diffs are made from it.
    pub texts: BTreeMap<String, Arc<str>>,
    /// The files that it was made from. Their texts are masked only when a diff or a record needs them.
    #[serde(skip)]
    source: Option<Workspace>,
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
    /// The names of those agents.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub agents: BTreeSet<String>,
    /// Its rules, hooks and settings that guard.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub guards: BTreeSet<String>,
    /// Its run bit, if a command can reach it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub is_executable: Option<bool>,
    /// Whether only a harness that is started in a subfolder reads it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_in_subfolder: bool,
    /// Whether it is some data beside a script, whose text is neither shown nor kept.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_opaque: bool,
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
        self.sha256 == other.sha256 && !self.differs_in_run_bit(other)
    }

    /// Whether a command can reach both, and only one can be run.
    pub(super) fn differs_in_run_bit(&self, other: &Self) -> bool {
        matches!((self.is_executable, other.is_executable), (Some(a), Some(b)) if a != b)
    }
}

impl Snapshot {
    /// All that a review saw, whether or not its baseline covers it.
    pub(super) fn of(review: &Review) -> Self {
        let mut snapshot = Self {
            source: Some(review.workspace.clone()),
            ..Self::default()
        };
        for program in &review.programs {
            snapshot.part(program.id);
        }
        snapshot.add_files(review);
        snapshot.add_submodules(review);
        snapshot.add_guards(review);
        snapshot.add_agents(review);
        snapshot.add_findings(review);
        snapshot
    }

    /// The last time that any of `programs` was approved.
    pub(super) fn approved_at(&self, programs: &[Program]) -> Option<&str> {
        let parts = programs
            .iter()
            .filter_map(|program| self.harnesses.get(program.id));
        // The times are written from the year down, so the greatest text is the latest.
        parts.filter_map(|part| part.approved_at.as_deref()).max()
    }

    /// The masked text of a file, unless it is never shown.
    pub(super) fn text_of(&self, name: &str, file: &FileState) -> Option<Arc<str>> {
        if let Some(text) = self.texts.get(file.sha256.as_ref()?) {
            return Some(text.clone());
        }
        let workspace = self.source.as_ref().filter(|_| !file.is_opaque)?;
        // A record holds no more of a file than the screen would show.
        let shown = workspace
            .files
            .text(&workspace.root.join(name))?
            .show(ShowAs::Text)
            .ok()?;
        (!shown.is_binary()).then(|| shown.masked().into())
    }

    /// Takes in the text of every file, so that it can be stored.
    pub(super) fn keep_texts(&mut self) {
        let by_name: BTreeMap<&String, &FileState> = self
            .harnesses
            .values()
            .flat_map(|part| &part.files)
            .collect();
        let files: Vec<_> = by_name.into_iter().collect();
        let texts = parallel::map(&files, parallel::MANY_FILES, |(name, file)| {
            file.sha256.clone().zip(self.text_of(name, file))
        });
        self.texts.extend(texts.into_iter().flatten());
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
        let states = parallel::map(&review.files, parallel::MANY_FILES, |read| {
            state_of(workspace, read)
        });
        for (read, state) in review.files.iter().zip(states) {
            let name = fingerprint::name_of(workspace, &read.dir_entry.path);
            for (program, _) in &read.readers {
                self.part(program.id)
                    .files
                    .insert(name.clone(), state.clone());
            }
        }
    }

    /// A submodule stands among the files, with its commit for a hash.
    fn add_submodules(&mut self, review: &Review) {
        for submodule in &review.submodules {
            let name = fingerprint::name_of(&review.workspace, &submodule.path);
            let text = format!("Submodule at commit {}\n", submodule.id);
            self.texts.insert(submodule.id.clone(), text.into());
            let state = FileState {
                sha256: Some(submodule.id.clone()),
                ..FileState::default()
            };
            for part in self.harnesses.values_mut() {
                if part
                    .files
                    .keys()
                    .any(|file| Path::new(file).starts_with(&name))
                {
                    part.files.insert(name.clone(), state.clone());
                }
            }
        }
    }

    fn add_guards(&mut self, review: &Review) {
        for (program, guard) in &review.guards {
            let name = fingerprint::name_of(&review.workspace, &guard.path);
            let file = self.part(program.id).files.entry(name).or_default();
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
                file.agents.insert(agent.name.to_string());
                file.guards.extend(agent.guards.iter().cloned());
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

fn state_of(workspace: &Workspace, read: &Read) -> FileState {
    let dir_entry = &read.dir_entry;
    let mut state = FileState {
        is_in_subfolder: read.subfolder.is_some(),
        ..FileState::default()
    };
    if read.ring.is_some() {
        state.is_executable = Some(matches!(
            dir_entry.kind,
            Kind::File {
                is_executable: true,
                ..
            }
        ));
    }
    if read.is_only_watched() {
        state.sha256 = Some(fingerprint::of_watched_file(workspace, dir_entry));
        state.is_opaque = PROGRAMS.language_of(&dir_entry.path).is_none();
    } else {
        state.sha256 = fingerprint::of_file(workspace, dir_entry);
    }
    state
}

/// `path: message: first value`, masked.
fn describe(workspace: &Workspace, finding: &Finding) -> String {
    let mut parts = Vec::new();
    if let Some(path) = &finding.path {
        parts.push(fingerprint::name_of(workspace, path));
    }
    parts.push(finding.cause.message.to_string());
    if let Some(value) = finding.values().first() {
        parts.push(value.to_string());
    }
    SafeText::of(&parts.join(": ")).to_string()
}
