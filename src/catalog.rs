//! Precedence and status: which file holds each name, and why every other file does not.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use crate::context::Context;
use crate::error::Result;
use crate::harness::{Behaviour, Harness};
use crate::model::{
    Agent, Call, Candidate, Child, Definition, Discovered, Fault, FaultKind, Gating, Parsed, Presence, Scope, Skip,
    Source,
};
use crate::source::{File, Found, Kind, ReadError};
use crate::text::Foreign;
use crate::{limits, parallel};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Active,
    Shadowed,
    Untrusted,
    Invalid,
    Unchecked,
    Lost,
    Ignored,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Active => "active",
            Self::Shadowed => "shadowed",
            Self::Untrusted => "untrusted",
            Self::Invalid => "invalid",
            Self::Unchecked => "unchecked",
            Self::Lost => "lost",
            Self::Ignored => "ignored",
        }
    }
}

pub struct Entry {
    /// An index into the catalog's sources.
    pub source: usize,
    pub path: Option<Arc<Path>>,
    pub found: Option<Arc<Found>>,
    pub file: Option<Arc<File>>,
    pub status: Status,
    /// What the harness makes of the text, or would if it read it. `None` for a file that is plainly something else.
    pub parsed: Option<Parsed>,
    pub skip: Option<Skip>,
    /// Indexes into the catalog's entries.
    pub shadowed_by: Option<usize>,
    pub shadows: Vec<usize>,
}

impl Entry {
    pub fn definition(&self) -> Option<&Definition> {
        self.parsed.as_ref()?.as_deref().ok()
    }

    pub fn fault(&self) -> Option<&Fault> {
        self.parsed.as_ref()?.as_ref().err().map(Box::as_ref)
    }

    pub fn name(&self) -> Option<&Foreign> {
        self.definition().map(|definition| &definition.name).or_else(|| self.fault()?.name.as_ref())
    }

    /// What would get it loaded.
    pub fn remedy(&self) -> Option<&str> {
        let own = self
            .skip
            .as_ref()
            .map(|skip| &*skip.fix)
            .or(self.fault().map(|fault| &*fault.fix))
            .filter(|fix| !fix.is_empty());
        own.or((self.status == Status::Untrusted)
            .then_some("review the workspace, then trust it in the harness; --trust trusted shows the result"))
    }

    /// The file, unless it is some private file that a link leads to. One that loads as an agent is no such file.
    pub fn showable_file(&self) -> Option<&Arc<File>> {
        self.file.as_ref().filter(|file| !file.outside || self.definition().is_some())
    }
}

pub struct Catalog {
    pub harness: &'static Harness,
    pub behaviour: Box<dyn Behaviour>,
    pub context: Context,
    pub sources: Vec<Source>,
    /// Grouped by source, in precedence order.
    pub entries: Vec<Entry>,
    /// Why the harness starts with no agents at all.
    pub loss: Option<String>,
}

impl Catalog {
    pub fn load(context: &Context, harness: &'static Harness) -> Result<Self> {
        let behaviour = (harness.open)(context)?;
        let discovered = without_repeats(context, behaviour.discover()?);
        let mut catalog =
            Self { harness, behaviour, context: context.clone(), sources: Vec::new(), entries: Vec::new(), loss: None };
        discovered.into_iter().for_each(|found| catalog.add(found));
        catalog.settle(0);
        catalog.loss = catalog.find_loss();
        if catalog.loss.is_some() {
            let active = catalog.entries.iter_mut().filter(|entry| entry.status == Status::Active);
            active.for_each(|entry| entry.status = Status::Lost);
        }
        Ok(catalog)
    }

    /// Adds files that are in no source, judged as if each one's folder were a trusted source of its own.
    pub fn add_loose(&mut self, files: &[Arc<Found>]) {
        for folder in files.chunk_by(|a, b| a.path.parent() == b.path.parent()) {
            let first = self.entries.len();
            let label = self.context.short(folder[0].path.parent().unwrap_or(&folder[0].path));
            let candidates = folder.iter().map(|found| Candidate::File(found.clone(), None)).collect();
            self.add(Discovered { source: Source::new(label, "named", Scope::Explicit), candidates });
            self.settle(first);
        }
    }

