//! What jobs prepare for the screen, so that a frame has only to look things up.

use std::collections::HashMap;
use std::ffi::OsString;

use super::filter::Searchable;
use crate::base::parallel;
use crate::catalog::Catalog;
use crate::lint::{Severity, Tally};
use crate::review::Review;
use crate::session::LoadedHarness;

/// One harness, ready to be browsed.
pub struct Browsable {
    pub loaded: LoadedHarness,
    /// One for each entry of the catalog.
    pub searchable: Vec<Searchable>,
}

impl Browsable {
    pub fn new(loaded: LoadedHarness) -> Self {
        let catalog = &loaded.catalog;
        let searchable = parallel::map(&catalog.entries, parallel::MANY_FILES, |entry| {
            Searchable::of(catalog, entry)
        });
        Self { loaded, searchable }
    }

    pub fn catalog(&self) -> &Catalog {
        &self.loaded.catalog
    }
}

/// A review, with its counts.
pub struct Reviewed {
    pub review: Review,
    pub tally: Tally,
    /// Each file's worst severity, and how many of its findings have that.
    pub worst_by_file: HashMap<OsString, (Severity, usize)>,
}

impl Reviewed {
    pub fn new(review: Review) -> Self {
        let mut worst_by_file = HashMap::new();
        // Findings are in order of severity, so a file's first is its worst.
        for finding in &review.findings {
            let Some(path) = &finding.path else {
                continue;
            };
            let (worst, count) = worst_by_file
                .entry(path.as_os_str().to_owned())
                .or_insert((finding.severity, 0));
            if *worst == finding.severity {
                *count += 1;
            }
        }
        Self {
            tally: Tally::of(&review.findings),
            worst_by_file,
            review,
        }
    }
}
