//! `roster-size`: all descriptions together crowd the parent's context.

use crate::agent::{Role, estimate_tokens};
use crate::analysis::roster::Roster;
use crate::catalog::Catalog;
use crate::lint::draft::Draft;
use crate::lint::rule::{Check, ReportedBy, Rule};
use crate::lint::severity::Severity;

/// The rule `roster-size`.
pub(super) static RULE: Rule = Rule {
    id: "roster-size",
    severity: Severity::Low,
    reported_by: ReportedBy::Check,
    is_shown_in_place: false,
    summary: "All descriptions together crowd the parent's context.",
    explanation: "The parent is sent every agent's description with each request. This is reported at \
        the largest description, once the total passes the size from which the harness itself \
        warns.",
    advice: "Let a description say only when to use the agent, and move examples into the \
        instructions.",
    checks: &[Check::Catalog(total_size)],
};

fn total_size(catalog: &Catalog, drafts: &mut Vec<Draft>) {
    let Some(max_tokens) = catalog.harness.table().roster_warning_tokens else {
        return;
    };
    let roster = Roster::without_lines(catalog);
    let tokens = estimate_tokens(roster.bytes);
    if tokens > max_tokens
        && let Some(entry) = roster.largest_entry(catalog)
        && let Some(definition) = entry.definition()
    {
        let draft = Draft::new(
            "total",
            "the descriptions crowd the parent's context, and this is the largest",
        )
        .in_file(entry.path.clone())
        .at_key(definition, Role::Description)
        .consequence(format!(
            "sends {} bytes in all, an estimated {tokens} tokens",
            roster.bytes
        ));
        drafts.push(draft);
    }
}
