//! One text of a file, as every harness reads it.

use std::collections::HashSet;
use std::sync::Arc;

use crate::agent::{Agent, Child, Definition, Fault, FaultKind, Parsed};
use crate::catalog::{Catalog, Entry, key_path_of};
use crate::fs::File;

/// One definition that one harness takes from the file, or fails to.
pub(super) struct Judge<'a> {
    pub catalog: &'a Catalog,
    pub entry: &'a Entry,
    /// Whether the repair is for this harness.
    pub is_target: bool,
    /// Whether the harness is chosen or in use. Then not even a description that it cut short may change.
    pub is_strict: bool,
}

/// A text, with what each judge makes of it.
pub(super) struct Reading<'a> {
    pub judges: &'a [Judge<'a>],
    pub file: Arc<File>,
    /// One for each judge. It is `None` where the text has nothing at the judge's place.
    parsed: Vec<Option<Parsed>>,
}

/// A definition that loads, with the child of the call that gives it the most.
pub(super) struct Loaded<'a> {
    pub definition: &'a Definition,
    pub child: Child<'a>,
}

/// The keys that the judges know, so that other lines can be told from them.
pub(super) type KnownKeys = HashSet<&'static str>;

/// Whether a fault is worth repairing. A README among the agents is not.
pub(super) fn needs_repair(fault: &Fault) -> bool {
    fault.kind != FaultKind::Documentation
}

impl<'a> Reading<'a> {
    /// The file as the judges' catalogs hold it.
    pub(super) fn as_loaded(judges: &'a [Judge<'a>], file: &Arc<File>) -> Self {
        let parsed = judges
            .iter()
            .map(|judge| judge.entry.parsed.clone())
            .collect();
        Self {
            judges,
            file: file.clone(),
            parsed,
        }
    }

    /// The same file with another text.
    pub(super) fn with_text(&self, text: &str) -> Self {
        let file = Arc::new(self.file.with_text(text));
        let mut parsed = Vec::new();
        for Judge { catalog, entry, .. } in self.judges {
            let all = catalog.parse(catalog.source(entry), &file);
            parsed.push(
                all.into_iter()
                    .find(|parsed| key_path_of(parsed) == entry.key_path()),
            );
        }
        Self {
            judges: self.judges,
            file,
            parsed,
        }
    }

    /// The definition that a judge takes from the text, if it loads.
    pub(super) fn definition(&self, judge: usize) -> Option<&Definition> {
        self.parsed[judge].as_ref()?.as_deref().ok()
    }

    /// The same, with its child.
    pub(super) fn loaded(&self, judge: usize) -> Option<Loaded<'_>> {
        let Judge { catalog, entry, .. } = &self.judges[judge];
        let definition = self.definition(judge)?;
        let agent = Agent {
            definition,
            source: catalog.source(entry),
            path: entry.path.as_deref(),
        };
        Some(Loaded {
            definition,
            child: catalog.fullest_child(agent),
        })
    }

    /// The indexes of the judges that the repair is for.
    pub(super) fn targets(&self) -> impl Iterator<Item = usize> {
        (0..self.judges.len()).filter(|&judge| self.judges[judge].is_target)
    }

    /// Whether a harness that the repair is for skips the text.
    pub(super) fn fails_somewhere(&self) -> bool {
        self.targets()
            .any(|judge| matches!(&self.parsed[judge], Some(Err(fault)) if needs_repair(fault)))
    }

    /// A judge that the repair is for, and that takes the whole text for one definition and skips it.
    pub(super) fn failing_as_a_whole(&self) -> Option<&Judge<'a>> {
        let index = self.targets().find(|&judge| {
            matches!(&self.parsed[judge], Some(Err(fault)) if needs_repair(fault) && fault.key_path.is_none())
        })?;
        Some(&self.judges[index])
    }

    /// The keys of the harnesses that read the file.
    pub(super) fn known_keys(&self) -> KnownKeys {
        let mut all = HashSet::new();
        for judge in self.judges {
            let table = judge.catalog.harness.table();
            all.extend(table.keys.keys());
            all.extend(&table.cosmetic_keys);
        }
        all
    }
}
