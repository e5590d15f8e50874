//! Where Gemini CLI looks for agents.

use std::sync::Arc;

use super::data::{BuiltIn, DATA};
use super::extensions::Extension;
use super::folders::{self, AGENT_FILES, PROJECT_AGENTS, in_user_folder};
use super::overrides::Override;
use super::session::Gemini;
use crate::agent::{
    Definition, Discovered, Package, Presence, Scope, Skip, Source, Tier, WithheldWithoutTrust,
};
use crate::base::shared::Shared;
use crate::fs::DirEntry;
use crate::harness::kit::select;
use crate::harness::kit::sources::{self, Depth};
use crate::text::Untrusted;
use crate::workspace::{Location, Workspace};

const NEAR_PROJECT: &[Location] = &[
    Location::Workspace(".gemini/agent"),
    Location::Workspace(".gemini/subagents"),
];
const NEAR_USER: &[Location] = &[
    in_user_folder(".gemini/agent"),
    in_user_folder(".gemini/subagents"),
    Location::XdgConfig("gemini/agents"),
];

/// The sources, strongest first. The built-in agents register first, so no file can replace one.
pub(super) fn all_sources(gemini: &Gemini) -> Vec<Discovered> {
    let workspace = &gemini.workspace;
    let mut folders = Vec::new();
    if !folders::is_home(workspace) {
        folders.push(Source {
            withheld_without_trust: WithheldWithoutTrust::Everything,
            is_trusted: gemini.reads_project_agents,
            ..sources::at(workspace, Location::Workspace(PROJECT_AGENTS))
        });
    }
    folders.push(sources::at(workspace, in_user_folder(".gemini/agents")));
    for extension in &gemini.extensions {
        folders.push(of_extension(workspace, extension));
    }

    let mut all = vec![built_ins(gemini)];
    for source in folders {
        let found = sources::scan(workspace, source, Depth::Flat, skip);
        // Most extensions have no agents, and would only lengthen the list of sources.
        if found.source.tier != Tier::Plugin || !found.candidates.is_empty() {
            all.push(found);
        }
    }
    all.extend(sources::near_misses(
        workspace,
        NEAR_PROJECT,
        PROJECT_AGENTS,
    ));
    all.extend(sources::near_misses(
        workspace,
        NEAR_USER,
        "~/.gemini/agents",
    ));
    all
}

fn of_extension(workspace: &Workspace, extension: &Extension) -> Source {
    let folder = extension.root.join("agents");
    let mut source = sources::at_path(workspace, folder, Tier::Plugin, Scope::Vendor);
    source.package = Some(Package {
        name: extension.name.clone(),
        root: extension.root.clone(),
    });
    if let Some(why) = extension.unused {
        source.presence = Presence::Unused(why.into());
    }
    source
}

/// Why Gemini CLI passes over something at the top of a source's folder.
pub(super) fn skip(entry: &DirEntry) -> Option<Skip> {
    if entry.name().as_encoded_bytes().starts_with(b"_") {
        return Some(Skip::new("the name starts with `_`", ""));
    }
    if let Some(skip) = sources::unless_accepted(&AGENT_FILES, &entry.path) {
        return Some(skip);
    }
    if entry.is_link {
        return Some(Skip::new(
            "Gemini CLI does not follow a link to a file",
            "replace it with a copy, or make the whole folder a link",
        ));
    }
    (!entry.is_file()).then(|| Skip::new("it is not a regular file", ""))
}

fn built_ins(gemini: &Gemini) -> Discovered {
    let present = DATA.built_ins.iter().filter(|agent| {
        !agent.is_browser || Override::of(&gemini.settings, &agent.name).is_enabled() == Some(true)
    });
    select::built_in(present.map(definition))
}

fn definition(agent: &'static BuiltIn) -> Definition {
    Definition {
        name: Untrusted::prose(&agent.name),
        description: Untrusted::prose(&agent.description),
        tools: agent.tools.clone().map(Shared::from),
        model: agent.model.clone(),
        max_turns: agent.max_turns,
        extras: Some(Arc::new(agent)),
        ..Definition::default()
    }
}
