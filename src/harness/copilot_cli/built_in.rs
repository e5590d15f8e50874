//! The built-in agents. A file with the name or the id of one is merged into it.

use std::sync::{Arc, LazyLock};

use super::data::{BuiltIn, BuiltInClass, DATA};
use super::folders::{CLAUDE_AGENTS, Folders};
use super::loaded::Loaded;
use super::options::{Options, answers_to};
use super::rivals::Rivals;
use crate::agent::{Agent, Call, Definition, Discovered, Tier};
use crate::harness::kit::select::{self, Fallback};
use crate::text::Untrusted;

/// The agents that a call reaches whatever files there are.
static OFFERED: LazyLock<Vec<Fallback>> = LazyLock::new(|| {
    let agents = DATA.built_ins.agents.iter();
    agents
        .filter(|built_in| built_in.is_offered())
        .map(|built_in| Fallback::new(definition(built_in)))
        .collect()
});

fn definition(built_in: &BuiltIn) -> Definition {
    let options = Options {
        id: built_in.name.to_owned(),
        ..Options::default()
    };
    Definition {
        name: Untrusted::prose(built_in.name),
        description: Untrusted::prose(built_in.description),
        extras: Some(Arc::new(options)),
        ..Definition::default()
    }
}

/// The built-in agent of this name, with no file merged into it.
pub(super) fn agent(name: &str) -> Option<Agent<'static>> {
    let mut agents = OFFERED.iter().map(Fallback::agent);
    agents.find(|agent| agent.name() == name)
}

/// The built-in agents as a source, in which each is the rival of the file that changes it.
pub(super) fn source(folders: &Folders, rivals: &mut Rivals) -> Discovered {
    let mut definitions = Vec::new();
    for built_in in DATA.built_ins.agents.iter().filter(|one| one.is_offered()) {
        let name = built_in.name;
        let mut files = rivals.kept.iter();
        let has_namesake = files.clone().any(|file| file.definition.name.raw() == name);
        let merged = files
            .find(|file| answers_to(&file.definition, name))
            .filter(|file| !is_chance_namesake(folders, file));
        match merged {
            // The namesake takes the row, and is not reported as displacing the built-in agent.
            None if has_namesake => continue,
            Some(file) if !has_namesake => {
                let key = file.definition.name.raw().to_owned();
                rivals.keys.insert(name.to_owned(), key);
            }
            _ => {}
        }
        definitions.push(definition(built_in));
    }
    select::built_in(definitions)
}

/// Whether a file was written for Claude Code, and adds no server and no skill to the built-in agent.
///
/// Names such as `research` are common there. The agent keeps its instructions, and starts nothing new.
fn is_chance_namesake(folders: &Folders, file: &Loaded) -> bool {
    let mut above = file.path.ancestors();
    !folders.is_in_use
        && above.any(|folder| folder.ends_with(CLAUDE_AGENTS))
        && file.definition.servers.is_empty()
        && file.definition.skills.is_empty()
}

/// The name under which `call` reaches an agent, which may be its id.
pub(super) fn called_name<'a>(definition: &'a Definition, call: &'a Call) -> &'a str {
    let called = call.agent.as_deref();
    called
        .filter(|name| answers_to(definition, name))
        .unwrap_or(definition.name.raw())
}

/// The built-in agent that `call` starts, with or without `agent` merged into it.
pub(super) fn started_by(agent: Agent<'_>, call: &Call) -> Option<&'static BuiltIn> {
    let name = called_name(agent.definition, call);
    let built_in = DATA.built_ins.get(name)?;
    let is_started = built_in.class != BuiltInClass::Refusing && answers_to(agent.definition, name);
    is_started.then_some(built_in)
}

/// Whether the agent comes from a file.
pub(super) fn has_file(agent: Agent<'_>) -> bool {
    agent.source.tier != Tier::BuiltIn
}
