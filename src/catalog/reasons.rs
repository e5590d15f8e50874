//! Where an entry is and why it has its status, in words.

use super::{Catalog, Entry, Status};
use crate::agent::Fault;

impl Catalog {
    /// The entry's short path, or its source's label if it has no file.
    pub fn place(&self, entry: &Entry) -> String {
        entry.path.as_ref().map_or_else(
            || self.source(entry).label.clone(),
            |path| self.workspace.short(path),
        )
    }

    /// The entry's path within its source.
    pub fn file_name<'a>(&self, entry: &'a Entry) -> Option<std::borrow::Cow<'a, str>> {
        let path = entry.path.as_deref()?;
        let folder = self.source(entry).path.as_deref().or(path.parent())?;
        Some(
            path.strip_prefix(folder)
                .ok()
                .filter(|name| !name.as_os_str().is_empty())
                .unwrap_or(path)
                .to_string_lossy(),
        )
    }

    /// The rule by which `winner` holds the name against `loser`.
    pub fn precedence(&self, winner: &Entry, loser: &Entry) -> String {
        match (self.source(winner), self.source(loser)) {
            _ if winner.source == loser.source && winner.path.is_none() => {
                "the first entry with a name wins".to_owned()
            }
            _ if winner.source == loser.source => self.harness.duplicate_names.rule.to_owned(),
            (strong, weak) if strong.tier == weak.tier => {
                format!("{} comes before {}", strong.label, weak.label)
            }
            (strong, weak) => format!("{} comes before {}", strong.tier, weak.tier),
        }
    }

    /// Why the entry has its status.
    pub fn reason(&self, entry: &Entry) -> String {
        let first_loser = entry
            .shadows
            .first()
            .map(|&loser| self.place(&self.entries[loser]));
        match (
            entry.status,
            entry.shadowed_by.map(|winner| &self.entries[winner]),
        ) {
            (_, Some(winner)) => format!(
                "{} holds the name: {}",
                self.place(winner),
                self.precedence(winner, entry)
            ),
            (Status::Ignored, _) => entry
                .skip
                .as_ref()
                .map(|skip| skip.why.to_string())
                .unwrap_or_default(),
            (Status::Untrusted, _) => {
                format!(
                    "never opened, because the workspace is {}",
                    self.behaviour.trust().effective().name()
                )
            }
            (Status::Lost, _) => self.loss.clone().unwrap_or_default(),
            (Status::Active, _) => match (first_loser, entry.shadows.len()) {
                (Some(loser), 1) => format!("replaces {loser}"),
                (Some(loser), count) => format!("replaces {loser} and {} more", count - 1),
                (None, _) => "loads and holds its name".to_owned(),
            },
            _ => entry.fault().map(Fault::to_string).unwrap_or_default(),
        }
    }
}
