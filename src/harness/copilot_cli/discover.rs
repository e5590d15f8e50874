//! Copilot CLI's sources of files, in precedence order.

use std::path::{Path, PathBuf};

use super::config::Config;
use super::folders::{self, AGENT_FILES, CLAUDE_AGENTS, GITHUB_AGENTS, in_user_folder};
use super::plugin::{Gate, Plugin};
use crate::agent::{
    Candidate, Discovered, Package, Presence, Scope, Skip, Source, Tier, WithheldWithoutTrust,
};
use crate::fs::{DirEntry, Kind, Links};
use crate::harness::kit::flags::ADD_DIR;
use crate::harness::kit::sources::{self, Depth};
use crate::workspace::{Location, Workspace};

/// Folders that people mistake for a source.
const NEAR_MISSES: [Location; 4] = [
    Location::Workspace(".github/agent"),
    Location::Workspace(".github/copilot/agents"),
    Location::Workspace(".copilot/agents"),
    in_user_folder("agent"),
];

/// Every source that is read, strongest first. The user's agents beat the project's.
pub(super) fn sources(config: &Config) -> Vec<Discovered> {
    let workspace = &config.workspace;
    let user = sources::at(workspace, in_user_folder("agents"));
    let mut found = vec![scan(workspace, user)];
    for name in AGENT_FILES.project_folders {
        found.extend(in_searched_folders(config, name));
    }
    for project in ADD_DIR.paths(workspace) {
        let folder = project.join(GITHUB_AGENTS);
        let source = gated(config, folder, Tier::Flag("--add-dir"), Scope::Explicit);
        found.push(scan(workspace, source));
    }
    for folder in config.added_folders("agentDirectories") {
        let mut source = sources::at_path(workspace, folder, Tier::Project, Scope::Project);
        source.withheld_without_trust = WithheldWithoutTrust::Everything;
        source.is_trusted = config.is_trusted();
        found.push(scan(workspace, source));
    }
    for plugin in &config.plugins.all {
        found.extend(of_plugin(config, plugin));
    }
    found
}

/// The folder `name` in the workspace, and in each folder above it that has one.
fn in_searched_folders(config: &Config, name: &str) -> Vec<Discovered> {
    let workspace = &config.workspace;
    let home = folders::real_home(workspace);
    let mut found = Vec::new();
    for folder in &config.folders.searched {
        if name == CLAUDE_AGENTS && home.as_ref() == Some(folder) {
            continue;
        }
        let (tier, scope) = if *folder == workspace.root {
            (Tier::Project, Scope::Project)
        } else if config.folders.in_repository {
            (Tier::ParentFolder, Scope::Project)
        } else {
            (Tier::ParentFolder, Scope::User)
        };
        let discovered = scan(workspace, gated(config, folder.join(name), tier, scope));
        if tier == Tier::Project || discovered.source.presence != Presence::Absent {
            found.push(discovered);
        }
    }
    found
}

/// A source whose definitions load without trust, and whose hooks need a record for its folder.
fn gated(config: &Config, folder: PathBuf, tier: Tier, scope: Scope) -> Source {
    Source {
        is_trusted: config.trust.has_record_for(&folder),
        withheld_without_trust: WithheldWithoutTrust::Hooks,
        ..sources::at_path(&config.workspace, folder, tier, scope)
    }
}

fn scan(workspace: &Workspace, source: Source) -> Discovered {
    let top = source.path.clone().unwrap_or_default();
    let mut found = sources::scan(workspace, source, Depth::Deep(Links::Follow), |entry| {
        why_skipped(&top, entry)
    });
    found.candidates.retain(is_not_a_folder);
    found
}

/// A link to a folder is entered, so it is not a candidate itself.
fn is_not_a_folder(candidate: &Candidate) -> bool {
    !matches!(candidate, Candidate::File(entry, _) if entry.kind == Kind::Folder)
}

fn why_skipped(top: &Path, entry: &DirEntry) -> Option<Skip> {
    let mut steps = entry.path.strip_prefix(top).ok()?.iter();
    if steps.any(|name| name.as_encoded_bytes().starts_with(b".")) {
        return Some(Skip::new(
            "its name, or that of its folder, starts with a dot",
            "remove the dot",
        ));
    }
    sources::unless_accepted(&AGENT_FILES, &entry.path)
}

/// A plugin's agents, if it has any.
fn of_plugin(config: &Config, plugin: &Plugin) -> Option<Discovered> {
    let workspace = &config.workspace;
    let folder = plugin.root.join("agents");
    let mut source = sources::at_path(workspace, folder, Tier::Plugin, plugin.scope);
    source.label = format!("plugin {}", plugin.name);
    source.package = Some(Package {
        name: plugin.name.clone(),
        root: plugin.root.clone(),
    });
    if plugin.gate != Gate::Nothing {
        source.withheld_without_trust = WithheldWithoutTrust::Everything;
    }
    match plugin.gate {
        Gate::Trust => source.is_trusted = config.is_trusted(),
        Gate::Installation => source.label.push_str(" (not installed)"),
        Gate::Nothing => {}
    }

    let mut candidates = Vec::new();
    for place in plugin.places("agents") {
        let Some(entry) = workspace.files.find(&place) else {
            continue;
        };
        if entry.kind != Kind::Folder {
            let skip = sources::unless_accepted(&AGENT_FILES, &place);
            candidates.push(Candidate::File(entry, skip));
            continue;
        }
        let part = sources::at_path(workspace, place.clone(), Tier::Plugin, plugin.scope);
        let listed = sources::scan(workspace, part, Depth::Flat, |entry| {
            why_skipped(&place, entry)
        });
        if let Presence::Unlistable(cause) = listed.source.presence {
            let cause = format!("the folder cannot be listed: {cause}");
            candidates.push(Candidate::Gap(place.into(), cause));
        }
        candidates.extend(listed.candidates.into_iter().filter(is_not_a_folder));
    }
    (!candidates.is_empty()).then_some(Discovered { source, candidates })
}

/// The folders that hold agents and are not read.
pub(super) fn near_misses(config: &Config) -> Vec<Discovered> {
    let workspace = &config.workspace;
    let mut locations = NEAR_MISSES.to_vec();
    // A review would take a question through `files` for one that Copilot CLI asks.
    locations.retain(|location| {
        let path = location.resolve(workspace);
        path.is_some_and(|path| workspace.files.system().kind(&path).is_ok())
    });
    let mut found = sources::near_misses(workspace, &locations, GITHUB_AGENTS);

    let claude_user = Location::Home(CLAUDE_AGENTS);
    if config.folders.is_in_use && claude_user.exists(workspace) {
        let why = "Copilot CLI reads .claude/agents only in a project";
        let source = Source {
            tier: Tier::NearMiss,
            presence: Presence::Unused(why.into()),
            ..sources::at(workspace, claude_user)
        };
        found.push(scan(workspace, source));
    }
    found
}
