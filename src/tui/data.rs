//! What jobs prepare for the screen, so that a frame has only to look things up.

use std::collections::HashMap;
use std::ffi::OsString;
use std::sync::OnceLock;

use crate::catalog::{Catalog, Entry};
use crate::lint::Severity;
use crate::lint::{Finding, Tally};
use crate::query::{Facts, Index, Query};
use crate::review::Review;
use crate::session::LoadedHarness;

/// One harness, ready to be browsed.
pub struct Browsable {
    pub loaded: LoadedHarness,
    pub is_in_use: bool,
    index: Index,
    faults: OnceLock<Marks>,
}

/// The counts of some findings, and each file's worst.
pub struct Marks {
    pub tally: Tally,
    worst_by_file: HashMap<OsString, Severity>,
}

/// A review, with its counts.
pub struct Reviewed {
    pub review: Review,
    pub marks: Marks,
}

impl Browsable {
    pub fn new(loaded: LoadedHarness) -> Self {
        let catalog = &loaded.catalog;
        Self {
            is_in_use: catalog.harness.is_in_use(&catalog.workspace),
            index: Index::of(catalog),
            faults: OnceLock::new(),
            loaded,
        }
    }

    /// Does the work that the first frame can do without.
    pub fn prepare(&self) {
        self.index.fill(self.catalog());
        self.loaded.prepare();
        // The first preview would otherwise build it during its frame.
        self.loaded.roster();
        self.faults.get_or_init(|| Marks::of(&self.loaded.faults()));
    }

    pub fn catalog(&self) -> &Catalog {
        &self.loaded.catalog
    }

    /// The facts of the entry that has this index.
    pub fn facts(&self, entry: usize) -> &Facts {
        self.index.get(self.catalog(), entry)
    }

    /// What `check` finds, once that is known.
    pub fn faults(&self) -> Option<&Marks> {
        self.faults.get()
    }

    /// How well each entry matches a query.
    pub fn scores(&self, query: &Query) -> Vec<Option<i64>> {
        let catalog = self.catalog();
        let entries = catalog.entries.iter().enumerate();
        entries
            .map(|(index, entry)| query.score(catalog, entry, self.facts(index)))
            .collect()
    }
}

impl Marks {
    /// `findings` are in order of severity, so a file's first is its worst.
    fn of(findings: &[Finding]) -> Self {
        let mut worst_by_file = HashMap::new();
        for finding in findings
            .iter()
            .filter(|finding| finding.severity > Severity::Low)
        {
            if let Some(path) = &finding.path {
                worst_by_file
                    .entry(path.as_os_str().to_owned())
                    .or_insert(finding.severity);
            }
        }
        Self {
            tally: Tally::of(findings),
            worst_by_file,
        }
    }

    /// The worst finding above low in an entry's file.
    pub fn worst_in(&self, entry: &Entry) -> Option<Severity> {
        self.worst_by_file
            .get(entry.path.as_ref()?.as_os_str())
            .copied()
    }
}

impl Reviewed {
    pub fn new(review: Review) -> Self {
        Self {
            marks: Marks::of(&review.findings),
            review,
        }
    }
}
