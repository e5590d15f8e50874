//! `unknown-agent`: a skill, a command, a setting or an agent names an agent that does not exist.

use crate::base::parallel;
use crate::catalog::{Catalog, Status};
use crate::harness::{AgentReference, ReferenceKind};
use crate::lint::draft::Draft;
use crate::lint::rule::{Check, ReportedBy, Rule};
use crate::lint::severity::Severity;
use crate::text::Position;
use crate::wiring::{Directory, Resolved};

/// The rule `unknown-agent`.
pub(super) static RULE: Rule = Rule {
    id: "unknown-agent",
    severity: Severity::Medium,
    reported_by: ReportedBy::Check,
    is_shown_in_place: false,
    summary: "A skill, a command, a setting or an agent names an agent that does not exist.",
    explanation: "A call to it is refused. Where a skill forks into it, or a setting makes it the parent, an \
                  agent with every tool runs instead, which is high. A plugin's agent needs the plugin's \
                  name before its own, even inside that plugin.",
    advice: "Correct the name, or add the agent. `muster list` shows the names.",
    checks: &[Check::Catalog(references)],
};

fn references(catalog: &Catalog, drafts: &mut Vec<Draft>) {
    let references = &catalog.wiring().references;
    if references.is_empty() {
        return;
    }
    let directory = Directory::of(catalog);
    parallel::extend(drafts, references, |reference| {
        Vec::from_iter(judge(catalog, &directory, reference))
    });
}

fn judge(catalog: &Catalog, directory: &Directory, reference: &AgentReference) -> Option<Draft> {
    let name = &reference.name;
    let (message, fix) = match directory.resolve(reference) {
        Resolved::Agent(_) | Resolved::Elsewhere => return None,
        // The lack of trust is reported for the agent itself.
        Resolved::Inactive(entry) if entry.status == Status::Untrusted => return None,
        Resolved::Inactive(entry) => (
            format!("the agent `{name}` is {}", entry.status.name()),
            format!("`muster show` on {} says why", catalog.place(entry)),
        ),
        Resolved::Unknown(guess) => (
            format!("no agent is named `{name}`"),
            guess
                .map(|guess| format!("write `{guess}`"))
                .unwrap_or_default(),
        ),
    };
    let (severity, consequence) = match reference.kind {
        ReferenceKind::Fork => (
            Severity::High,
            "runs the skill in a child with the default tools instead",
        ),
        ReferenceKind::MainAgent => (
            Severity::High,
            "ignores the setting, and runs its own parent with every tool",
        ),
        ReferenceKind::Call => (Severity::Medium, "refuses a call with this name"),
        ReferenceKind::Rule => (Severity::Medium, "applies the rule to no agent"),
    };
    let draft = Draft::new(reference.kind.into(), message)
        .severity(severity)
        .in_file(Some(reference.path.clone()))
        .consequence(consequence)
        .fix(fix);
    let line = reference.line;
    Some(match reference.column {
        Some(column) => draft.exactly_at(Some(Position { line, column })),
        None => draft.at(line, name.raw().to_owned()),
    })
}
