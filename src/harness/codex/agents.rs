//! Codex's agents in one workspace: where they are, and what each file comes to among the others.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::config::Config;
use super::extras::Extras;
use super::lending::{self, Holders};
use super::parse;
use super::places::{self, Place};
use crate::agent::{
    Agent, Body, Candidate, ConfigEffect, ConfigProblem, Definition, Discovered, Parsed, Source,
};
use crate::fs::{DirEntry, File, Files};
use crate::harness::kit::{select, sources};
use crate::text::{Message, Untrusted};
use crate::workspace::{Location, Workspace};

/// The built-in agents. They set nothing, so they differ only in what the parent is told.
const BUILT_IN: [(&str, &str); 3] = [
    ("default", "The agent for a task that needs no specialist."),
    (
        "explorer",
        "Answers questions about the code. It is not read-only.",
    ),
    ("worker", "Builds features and fixes faults."),
];

const NEAR_MISSES: &[Location] = &[
    Location::Workspace(".codex/agent"),
    Location::Workspace(".codex/subagents"),
    Location::Workspace(".codex/roles"),
    Location::XdgConfig("codex/agents"),
];

/// What to do about an agent whose file is a link.
pub(super) const LINK_REMEDY: &str = "copy the file, or link the folder that holds it instead";

/// The places of all layers, with what connects their files.
pub(super) struct Agents {
    places: Vec<Place>,
    holders: Holders,
    /// The agent files that are themselves links.
    links: HashSet<Arc<Path>>,
}

impl Agents {
    /// Lists every place, and adds a problem for each that has linked files.
    ///
    /// `stops` has the errors that stop Codex, or will once the workspace is trusted.
    pub(super) fn find(
        workspace: &Workspace,
        config: &Config,
        stops: &[ConfigProblem],
        problems: &mut Vec<ConfigProblem>,
    ) -> Self {
        let places = places::all(workspace, config, stops);
        let mut links = HashSet::new();
        for place in &places {
            let linked = place.links();
            if !place.discovered.source.is_withheld() {
                problems.extend(link_problem(&linked));
            }
            links.extend(linked);
        }
        Self {
            holders: Holders::find(workspace, &places),
            places,
            links,
        }
    }

    /// The sources, strongest first.
    pub(super) fn sources(&self, workspace: &Workspace) -> Vec<Discovered> {
        let mut all = Vec::new();
        for place in &self.places {
            let candidates = place.discovered.candidates.iter();
            all.push(Discovered {
                source: place.discovered.source.clone(),
                candidates: candidates
                    .map(|found| for_catalog(workspace, place, found))
                    .collect(),
            });
        }
        all.push(select::built_in(
            BUILT_IN.map(|(name, about)| built_in(name, about)),
        ));
        for mut near in sources::near_misses(workspace, NEAR_MISSES, ".codex/agents") {
            near.candidates
                .retain(|candidate| !self.is_declared(candidate));
            if !near.candidates.is_empty() {
                all.push(near);
            }
        }
        all
    }

    fn is_declared(&self, candidate: &Candidate) -> bool {
        let Candidate::File(entry, _) = candidate else {
            return false;
        };
        let tables = self.places.iter().filter(|place| place.is_tables());
        tables
            .flat_map(Place::files)
            .any(|file| file.path == entry.path)
    }

    /// The definitions in a file. One that is in no source is read as if it were found in a folder.
    pub(super) fn parse(&self, source: &Source, file: &Arc<File>) -> Vec<Parsed> {
        let place = self.place_of(source);
        let definitions = match place {
            Some(place) => place.definitions(file),
            None if file.path.ends_with("config.toml") => Vec::new(),
            None => vec![parse::definition(file, None)],
        };
        let definitions = definitions.into_iter();
        definitions
            .map(|definition| self.finish(definition?, place))
            .collect()
    }

    fn finish(&self, definition: Definition, place: Option<&Place>) -> Parsed {
        let name = definition.name.raw();
        if lending::has_description(&definition)
            || place.is_some_and(|place| self.holders.lend_description(name, place.layer))
        {
            return definition.finish();
        }
        Err(lending::no_description(definition))
    }

    /// The winner with what the weaker layers lend it. Only the first rival in each layer counts.
    pub(super) fn merge(&self, rivals: &[Agent<'_>]) -> Option<Parsed> {
        let mut firsts = rivals.to_vec();
        firsts.retain(|rival| self.layer_of(rival.source).is_some());
        firsts.dedup_by_key(|rival| self.layer_of(rival.source));
        let (winner, lenders) = firsts.split_first()?;
        lending::merged(winner.definition, lenders)
    }

    /// Why a valid agent is dropped along with an invalid one.
    pub(super) fn spoilt(&self, workspace: &Workspace, agent: Agent<'_>) -> Option<Message> {
        let spoiler = self
            .holders
            .spoiler(agent.name(), self.layer_of(agent.source)?)?;
        let why = format!(
            "{} takes this name first and has no description, so Codex drops both",
            workspace.short(spoiler)
        );
        Some(why.into())
    }

    /// Whether the file that the agent's settings come from is a link.
    pub(super) fn is_linked(&self, definition: &Definition) -> bool {
        let file = Extras::of(definition).file.as_ref();
        !self.links.is_empty() && file.is_some_and(|file| self.links.contains(file))
    }

    fn place_of(&self, source: &Source) -> Option<&Place> {
        let path = source.path.as_deref()?.as_os_str();
        self.places.iter().find(|place| {
            place.discovered.source.path.as_deref().map(Path::as_os_str) == Some(path)
        })
    }

    fn layer_of(&self, source: &Source) -> Option<usize> {
        Some(self.place_of(source)?.layer)
    }
}

/// An agent that sets nothing.
pub(super) fn built_in(name: &str, description: &str) -> Definition {
    Definition {
        name: Untrusted::prose(name),
        description: Untrusted::prose(description),
        body: Body::decoded(String::new(), None),
        ..Definition::default()
    }
}

fn for_catalog(workspace: &Workspace, place: &Place, candidate: &Candidate) -> Candidate {
    match candidate {
        Candidate::File(entry, None)
            if place.is_tables() || lending::may_borrow(workspace, entry) =>
        {
            Candidate::File(unremembered(workspace, entry), None)
        }
        Candidate::File(entry, skip) => Candidate::File(entry.clone(), skip.clone()),
        Candidate::Gap(path, cause) => Candidate::Gap(path.clone(), cause.clone()),
        Candidate::Given(parsed) => Candidate::Given(parsed.clone()),
    }
}

/// A new entry for a file whose meaning depends on other files.
///
/// A catalog keeps what it parsed for as long as a file has the same entry, and would miss an edit elsewhere.
fn unremembered(workspace: &Workspace, entry: &Arc<DirEntry>) -> Arc<DirEntry> {
    let files = Files::new(
        workspace.files.system().clone(),
        workspace.files.top().to_owned(),
    );
    files.find(&entry.path).unwrap_or_else(|| entry.clone())
}

fn link_problem(linked: &[Arc<Path>]) -> Option<ConfigProblem> {
    let (first, others) = linked.split_first()?;
    let cause = match others.len() {
        0 => "this agent's file is a link".to_owned(),
        more => format!("this agent's file is a link, like {more} more in the same source"),
    };
    Some(ConfigProblem {
        path: first.clone(),
        position: None,
        effect: ConfigEffect::DropsFile,
        cause: cause.into(),
        consequence: "Codex offers such an agent to the parent, and refuses every call to it"
            .into(),
        fix: LINK_REMEDY.into(),
    })
}
