//! What trusting a workspace switches on, and what has changed since an approval or a git revision.

mod changes;
mod record;
mod snapshot;

pub use changes::Change;
pub use record::forget;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use crate::agent::{Abilities, Trust};
use crate::base::error::{Error, Result};
use crate::base::parallel;
use crate::catalog::{Catalog, Status};
use crate::fs::{DirEntry, Revision};
use crate::harness::Harness;
use crate::lint::{self, Finding};
use crate::text::{Message, Untrusted};
use crate::workspace::Workspace;
use snapshot::Snapshot;

const NEVER_EXAMINED: &[&str] = &[
    "what the instructions ask a model to do",
    "programs, packages and plugins from outside the workspace, and what MCP servers offer",
    "scripts that a command reaches by a computed name, instruction files in subfolders, and the rest of the source code",
];

pub struct Review {
    pub workspace: Workspace,
    pub trust: Vec<(&'static Harness, Trust)>,
    /// What the baseline does not cover.
    pub findings: Vec<Finding>,
    /// The findings that it does.
    pub known: Vec<Finding>,
    pub baseline: Baseline,
    pub changes: Vec<Change>,
    /// Capabilities in the baseline that are gone.
    pub removed: Vec<String>,
    pub agents: Vec<AddedAgent>,
    pub not_examined: Vec<Message>,
    files: Vec<Arc<DirEntry>>,
    guards: Vec<(Arc<Path>, Untrusted)>,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Baseline {
    None,
    Approval {
        at: String,
    },
    Revision(String),
    /// There is an approval record, and it cannot be used.
    Unusable(Error),
}

/// An agent that the workspace adds, and what it can do in each harness that loads it.
pub struct AddedAgent {
    pub name: Untrusted,
    pub path: Option<Arc<Path>>,
    pub abilities: Vec<(&'static Harness, Abilities)>,
    /// Whether the baseline has it unchanged.
    pub is_known: bool,
    /// Its content, when it has no file.
    text: Option<String>,
}

impl Review {
    /// Reviews against the user's approval, if there is one.
    pub fn run(workspace: &Workspace, harnesses: &[&'static Harness]) -> Result<Self> {
        let mut review = Self::examine(workspace, harnesses)?;
        match record::load(workspace) {
            Ok(None) => {}
            Ok(Some(record)) => changes::compare(
                &mut review,
                &record.snapshot,
                Baseline::Approval {
                    at: record.approved_at,
                },
            ),
            Err(error) => review.baseline = Baseline::Unusable(error),
        }
        Ok(review)
    }

    /// Reviews what the working tree adds over a git revision.
    pub fn against(
        workspace: &Workspace,
        harnesses: &[&'static Harness],
        revision: &str,
    ) -> Result<Self> {
        let root = workspace
            .repository_root(&workspace.root)
            .ok_or_else(|| Error::new("--against needs a git repository"))?;
        let tree = Arc::new(Revision::open(root, revision)?);
        let earlier = Snapshot::of(&Self::examine(&workspace.over(tree.clone()), harnesses)?);
        tree.failure().map_or(Ok(()), |cause| {
            Err(Error::new(format!(
                "cannot read revision `{revision}`: {cause}"
            )))
        })?;
        let mut review = Self::examine(workspace, harnesses)?;
        changes::compare(
            &mut review,
            &earlier,
            Baseline::Revision(revision.to_owned()),
        );
        Ok(review)
    }

    fn examine(workspace: &Workspace, harnesses: &[&'static Harness]) -> Result<Self> {
        let as_if_trusted = workspace.with_trust(Some(true));
        let catalogs = harnesses
            .iter()
            .map(|harness| Catalog::load(&as_if_trusted, harness))
            .collect::<Result<Vec<_>>>()?;
        let examination = lint::review(workspace, &catalogs);
        let present = |catalog: &Catalog| {
            (
                catalog.harness,
                Trust {
                    what_if: None,
                    ..catalog.behaviour.trust().clone()
                },
            )
        };
        Ok(Self {
            workspace: workspace.clone(),
            trust: catalogs.iter().map(present).collect(),
            findings: examination.findings,
            known: Vec::new(),
            baseline: Baseline::None,
            changes: Vec::new(),
            removed: Vec::new(),
            agents: added_agents(&catalogs),
            not_examined: examination
                .not_examined
                .into_iter()
                .chain(NEVER_EXAMINED.iter().map(|&what| what.into()))
                .collect(),
            files: examination.files,
            guards: examination.guards,
        })
    }

    /// Records the content that this review was made from, whatever is on the disk by now.
    ///
    /// Returns the number of findings that cannot be approved, because their content could not be read.
    pub fn approve(&self) -> Result<usize> {
        record::save(&self.workspace, Snapshot::of(self))?;
        Ok(self
            .findings
            .iter()
            .filter(|finding| snapshot::fingerprints(&self.workspace, finding).is_none())
            .count())
    }

    /// Whether there is a baseline, and nothing differs from it.
    pub fn is_unchanged(&self) -> bool {
        let has_baseline = matches!(
            self.baseline,
            Baseline::Approval { .. } | Baseline::Revision(_)
        );
        has_baseline
            && self.findings.is_empty()
            && self.changes.is_empty()
            && self.removed.is_empty()
    }

    pub fn files_examined(&self) -> usize {
        self.files.len()
    }
}

fn added_agents(catalogs: &[Catalog]) -> Vec<AddedAgent> {
    let mut agents = BTreeMap::new();
    for catalog in catalogs {
        let is_added = |entry: &&crate::catalog::Entry| {
            matches!(entry.status, Status::Active | Status::Lost)
                && catalog.is_supplied(entry)
                && entry.file.as_ref().is_none_or(|file| !file.outside)
        };
        let entries: Vec<_> = catalog.entries.iter().filter(is_added).collect();
        let abilities = parallel::map(&entries, parallel::MANY_FILES, |entry| {
            catalog.child(entry).map(|child| child.abilities())
        });
        for (entry, abilities) in entries.into_iter().zip(abilities) {
            let Some((definition, abilities)) = entry.definition().zip(abilities) else {
                continue;
            };
            let key = entry
                .path
                .as_deref()
                .map_or(definition.name.raw().as_ref(), Path::as_os_str);
            let text = || {
                format!(
                    "{}\n{:?}\n{}\n",
                    definition.description,
                    definition.tools,
                    definition.body.masked()
                )
            };
            let new = || AddedAgent {
                name: definition.name.clone(),
                path: entry.path.clone(),
                abilities: Vec::new(),
                is_known: false,
                text: entry.path.is_none().then(text),
            };
            agents
                .entry(key)
                .or_insert_with(new)
                .abilities
                .push((catalog.harness, abilities));
        }
    }
    agents.into_values().collect()
}
