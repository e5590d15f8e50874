//! Which files Agent V reads, and in which order.

use super::collation::SortKey;
use crate::agent::{Candidate, Discovered, Skip, Source};
use crate::fs::DirEntry;
use crate::harness::FileRule;
use crate::harness::kit::sources::{self, Depth};
use crate::workspace::{Location, Workspace};

const OWN_FOLDER: &str = ".vyotiq/agent-types";
const USER_FOLDER: Location = Location::AppData("vyotiq/agent-types");
const MAX_FILES_PER_FOLDER: usize = 64;

/// The files that hold agent types.
pub(super) const FILES: FileRule = FileRule {
    project_folders: &[OWN_FOLDER, ".claude/agents"],
    extension: "md",
    any_case: true,
    max_bytes: Some(65_536),
};

/// Agent V's sources, strongest first, and then the folders that people mistake for one.
pub(super) fn all_sources(workspace: &Workspace) -> Vec<Discovered> {
    let mut discovered = Vec::new();
    for source in sources::in_project(workspace, &FILES) {
        discovered.push(scan(workspace, source));
    }
    discovered.push(scan(workspace, sources::at(workspace, USER_FOLDER)));
    discovered.extend(near_misses(workspace));
    discovered
}

fn near_misses(workspace: &Workspace) -> Vec<Discovered> {
    let mut locations = vec![
        Location::Workspace(".vyotiq/agents"),
        Location::Workspace(".vyotiq/agent-type"),
        Location::Workspace(".vyotiq/agent_types"),
        Location::Workspace(".claude/agent"),
    ];
    // When the home folder is itself the workspace, this one is a real source.
    if workspace.home() != Some(&workspace.root) {
        locations.push(Location::Home(OWN_FOLDER));
    }
    locations.push(Location::AppData("vyotiq/agents"));
    sources::near_misses(workspace, &locations, OWN_FOLDER)
}

/// One source, with the files that Agent V takes first and in its order, and then all else.
fn scan(workspace: &Workspace, source: Source) -> Discovered {
    let listed = sources::scan(workspace, source, Depth::Flat, why_skipped);
    let mut taken = Vec::new();
    let mut others = Vec::new();
    for candidate in listed.candidates {
        match candidate {
            Candidate::File(entry, None) => taken.push(entry),
            other => others.push(other),
        }
    }
    taken.sort_by_cached_key(|entry| SortKey::of(&entry.name().to_string_lossy()));

    let mut candidates = Vec::new();
    for (index, entry) in taken.into_iter().enumerate() {
        // Invalid and shadowed files use up places too, so the limit applies before any is parsed.
        let skip = if index < MAX_FILES_PER_FOLDER {
            None
        } else {
            Some(past_the_limit())
        };
        candidates.push(Candidate::File(entry, skip));
    }
    candidates.extend(others);
    Discovered {
        source: listed.source,
        candidates,
    }
}

fn why_skipped(entry: &DirEntry) -> Option<Skip> {
    if let Some(skip) = sources::unless_accepted(&FILES, &entry.path) {
        return Some(skip);
    }
    if !entry.is_file() {
        return Some(Skip::new("it is not a regular file", ""));
    }
    None
}

fn past_the_limit() -> Skip {
    Skip::new(
        format!("Agent V reads only the first {MAX_FILES_PER_FOLDER} files of a folder"),
        "remove files, or rename this one to sort earlier",
    )
}
