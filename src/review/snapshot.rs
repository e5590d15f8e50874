//! What a review saw, in a form that can be stored and compared.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{AddedAgent, Review};
use crate::base::parallel;
use crate::fs::{DirEntry, ReadError, sha256};
use crate::lint::{self, Finding};
use crate::workspace::Workspace;

#[derive(Serialize, Deserialize)]
pub struct Snapshot {
    pub harnesses: Vec<String>,
    /// By path from the workspace.
    pub files: BTreeMap<String, FileState>,
    /// A fingerprint for each finding and harness, with a line that describes it.
    pub findings: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize, Default, Clone)]
pub struct FileState {
    /// Of the content and of where links lead. Absent when the content could not be read.
    pub sha256: Option<String>,
    /// With secrets masked. Absent for text that is never shown.
    pub text: Option<String>,
    /// What the agent in it can do, by harness.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub can: BTreeMap<String, Vec<String>>,
    /// Its deny and ask rules.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub guards: BTreeSet<String>,
}

pub fn key(workspace: &Workspace, path: &Path) -> String {
    let inside = path.strip_prefix(&workspace.root).unwrap_or(path);
    // Two names that are not UTF-8 could otherwise share a key.
    inside
        .to_str()
        .map_or_else(|| format!("{inside:?}"), str::to_owned)
}

pub fn agent_key(workspace: &Workspace, agent: &AddedAgent) -> String {
    agent.path.as_ref().map_or_else(
        || format!("remote agent {}", agent.name),
        |path| key(workspace, path),
    )
}

fn digest(workspace: &Workspace, found: &DirEntry) -> Option<String> {
    let content = match workspace.files.read(found) {
        Ok(file) => sha256(file.bytes()),
        Err(ReadError::Folder | ReadError::Dangling) => String::new(),
        Err(_) => return None,
    };
    let target = found.outside.clone().or_else(|| {
        found
            .is_link
            .then(|| workspace.files.real_path(&found.path))?
    });
    Some(target.map_or(content.clone(), |target| {
        sha256(format!("{content} {}", key(workspace, &target)))
    }))
}

/// One fingerprint for each harness that a finding names, or `None` if it rests on content that could not be read.
///
/// Line numbers are no part of it, so that an edit elsewhere in a file does not make it new.
pub fn fingerprints(workspace: &Workspace, finding: &Finding) -> Option<Vec<String>> {
    let mut parts = vec![
        finding.rule.id.to_owned(),
        finding
            .path
            .as_ref()
            .map(|path| key(workspace, path))
            .unwrap_or_default(),
    ];
    parts.extend(
        finding
            .values()
            .iter()
            .map(|value| value.raw().to_owned())
            .chain([finding.message.to_string()]),
    );
    if let Some((file, position)) = finding
        .file
        .as_ref()
        .zip(finding.position)
        .filter(|_| finding.rule.points_at_text())
    {
        parts.extend(
            file.raw()[file.line_start(position.line)..]
                .lines()
                .next()
                .map(sha256),
        );
    }
    // A private file is in no revision. A change to it is reported for the file itself.
    for script in finding
        .scripts()
        .iter()
        .filter(|script| !crate::fs::is_private(&script.path))
    {
        parts.extend([key(workspace, &script.path), digest(workspace, script)?]);
    }
    let is_unchecked = std::ptr::eq(finding.rule, &lint::UNCHECKED);
    let found = finding
        .path
        .as_ref()
        .and_then(|path| workspace.files.find(path));
    if is_unchecked && !found.as_ref().is_some_and(|found| found.is_file()) {
        return None;
    }
    // Where the finding cannot show what it rests on, the whole content stands in.
    if let Some(found) = found.filter(|_| is_unchecked || finding.file.is_none()) {
        parts.push(digest(workspace, &found)?);
    }
    Some(
        finding
            .harnesses()
            .into_iter()
            .map(|harness| sha256(format!("{harness} {parts:?}")))
            .collect(),
    )
}

impl Snapshot {
    pub fn of(review: &Review) -> Self {
        let workspace = &review.workspace;
        let states = parallel::map(&review.files, parallel::MANY_FILES, |found| {
            let file = workspace.files.read(found).ok().filter(|file| {
                !file.outside && !crate::fs::is_private(&file.path) && !file.raw().contains('\0')
            });
            let state = FileState {
                sha256: digest(workspace, found),
                text: file.map(|file| file.masked().to_owned()),
                ..FileState::default()
            };
            (key(workspace, &found.path), state)
        });
        let mut files: BTreeMap<_, _> = states.into_iter().collect();
        for (path, rule) in &review.guards {
            files
                .entry(key(workspace, path))
                .or_default()
                .guards
                .insert(rule.to_string());
        }
        for agent in &review.agents {
            let given = || FileState {
                sha256: agent.text.as_ref().map(sha256),
                text: agent.text.clone(),
                ..FileState::default()
            };
            let names = |abilities: crate::agent::Abilities| {
                abilities.names().into_iter().map(str::to_owned).collect()
            };
            files
                .entry(agent_key(workspace, agent))
                .or_insert_with(given)
                .can = agent
                .abilities
                .iter()
                .map(|(harness, abilities)| (harness.id.to_owned(), names(*abilities)))
                .collect();
        }
        let lasting: Vec<_> = review
            .findings
            .iter()
            .chain(&review.known)
            .filter(|finding| finding.rule.id != lint::CONTENT_CHANGED.id)
            .collect();
        let findings = parallel::map(&lasting, parallel::MANY_FILES, |finding| {
            let place = finding
                .path
                .as_ref()
                .map(|path| format!("{}: ", key(workspace, path)))
                .unwrap_or_default();
            let line = finding
                .values()
                .iter()
                .take(1)
                .fold(format!("{place}{}", finding.message), |line, value| {
                    format!("{line}: {value}")
                });
            fingerprints(workspace, finding)
                .unwrap_or_default()
                .into_iter()
                .map(|fingerprint| (fingerprint, crate::text::SafeText::of(&line).to_string()))
                .collect::<Vec<_>>()
        });
        Self {
            harnesses: review
                .trust
                .iter()
                .map(|(harness, _)| harness.id.to_owned())
                .collect(),
            files,
            findings: findings.into_iter().flatten().collect(),
        }
    }
}
