//! What lists show of an entry, and what queries ask about.

use std::collections::HashSet;
use std::sync::OnceLock;

use crate::agent::{Abilities, Agent, Call, estimate_tokens};
use crate::base::parallel;
use crate::catalog::{Catalog, Entry, Status};
use crate::text::SafeText;

const LONGEST_LABEL: usize = 256;

/// One entry in a few words and numbers.
pub struct Facts {
    /// Its name, or its file's if it has none. It is safe to show.
    pub label: String,
    pub status: Status,
    /// `None` if it gives no child.
    pub child: Option<ChildFacts>,
    /// Its description in lower case. Only a search needs it.
    description: OnceLock<String>,
}

/// The child of an ordinary call.
pub struct ChildFacts {
    /// An id, an alias or `inherit`.
    pub model: String,
    pub can: Abilities,
    /// An estimate for its instructions. `None` if their text is not known, as for a built-in agent.
    pub tokens: Option<usize>,
    /// The names of its tools, each followed by a line feed. One text takes less room than many.
    tools: String,
}

impl Facts {
    pub fn of(catalog: &Catalog, entry: &Entry) -> Self {
        let name = match entry.name() {
            Some(name) if entry.status != Status::Ignored => name.masked(),
            _ => catalog.file_name(entry).unwrap_or("(unnamed)".into()),
        };
        let mut label = SafeText::of(&name).to_string();
        label.truncate(label.floor_char_boundary(LONGEST_LABEL));
        let agent = catalog
            .agent(entry)
            .filter(|_| entry.status != Status::Ignored);
        Self {
            label,
            status: entry.status,
            child: agent.map(|agent| ChildFacts::of(catalog, agent)),
            description: OnceLock::new(),
        }
    }

    pub(super) fn description(&self, entry: &Entry) -> &str {
        self.description.get_or_init(|| {
            entry
                .definition()
                .map(|definition| definition.description.masked().to_lowercase())
                .unwrap_or_default()
        })
    }
}

impl ChildFacts {
    fn of(catalog: &Catalog, agent: Agent<'_>) -> Self {
        let child = catalog.behaviour.resolve(agent, &Call::default());
        let body = &agent.definition.body;
        let mut tools = String::new();
        for tool in child.granted().filter(|tool| tool.is_named) {
            tools.extend([&tool.name, "\n"]);
        }
        Self {
            can: child.abilities(),
            tokens: body.is_known().then(|| estimate_tokens(body.size())),
            tools,
            model: child.model.model,
        }
    }

    /// The names of its tools, each once.
    pub fn tools(&self) -> Vec<&str> {
        let mut seen = HashSet::new();
        self.tools
            .lines()
            .filter(|name| seen.insert(*name))
            .collect()
    }

    pub(super) fn has_tool(&self, is_wanted: impl FnMut(&str) -> bool) -> bool {
        self.tools.lines().any(is_wanted)
    }
}

/// The facts of a catalog's entries, each worked out when it is first needed.
pub(crate) struct Index(Vec<OnceLock<Facts>>);

impl Index {
    pub(crate) fn of(catalog: &Catalog) -> Self {
        Self(catalog.entries.iter().map(|_| OnceLock::new()).collect())
    }

    /// The facts of the entry that has this index in `catalog`.
    pub(crate) fn get(&self, catalog: &Catalog, entry: usize) -> &Facts {
        self.0[entry].get_or_init(|| Facts::of(catalog, &catalog.entries[entry]))
    }

    /// Works out all of them, so that no later search has to.
    pub(crate) fn fill(&self, catalog: &Catalog) {
        parallel::map(&catalog.entries, parallel::MANY_FILES, |entry| {
            self.get(catalog, catalog.index_of(entry))
                .description(entry);
        });
    }
}
