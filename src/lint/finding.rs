//! A finding: one cause at one place, with its consequence in each harness.

use crate::base::shared::Shared;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::rule::{Rule, Section};
use super::severity::Severity;
use crate::agent::TrustRequirement;
use crate::fs::{DirEntry, ShownFile};
use crate::harness::Program;
use crate::reach::Reach;
use crate::text::{Message, Position, Untrusted, joined};

/// One cause at one place.
///
/// Its rule, kind, path, key path, subject and values are its stable key, which no rewording changes.
#[derive(Clone)]
pub struct Finding {
    pub rule: &'static Rule,
    pub cause: Shared<Cause>,
    pub severity: Severity,
    pub path: Option<Arc<Path>>,

    /// The file, when its text may be shown.
    pub file: Option<ShownFile>,
    pub position: Option<Position>,

    /// Whether an approval lacks it only because muster did not look for it then.
    pub is_newly_examined: bool,

    /// Whether it applies only on a disk that ignores letter case.
    pub needs_any_case: bool,

    /// It is boxed because most findings have none, and there may be thousands.
    pub(super) evidence: Option<Box<Evidence>>,
}

/// What a finding says, apart from its file and position. Many findings say the same.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Cause {
    /// Which of its rule's causes this is.
    pub kind: &'static str,
    /// What it is about, in the file's own words.
    pub subject: Message,
    /// The cause, in words that hold for every harness in `impacts`.
    pub message: Message,
    pub impacts: Vec<Impact>,
    /// Its definition's place in a file that holds several, or its name if it has no file.
    pub key_path: Option<Box<str>>,
    /// The subfolder in which a harness must be started for it to apply, if it must.
    pub subfolder: Option<Arc<Path>>,
    pub(super) fix: Message,
}

/// What a finding means in one harness or editor.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Impact {
    pub program: Program,
    pub consequence: Message,
    pub requirement: TrustRequirement,
}

impl Impact {
    /// For a program that may be affected, in a way that muster cannot tell.
    pub fn unknown(program: Program) -> Self {
        Self {
            program,
            consequence: Message::default(),
            requirement: TrustRequirement::Unknown,
        }
    }
}

/// What a reviewer needs to see in full.
#[derive(Clone)]
pub(super) struct Evidence {
    pub section: Option<Section>,
    pub label: Message,
    pub values: Vec<Untrusted>,
    /// `None` if the values are not commands.
    pub reach: Option<Reach>,
}

impl Finding {
    /// The kind of a finding whose file is itself a program, so that any edit to it makes the finding new.
    pub const CODE: &str = "code";

    /// The kind of a finding about content that git tracks and that is not on the disk.
    pub const ABSENT: &str = "absent";

    /// A finding about a whole file, which has no impacts yet.
    pub fn of_file(rule: &'static Rule, path: Arc<Path>, message: impl Into<Message>) -> Self {
        Self {
            rule,
            cause: Cause {
                kind: "file",
                message: message.into(),
                ..Cause::default()
            }
            .into(),
            severity: rule.severity,
            path: Some(path),

            file: None,
            position: None,

            is_newly_examined: false,

            needs_any_case: false,

            evidence: None,
        }
    }

    /// Its commands, addresses or settings.
    pub fn values(&self) -> &[Untrusted] {
        self.evidence
            .as_ref()
            .map_or(&[], |evidence| &evidence.values)
    }

    /// The workspace scripts that its commands run.
    pub fn scripts(&self) -> &[Arc<DirEntry>] {
        self.reach().map_or(&[], |reach| &reach.scripts)
    }

    /// All that its commands can reach, if it has any.
    pub(crate) fn reach(&self) -> Option<&Reach> {
        self.evidence.as_ref()?.reach.as_ref()
    }

    /// What to do: its own advice, or else its rule's.
    pub fn fix(&self) -> &str {
        if self.cause.fix.is_empty() {
            self.rule.advice
        } else {
            &self.cause.fix
        }
    }

    /// Its section in a review.
    pub fn section(&self) -> Option<Section> {
        let own = self.evidence.as_ref().and_then(|evidence| evidence.section);
        own.or(self.rule.section())
    }

    /// What its values are, in a few words.
    pub fn label(&self) -> &str {
        self.evidence
            .as_ref()
            .map_or("", |evidence| &evidence.label)
    }

    /// The weakest trust requirement among the harnesses that it affects.
    pub fn requirement(&self) -> TrustRequirement {
        let weakest = self
            .cause
            .impacts
            .iter()
            .map(|impact| impact.requirement)
            .max();
        weakest.unwrap_or(TrustRequirement::None)
    }

    /// The ids of the harnesses that it affects, each once.
    pub fn harnesses(&self) -> Vec<&'static str> {
        let mut ids = Vec::new();
        for impact in &self.cause.impacts {
            if !ids.contains(&impact.program.id) {
                ids.push(impact.program.id);
            }
        }
        ids
    }
}

/// How many findings there are of each severity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub high: usize,
    pub medium: usize,
    pub low: usize,
    /// The high ones that wait for no trust in some harness.
    pub high_without_trust: usize,
}

impl Tally {
    /// Counts `findings`.
    pub fn of<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Self {
        let mut tally = Self::default();
        for finding in findings {
            match finding.severity {
                Severity::High => tally.high += 1,
                Severity::Medium => tally.medium += 1,
                Severity::Low => tally.low += 1,
            }
            if finding.severity == Severity::High && finding.requirement() == TrustRequirement::None
            {
                tally.high_without_trust += 1;
            }
        }
        tally
    }

    /// Each severity that has findings, with their number, worst first.
    pub fn counts(self) -> impl Iterator<Item = (Severity, usize)> {
        let counts = Severity::DESCENDING
            .into_iter()
            .zip([self.high, self.medium, self.low]);
        counts.filter(|(_, count)| *count > 0)
    }

    /// The highest severity that has a finding.
    pub fn worst(self) -> Option<Severity> {
        self.counts().next().map(|(severity, _)| severity)
    }
}

/// `2 high, 1 low findings`, or `no findings`.
impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = self
            .counts()
            .map(|(severity, count)| format!("{count} {}", severity.name()));
        match self.high + self.medium + self.low {
            0 => f.write_str("no findings"),
            1 => write!(f, "{} finding", joined(counts)),
            _ => write!(f, "{} findings", joined(counts)),
        }
    }
}
