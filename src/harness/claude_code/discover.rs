//! Claude Code's sources in precedence order.

use std::path::Path;

use super::folders::{self, AGENT_FILES, AGENTS};
use super::session::ClaudeCode;
use super::{given, plugins};
use crate::agent::{
    Candidate, Discovered, Presence, Scope, Skip, Source, Tier, WithheldWithoutTrust,
};
use crate::base::error::Result;
use crate::fs::{DirEntry, Kind, Links};
use crate::harness::kit::flags::ADD_DIR;
use crate::harness::kit::sources::{self, Depth};
use crate::workspace::{Location, Workspace};

/// Folders that people mistake for a source.
const NEAR_MISSES: [Location; 5] = [
    Location::Workspace(".claude/agent"),
    Location::Workspace(".claude/subagents"),
    Location::Workspace(".claude/sub-agents"),
    Location::Workspace(".claude/Agents"),
    folders::in_user_folder("agent"),
];

/// Every source, strongest first.
pub(super) fn sources(claude: &ClaudeCode) -> Result<Vec<Discovered>> {
    let workspace = &claude.workspace;
    let managed_folder = claude.config.managed.join(AGENTS);
    let managed = sources::at_path(workspace, managed_folder, Tier::Managed, Scope::Vendor);

    let mut found = vec![scan(workspace, managed)];
    found.extend(given::from_flag(workspace)?);
    found.extend(projects(claude));
    // The later flag wins.
    for folder in ADD_DIR.paths(workspace).iter().rev() {
        let tier = Tier::Flag("--add-dir");
        found.push(project(claude, folder, tier, Scope::Explicit));
    }
    let user = sources::at(workspace, folders::in_user_folder("agents"));
    found.push(scan(workspace, unless_plugins_only(claude, user)));
    for plugin in claude.plugins.iter().chain(&claude.published.plugins) {
        found.extend(plugins::agent_source(workspace, plugin));
    }
    found.push(given::built_in());
    found.extend(near_misses(workspace));
    Ok(found)
}

/// The agents of the workspace, and of each folder above it that is read.
fn projects(claude: &ClaudeCode) -> Vec<Discovered> {
    let mut found = Vec::new();
    for folder in &claude.config.projects {
        if *folder == claude.workspace.root {
            found.push(project(claude, folder, Tier::Project, Scope::Project));
        } else if claude.config.in_repository {
            found.push(project(claude, folder, Tier::ParentFolder, Scope::Project));
        } else {
            // Outside a repository the folders above are the user's, and most are of no interest.
            let above = project(claude, folder, Tier::ParentFolder, Scope::User);
            if above.source.presence != Presence::Absent {
                found.push(above);
            }
        }
    }
    found
}

/// The agents of the project in `folder`. Their hooks and inline servers need that folder's trust.
fn project(claude: &ClaudeCode, folder: &Path, tier: Tier, scope: Scope) -> Discovered {
    let mut source = sources::at_path(&claude.workspace, folder.join(AGENTS), tier, scope);
    source.withheld_without_trust = WithheldWithoutTrust::HooksAndServers;
    source.is_trusted = claude.config.trusts(folder);
    scan(&claude.workspace, unless_plugins_only(claude, source))
}

/// Marks a source as unused if the administrator allows only the agents of plugins.
fn unless_plugins_only(claude: &ClaudeCode, mut source: Source) -> Source {
    let restriction = claude
        .config
        .managed_setting("strictPluginOnlyCustomization");
    if restriction.is_true() || restriction.texts().any(|kind| kind == "agents") {
        let why = "managed settings allow only the agents of plugins";
        source.presence = Presence::Unused(why.into());
    }
    source
}

fn scan(workspace: &Workspace, source: Source) -> Discovered {
    let mut found = sources::scan(workspace, source, Depth::Deep(Links::Follow), why_skipped);
    // A link to a folder is entered, so it is not a candidate itself.
    found.candidates.retain(|candidate| match candidate {
        Candidate::File(entry, _) => entry.kind != Kind::Folder,
        _ => true,
    });
    found
}

fn why_skipped(entry: &DirEntry) -> Option<Skip> {
    if let Some(skip) = sources::unless_accepted(&AGENT_FILES, &entry.path) {
        return Some(skip);
    }
    if entry.kind == Kind::Dangling {
        return Some(Skip::new(
            "the link leads nowhere or in a circle",
            "repair or remove the link",
        ));
    }
    None
}

fn near_misses(workspace: &Workspace) -> Vec<Discovered> {
    let files = &workspace.files;
    let real_source = files.real_path(&workspace.root.join(AGENTS));
    let mut locations = Vec::new();
    for location in NEAR_MISSES {
        // Through a link, or on a disk that ignores case, it may be the real source.
        if let Some(path) = location.resolve(workspace)
            // A review would take a question through `files` for one that Claude Code asks.
&& files.system().kind(&path).is_ok() && files.real_path(&path) != real_source
        {
            locations.push(location);
        }
    }
    sources::near_misses(workspace, &locations, AGENTS)
}
