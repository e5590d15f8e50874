//! Which folders Copilot CLI trusts. A record covers its folder and everything below it.

use std::path::{Path, PathBuf};

use crate::agent::{Trust, TrustState};
use crate::format::Node;
use crate::workspace::Workspace;

/// The records in the user's `config.json`, and the trust that one session can have without any.
pub(super) struct TrustedFolders {
    pub of_workspace: Trust,
    /// The folders that predictions take as recorded, with links resolved.
    records: Vec<PathBuf>,
    is_session_trusted: bool,
}

impl TrustedFolders {
    /// `store` is the tree of `config.json`, or null.
    pub(super) fn read(workspace: &Workspace, store: &Node) -> Self {
        let list = store.get("trustedFolders").or(store.get("trusted_folders"));
        let written = list.into_iter().flat_map(Node::texts).map(Path::new);
        let mut records: Vec<PathBuf> = written
            .filter(|folder| folder.is_absolute())
            .filter_map(|folder| workspace.files.real_path(folder))
            .collect();
        let allows_all = workspace.environment.text("COPILOT_ALLOW_ALL") == Some("true");

        let record = records
            .iter()
            .find(|folder| workspace.root.starts_with(folder));
        let (stored, reason) = match record {
            Some(folder) => (
                TrustState::Trusted,
                format!("`trustedFolders` lists {}", folder.display()),
            ),
            None if allows_all => (
                TrustState::Trusted,
                "COPILOT_ALLOW_ALL trusts it for one session, which leaves out the hooks of definitions".to_owned(),
            ),
            None => (
                TrustState::Untrusted,
                "`trustedFolders` lists neither this folder nor one above it".to_owned(),
            ),
        };
        match workspace.trust {
            Some(true) => records.push(workspace.root.clone()),
            Some(false) => records.clear(),
            None => {}
        }
        Self {
            of_workspace: Trust {
                stored,
                reason,
                what_if: workspace.trust,
            },
            records,
            is_session_trusted: allows_all && workspace.trust != Some(false),
        }
    }

    /// Whether a stored record covers `path`, as the hooks of a definition need.
    pub(super) fn has_record_for(&self, path: &Path) -> bool {
        self.records.iter().any(|folder| path.starts_with(folder))
    }

    /// Whether `path` is trusted, by a record or for one session.
    pub(super) fn covers(&self, path: &Path) -> bool {
        self.is_session_trusted || self.has_record_for(path)
    }
}
