//! A finding: one cause at one place, with its consequence in each harness.

use std::cmp::Reverse;
use std::path::Path;
use std::sync::Arc;

use super::Rule;
use crate::harness::Harness;
use crate::model::{Gate, Remark, Verdict};
use crate::source::{File, Found};
use crate::text::{Foreign, Position, Words};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Low,
    Medium,
    High,
}

impl Severity {
    pub const DESCENDING: [Self; 3] = [Self::High, Self::Medium, Self::Low];

    pub fn name(self) -> &'static str {
        match self {
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
        }
    }
}

#[derive(Clone)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub path: Option<Arc<Path>>,
    /// The file, when its text may be shown.
    pub file: Option<Arc<File>>,
    pub position: Option<Position>,
    /// The cause, in words that hold for every harness listed.
    pub message: Words,
    pub impacts: Vec<Impact>,
    pub fix: Words,
    pub evidence: Option<Box<Evidence>>,
}

#[derive(Clone, PartialEq)]
pub struct Impact {
    pub harness: &'static Harness,
    pub consequence: Words,
    pub gate: Gate,
}

/// What a reviewer needs to see in full.
#[derive(Clone, Default)]
pub struct Evidence {
    /// Commands, addresses or values.
    pub values: Vec<Foreign>,
    /// The workspace scripts that those commands run.
    pub scripts: Vec<Arc<Found>>,
}

impl Finding {
    pub fn values(&self) -> &[Foreign] {
        self.evidence.as_ref().map_or(&[], |evidence| &evidence.values)
    }

    pub fn scripts(&self) -> &[Arc<Found>] {
        self.evidence.as_ref().map_or(&[], |evidence| &evidence.scripts)
    }

    /// The least that it waits for, in any harness.
    pub fn gate(&self) -> Gate {
        self.impacts.iter().map(|impact| impact.gate).max().unwrap_or(Gate::AppliesAlready)
    }

    pub fn harnesses(&self) -> Vec<&'static str> {
        let mut ids: Vec<_> = self.impacts.iter().map(|impact| impact.harness.id).collect();
        ids.dedup();
        ids
    }

    fn identity(&self) -> impl Ord {
        let place = (self.path.as_deref().map(Path::as_os_str), self.position.map(|position| position.line));
        (Reverse(self.severity), self.rule.rank(), place, &self.message, self.values().first().map(Foreign::raw))
    }
}

/// Orders findings by severity, rule and place, and makes one of those that share a cause.
pub(super) fn merge(mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.sort_by(|a, b| a.identity().cmp(&b.identity()));
    findings.dedup_by(|next, kept| {
        let same = next.identity() == kept.identity() && next.values() == kept.values();
        if same {
            let new: Vec<_> = next.impacts.drain(..).filter(|impact| !kept.impacts.contains(impact)).collect();
            kept.impacts.extend(new);
        }
        same
    });
    findings
}

/// A finding as a check words it. The engine adds the rule, the file and the harness.
#[derive(Default)]
pub struct Draft {
    pub(super) message: Words,
    pub(super) spot: Option<Spot>,
    pub(super) consequence: Words,
    pub(super) fix: Words,
    pub(super) values: Vec<Foreign>,
    /// Whether the values are run, and so may name scripts.
    pub(super) runs: bool,
    pub(super) severity: Option<Severity>,
    /// Another file than the one being checked.
    pub(super) elsewhere: Option<Location>,
}

type Location = (Option<Arc<Path>>, Option<Arc<File>>);

pub(super) enum Spot {
    Exact(Position),
    Word(usize, Words),
}

impl Draft {
    pub fn new(message: impl Into<Words>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }

    pub fn at(self, line: usize, word: impl Into<Words>) -> Self {
        Self { spot: Some(Spot::Word(line, word.into())), ..self }
    }

    pub fn exactly_at(self, position: Option<Position>) -> Self {
        Self { spot: position.map(Spot::Exact), ..self }
    }

    pub fn so(self, consequence: impl Into<Words>) -> Self {
        Self { consequence: consequence.into(), ..self }
    }

    /// The consequence that a verdict gives, with its suggestion.
    pub fn because(self, verdict: &Verdict) -> Self {
        self.so(verdict.explained())
    }

    pub fn fix(self, fix: impl Into<Words>) -> Self {
        Self { fix: fix.into(), ..self }
    }

    pub fn showing(self, values: impl IntoIterator<Item = Foreign>) -> Self {
        Self { values: values.into_iter().collect(), ..self }
    }

    pub fn running(self, commands: impl IntoIterator<Item = Foreign>) -> Self {
        Self { runs: true, ..self.showing(commands) }
    }

    pub fn only(self, severity: Severity) -> Self {
        Self { severity: Some(severity), ..self }
    }

    pub fn in_file(self, path: Option<Arc<Path>>, file: Option<&Arc<File>>) -> Self {
        Self { elsewhere: Some((path, file.filter(|file| !file.outside).cloned())), ..self }
    }
}

impl From<&Remark> for Draft {
    fn from(remark: &Remark) -> Self {
        Self::new(remark.cause.clone())
            .at(remark.line, remark.word.clone())
            .so(remark.consequence.clone())
            .fix(remark.fix.clone())
    }
}
