//! One harness's catalog, with what is worked out once for all its entries.

use std::sync::OnceLock;

use super::Page;
use crate::agent::{Call, Tier};
use crate::analysis::inspect::Inspection;
use crate::analysis::preview::Preview;
use crate::analysis::roster::Roster;
use crate::catalog::{Catalog, Entry, Status};
use crate::lint::{self, Finding, Purpose};

/// A catalog that is ready to answer for any of its entries.
pub struct LoadedHarness {
    pub catalog: Catalog,
    roster: OnceLock<Roster>,
    catalog_findings: OnceLock<Vec<Finding>>,
    /// `None` inside if trust would change no entry's status.
    as_if_trusted: OnceLock<Option<Catalog>>,
}

impl LoadedHarness {
    pub(super) fn new(catalog: Catalog) -> Self {
        Self {
            catalog,
            roster: OnceLock::new(),
            catalog_findings: OnceLock::new(),
            as_if_trusted: OnceLock::new(),
        }
    }

    /// Does now the work that the first page would otherwise wait for.
    pub fn prepare(&self) {
        self.catalog_findings();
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
        if entry.status == Status::Active {
            return Some(self.preview(call));
        }
        Some(Preview::what_if(&self.catalog, self.roster(), agent, call))
    }

    /// All that there is to say of one entry, as `call` would resolve it.
    pub fn page<'a>(&'a self, entry: &'a Entry, call: &Call) -> Page<'a> {
        Page {
            inspection: Inspection::new(&self.catalog, entry, call),
            findings: self.findings_of(entry),
        }
    }

    /// What `check` and `review` report for an entry.
    fn findings_of(&self, entry: &Entry) -> Vec<Finding> {
        let mut findings = lint::of_entry(&self.catalog, entry, Purpose::Check);

        let reviewed = self.reviewed_catalog();
        let counterpart = if std::ptr::eq(reviewed, &self.catalog) {
            Some(entry)
        } else {
            reviewed.counterpart(entry)
        };
        match counterpart {
            Some(counterpart) => {
                findings.extend(lint::of_entry(reviewed, counterpart, Purpose::Review))
            }
            None => findings.extend(lint::of_entry(&self.catalog, entry, Purpose::Review)),
        }

        if let Some(path) = &entry.path {
            let in_file = self
                .catalog_findings()
                .iter()
                .filter(|finding| finding.path == entry.path);
            findings.extend(in_file.cloned());
            // A file that is in no source may still be one that the harness reads, such as a skill.
            if self.catalog.source(entry).tier == Tier::Named {
                findings.extend(lint::of_survey(reviewed, path));
            }
        }
        lint::merge(findings)
    }

    fn catalog_findings(&self) -> &[Finding] {
        self.catalog_findings.get_or_init(|| {
            let mut findings = lint::of_catalog(&self.catalog, Purpose::Check);
            findings.extend(lint::of_catalog(self.reviewed_catalog(), Purpose::Review));
            findings
        })
    }

    /// The catalog as a review sees it, which is as if the workspace were trusted.
    fn reviewed_catalog(&self) -> &Catalog {
        let Catalog {
            workspace,
            harness,
            entries,
            ..
        } = &self.catalog;
        let as_if_trusted = self.as_if_trusted.get_or_init(|| {
            if entries
                .iter()
                .all(|entry| entry.status != Status::Untrusted)
            {
                return None;
            }
            // The same harness has just loaded from the same files, so this does not fail.
            Catalog::load(
                &workspace.with_trust(Some(true)),
                harness,
                Some(&self.catalog),
            )
            .ok()
        });
        as_if_trusted.as_ref().unwrap_or(&self.catalog)
    }
}
