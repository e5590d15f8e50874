//! Which files Agent V reads, and in which order.

use super::collation::SortKey;
use super::settings;
use crate::agent::{Candidate, Discovered, Scope, Skip, Source};
use crate::harness::kit::folders::{self, Depth};
use crate::workspace::Workspace;

const MAX_FILES: usize = 64;

pub fn sources(workspace: &Workspace) -> Vec<Discovered> {
    let root = &workspace.root;
    let project = [".vyotiq/agent-types", ".claude/agents"]
        .map(|folder| folders::source(workspace, root.join(folder), "project", Scope::Project));
    let user = folders::user_source(
        workspace,
        settings::folder(workspace).map(|data| data.join("agent-types")),
        "<app data>/agent-types",
    );
    let near = [
        ".vyotiq/agents",
        ".vyotiq/agent-type",
        ".vyotiq/agent_types",
        ".claude/agent",
    ]
    .map(|folder| root.join(folder));
    let user_near = [
        workspace
            .home()
            .map(|home| home.join(".vyotiq/agent-types")),
        settings::folder(workspace).map(|data| data.join("agents")),
    ];
    let near = near.into_iter().chain(
        user_near
            .into_iter()
            .flatten()
            .filter(|folder| project[0].path.as_ref() != Some(folder)),
    );
    let near = folders::near_misses(workspace, near, ".vyotiq/agent-types");
    project
        .into_iter()
        .chain([user])
        .map(|source| scan(workspace, source))
        .chain(near)
        .collect()
}

fn scan(workspace: &Workspace, source: Source) -> Discovered {
    let mut discovered = folders::scan(workspace, source, Depth::Flat, |found| {
        folders::unless_markdown(&found.path, true)
            .or_else(|| (!found.is_file()).then(|| Skip::new("not a regular file", "")))
    });
    discovered
        .candidates
        .sort_by_cached_key(|candidate| match candidate {
            Candidate::File(found, None) => Ok(SortKey::of(&found.name().to_string_lossy())),
            _ => Err(()),
        });
    for candidate in discovered.candidates.iter_mut().skip(MAX_FILES) {
        if let Candidate::File(_, skip @ None) = candidate {
            *skip = Some(Skip::new(
                "only the first 64 files of a folder are read",
                "remove files, or rename this one to sort earlier",
            ));
        }
    }
    discovered
}
