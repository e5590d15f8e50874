//! The rule table. A rule's id, severity, explanation and check stand together, in the file for its subject.

mod authoring;
mod deception;
mod engine;
mod execution;
mod finding;
mod git;
mod loading;
mod permissions;
mod reads;
mod scripts;

pub use engine::{Examination, check, for_entry, review};
pub use finding::{Evidence, Finding, Impact, Severity};
pub use loading::UNCHECKED;

use crate::agent::{Capability, Child, Definition, Remark, RemarkKind};
use crate::catalog::{Catalog, Entry, Status};
use crate::fs::{DirEntry, File};
use finding::Draft;

/// In the order that reports list them.
pub static ALL: &[&Rule] = &[
    &execution::HOOK_COMMAND,
    &execution::MCP_COMMAND,
    &execution::SKILL_COMMAND,
    &git::GIT_COMMAND,
    &execution::MCP_ENDPOINT,
    &permissions::SETTINGS_OVERRIDE,
    &permissions::PERMISSION_LOOSENED,
    &deception::DISPLACES_AGENT,
    &deception::LOOKALIKE_NAME,
    &deception::HIDDEN_TEXT,
    &deception::SYMLINK_ESCAPE,
    &deception::SECRET_LITERAL,
    &loading::UNCHECKED,
    &CONTENT_CHANGED,
    &loading::INVALID_DEFINITION,
    &authoring::NO_TOOLS,
    &permissions::RESTRICTION_IGNORED,
    &loading::SHADOWED,
    &loading::UNTRUSTED,
    &loading::NOT_READ,
    &authoring::TOOL_DROPPED,
    &authoring::MISSING_REFERENCE,
    &authoring::TRUNCATED,
    &authoring::MODEL_FALLBACK,
    &authoring::FIELD_IGNORED,
    &authoring::FRAGILE_YAML,
    &authoring::ROSTER_SIZE,
];

pub struct Rule {
    pub id: &'static str,
    pub severity: Severity,
    /// The heading that `review` lists it under, if `review` reports it.
    pub section: Option<&'static str>,
    pub in_check: bool,
    /// Whether a definition's own view already shows this as a status, a field or a tool.
    pub shown_in_place: bool,
    pub summary: &'static str,
    pub explanation: &'static str,
    pub advice: &'static str,
    entry: Option<fn(&Subject, &mut Vec<Draft>)>,
    power: Option<fn(&Capability) -> Option<Draft>>,
    file: Option<fn(&Text, &mut Vec<Draft>)>,
    catalog: Option<fn(&Catalog, &mut Vec<Draft>)>,
}

impl Rule {
    const BLANK: Self = Self {
        id: "",
        severity: Severity::High,
        section: None,
        in_check: false,
        shown_in_place: false,
        summary: "",
        explanation: "",
        advice: "",
        entry: None,
        power: None,
        file: None,
        catalog: None,
    };

    pub fn named(id: &str) -> Option<&'static Self> {
        ALL.iter().copied().find(|rule| rule.id == id)
    }

    pub fn rank(&self) -> usize {
        ALL.iter()
            .position(|rule| std::ptr::eq(*rule, self))
            .unwrap_or_default()
    }

    /// Whether its findings are about characters on a line, which their messages do not tell apart.
    pub fn points_at_text(&self) -> bool {
        [&deception::HIDDEN_TEXT, &deception::SECRET_LITERAL]
            .iter()
            .any(|rule| std::ptr::eq(*rule, self))
    }

    /// The commands that report it.
    pub fn commands(&self) -> &'static str {
        match (self.section.is_some(), self.in_check) {
            (true, true) => "review, check",
            (true, false) => "review",
            _ => "check",
        }
    }
}

/// Raised by the comparison with a baseline, so it has no check here.
pub static CONTENT_CHANGED: Rule = Rule {
    id: "content-changed",
    severity: Severity::Medium,
    section: Some("Changed since approval"),
    summary: "A file differs from the one that you approved, or has lost a permission rule.",
    explanation: "It is high when a deny or ask rule is gone, when an agent that you approved can now do more, or when \
        the file holds a high finding. Other edits and new files are medium. With `--against` only a lost rule is high, and plain edits are not findings.",
    advice: "Read the diff, then run `muster review --approve`.",
    ..Rule::BLANK
};

/// One entry as one harness sees it.
struct Subject<'a> {
    catalog: &'a Catalog,
    entry: &'a Entry,
    /// Present for a definition that holds its name, or would with trust.
    child: Option<Child<'a>>,
}

impl<'a> Subject<'a> {
    fn new(catalog: &'a Catalog, entry: &'a Entry) -> Self {
        let is_live = matches!(
            entry.status,
            Status::Active | Status::Untrusted | Status::Lost
        );
        Self {
            catalog,
            entry,
            child: is_live.then(|| catalog.child(entry)).flatten(),
        }
    }

    fn live(&self) -> Option<(&'a Definition, &Child<'a>)> {
        self.entry.definition().zip(self.child.as_ref())
    }

    fn remarks(&self, kind: RemarkKind) -> impl Iterator<Item = &Remark> {
        let remarks = self
            .live()
            .into_iter()
            .flat_map(|(definition, child)| definition.remarks.iter().chain(&child.remarks));
        remarks.filter(move |remark| remark.kind == kind)
    }
}

/// A file that some harness reads.
struct Text<'a> {
    workspace: &'a crate::workspace::Workspace,
    found: &'a DirEntry,
    /// Its content, when that may be shown.
    file: Option<&'a File>,
    role: reads::Role,
}
