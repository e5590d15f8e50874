//! Where OpenCode looks for agents.

use std::path::Path;
use std::sync::Arc;

use super::config::{self, Config};
use super::data::{BuiltIn, DATA};
use super::entries;
use super::extras::OwnFields;
use super::folders::{self, Place, PlaceKind};
use super::markdown::MODE_FOLDERS;
use super::visibility::Visibility;
use crate::agent::{Body, Candidate, Definition, Discovered, Presence, Skip, Source, Tier};
use crate::fs::{DirEntry, Kind, Links};
use crate::harness::FileRule;
use crate::harness::kit::select;
use crate::harness::kit::sources::{self, Depth};
use crate::text::Untrusted;
use crate::workspace::{Location, Workspace};

/// The files that hold agents, apart from settings.
pub(super) const FILES: FileRule = FileRule {
    project_folders: &[".opencode/agents", ".opencode/agent"],
    extension: "md",
    any_case: false,
    max_bytes: None,
};

/// The folders of agents, strongest first.
pub(super) const AGENT_FOLDERS: [&str; 2] = ["agents", "agent"];

const NEAR_MISSES: &[Location] = &[
    Location::Workspace(".opencode/subagents"),
    Location::Workspace(".opencode/subagent"),
    Location::Workspace("opencode/agents"),
    Location::Workspace(".config/opencode/agents"),
    Location::XdgConfig("opencode/subagents"),
];

/// OpenCode's sources, strongest first.
pub(super) fn all_sources(workspace: &Workspace, config: &Config) -> Vec<Discovered> {
    let mut all = Vec::new();
    // What stands under `mode` is laid over everything else, whichever file it is in.
    for place in &config.places {
        all.extend(mode_section(workspace, config, place));
    }
    for place in &config.places {
        match place.kind {
            PlaceKind::Folder => all.extend(folder(workspace, place)),
            PlaceKind::SettingsFile => all.push(settings_file(workspace, place)),
            PlaceKind::SettingsText => all.push(settings_text(workspace, config, place)),
        }
    }
    add_usual_folders(workspace, &mut all);
    all.push(select::built_in(DATA.built_ins.iter().map(built_in)));
    let mut near = sources::near_misses(workspace, NEAR_MISSES, ".opencode/agents");
    near.retain(|near| all.iter().all(|read| read.source.path != near.source.path));
    all.extend(near);
    all
}

fn folder(workspace: &Workspace, place: &Place) -> Vec<Discovered> {
    let mut found = Vec::new();
    for (names, depth) in [
        (MODE_FOLDERS, Depth::Flat),
        (AGENT_FOLDERS, Depth::Deep(Links::Follow)),
    ] {
        for name in names {
            let path = place.path.join(name);
            // A folder that cannot be entered must not pass for one that has no agents.
            if name == "agents" || workspace.files.exists(&path) {
                let source = sources::at_path(workspace, path, place.tier, place.scope);
                found.push(sources::scan(workspace, source, depth, skip));
            }
        }
    }
    found
}

fn skip(entry: &DirEntry) -> Option<Skip> {
    if entry.kind == Kind::Folder {
        let why = "this is a link to a folder; muster lists each file behind it once, though OpenCode loads it under every path that leads to it";
        return Some(Skip::new(why, ""));
    }
    sources::unless_accepted(&FILES, &entry.path)
}

/// Lists the two folders in which most people put agents, even where they are absent or not read.
fn add_usual_folders(workspace: &Workspace, all: &mut Vec<Discovered>) {
    let mut usual = sources::in_project(workspace, &FILES);
    if folders::ignores_project(workspace) {
        for source in &mut usual {
            source.presence = Presence::Unused("OPENCODE_DISABLE_PROJECT_CONFIG is set".into());
        }
    } else {
        usual.truncate(1);
    }
    usual.push(sources::at(
        workspace,
        Location::XdgConfig("opencode/agents"),
    ));
    for source in usual {
        if source.path.is_none() || all.iter().all(|known| known.source.path != source.path) {
            all.push(sources::scan(
                workspace,
                source,
                Depth::Deep(Links::Follow),
                skip,
            ));
        }
    }
}

fn file_candidate(workspace: &Workspace, path: &Path) -> Vec<Candidate> {
    let entry = workspace.files.find(path).into_iter();
    entry.map(|entry| Candidate::File(entry, None)).collect()
}

fn settings_file(workspace: &Workspace, place: &Place) -> Discovered {
    Discovered {
        source: sources::at_path(workspace, place.path.clone(), place.tier, place.scope),
        candidates: file_candidate(workspace, &place.path),
    }
}

fn settings_text(workspace: &Workspace, config: &Config, place: &Place) -> Discovered {
    let mut candidates = Vec::new();
    if let Some(root) = config.root_of(&place.path)
        && let Ok(file) = config::text_of(workspace, place)
    {
        candidates.extend(
            entries::agents(&file, root)
                .into_iter()
                .map(Candidate::Given),
        );
    }
    let label = format!("${}", place.path.display());
    Discovered {
        source: Source::new(label, place.tier, place.scope),
        candidates,
    }
}

/// The source for the key `mode` of one place, if it has agents there. The file's own source has its path.
fn mode_section(workspace: &Workspace, config: &Config, place: &Place) -> Option<Discovered> {
    let root = config.root_of(&place.path)?;
    if root.at(&["mode"]).pairs().is_empty() {
        return None;
    }
    let candidates = if place.kind == PlaceKind::SettingsText {
        let file = config::text_of(workspace, place).ok()?;
        let modes = entries::modes(&file, root).into_iter();
        modes.map(Candidate::Given).collect()
    } else {
        file_candidate(workspace, &place.path)
    };
    let label = format!("`mode` in {}", workspace.short(&place.path));
    Some(Discovered {
        source: Source::new(label, place.tier, place.scope),
        candidates,
    })
}

/// Whether a source is one that [`mode_section`] made, given that its file holds settings.
pub(super) fn is_mode_section(source: &Source) -> bool {
    source.path.is_none() && source.tier != Tier::Named
}

fn built_in(agent: &BuiltIn) -> Definition {
    let own = OwnFields {
        visibility: Visibility {
            mode: Some(agent.mode),
            is_hidden: Some(agent.is_hidden),
            is_disabled: None,
        },
        sets_description: true,
        sets_prompt: agent.has_prompt,
        ..OwnFields::default()
    };
    Definition {
        name: Untrusted::prose(agent.name),
        description: Untrusted::prose(agent.description),
        body: if agent.has_prompt {
            Body::default()
        } else {
            Body::decoded(String::new(), None)
        },
        extras: Some(Arc::new(own)),
        ..Definition::default()
    }
}