    fn add(&mut self, Discovered { source, candidates }: Discovered) {
        let is_worth_reading = |found: &Found, skip: &Option<Skip>| skip.is_none() || could_be_a_definition(found);
        let wanted: Vec<Option<&Arc<Found>>> = candidates
            .iter()
            .map(|candidate| match candidate {
                Candidate::File(found, skip) if is_worth_reading(found, skip) => Some(found),
                _ => None,
            })
            .collect();
        wanted.iter().flatten().for_each(|found| _ = self.context.files.reserve(found));
        let read = parallel::map(&wanted, parallel::MANY_FILES, |found| found.map(|found| self.read(&source, found)));
        let withheld = source.gating == Gating::Everything && !source.trusted;
        self.entries.reserve_exact(candidates.len());
        for (candidate, read) in candidates.into_iter().zip(read) {
            let (file, parsed) = read.map_or((None, None), |read| (read.0, Some(read.1)));
            let (path, found, skip, parsed) = match candidate {
                Candidate::File(found, skip) => (Some(found.path.clone()), Some(found), skip, parsed),
                Candidate::Gap(path, cause) => {
                    (Some(path), None, None, Some(Err(Fault::new(FaultKind::Unchecked, cause))))
                }
                Candidate::Given(parsed) => (None, None, None, Some(parsed)),
            };
            let status = match &parsed {
                _ if skip.is_some() => Status::Ignored,
                _ if withheld => Status::Untrusted,
                Some(Err(fault)) if fault.kind == FaultKind::Unchecked => Status::Unchecked,
                Some(Ok(_)) => Status::Active,
                _ => Status::Invalid,
            };
            self.entries.push(Entry {
                source: self.sources.len(),
                path,
                found,
                file,
                status,
                parsed,
                skip,
                shadowed_by: None,
                shadows: Vec::new(),
            });
        }
        self.sources.push(source);
    }

    /// What the harness makes of a file in `source`.
    pub fn read(&self, source: &Source, found: &Found) -> (Option<Arc<File>>, Parsed) {
        let read = self.context.files.read(found);
        let parsed = match (&read, self.oversize(found.size())) {
            (_, Some(fault)) => Err(fault),
            (Ok(file), None) => self.parse(source, file),
            (Err(error @ (ReadError::Special | ReadError::TooLarge | ReadError::OverTotal)), None) => {
                Err(Fault::new(FaultKind::Unchecked, error.to_string()))
            }
            (Err(error @ ReadError::Io(_)), None) => Err(Fault::new(FaultKind::Unreadable, error.to_string())),
            (Err(error), None) => Err(Fault::new(FaultKind::Invalid, error.to_string())),
        };
        (read.ok(), parsed)
    }

    fn oversize(&self, size: u64) -> Option<Box<Fault>> {
        let most = self.harness.most_file_bytes.filter(|&most| size > most)?;
        let cause = format!("the file is over the {most} bytes that {} reads", self.harness.title);
        Some(Box::new(Fault { fix: "shorten it".into(), ..*Fault::new(FaultKind::Invalid, cause) }))
    }

    pub fn parse(&self, source: &Source, file: &Arc<File>) -> Parsed {
        if let Some(fault) = self.oversize(file.bytes().len() as u64) {
            return Err(fault);
        }
        let mut definition = self.behaviour.parse(source, file)?;
        let line = definition.line_of("description");
        file.share(&mut definition.description, line);
        if definition.longest_list() > limits::LIST_ITEMS {
            return Err(Fault::new(
                FaultKind::Unchecked,
                format!("a list is longer than muster's limit of {} entries", limits::LIST_ITEMS),
            ));
        }
        Ok(definition)
    }

    /// Gives each name, among the entries from `first` on, to its strongest claimant.
    fn settle(&mut self, first: usize) {
        let mut claimants: Vec<usize> =
            (first..self.entries.len()).filter(|&at| self.entries[at].status == Status::Active).collect();
        if self.harness.twins.last_wins {
            claimants.sort_by_key(|&at| (self.entries[at].source, std::cmp::Reverse(at)));
        }
        let mut holders = HashMap::with_capacity(claimants.len());
        let holder = |at: usize| {
            let name = self.behaviour.name_key(self.entries[at].name()?.raw());
            Some((at, *holders.entry(name).or_insert(at))).filter(|(at, holder)| at != holder)
        };
        let losers: Vec<(usize, usize)> = claimants.into_iter().filter_map(holder).collect();
        for (loser, winner) in losers {
            (self.entries[loser].status, self.entries[loser].shadowed_by) = (Status::Shadowed, Some(winner));
            self.entries[winner].shadows.push(loser);
        }
    }

    fn find_loss(&self) -> Option<String> {
        let admitted = self.sources.iter().filter(|source| self.harness.needs_every_source && source.trusted);
        let unlistable = admitted.filter_map(|source| match &source.presence {
            Presence::Unlistable(cause) => Some(format!("{} cannot be listed ({cause})", source.label)),
            _ => None,
        });
        let is_fatal = |entry: &&Entry| {
            entry.status == Status::Invalid && entry.fault().is_some_and(|fault| fault.kind == FaultKind::Fatal)
        };
        let fatal =
            self.entries.iter().filter(is_fatal).map(|entry| format!("{} crashes the loader", self.place(entry)));
        unlistable.chain(fatal).next().map(|cause| format!("{cause}, so {} starts with no agents", self.harness.title))
    }

