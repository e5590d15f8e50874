//! What trusting a workspace switches on, and what has changed since an approval or a git revision.
//!
//! A review is made in two steps. First it examines the workspace as if it were trusted. Then, if
//! there is a baseline, it takes a [`Snapshot`] of what it saw and keeps only what differs.

mod absent;
mod agents;
mod change;
mod compare;
mod examine;
mod fingerprint;
mod format_1;
mod record;
mod snapshot;
mod spelling;
mod weigh;

pub(crate) use agents::AddedAgent;
pub(crate) use change::{Change, ChangeKind};
pub(crate) use examine::Coverage;
pub(crate) use record::{Recorded, all_recorded, forget, forget_folder};

use std::cmp::Reverse;
use std::path::Path;
use std::sync::Arc;

use self::examine::examine;
use self::snapshot::Snapshot;
use crate::agent::{Guard, Trust};
use crate::base::error::{Error, Result};
use crate::fs::{Sides, TrackedPart};
use crate::harness::{Harness, Program};
use crate::lint::Severity;
use crate::lint::{Finding, Impact, Read, rules};
use crate::reach::Reach;
use crate::text::Message;
use crate::workspace::Workspace;

/// What no review examines, whatever the workspace holds.
pub(crate) const NEVER_EXAMINED: &[&str] = &[
    "what the instructions ask a model to do",
    "programs, packages and plugins from outside the workspace, and what MCP servers offer",
    "the rest of the source code",
];

/// The review of one workspace.
pub struct Review {
    pub workspace: Workspace,
    /// The harnesses and editors that were considered.
    pub programs: Vec<Program>,
    /// Those of them that show signs of use.
    pub in_use: Vec<Program>,
    /// Each harness that was considered, with what its own store says of the workspace.
    pub trust: Vec<(&'static Harness, Trust)>,
    /// The findings that the baseline does not cover.
    pub findings: Vec<Finding>,
    /// The findings that it does cover.
    pub known: Vec<Finding>,
    pub baseline: Baseline,
    /// The files that differ from the baseline, in order of name.
    pub changes: Vec<Change>,
    /// A description of each finding that the baseline has, and that is gone.
    pub removed: Vec<String>,
    pub agents: Vec<AddedAgent>,
    /// What this workspace holds and the review left alone, as noun phrases.
    pub not_examined: Vec<Message>,
    files: Vec<Read>,
    guards: Vec<(Program, Guard)>,
    /// The submodules that hold something which runs.
    submodules: Vec<TrackedPart>,
}

/// What a review is compared with.
#[derive(Clone, PartialEq, Eq)]
pub enum Baseline {
    None,
    Approval {
        at: String,
    },
    /// A revision or a range, as the user wrote it.
    Revision {
        name: String,
        lacks_merge_base: bool,
    },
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
    pub(crate) fn run(workspace: &Workspace, coverage: Coverage) -> Result<Self> {
        let mut review = examine(workspace, coverage, None)?;
        match record::load(workspace) {
            Ok(None) => {}
            Ok(Some(record)) => {
                if let Some(at) = record.snapshot.approved_at(&review.programs) {
                    review.baseline = Baseline::Approval { at: at.to_owned() };
                    compare::narrow(&mut review, &record.snapshot, None);
                }
            }
            Err(error) => review.baseline = Baseline::Unusable(error),
        }
        Ok(review)
    }

    /// Reviews what the working tree adds over a git revision, or what a range of commits adds.
    pub(crate) fn against(workspace: &Workspace, coverage: Coverage, range: &str) -> Result<Self> {
        let Some(root) = workspace.repository_root(&workspace.root) else {
            return Err(Error::new("--against needs a git repository"));
        };
        let sides = Sides::open(root, range)?;
        let earlier = Snapshot::of(&examine(workspace, coverage, Some(&sides.earlier))?);
        let mut review = examine(workspace, coverage, sides.later.as_ref())?;
        review.baseline = Baseline::Revision {
            name: range.to_owned(),
            lacks_merge_base: sides.lacks_merge_base,
        };
        compare::narrow(&mut review, &earlier, Some(&sides.earlier));
        match sides.earlier.failure() {
            Some(cause) => Err(Error::new(format!("cannot read the revision: {cause}"))),
            None => Ok(review),
        }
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

    /// Whether the review shows only what differs from something.
    pub fn has_baseline(&self) -> bool {
        matches!(
            self.baseline,
            Baseline::Approval { .. } | Baseline::Revision { .. }
        )
    }

    /// Whether there is a baseline, and nothing differs from it.
    pub fn is_unchanged(&self) -> bool {
        self.has_baseline()
            && self.findings.is_empty()
            && self.changes.is_empty()
            && self.removed.is_empty()
    }

    /// The number of files whose text was examined.
    pub fn files_examined(&self) -> usize {
        self.files.len() - self.files_watched()
    }

    /// The number of further files that a comparison watches, because they lie beside a script or are one.
    pub fn files_watched(&self) -> usize {
        self.files
            .iter()
            .filter(|read| read.is_only_watched())
            .count()
    }

    /// The findings, known or not, whose commands can run more than the review followed.
    pub fn open_commands(&self) -> impl Iterator<Item = &Finding> {
        self.lasting_findings()
            .filter(|finding| finding.reach().is_some_and(|reach| reach.is_open))
    }

    /// What each command reaches, whether or not the baseline covers it.
    pub(crate) fn reaches(&self) -> impl Iterator<Item = &Reach> {
        self.lasting_findings().filter_map(Finding::reach)
    }

    /// The harnesses and editors that have something to say: those in use that read a file, and any other that a finding needs.
    pub fn programs_concerned(&self) -> Vec<Program> {
        let reads_a_file = |program: &Program| {
            self.files
                .iter()
                .any(|read| read.readers.iter().any(|(reader, _)| reader == program))
        };
        let mut concerned = self.in_use.clone();
        concerned.retain(reads_a_file);
        for finding in self
            .findings
            .iter()
            .filter(|finding| finding.severity == Severity::High)
        {
            if !finding
                .cause
                .impacts
                .iter()
                .any(|impact| concerned.contains(&impact.program))
            {
                concerned.extend(finding.cause.impacts.iter().map(|impact| impact.program));
            }
        }
        let programs = self.programs.iter().copied();
        programs
            .filter(|program| {
                concerned.contains(program) || (concerned.is_empty() && reads_a_file(program))
            })
            .collect()
    }

    /// The change to the file at `path`, if it differs from the baseline.
    pub fn change_to(&self, path: &Path) -> Option<&Change> {
        let name = fingerprint::name_of(&self.workspace, path);
        let at = self
            .changes
            .binary_search_by(|change| change.name.cmp(&name))
            .ok()?;
        Some(&self.changes[at])
    }

    /// The findings about the workspace itself, as opposed to those about a difference.
    fn lasting_findings(&self) -> impl Iterator<Item = &Finding> {
        self.findings
            .iter()
            .chain(&self.known)
            .filter(|finding| *finding.rule != rules::content_changed::RULE)
    }

    /// Reports something that could hold files of any harness, and that could not be examined.
    fn add_unchecked(&mut self, path: Arc<Path>, cause: impl Into<Message>) -> &mut Finding {
        let mut finding = Finding::of_file(&rules::unchecked::RULE, path, cause);
        for (harness, _) in &self.trust {
            finding
                .cause
                .impacts
                .push(Impact::unknown(harness.program()));
        }
        self.findings.push_mut(finding)
    }

    fn sort_findings(&mut self) {
        self.findings
            .sort_by_cached_key(|finding| (Reverse(finding.severity), rules::rank(finding.rule)));
    }
}
