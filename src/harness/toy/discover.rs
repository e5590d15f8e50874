//! Where Toy looks for agents.

use crate::agent::{Discovered, Scope, Source, Tier};
use crate::harness::FileRule;
use crate::harness::kit::flags::ADD_DIR;
use crate::harness::kit::sources::{self, Depth};
use crate::workspace::{Location, Workspace};

const FOLDER: &str = ".toy/agents";

/// The files that hold agents.
pub(super) const FILES: FileRule = FileRule {
    project_folders: &[FOLDER],
    extension: "toml",
    any_case: false,
    max_bytes: None,
};

/// Toy's sources, strongest first: the workspace, each `--add-dir`, and the home folder.
pub(super) fn all_sources(workspace: &Workspace) -> Vec<Discovered> {
    let mut all = sources::in_project(workspace, &FILES);
    for project in ADD_DIR.paths(workspace) {
        let folder = project.join(FOLDER);
        let tier = Tier::Flag("--add-dir");
        all.push(sources::at_path(workspace, folder, tier, Scope::Explicit));
    }
    // When the home folder is itself the workspace, its agents are already listed.
    if workspace.home() != Some(&workspace.root) {
        all.push(sources::at(workspace, Location::Home(FOLDER)));
    }
    all.into_iter()
        .map(|source| scan(workspace, source))
        .collect()
}

fn scan(workspace: &Workspace, source: Source) -> Discovered {
    sources::scan(workspace, source, Depth::Flat, |entry| {
        sources::unless_accepted(&FILES, &entry.path)
    })
}
