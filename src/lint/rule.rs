//! What a rule is: its id, its documentation and its checks.

use super::draft::Draft;
use super::severity::Severity;
use super::subject::{Subject, Text};
use crate::agent::Capability;
use crate::catalog::Catalog;

/// One kind of finding. Every field must be given, so that a new rule cannot forget one.
pub struct Rule {
    pub id: &'static str,
    /// The usual severity. A check may grade one finding otherwise.
    pub severity: Severity,
    pub(super) reported_by: ReportedBy,
    /// Whether a definition's own page already shows this, as a status, a field or a tool.
    pub is_shown_in_place: bool,
    pub summary: &'static str,
    pub explanation: &'static str,
    pub advice: &'static str,
    pub(super) checks: &'static [Check],
}

/// The commands that report a rule, with its section in a review.
#[derive(Clone, Copy)]
pub(super) enum ReportedBy {
    Check,
    Review(Section),
    Both(Section),
}

/// What a rule looks at. The engine calls each function once for every such thing.
pub(super) enum Check {
    /// One entry, as one harness sees it.
    Entry(fn(&Subject<'_>, &mut Vec<Draft>)),
    /// A hook, server or setting, wherever it is declared.
    Capability(fn(&Capability) -> Option<Draft>),
    /// A file that any harness reads.
    File(fn(&Text<'_>, &mut Vec<Draft>)),
    /// All that one harness finds.
    Catalog(fn(&Catalog, &mut Vec<Draft>)),
}

/// A part of the review's report, in the order in which they are printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Opening,
    Commands,
    Hosts,
    Allowed,
    Settings,
    ReplacedAgents,
    HiddenText,
    LinksAndSecrets,
    Unchecked,
    Changes,
    Limits,
}

impl Section {
    /// Its heading.
    pub fn title(self) -> &'static str {
        match self {
            Self::Opening => "Runs when the folder is opened",
            Self::Commands => "Runs while an agent works",
            Self::Hosts => "Contacts",
            Self::Allowed => "Skips the permission prompt for",
            Self::Settings => "Changes settings",
            Self::ReplacedAgents => "Agents replaced or imitated",
            Self::HiddenText => "Hidden text",
            Self::LinksAndSecrets => "Links and secrets",
            Self::Unchecked => "Could not be examined",
            Self::Changes => "What changed",
            Self::Limits => "Limits that do not hold",
        }
    }

    /// Its heading in a narrow pane.
    pub fn short_title(self) -> &'static str {
        match self {
            Self::Opening => "Runs on opening",
            Self::Commands => "Runs during work",
            Self::Allowed => "Skips the prompt for",
            Self::ReplacedAgents => "Replaces or imitates",
            _ => self.title(),
        }
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Rule {
    /// Its section in a review, if `review` reports it.
    pub fn section(&self) -> Option<Section> {
        match self.reported_by {
            ReportedBy::Check => None,
            ReportedBy::Review(section) | ReportedBy::Both(section) => Some(section),
        }
    }

    /// Whether `check` reports it.
    pub fn is_in_check(&self) -> bool {
        !matches!(self.reported_by, ReportedBy::Review(_))
    }

    /// The names of the commands that report it.
    pub fn commands(&self) -> &'static [&'static str] {
        match self.reported_by {
            ReportedBy::Check => &["check"],
            ReportedBy::Review(_) => &["review"],
            ReportedBy::Both(_) => &["review", "check"],
        }
    }
}
