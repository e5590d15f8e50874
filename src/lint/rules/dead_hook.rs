//! `dead-hook`: a hook cannot work.

use crate::agent::{Hook, Outcome};
use crate::catalog::Catalog;
use crate::lint::draft::Draft;
use crate::lint::rule::{Check, ReportedBy, Rule};
use crate::lint::severity::Severity;
use crate::lint::subject::Subject;
use crate::wiring::{self, DeadHook};

/// The rule `dead-hook`.
pub(super) static RULE: Rule = Rule {
    id: "dead-hook",
    severity: Severity::High,
    reported_by: ReportedBy::Check,
    is_shown_in_place: true,
    summary: "A hook cannot work.",
    explanation: "Its script is missing or cannot be started, its matcher can match no tool, or the harness \
                  drops it for its event or its shape. A guard that is dead lets every call through, or \
                  blocks them all, and is high. Any other hook is medium. Only a single plain command is judged.",
    advice: "Correct the path, the matcher or the event that the finding names.",
    checks: &[Check::Entry(in_definition), Check::Catalog(elsewhere)],
};

fn in_definition(subject: &Subject<'_>, drafts: &mut Vec<Draft>) {
    let Some((_, child)) = subject.callable() else {
        return;
    };
    let package = subject.catalog.source(subject.entry).package.as_ref();
    for (hook, verdict) in &child.hooks {
        let mut hook = (*hook).clone();
        // The settings may bring to life a hook that would be dropped, and the harness may drop another.
        if verdict.takes_effect() || verdict.outcome == Outcome::Dropped {
            hook.verdict = verdict.clone();
        }
        let plugin = package.map(|package| package.root.as_path());
        if let Some(dead) = wiring::diagnose(
            subject.catalog,
            &hook,
            subject.entry.path.as_deref(),
            plugin,
        ) {
            drafts.push(draft_of(&hook, dead));
        }
    }
}

fn elsewhere(catalog: &Catalog, drafts: &mut Vec<Draft>) {
    for wired in &catalog.wiring().hooks {
        if let Some(dead) = wiring::diagnose(
            catalog,
            &wired.hook,
            Some(&wired.path),
            wired.plugin.as_deref(),
        ) {
            drafts.push(draft_of(&wired.hook, dead).in_file(Some(wired.path.clone())));
        }
    }
}

fn draft_of(hook: &Hook, dead: DeadHook) -> Draft {
    let severity = if dead.is_guard {
        Severity::High
    } else {
        Severity::Medium
    };
    Draft::new(dead.kind, dead.cause)
        .severity(severity)
        .at(hook.line, dead.word)
        .consequence(dead.consequence)
        .fix(dead.fix)
}
