//! `displaces-agent`: a project file takes the name of one of your agents, or of a built-in one.

use crate::agent::Role;
use crate::analysis::compare;
use crate::lint::draft::Draft;
use crate::lint::rule::{Check, ReportedBy, Rule, Section};
use crate::lint::severity::Severity;
use crate::lint::subject::Subject;

/// The rule `displaces-agent`.
pub(crate) static RULE: Rule = Rule {
    id: "displaces-agent",
    severity: Severity::High,
    reported_by: ReportedBy::Review(Section::ReplacedAgents),
    is_shown_in_place: false,
    summary: "A project file takes the name of one of your agents, or of a built-in one.",
    explanation: "Calls that you expect to reach your own agent reach the project's instead, with its \
        instructions and tools. The harness does not tell you.",
    advice: "Run `muster show PATH` on the replaced file to compare the two.",
    checks: &[Check::Entry(replaced_agents), Check::Entry(merged_under)],
};

fn replaced_agents(subject: &Subject<'_>, drafts: &mut Vec<Draft>) {
    let Some((definition, child)) = subject.callable() else {
        return;
    };
    let catalog = subject.catalog;
    for loser in catalog.losers(subject.entry) {
        if catalog.is_under_review(loser) {
            continue;
        }
        let replaced = match loser.path {
            Some(_) => catalog.place(loser),
            None => format!("the {} agent", catalog.source(loser).tier.name()),
        };
        let gains = catalog
            .child(loser)
            .map(|old| compare::gains(&old, child))
            .unwrap_or_default();
        let (verb, effect) = match subject.entry.merged {
            Some(_) => (
                "is merged over",
                "uses the project's settings where it gives any",
            ),
            None => ("replaces", "uses the project's instructions instead"),
        };
        let consequence = if gains.is_empty() {
            format!("{effect}; the agent gains no tools")
        } else {
            format!("{effect}; the agent gains {}", gains.join("; "))
        };
        let loser_path = loser
            .path
            .as_deref()
            .map(|path| catalog.workspace.short(path));
        let draft = Draft::new(
            "replaces",
            format!("`{}` {verb} {replaced}", definition.name),
        )
        .about(format!(
            "{}\n{}",
            definition.name.raw(),
            loser_path.unwrap_or_default()
        ))
        .at_key(definition, Role::Name)
        .consequence(consequence);
        drafts.push(draft);
    }
}

/// A project's definition that loses its name to one of the user's still changes it, where the two are merged.
fn merged_under(subject: &Subject<'_>, drafts: &mut Vec<Draft>) {
    let Subject { catalog, entry, .. } = subject;
    let (Some(definition), Some(winner)) = (entry.definition(), catalog.winner(entry)) else {
        return;
    };
    if winner.merged.is_none() || catalog.is_under_review(winner) {
        return;
    }
    let place = catalog.place(winner);
    let draft = Draft::new(
        "merges",
        format!("`{}` is merged into {place}", definition.name),
    )
    .about(format!("{}\n{place}", definition.name.raw()))
    .at_key(definition, Role::Name)
    .consequence("gives your agent each setting of this one that yours leaves out");
    drafts.push(draft);
}
