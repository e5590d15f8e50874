//! What trusting a workspace switches on, and what has changed since an approval or a git revision.
//!
//! A review is made in two steps. First it examines the workspace as if it were trusted. Then, if
//! there is a baseline, it takes a [`Snapshot`] of what it saw and keeps only what differs.

mod agents;
mod change;
mod compare;
mod fingerprint;
mod format_1;
mod record;
mod snapshot;
mod weigh;

use std::path::Path;
use std::sync::Arc;

use crate::agent::{Guard, Trust};
use crate::base::error::{Error, Result};
use crate::catalog::Catalog;
use crate::fs::Revision;
use crate::harness::Harness;
use crate::lint::{self, Finding, Read, rules};
use crate::text::Message;
use crate::workspace::Workspace;
use snapshot::Snapshot;

pub(crate) use agents::AddedAgent;
pub(crate) use change::{Change, ChangeKind};
pub(crate) use record::forget;

/// What no review examines, whatever the workspace holds.
const NEVER_EXAMINED: &[&str] = &[
    "what the instructions ask a model to do",
    "programs, packages and plugins from outside the workspace, and what MCP servers offer",
    "scripts that a command reaches by a computed name, and the rest of the source code",
];

/// The review of one workspace.
pub struct Review {
    pub workspace: Workspace,
    /// Each harness that was considered, with what its own store says of the workspace.
    pub trust: Vec<(&'static Harness, Trust)>,
    /// The findings that the baseline does not cover.
    pub findings: Vec<Finding>,
    /// The findings that it does cover.
    pub known: Vec<Finding>,
    pub baseline: Baseline,
    /// The files that differ from the baseline.
    pub changes: Vec<Change>,
    /// A description of each finding that the baseline has, and that is gone.
    pub removed: Vec<String>,
    pub agents: Vec<AddedAgent>,
    pub not_examined: Vec<Message>,
    files: Vec<Read>,
    guards: Vec<(&'static Harness, Guard)>,
}

/// What a review is compared with.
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

/// What recording an approval came to.
pub struct Approval {
    /// The workspace's folder as people write it.
    pub workspace: String,
    /// The number of findings that stay open, because what they rest on could not be read.
    pub left_out: usize,
}

impl Review {
    /// Reviews a workspace against the user's approval, if there is one.
    pub fn run(workspace: &Workspace, harnesses: &[&'static Harness]) -> Result<Self> {
        let mut review = Self::examine(workspace, harnesses)?;
        match record::load(workspace) {
            Ok(None) => {}
            Ok(Some(record)) => {
                if let Some(at) = record.snapshot.approved_at(harnesses) {
                    let baseline = Baseline::Approval { at: at.to_owned() };
                    compare::narrow(&mut review, &record.snapshot, baseline);
                }
            }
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
        let Some(root) = workspace.repository_root(&workspace.root) else {
            return Err(Error::new("--against needs a git repository"));
        };
        let tree = Arc::new(Revision::open(root, revision)?);
        let earlier = Snapshot::of(&Self::examine(&workspace.over(tree.clone()), harnesses)?);
        if let Some(cause) = tree.failure() {
            return Err(Error::new(format!(
                "cannot read revision `{revision}`: {cause}"
            )));
        }

        let mut review = Self::examine(workspace, harnesses)?;
        compare::narrow(
            &mut review,
            &earlier,
            Baseline::Revision(revision.to_owned()),
        );
        Ok(review)
    }

    fn examine(workspace: &Workspace, harnesses: &[&'static Harness]) -> Result<Self> {
        workspace.repeatably(|workspace| Self::examine_once(workspace, harnesses))
    }

    fn examine_once(workspace: &Workspace, harnesses: &[&'static Harness]) -> Result<Self> {
        let as_if_trusted = workspace.with_trust(Some(true));
        let mut catalogs = Vec::new();
        let mut trust = Vec::new();
        for &harness in harnesses {
            let catalog = Catalog::load(&as_if_trusted, harness, None)?;
            let stored = Trust {
                what_if: None,
                ..catalog.behaviour.trust().clone()
            };
            trust.push((harness, stored));
            catalogs.push(catalog);
        }

        let examination = lint::review(workspace, &catalogs);
        let mut not_examined = examination.not_examined;
        not_examined.extend(NEVER_EXAMINED.iter().copied().map(Message::from));

        Ok(Self {
            workspace: workspace.clone(),
            trust,
            findings: examination.findings,
            known: Vec::new(),
            baseline: Baseline::None,
            changes: Vec::new(),
            removed: Vec::new(),
            agents: agents::added_by(&catalogs),
            not_examined,
            files: examination.files,
            guards: examination.guards,
        })
    }

    /// Records the content that this review was made from, whatever is on the disk by now.
    ///
    /// What was approved for harnesses that this review did not consider is kept.
    pub fn approve(&self) -> Result<Approval> {
        record::save(&self.workspace, Snapshot::of(self))?;
        let left_out = self
            .lasting_findings()
            .filter(|finding| fingerprint::rests_on(&self.workspace, finding).is_none())
            .count();
        Ok(Approval {
            workspace: self.workspace.title(),
            left_out,
        })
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

    /// The number of files that were examined.
    pub fn files_examined(&self) -> usize {
        self.files.len()
    }

    /// The change to the file at `path`, if it differs from the baseline.
    pub fn change_to(&self, path: &Path) -> Option<&Change> {
        let name = fingerprint::name_of(&self.workspace, path);
        self.changes.iter().find(|change| change.name == name)
    }

    /// The findings about the workspace itself, as opposed to those about a difference.
    fn lasting_findings(&self) -> impl Iterator<Item = &Finding> {
        self.findings
            .iter()
            .chain(&self.known)
            .filter(|finding| *finding.rule != rules::content_changed::RULE)
    }
}
