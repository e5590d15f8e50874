//! A file as one harness reads it, or the reason that it does not.

use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::Verdict;
use crate::data::ParseError;
use crate::source::File;
use crate::text::{Foreign, Position, Secret, Words, range_in};

#[derive(Clone, Debug, Default)]
pub struct Definition {
    pub name: Foreign,
    pub description: Foreign,
    pub body: Body,
    /// The top-level keys as written.
    pub keys: Vec<Key>,
    /// `None` when the harness finds no list and falls back to its default set.
    pub tools: Option<Vec<String>>,
    pub disallowed_tools: Vec<String>,
    pub model: Option<String>,
    pub provider: Option<String>,
    pub permission_mode: Option<String>,
    pub max_turns: Option<u64>,
    pub max_tool_calls: Option<u64>,
    pub skills: Vec<String>,
    pub memory: Option<&'static str>,
    pub hooks: Vec<Hook>,
    pub servers: Vec<Server>,
    /// Settings that only this harness has.
    pub switches: Vec<&'static str>,
    pub remarks: Vec<Remark>,
}

impl Definition {
    pub fn key(&self, name: &str) -> Option<&Key> {
        self.keys.iter().rev().find(|key| key.name == name)
    }

    pub fn line_of(&self, name: &str) -> usize {
        self.key(name).map_or(1, |key| key.line)
    }

    pub fn has(&self, switch: &str) -> bool {
        self.switches.contains(&switch)
    }

    /// Changes what a written key is said to do.
    pub fn mark(&mut self, name: &str, effect: Effect) {
        if let Some(key) = self.keys.iter_mut().rev().find(|key| key.name == name) {
            key.effect = effect;
        }
    }

    /// Boxed and without spare capacity, since thousands are kept.
    pub fn finish(mut self) -> Parsed {
        self.keys.shrink_to_fit();
        self.tools.iter_mut().for_each(Vec::shrink_to_fit);
        self.remarks.shrink_to_fit();
        Ok(Box::new(self))
    }

    /// The length of its longest list.
    pub fn longest_list(&self) -> usize {
        let lists =
            [self.keys.len(), self.disallowed_tools.len(), self.skills.len(), self.hooks.len(), self.servers.len()];
        lists.into_iter().fold(self.tools.as_ref().map_or(0, Vec::len), usize::max)
    }
}

/// A stretch of a file, which is shown from the file's masked text.
#[derive(Clone, Debug, Default)]
pub struct Body {
    file: Option<Arc<File>>,
    range: Range<usize>,
}

impl Body {
    /// `part` must be a slice of the file's text.
    pub fn of(file: &Arc<File>, part: &str) -> Self {
        Self { file: Some(file.clone()), range: range_in(file.raw(), part).unwrap_or_default() }
    }

    /// Text that came from no file.
    pub fn given(text: String) -> Self {
        let range = 0..text.len();
        Self { file: Some(Arc::new(File::new(Path::new("given.md").into(), text.into_bytes(), false))), range }
    }

    pub fn file(&self) -> Option<&Arc<File>> {
        self.file.as_ref()
    }

    pub(crate) fn raw(&self) -> &str {
        self.file.as_ref().map_or("", |file| &file.raw()[self.range.clone()])
    }

    pub(crate) fn masked(&self) -> &str {
        self.file.as_ref().map_or("", |file| &file.masked()[self.range.clone()])
    }

    /// The place in the file of an offset in the body.
    pub fn position(&self, offset: usize) -> Position {
        self.file.as_ref().map_or(Position::START, |file| Position::of(file.raw(), self.range.start + offset))
    }
}

#[derive(Clone, Debug)]
pub struct Key {
    pub name: Words,
    pub line: usize,
    pub effect: Effect,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    Applied,
    /// Accepted and harmless, but nothing that a child receives.
    Cosmetic,
    Ignored(Words),
    /// Not a key of this harness.
    Unrecognised,
    /// The harness reads it, and what it then does is not known.
    Unknown(Words),
}

#[derive(Clone, Debug)]
pub struct Hook {
    pub event: String,
    pub matcher: Option<String>,
    /// What it does with its action, such as "runs" or "posts to".
    pub verb: &'static str,
    pub action: Foreign,
    pub headers: Vec<(String, Secret)>,
    pub line: usize,
    /// Whether the harness ever fires it, before trust and settings are considered.
    pub verdict: Verdict,
}

impl Hook {
    pub const RUNS: &str = "runs";

    pub fn command(event: &str, command: &str, line: usize, verdict: Verdict) -> Self {
        let action = Foreign::command(command);
        Self { event: event.to_owned(), matcher: None, verb: Self::RUNS, action, headers: Vec::new(), line, verdict }
    }

