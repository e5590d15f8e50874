//! `invalid-definition`: the harness skips the definition.

use crate::agent::{FaultKind, Presence};
use crate::catalog::{Catalog, Status};
use crate::lint::draft::Draft;
use crate::lint::rule::{Check, ReportedBy, Rule};
use crate::lint::severity::Severity;
use crate::lint::subject::Subject;

/// The rule `invalid-definition`.
pub(crate) static RULE: Rule = Rule {
    id: "invalid-definition",
    severity: Severity::High,
    reported_by: ReportedBy::Check,
    is_shown_in_place: true,
    summary: "The harness skips the definition.",
    explanation: "The agent is missing, with at most a line in a log. The usual cause is an unquoted \
        description that holds a colon and a space. Plain documentation, such as a README, is \
        low.",
    advice: "`muster fix PATH` repairs the file if its meaning is plain.",
    checks: &[Check::Entry(faults), Check::Catalog(unlistable_source)],
};

fn faults(subject: &Subject<'_>, drafts: &mut Vec<Draft>) {
    let Some(fault) = subject.entry.fault().filter(|fault| !fault.is_unexamined()) else {
        return;
    };
    let consequence = match (subject.entry.status, fault.kind) {
        (Status::Untrusted, _) => "would skip the file once the workspace is trusted",
        (Status::Invalid, FaultKind::Fatal) => "loads no agent at all",
        (Status::Invalid, _) if fault.key_path.is_some() => "skips this agent",
        (Status::Invalid, _) => "skips the file",
        _ => return,
    };
    let mut draft = Draft::new("fault", fault.cause.clone())
        .exactly_at(fault.position)
        .consequence(consequence)
        .fix(fault.fix.clone());
    if fault.kind == FaultKind::Documentation {
        draft = draft.severity(Severity::Low);
    }
    drafts.push(draft);
}

fn unlistable_source(catalog: &Catalog, drafts: &mut Vec<Draft>) {
    if !catalog.behaviour.needs_every_source() {
        return;
    }
    for source in catalog.sources.iter().filter(|source| source.is_trusted) {
        if let Presence::Unlistable(cause) = &source.presence {
            let draft = Draft::new(
                "source",
                format!("{} cannot be listed ({cause})", source.label),
            )
            .in_file(source.path.as_deref().map(Into::into))
            .consequence("starts with no agents")
            .fix("make it a readable folder, or remove it");
            drafts.push(draft);
        }
    }
}
