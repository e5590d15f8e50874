//! What the source tree shows while many files are being read: their names, and no status yet.

use std::ffi::OsStr;

use crate::agent::{Candidate, Discovered};
use crate::output::{Line, Tone};

/// Fewer files than this are read in a few milliseconds, so an outline would only flicker.
const MANY_FILES: usize = 300;
/// No terminal has more rows than this, and an outline is gone before anyone could scroll it.
const MOST_ROWS: usize = 200;

/// The first rows of a source tree, and the number of files that are being read.
pub struct Outline {
    pub(super) rows: Vec<Line>,
    pub(super) files: usize,
}

impl Outline {
    /// The outline of some sources, if they have enough files to be worth one.
    pub(super) fn of(sources: &[Discovered]) -> Option<Self> {
        let files = sources.iter().flat_map(file_names).count();
        if files < MANY_FILES {
            return None;
        }
        let mut rows = Vec::new();
        for discovered in sources
            .iter()
            .filter(|discovered| file_names(discovered).next().is_some())
        {
            rows.push_mut(Line::default())
                .dim("▾ ")
                .add(Tone::Accent, &discovered.source.label);
            for name in file_names(discovered).take(MOST_ROWS.saturating_sub(rows.len())) {
                rows.push_mut(Line::default())
                    .dim("  … ")
                    .dim(name.to_string_lossy());
            }
        }
        Some(Self { rows, files })
    }
}

/// The names of the files that the harness reads in a source.
fn file_names(discovered: &Discovered) -> impl Iterator<Item = &OsStr> {
    discovered
        .candidates
        .iter()
        .filter_map(|candidate| match candidate {
            Candidate::File(file, None) => Some(file.name()),
            _ => None,
        })
}