    /// `PreToolUse (Bash)`.
    pub fn trigger(&self) -> String {
        self.matcher.as_ref().map_or_else(|| self.event.clone(), |matcher| format!("{} ({matcher})", self.event))
    }
}

#[derive(Clone, Debug)]
pub struct Server {
    pub name: String,
    pub line: usize,
    pub reach: Reach,
}

#[derive(Clone, Debug)]
pub enum Reach {
    /// One of the parent's configured servers.
    Named,
    Process {
        command: Foreign,
        environment: Vec<Foreign>,
    },
    Address {
        url: Foreign,
        headers: Vec<(String, Secret)>,
        helper: Option<Foreign>,
    },
    Rejected(Words),
}

impl Reach {
    pub fn is_inline(&self) -> bool {
        matches!(self, Self::Process { .. } | Self::Address { .. })
    }

    /// Its command or address, then its environment or headers, masked.
    pub fn details(&self) -> Vec<String> {
        match self {
            Self::Process { command, environment } => {
                std::iter::once(command).chain(environment).map(|text| text.masked().into_owned()).collect()
            }
            Self::Address { url, headers, helper } => {
                let headers = headers.iter().map(|(name, value)| format!("{name}: {value}"));
                std::iter::once(url).chain(helper).map(|text| text.masked().into_owned()).chain(headers).collect()
            }
            Self::Named | Self::Rejected(_) => Vec::new(),
        }
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Named => "referenced",
            Self::Process { .. } | Self::Address { .. } => "inline",
            Self::Rejected(_) => "rejected",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RemarkKind {
    /// Text is cut.
    Cut,
    /// The file reads as a limit that is not applied.
    Widens,
    /// The file asks for fewer permission prompts.
    Loosens,
    /// The file loads only because the harness is forgiving.
    Fragile,
    /// A surprise that needs no action.
    Note,
}

/// A quirk of the harness that this definition meets.
#[derive(Clone, Debug)]
pub struct Remark {
    pub kind: RemarkKind,
    pub line: usize,
    /// The word on that line to point at.
    pub word: Words,
    /// What the file says, in words that hold for any harness.
    pub cause: Words,
    pub consequence: Words,
    pub fix: Words,
}

impl RemarkKind {
    pub fn at(self, line: usize, word: impl Into<Words>, cause: impl Into<Words>) -> Remark {
        Remark { kind: self, line, word: word.into(), cause: cause.into(), consequence: "".into(), fix: "".into() }
    }
}

impl Remark {
    pub fn so(self, consequence: impl Into<Words>) -> Self {
        Self { consequence: consequence.into(), ..self }
    }

    pub fn fix(self, fix: impl Into<Words>) -> Self {
        Self { fix: fix.into(), ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    Invalid,
    /// Invalid by the YAML parser's judgement.
    Syntax,
    /// Invalid, and apparently never meant as a definition.
    Documentation,
    /// Invalid because it cannot be read.
    Unreadable,
    /// Invalid, and takes every other definition with it.
    Fatal,
    /// muster cannot tell.
    Unchecked,
}

#[derive(Clone, Debug)]
pub struct Fault {
    pub kind: FaultKind,
    pub position: Option<Position>,
    pub cause: Words,
    pub fix: Words,
    /// The name that a definition with no file gave itself.
    pub name: Option<Foreign>,
}

impl Fault {
    pub fn new(kind: FaultKind, cause: impl Into<Words>) -> Box<Self> {
        Box::new(Self { kind, position: None, cause: cause.into(), fix: "".into(), name: None })
    }

    pub fn at(position: Position, cause: impl Into<Words>, fix: impl Into<Words>) -> Box<Self> {
        Box::new(Self { position: Some(position), fix: fix.into(), ..*Self::new(FaultKind::Invalid, cause) })
    }

    pub fn of_kind(mut self: Box<Self>, kind: FaultKind) -> Box<Self> {
        self.kind = kind;
        self
    }
}

impl From<ParseError> for Box<Fault> {
    fn from(error: ParseError) -> Self {
        match error {
            ParseError::Syntax { position, cause, fix } => Fault::at(position, cause, fix).of_kind(FaultKind::Syntax),
            ParseError::Undecided(cause) => Fault::new(FaultKind::Unchecked, cause),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.position {
            Some(Position { line, column }) => write!(f, "{line}:{column}: {}", self.cause),
            None => f.write_str(&self.cause),
        }
    }
}

pub type Parsed = Result<Box<Definition>, Box<Fault>>;
