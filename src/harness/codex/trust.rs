//! Which folders Codex trusts, from the `projects` table of the user's and the system's settings.

use std::path::{Path, PathBuf};

use super::folders;
use crate::agent::{Trust, TrustState};
use crate::format::Node;
use crate::workspace::Workspace;

/// What the store says of a folder. No record differs from one that says `untrusted`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Record {
    Trusted,
    Untrusted,
    Absent,
}

/// The store, with the folders whose records stand in for a folder that has none.
pub(super) struct Store<'a> {
    workspace: &'a Workspace,
    projects: &'a Node,
    fallbacks: Vec<PathBuf>,
}

impl<'a> Store<'a> {
    pub(super) fn new(workspace: &'a Workspace, projects: &'a Node, project_root: &Path) -> Self {
        let mut fallbacks = vec![project_root.to_owned()];
        if !projects.is_null() {
            fallbacks.extend(folders::main_checkout(workspace));
        }
        Self {
            workspace,
            projects,
            fallbacks,
        }
    }

    /// The record that predictions follow for `folder`, which `--trust` overrules.
    pub(super) fn record(&self, folder: &Path) -> Record {
        match self.workspace.trust {
            Some(true) => Record::Trusted,
            Some(false) => Record::Absent,
            None => self
                .stored(folder)
                .map_or(Record::Absent, |(_, record)| record),
        }
    }

    /// The trust in the workspace's own folder.
    pub(super) fn of_workspace(&self) -> Trust {
        let (stored, reason) = match self.stored(&self.workspace.root) {
            Some((folder, Record::Trusted)) => (
                TrustState::Trusted,
                format!("Codex's config.toml marks {} as trusted", self.name(folder)),
            ),
            Some((folder, _)) => (
                TrustState::Untrusted,
                format!(
                    "Codex's config.toml marks {} as untrusted",
                    self.name(folder)
                ),
            ),
            None => (
                TrustState::Untrusted,
                "Codex's config.toml has no record for this folder or its repository".to_owned(),
            ),
        };
        Trust {
            stored,
            reason,
            what_if: self.workspace.trust,
        }
    }

    fn name(&self, folder: &Path) -> String {
        if folder == self.workspace.root {
            return "this folder".to_owned();
        }
        self.workspace.short(folder)
    }

    /// The first record that covers `folder`, with the folder that it is for.
    ///
    /// Keys are compared as text, so a trailing slash or a link matches nothing.
    fn stored<'p>(&'p self, folder: &'p Path) -> Option<(&'p Path, Record)> {
        let fallbacks = self.fallbacks.iter().map(PathBuf::as_path);
        for candidate in std::iter::once(folder).chain(fallbacks) {
            let key = candidate.to_string_lossy();
            match self.projects.at(&[&key, "trust_level"]).text() {
                Some("trusted") => return Some((candidate, Record::Trusted)),
                Some("untrusted") => return Some((candidate, Record::Untrusted)),
                _ => {}
            }
        }
        None
    }
}
