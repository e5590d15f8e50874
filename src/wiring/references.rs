//! Which agent a name in a skill, a command or a setting stands for.

use std::collections::{HashMap, HashSet};

use crate::catalog::{Catalog, Entry, Status};
use crate::harness::{AgentReference, ReferenceKind};
use crate::text::{Untrusted, loose_key, nearest};

/// The active agents of one catalog, by name.
pub(crate) struct Directory<'a> {
    by_name: HashMap<&'a str, &'a Entry>,
    /// A call forgives letter case and separators.
    by_loose_name: HashMap<String, &'a Entry>,
    /// A plugin's agents, by their names without its prefix.
    by_bare_name: HashMap<&'a str, Vec<&'a str>>,
    packages: HashSet<&'a str>,
    /// Names that files would give if they loaded.
    inactive: HashMap<&'a str, &'a Entry>,
}

/// What a reference comes to.
pub(crate) enum Resolved<'a> {
    Agent(&'a Entry),
    /// A file has the name, and is not active.
    Inactive(&'a Entry),
    /// No agent has the name. This one was probably meant.
    Unknown(Option<&'a str>),
    /// It names an agent of a plugin that muster cannot see.
    Elsewhere,
}

impl<'a> Directory<'a> {
    pub(crate) fn of(catalog: &'a Catalog) -> Self {
        let mut directory = Self {
            by_name: HashMap::with_capacity(catalog.entries.len()),
            by_loose_name: HashMap::with_capacity(catalog.entries.len()),
            by_bare_name: HashMap::new(),
            packages: HashSet::new(),
            inactive: HashMap::new(),
        };
        for entry in &catalog.entries {
            let Some(name) = entry.name().map(Untrusted::raw) else {
                continue;
            };
            if entry.status != Status::Active {
                directory.inactive.insert(name, entry);
                continue;
            }
            directory.by_name.entry(name).or_insert(entry);
            directory
                .by_loose_name
                .entry(loose_key(name))
                .or_insert(entry);
            if let Some(package) = &catalog.source(entry).package {
                directory.packages.insert(&package.name);
                directory
                    .by_bare_name
                    .entry(bare(name))
                    .or_default()
                    .push(name);
            }
        }
        directory
    }

    pub(crate) fn resolve(&self, reference: &AgentReference) -> Resolved<'a> {
        let name = reference.name.raw();
        let mut found = self.by_name.get(name);
        if reference.kind == ReferenceKind::Call {
            found = found.or_else(|| self.by_loose_name.get(&loose_key(name)));
        }
        if let Some(entry) = found {
            return Resolved::Agent(entry);
        }
        if let Some(entry) = self.inactive.get(name) {
            return Resolved::Inactive(entry);
        }
        let prefix = name.split_once(':').map(|(prefix, _)| prefix);
        if prefix.is_some_and(|prefix| {
            !self.packages.contains(prefix) && Some(prefix) != reference.package.as_deref()
        }) {
            return Resolved::Elsewhere;
        }
        Resolved::Unknown(
            self.with_prefix(name, prefix.or(reference.package.as_deref()))
                .or_else(|| self.near(name)),
        )
    }

    /// The plugin's agent that has this name apart from its prefix, from the plugin `preferred` if that has one.
    fn with_prefix(&self, name: &str, preferred: Option<&str>) -> Option<&'a str> {
        let names = self.by_bare_name.get(bare(name))?;
        let own = names
            .iter()
            .find(|name| name.split(':').next() == preferred);
        own.or(names.first()).copied()
    }

    fn near(&self, name: &str) -> Option<&'a str> {
        // Comparing with every name is slow, so a huge roster gets no guess.
        const MOST_NAMES: usize = 2_000;
        if self.by_name.len() > MOST_NAMES {
            return None;
        }
        nearest(name, self.by_name.keys().copied())
    }
}

fn bare(name: &str) -> &str {
    name.rsplit(':').next().unwrap_or(name)
}
