//! One harness's catalog, with what is worked out once for all its entries.

use std::collections::HashMap;
use std::sync::OnceLock;

use super::Page;
use crate::agent::{Call, Tier};
use crate::analysis::inspect::Inspection;
use crate::analysis::preview::Preview;
use crate::analysis::roster::Roster;
use crate::catalog::{Catalog, Entry, Status};
use crate::harness::ReferenceKind;
use crate::lint::{self, Finding, Purpose};
use crate::wiring::{Directory, Resolved};

/// A catalog that is ready to answer for any of its entries.
pub struct LoadedHarness {
    pub catalog: Catalog,
    roster: OnceLock<Roster>,
    catalog_wide: OnceLock<CatalogWide>,
}

/// What a page needs to know of the whole catalog.
struct CatalogWide {
    findings: Vec<Finding>,
    /// The places that call each entry, by its index.
    callers: HashMap<usize, Vec<String>>,
    /// The catalog as a review sees it. `None` if trust would change no entry's status.
    as_if_trusted: Option<Catalog>,
}

impl CatalogWide {
    fn of(catalog: &Catalog) -> Self {
        let mut as_if_trusted = None;
        if catalog
            .entries
            .iter()
            .any(|entry| entry.status == Status::Untrusted)
        {
            // The same harness has just loaded from the same files, so this does not fail.
            let workspace = catalog.workspace.with_trust(Some(true));
            as_if_trusted = Catalog::load(&workspace, catalog.harness, Some(catalog)).ok();
        }
        let mut findings = lint::of_catalog(catalog, Purpose::Check);
        findings.extend(lint::of_catalog(
            as_if_trusted.as_ref().unwrap_or(catalog),
            Purpose::Review,
        ));
        Self {
            findings,
            callers: callers_in(catalog),
            as_if_trusted,
        }
    }
}

fn callers_in(catalog: &Catalog) -> HashMap<usize, Vec<String>> {
    let mut callers: HashMap<usize, Vec<String>> = HashMap::new();
    let references = &catalog.wiring().references;
    if references.is_empty() {
        return callers;
    }
    let directory = Directory::of(catalog);
    for reference in references
        .iter()
        .filter(|reference| reference.kind != ReferenceKind::Rule)
    {
        if let Resolved::Agent(entry) = directory.resolve(reference)
            && !entry.is_at(&reference.path)
        {
            let place = format!(
                "{}:{}",
                catalog.workspace.short(&reference.path),
                reference.line
            );
            callers
                .entry(catalog.index_of(entry))
                .or_default()
                .push(place);
        }
    }
    callers
}

impl LoadedHarness {
    pub(super) fn new(catalog: Catalog) -> Self {
        Self {
            catalog,
            roster: OnceLock::new(),
            catalog_wide: OnceLock::new(),
        }
    }

    /// Works out the findings that take the whole catalog to see. Pages have them from then on.
    ///
    /// It is a step of its own so that the inspector can draw its first frame without waiting for it.
    pub fn prepare(&self) {
        self.catalog_wide
            .get_or_init(|| CatalogWide::of(&self.catalog));
    }

    /// What `check` reports for this harness.
    pub fn faults(&self) -> Vec<Finding> {
        lint::check(
            &self.catalog.workspace,
            std::slice::from_ref(&self.catalog),
            None,
        )
    }

    /// What the parent is told of all the agents.
    pub fn roster(&self) -> &Roster {
        self.roster.get_or_init(|| Roster::of(&self.catalog))
    }

    /// What the harness does with a call.
    pub fn preview(&self, call: Call) -> Preview<'_> {
        Preview::of_call(&self.catalog, self.roster(), call)
    }

    /// What a call would give if it reached `entry`. `None` if the entry has no definition.
    pub fn preview_of<'a>(&'a self, entry: &'a Entry, call: Call) -> Option<Preview<'a>> {
        let agent = self.catalog.agent(entry)?;
        // Another agent may hold the name of a file that is in no source.
        if entry.status == Status::Active && agent.source.tier != Tier::Named {
            return Some(self.preview(call));
        }
        Some(Preview::what_if(&self.catalog, self.roster(), agent, call))
    }

    /// All that there is to say of one entry, as `call` would resolve it.
    pub fn page<'a>(&'a self, entry: &'a Entry, call: &Call) -> Page<'a> {
        let callers = self
            .catalog_wide
            .get()
            .and_then(|wide| wide.callers.get(&self.catalog.index_of(entry)));
        Page {
            callers: callers.map_or(&[], Vec::as_slice),
            inspection: Inspection::new(&self.catalog, entry, call),
            findings: self.findings_of(entry),
        }
    }

    /// What `check` and `review` report for an entry.
    fn findings_of(&self, entry: &Entry) -> Vec<Finding> {
        let mut findings = lint::of_entry(&self.catalog, entry, Purpose::Check);

        let wide = self.catalog_wide.get();
        let as_if_trusted = wide.and_then(|wide| wide.as_if_trusted.as_ref());
        let (reviewed, counterpart) = as_if_trusted
            .and_then(|catalog| Some((catalog, catalog.counterpart(entry)?)))
            .unwrap_or((&self.catalog, entry));
        findings.extend(lint::of_entry(reviewed, counterpart, Purpose::Review));

        if let (Some(wide), Some(path)) = (wide, &entry.path) {
            findings.extend(
                wide.findings
                    .iter()
                    .filter(|finding| finding.path == entry.path)
                    .cloned(),
            );
            // A file that is in no source may still be one that the harness reads, such as a skill.
            if self.catalog.source(entry).tier == Tier::Named {
                findings.extend(lint::of_survey(reviewed, path));
            }
        }
        lint::merge(findings)
    }
}
