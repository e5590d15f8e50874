//! `invalid-settings`: the harness cannot use a settings file or a manifest as it is written.

use crate::agent::ConfigEffect;
use crate::catalog::Catalog;
use crate::lint::draft::Draft;
use crate::lint::rule::{Check, ReportedBy, Rule};
use crate::lint::severity::Severity;

/// The rule `invalid-settings`.
pub(super) static RULE: Rule = Rule {
    id: "invalid-settings",
    severity: Severity::High,
    reported_by: ReportedBy::Check,
    is_shown_in_place: true,
    summary: "The harness cannot use a settings file or a manifest as it is written.",
    explanation: "One mistyped value can make a harness drop the whole file, deny rules and hooks \
        included, or refuse to start. The finding says what is lost. It is medium when only \
        the one value is lost.",
    advice: "Correct the file at the position that is given.",
    checks: &[Check::Catalog(config_problems)],
};

fn config_problems(catalog: &Catalog, drafts: &mut Vec<Draft>) {
    for problem in catalog.config_problems() {
        let cause = problem.cause.clone();

        let draft = match problem.effect {
            ConfigEffect::DropsFile | ConfigEffect::StopsHarness => Draft::new("file", cause),
            ConfigEffect::DropsValue => Draft::new("value", cause).severity(Severity::Medium),
            ConfigEffect::Unknown => Draft::unchecked(cause),
        };
        drafts.push(
            draft
                .in_file(Some(problem.path.clone()))
                .exactly_at(problem.position)
                .consequence(problem.consequence.clone())
                .fix(problem.fix.clone()),
        );
    }
}