    pub fn source(&self, entry: &Entry) -> &Source {
        &self.sources[entry.source]
    }

    /// The indexes of a source's entries.
    pub fn range_of(&self, source: usize) -> std::ops::Range<usize> {
        self.entries.partition_point(|entry| entry.source < source)
            ..self.entries.partition_point(|entry| entry.source <= source)
    }

    pub fn agent<'a>(&'a self, entry: &'a Entry) -> Option<Agent<'a>> {
        Some(Agent { definition: entry.definition()?, source: self.source(entry), path: entry.path.as_deref() })
    }

    /// Whether the workspace or a remote source supplies the entry, so that it is under review.
    pub fn is_supplied(&self, entry: &Entry) -> bool {
        let source = self.source(entry);
        let is_inside = || entry.path.as_ref().is_some_and(|path| path.starts_with(&self.context.workspace));
        source.is_under_review() || (source.scope == Scope::Explicit && is_inside())
    }

    /// The child of the call that gives it the most.
    pub fn fullest_child<'a>(&self, agent: Agent<'a>) -> Child<'a> {
        self.behaviour.resolve(agent, &Call { mode: self.harness.fullest_mode.map(str::to_owned), ..Call::default() })
    }

    /// The entry's fullest child, whatever its status.
    pub fn child<'a>(&'a self, entry: &'a Entry) -> Option<Child<'a>> {
        Some(self.fullest_child(self.agent(entry)?))
    }

    pub fn roster(&self) -> Vec<Agent<'_>> {
        self.entries
            .iter()
            .filter(|entry| entry.status == Status::Active)
            .filter_map(|entry| self.agent(entry))
            .collect()
    }

    pub fn entry_at(&self, path: &Path) -> Option<usize> {
        self.entries.iter().position(|entry| entry.path.as_deref().map(Path::as_os_str) == Some(path.as_os_str()))
    }

    /// The entry's short path, or its source's label if it has no file.
    pub fn place(&self, entry: &Entry) -> String {
        entry.path.as_ref().map_or_else(|| self.source(entry).label.clone(), |path| self.context.short(path))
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
            _ if winner.source == loser.source => self.harness.twins.rule.to_owned(),
            (strong, weak) if strong.tier == weak.tier => format!("{} comes before {}", strong.label, weak.label),
            (strong, weak) => format!("{} comes before {}", strong.tier, weak.tier),
        }
    }

    /// Why the entry has its status.
    pub fn reason(&self, entry: &Entry) -> String {
        let first_loser = entry.shadows.first().map(|&loser| self.place(&self.entries[loser]));
        match (entry.status, entry.shadowed_by.map(|winner| &self.entries[winner])) {
            (_, Some(winner)) => format!("{} holds the name: {}", self.place(winner), self.precedence(winner, entry)),
            (Status::Ignored, _) => entry.skip.as_ref().map(|skip| skip.why.to_string()).unwrap_or_default(),
            (Status::Untrusted, _) => {
                format!("never opened, because the workspace is {}", self.behaviour.trust().effective().name())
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

/// Whether a file that the harness passes over is worth reading, to show what it would have been.
fn could_be_a_definition(found: &Found) -> bool {
    let name = found.name().to_string_lossy().to_lowercase();
    let is_text =
        !name.contains('.') || [".md", ".markdown", ".txt", ".yaml", ".yml"].iter().any(|ending| name.contains(ending));
    is_text && matches!(found.kind, Kind::File { .. })
}

/// In the home folder, a project source and a user source are one folder. The one that is read stays.
fn without_repeats(context: &Context, mut sources: Vec<Discovered>) -> Vec<Discovered> {
    let is_read = |source: &Source| {
        source.presence == Presence::Present && (source.trusted || source.gating != Gating::Everything)
    };
    let mut keepers = HashMap::new();
    for (at, found) in sources.iter().enumerate() {
        let keeper = keepers.entry(found.source.path.clone()).or_insert(at);
        if !is_read(&sources[*keeper].source) && is_read(&found.source) {
            *keeper = at;
        }
    }
    for (at, found) in sources.iter_mut().enumerate() {
        if let Some(path) = found.source.path.as_ref().filter(|_| keepers[&found.source.path] != at) {
            found.source.presence =
                Presence::Unused(format!("{} is listed under another tier", context.short(path)).into());
            found.candidates.clear();
        }
    }
    sources
}
