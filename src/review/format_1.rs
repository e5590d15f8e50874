//! Approval records in format 1.
//!
//! That format knew a finding by a hash of its wording, which has changed since. What it does hold
//! is the hash of each file, and a line that describes each finding. A finding therefore stays
//! approved while its files are unchanged, if one of those lines is about it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::fingerprint;
use super::snapshot::{FileState, HarnessState, Snapshot};
use crate::agent::Abilities;
use crate::fs::{DirEntry, Kind};
use crate::lint::Finding;
use crate::text::SafeText;
use crate::workspace::Workspace;

/// A whole record.
#[derive(Deserialize)]
pub(super) struct Record {
    pub workspace: String,
    pub approved_at: String,
    harnesses: Vec<String>,
    files: BTreeMap<String, RecordedFile>,
    /// Lines of the form `path: message: first value`, by a hash that is of no use any more.
    findings: BTreeMap<String, String>,
}

#[derive(Deserialize)]
struct RecordedFile {
    sha256: Option<String>,
    text: Option<Arc<str>>,
    #[serde(default)]
    can: BTreeMap<String, Abilities>,
    #[serde(default)]
    guards: BTreeSet<String>,
}

/// What is known of the findings that a record in format 1 approved.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Findings {
    lines: BTreeSet<String>,
    /// When the record was written.
    recorded_at: SystemTime,
}

impl Record {
    /// The same approval in today's form. The record does not say which harness reads which file,
    /// so each harness gets them all.
    pub(super) fn to_snapshot(&self, recorded_at: SystemTime) -> Snapshot {
        let mut snapshot = Snapshot::default();
        for file in self.files.values() {
            if let (Some(sha256), Some(text)) = (&file.sha256, &file.text) {
                snapshot.texts.insert(sha256.clone(), text.clone());
            }
        }

        let findings = Findings {
            lines: self.findings.values().cloned().collect(),
            recorded_at,
        };
        for harness in &self.harnesses {
            let mut part = HarnessState {
                approved_at: Some(self.approved_at.clone()),
                format_1: Some(findings.clone()),
                ..HarnessState::default()
            };
            for (name, file) in &self.files {
                let state = FileState {
                    sha256: file.sha256.clone(),
                    can: file.can.get(harness).copied().unwrap_or_default(),
                    guards: file.guards.clone(),
                    ..FileState::default()
                };
                part.files.insert(name.clone(), state);
            }
            snapshot.harnesses.insert(harness.clone(), part);
        }
        snapshot
    }
}

impl Findings {
    /// Whether the record, whose files are `files`, approved a finding.
    pub(super) fn covers(
        &self,
        workspace: &Workspace,
        files: &BTreeMap<String, FileState>,
        finding: &Finding,
    ) -> bool {
        self.has_line_for(workspace, finding) && self.has_same_files(workspace, files, finding)
    }

    /// Whether all the files of a finding are as they were when the record was written.
    pub(super) fn has_same_files(
        &self,
        workspace: &Workspace,
        files: &BTreeMap<String, FileState>,
        finding: &Finding,
    ) -> bool {
        let own_file = finding
            .path
            .as_ref()
            .and_then(|path| workspace.files.find(path));
        own_file.iter().chain(finding.scripts()).all(|dir_entry| {
            match files.get(&fingerprint::name_of(workspace, &dir_entry.path)) {
                Some(recorded) => {
                    recorded.sha256.is_some()
                        && recorded.sha256 == fingerprint::of_file(workspace, dir_entry)
                }
                None => self.is_older_than_record(dir_entry),
            }
        })
    }

    /// Whether a file that the record does not list was there, as it is now, when it was written.
    pub(super) fn is_older_than_record(&self, dir_entry: &DirEntry) -> bool {
        match dir_entry.kind {
            Kind::File {
                changed: Some(changed),
                ..
            } => changed <= self.recorded_at,
            _ => false,
        }
    }

    fn has_line_for(&self, workspace: &Workspace, finding: &Finding) -> bool {
        let start = match &finding.path {
            Some(path) => {
                SafeText::of(&format!("{}: ", fingerprint::name_of(workspace, path))).to_string()
            }
            None => String::new(),
        };
        let end = finding
            .values()
            .first()
            .map(|value| format!(": {value}"))
            .unwrap_or_default();
        let mut about_file = self
            .lines
            .range(start.clone()..)
            .take_while(|line| line.starts_with(&start));
        about_file.any(|line| ends_alike(line, &end))
    }
}

/// Whether `line` ends with `end`, where a star in either stands for a masked byte.
///
/// More is masked today than when the line was written, and a mask is as long as what it covers.
fn ends_alike(line: &str, end: &str) -> bool {
    let mut pairs = line.bytes().rev().zip(end.bytes().rev());
    line.len() >= end.len() && pairs.all(|(a, b)| a == b || a == b'*' || b == b'*')
}
