//! The sources of definitions, strongest first.

use super::deployment::Deployment;
use super::setup::Mecatl;
use super::{flags, paths, remote};
use crate::agent::{Discovered, Presence, Scope, Source, Tier, WithheldWithoutTrust};
use crate::base::error::Result;
use crate::harness::kit::sources::{self, Depth};

/// Every source with what it holds. It fails if the remote source does, as Mecatl then does not start.
pub(super) fn sources(mecatl: &Mecatl) -> Result<Vec<Discovered>> {
    let workspace = &mecatl.workspace;
    let mut found = Vec::new();

    if let Some(served) = remote::discover(workspace)? {
        found.push(served);
        // The folders are shown without their files, to say that they are replaced.
        for source in usual_folders(mecatl) {
            found.push(Discovered {
                source,
                candidates: Vec::new(),
            });
        }
        return Ok(found);
    }

    for path in flags::AGENTS_DIR.paths(workspace) {
        let tier = Tier::Flag("--agents-dir");
        let source = sources::at_path(workspace, path, tier, Scope::Explicit);
        found.push(scan(mecatl, source));
    }
    for source in usual_folders(mecatl) {
        found.push(scan(mecatl, source));
    }
    found.extend(sources::near_misses(
        workspace,
        paths::MISTAKEN_FOR_AGENTS,
        ".mecatl/agents or ~/.config/mecatl/agents",
    ));
    Ok(found)
}

fn scan(mecatl: &Mecatl, source: Source) -> Discovered {
    sources::scan(&mecatl.workspace, source, Depth::Flat, |entry| {
        sources::unless_accepted(&paths::AGENT_FILES, &entry.path)
    })
}

/// The project's folders, and then the user's.
fn usual_folders(mecatl: &Mecatl) -> Vec<Source> {
    let mut folders = sources::in_project(&mecatl.workspace, &paths::AGENT_FILES);
    for folder in &mut folders {
        folder.withheld_without_trust = WithheldWithoutTrust::Everything;
        folder.is_trusted = mecatl.trust.is_trusted();
    }
    for location in paths::USER_AGENTS {
        folders.push(sources::at(&mecatl.workspace, *location));
    }
    if let Some(why) = why_usual_folders_are_unused(mecatl) {
        for folder in &mut folders {
            folder.presence = Presence::Unused(why.into());
        }
    }
    folders
}

fn why_usual_folders_are_unused(mecatl: &Mecatl) -> Option<&'static str> {
    if mecatl.config.deployment == Some(Deployment::Mecatequi) {
        return Some("mecatequi has no named agents");
    }
    if flags::AGENT_SOURCE_URL.is_given(&mecatl.workspace) {
        return Some("this folder is replaced by the remote source");
    }
    if flags::AGENTS_CONVENTIONAL.boolean(&mecatl.workspace) == Some(false) {
        return Some("--agents-conventional=false switches this folder off");
    }
    None
}
