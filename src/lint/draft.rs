//! A finding as a check words it. The engine adds the rule, the file and the harness.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::rule::Section;
use super::severity::Severity;
use crate::agent::{Definition, Remark, Role, TrustRequirement, Verdict};
use crate::fs::File;
use crate::text::{Message, Position, Untrusted};

/// What a check found. Only `kind` and `message` must be given.
#[derive(Default)]
pub(crate) struct Draft {
    /// Which of its rule's causes this is. Approval records depend on it, so it is never reworded.
    pub kind: &'static str,
    /// What it is about, in the file's own words. See [`Draft::about`].
    pub subject: Message,
    pub message: Message,
    pub consequence: Message,
    pub fix: Message,
    pub values: Vec<Untrusted>,
    pub value_kind: ValueKind,
    /// `None` is the rule's section.
    pub section: Option<Section>,
    /// What its values are, in a few words.
    pub label: Message,
    /// `None` is the rule's usual severity.
    pub severity: Option<Severity>,
    /// `None` is what the checked file waits for.
    pub requirement: Option<TrustRequirement>,
    /// `None` is the checked file.
    pub path: Option<Arc<Path>>,
    /// A folder besides the workspace in which its command may run.
    pub folder: Option<PathBuf>,
    /// The subfolder in which a harness must be started for it to apply.
    pub subfolder: Option<Arc<Path>>,
    /// Whether it belongs under `unchecked`, whichever rule made it.
    pub is_unchecked: bool,

    spot: Spot,
}

/// What the values of a finding are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum ValueKind {
    #[default]
    Plain,
    /// They are run, and so may name scripts.
    Command,
    /// They name JavaScript modules that the harness imports.
    Module,
    /// There are none, because the checked file is itself the code. The engine gives its name.
    OwnFile,
}

/// Where in its file a draft points.
#[derive(Default)]
enum Spot {
    #[default]
    WholeFile,
    Exact(Position),
    /// At a word on or after a line, or else at the start of that line.
    Word(usize, Message),
}

impl Draft {
    /// `message` states the cause, in words that hold for any harness.
    pub(crate) fn new(kind: &'static str, message: impl Into<Message>) -> Self {
        Self {
            kind,
            message: message.into(),
            ..Self::default()
        }
    }

    /// Something that a check could not examine.
    pub(crate) fn unchecked(cause: impl Into<Message>) -> Self {
        Self {
            is_unchecked: true,
            ..Self::new("unexamined", cause)
        }
    }

    /// The finding for a harness's quirk.
    pub(crate) fn of_remark(remark: &Remark) -> Self {
        Self::new("remark", remark.cause.clone())
            .about(remark.word.clone())
            .at(remark.line, remark.word.clone())
            .consequence(remark.consequence.clone())
            .fix(remark.fix.clone())
    }

    /// Tells it from other findings of its kind in the same file, in an approval.
    ///
    /// Give names and values from the file. A phrase of muster's would void approvals when it is reworded.
    pub(crate) fn about(mut self, subject: impl Into<Message>) -> Self {
        self.subject = subject.into();
        self
    }

    /// Points at the first `word` from `line` on.
    pub(crate) fn at(mut self, line: usize, word: impl Into<Message>) -> Self {
        self.spot = Spot::Word(line, word.into());
        self
    }

    /// Points at the start of a value that begins on `line`.
    pub(crate) fn at_value(self, line: usize, value: &Untrusted) -> Self {
        let first_word = value.raw().split_whitespace().next().unwrap_or_default();
        self.at(line, first_word.to_owned())
    }

    /// Points at the key of a role, or at the start of a definition that has none.
    pub(crate) fn at_key(self, definition: &Definition, role: Role) -> Self {
        self.at(definition.line_of(role), "")
    }

    /// Points at a position, if there is one.
    pub(crate) fn exactly_at(mut self, position: Option<Position>) -> Self {
        self.spot = position.map_or(Spot::WholeFile, Spot::Exact);
        self
    }

    /// Puts it in another file than the one being checked.
    pub(crate) fn in_file(mut self, path: Option<Arc<Path>>) -> Self {
        self.path = path;
        self
    }

    /// Says what follows in the harness.
    pub(crate) fn consequence(mut self, consequence: impl Into<Message>) -> Self {
        self.consequence = consequence.into();
        self
    }

    /// Takes the consequence from a verdict, and its suggestion as the fix.
    pub(crate) fn because(mut self, verdict: &Verdict) -> Self {
        if let Some(name) = &verdict.suggestion {
            self.fix = format!("write `{name}`").into();
        }
        self.consequence(verdict.explained())
    }

    /// Says what to do, where that is more exact than the rule's advice.
    pub(crate) fn fix(mut self, fix: impl Into<Message>) -> Self {
        self.fix = fix.into();
        self
    }

    /// Gives the values that a reviewer must see in full.
    pub(crate) fn with_values(
        mut self,
        kind: ValueKind,
        values: impl IntoIterator<Item = Untrusted>,
    ) -> Self {
        self.value_kind = kind;
        self.values = values.into_iter().collect();
        self
    }

    /// Gives the section of a review in which its values stand, and the few words that go beside them.
    pub(crate) fn listed_as(mut self, section: Section, label: impl Into<Message>) -> Self {
        self.section = Some(section);
        self.label = label.into();
        self
    }

    /// Says what it waits for, where the check knows better than the file does.
    pub(crate) fn waiting_for(mut self, requirement: TrustRequirement) -> Self {
        self.requirement = Some(requirement);
        self
    }

    /// Grades it otherwise than its rule usually is.
    pub(crate) fn severity(mut self, severity: Severity) -> Self {
        self.severity = Some(severity);
        self
    }

    /// Where it points. Without the file's text, a word is taken to start its line.
    pub(crate) fn position(&self, file: Option<&File>) -> Option<Position> {
        match (&self.spot, file) {
            (Spot::WholeFile, _) => None,
            (Spot::Exact(position), _) => Some(*position),
            (Spot::Word(line, word), Some(file)) => Some(file.locate(*line, word)),
            (Spot::Word(line, _), None) => Some(Position::line(*line)),
        }
    }
}
