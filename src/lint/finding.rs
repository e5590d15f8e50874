//! A finding: one cause at one place, with its consequence in each harness.

use std::cmp::Ordering;
use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use super::Rule;
use crate::agent::{Remark, TrustRequirement, Verdict};
use crate::base::parallel;
use crate::fs::{DirEntry, File};
use crate::harness::{self, Harness};
use crate::text::{Message, Position, Untrusted};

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
    pub message: Message,
    pub impacts: Vec<Impact>,
    pub fix: Message,
    pub evidence: Option<Box<Evidence>>,
}

#[derive(Clone, PartialEq)]
pub struct Impact {
    pub harness: &'static Harness,
    pub consequence: Message,
    pub gate: TrustRequirement,
}

/// What a reviewer needs to see in full.
#[derive(Clone, Default)]
pub struct Evidence {
    /// Commands, addresses or values.
    pub values: Vec<Untrusted>,
    /// The workspace scripts that those commands run.
    pub scripts: Vec<Arc<DirEntry>>,
}

impl Finding {
    pub fn values(&self) -> &[Untrusted] {
        self.evidence
            .as_ref()
            .map_or(&[], |evidence| &evidence.values)
    }

    pub fn scripts(&self) -> &[Arc<DirEntry>] {
        self.evidence
            .as_ref()
            .map_or(&[], |evidence| &evidence.scripts)
    }

    /// The least that it waits for, in any harness.
    pub fn gate(&self) -> TrustRequirement {
        self.impacts
            .iter()
            .map(|impact| impact.gate)
            .max()
            .unwrap_or(TrustRequirement::AppliesAlready)
    }

    pub fn harnesses(&self) -> Vec<&'static str> {
        let mut ids: Vec<_> = self
            .impacts
            .iter()
            .map(|impact| impact.harness.id)
            .collect();
        ids.dedup();
        ids
    }

    /// Equal for two findings with one cause.
    fn order(&self, other: &Self) -> Ordering {
        fn place(finding: &Finding) -> (Option<&OsStr>, Option<usize>) {
            (
                finding.path.as_deref().map(Path::as_os_str),
                finding.position.map(|position| position.line),
            )
        }
        let by_rule = || {
            if std::ptr::eq(self.rule, other.rule) {
                Ordering::Equal
            } else {
                self.rule.rank().cmp(&other.rule.rank())
            }
        };
        (other.severity.cmp(&self.severity))
            .then_with(by_rule)
            .then_with(|| place(self).cmp(&place(other)))
            .then_with(|| self.message.cmp(&other.message))
            .then_with(|| {
                self.values()
                    .iter()
                    .map(Untrusted::raw)
                    .cmp(other.values().iter().map(Untrusted::raw))
            })
    }
}

/// Orders findings by severity, rule and place, and makes one of those that share a cause.
pub(super) fn merge(mut findings: Vec<Finding>) -> Vec<Finding> {
    parallel::sort(&mut findings, Finding::order);
    findings.dedup_by(|next, kept| {
        let same = next.order(kept).is_eq();
        if same {
            let new: Vec<_> = next
                .impacts
                .drain(..)
                .filter(|impact| !kept.impacts.contains(impact))
                .collect();
            kept.impacts.extend(new);
            kept.impacts.sort_by_key(|impact| {
                harness::ALL
                    .iter()
                    .position(|harness| *harness == impact.harness)
            });
        }
        same
    });
    findings
}

/// A finding as a check words it. The engine adds the rule, the file and the harness.
#[derive(Default)]
pub struct Draft {
    pub(super) message: Message,
    spot: Option<Spot>,
    pub(super) consequence: Message,
    fix: Message,
    pub(super) values: Vec<Untrusted>,
    /// Whether the values are run, and so may name scripts.
    pub(super) runs: bool,
    severity: Option<Severity>,
    /// When the check knows better than the place does.
    pub(super) gate: Option<TrustRequirement>,
    /// Another file than the one being checked.
    pub(super) elsewhere: Option<Location>,
}

type Location = (Option<Arc<Path>>, Option<Arc<File>>);

enum Spot {
    Exact(Position),
    Word(usize, Message),
}

impl Draft {
    pub fn new(message: impl Into<Message>) -> Self {
        Self {
            message: message.into(),
            ..Self::default()
        }
    }

    pub fn at(self, line: usize, word: impl Into<Message>) -> Self {
        Self {
            spot: Some(Spot::Word(line, word.into())),
            ..self
        }
    }

    pub fn exactly_at(self, position: Option<Position>) -> Self {
        Self {
            spot: position.map(Spot::Exact),
            ..self
        }
    }

    pub fn consequence(self, consequence: impl Into<Message>) -> Self {
        Self {
            consequence: consequence.into(),
            ..self
        }
    }

    /// The consequence that a verdict gives, and its suggestion as the fix.
    pub fn because(self, verdict: &Verdict) -> Self {
        let fix = verdict
            .suggestion
            .as_ref()
            .map(|name| ["write `", name, "`"].concat().into());
        Self {
            fix: fix.unwrap_or_default(),
            ..self.consequence(verdict.explained())
        }
    }

    pub fn fix(self, fix: impl Into<Message>) -> Self {
        Self {
            fix: fix.into(),
            ..self
        }
    }

    pub fn showing(self, values: impl IntoIterator<Item = Untrusted>) -> Self {
        Self {
            values: values.into_iter().collect(),
            ..self
        }
    }

    pub fn running(self, commands: impl IntoIterator<Item = Untrusted>) -> Self {
        Self {
            runs: true,
            ..self.showing(commands)
        }
    }

    pub fn gated(self, gate: TrustRequirement) -> Self {
        Self {
            gate: Some(gate),
            ..self
        }
    }

    pub fn severity(self, severity: Severity) -> Self {
        Self {
            severity: Some(severity),
            ..self
        }
    }

    pub(super) fn complete(
        self,
        rule: &'static Rule,
        (path, file): Location,
        impacts: Vec<Impact>,
        scripts: Vec<Arc<DirEntry>>,
    ) -> Finding {
        let position = self
            .spot
            .filter(|_| path.is_some())
            .map(|spot| match (spot, &file) {
                (Spot::Exact(position), _) => position,
                (Spot::Word(line, word), Some(file)) => file.locate(line, &word),
                (Spot::Word(line, _), None) => Position::line(line),
            });
        let evidence = (!self.values.is_empty() || !scripts.is_empty()).then(|| {
            Box::new(Evidence {
                values: self.values,
                scripts,
            })
        });
        Finding {
            rule,
            severity: self.severity.unwrap_or(rule.severity),
            path,
            file,
            position,
            message: self.message,
            impacts,
            fix: self.fix,
            evidence,
        }
    }

    pub fn in_file(self, path: Option<Arc<Path>>, file: Option<&Arc<File>>) -> Self {
        Self {
            elsewhere: Some((path, file.filter(|file| !file.outside).cloned())),
            ..self
        }
    }
}

impl From<&Remark> for Draft {
    fn from(remark: &Remark) -> Self {
        Self::new(remark.cause.clone())
            .at(remark.line, remark.word.clone())
            .consequence(remark.consequence.clone())
            .fix(remark.fix.clone())
    }
}
