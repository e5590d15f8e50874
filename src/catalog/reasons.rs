//! Where an entry is and why it has its status, in words.

use std::borrow::Cow;
use std::ffi::OsStr;

use super::{Catalog, Entry, Status};
use crate::agent::{Fault, Tier, TrustState};

impl Catalog {
    /// The entry's short path with its place in that file, or its source's label if it has no file.
    pub fn place(&self, entry: &Entry) -> String {
        let Some(path) = &entry.path else {
            return self.source(entry).label.clone();
        };
        match entry.key_path() {
            Some(key_path) => format!("{} ({key_path})", self.workspace.short(path)),
            None => self.workspace.short(path),
        }
    }

    /// The entry's path within its source.
    pub fn file_name<'a>(&self, entry: &'a Entry) -> Option<Cow<'a, str>> {
        let path = entry.path.as_deref()?;
        let folder = self.source(entry).path.as_deref().or(path.parent())?;
        match path.strip_prefix(folder) {
            Ok(name) if !name.as_os_str().is_empty() => Some(name.to_string_lossy()),
            // The source is this very file, so the place inside it says more.
            Ok(_) => entry
                .key_path()
                .map(Cow::from)
                .or(path.file_name().map(OsStr::to_string_lossy)),
            Err(_) => Some(path.to_string_lossy()),
        }
    }

    /// The rule by which `winner` has the name, and `loser` does not.
    pub fn precedence(&self, winner: &Entry, loser: &Entry) -> String {
        let strong = self.source(winner);
        let weak = self.source(loser);
        if winner.source == loser.source && winner.path.is_none() {
            "the first entry with a name wins".to_owned()
        } else if winner.source == loser.source {
            self.harness.duplicate_names.explanation.to_owned()
        } else if strong.tier == weak.tier || !self.ranks_above(strong.tier, weak.tier) {
            format!("{} comes before {}", strong.label, weak.label)
        } else {
            format!(
                "{} agents come before {} agents",
                strong.tier.name(),
                weak.tier.name()
            )
        }
    }

    /// Whether every source of one tier that has agents comes before every such source of another.
    fn ranks_above(&self, strong: Tier, weak: Tier) -> bool {
        let sources = self.sources.iter().enumerate();
        let in_use = sources.filter(|(at, _)| !self.range_of(*at).is_empty());
        let mut from_weak = in_use.skip_while(|(_, source)| source.tier != weak);
        from_weak.all(|(_, source)| source.tier != strong)
    }

    /// Why the entry has its status.
    pub fn reason(&self, entry: &Entry) -> String {
        if let Some(winner) = self.winner(entry) {
            let verb = match winner.merged {
                Some(_) => "is merged over it",
                None => "overrides it",
            };
            return format!(
                "{} {verb}: {}",
                self.place(winner),
                self.precedence(winner, entry)
            );
        }
        if let Some(skip) = &entry.skip {
            return skip.why.to_string();
        }
        if let Some(obstacle) = &entry.obstacle {
            return obstacle.to_string();
        }
        match entry.status {
            Status::Active => self.reason_for_active(entry),
            Status::Untrusted if self.behaviour.trust().effective() == TrustState::Trusted => {
                "it is never opened, because its own folder is not trusted".to_owned()
            }
            Status::Untrusted => {
                let state: &str = self.behaviour.trust().effective().into();
                format!("it is never opened, because the workspace is {state}")
            }
            Status::Lost => self.loss.clone().unwrap_or_default(),
            _ => entry.fault().map(Fault::to_string).unwrap_or_default(),
        }
    }

    fn reason_for_active(&self, entry: &Entry) -> String {
        let Some(loser) = self.losers(entry).next() else {
            return "it is loaded, and no other file overrides it".to_owned();
        };
        let verb = match entry.merged {
            Some(_) => "is merged over",
            None => "replaces",
        };
        match entry.shadows.len() - 1 {
            0 => format!("it {verb} {}", self.place(loser)),
            more => format!("it {verb} {} and {more} more", self.place(loser)),
        }
    }
}
