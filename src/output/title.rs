//! What stands above everything that is said of a harness: its trust, and what is wrong with its settings.

use super::{Badge, Document, Tone, severity_badge, status_badge, trust_label};
use crate::agent::ConfigEffect;
use crate::catalog::{Catalog, Status};
use crate::lint::Severity;

/// Adds the harness's name, its trust in the workspace, and its configuration problems.
pub(crate) fn title(document: &mut Document, catalog: &Catalog) {
    let trust = catalog.behaviour.trust();
    let (label, tone) = trust_label(trust);
    document.gap();
    let line = document
        .line()
        .add(Tone::Strong, catalog.harness.title)
        .plain("  ")
        .hang()
        .add(tone, label);
    if !trust.is_what_if() {
        line.aside(&trust.reason);
    }
    document.append(config_problems(catalog));
}

/// Each configuration file that the harness cannot use, since every prediction rests on those.
pub(crate) fn config_problems(catalog: &Catalog) -> Document {
    let mut document = Document::default();
    for problem in catalog.config_problems() {
        let badge = problem_badge(problem.effect);
        let mut place = catalog.workspace.short(&problem.path);
        if let Some(position) = problem.position {
            place += &format!(":{}", position.line);
        }
        document
            .line()
            .badge(badge)
            .add(Tone::Accent, place)
            .plain(format!(": {}. {}.", problem.cause, problem.consequence));
        if !problem.fix.is_empty() {
            document
                .indented(2)
                .add(Tone::Good, "fix: ")
                .plain(&problem.fix);
        }
    }
    document
}

/// The badge of a configuration problem.
pub(super) fn problem_badge(effect: ConfigEffect) -> Badge {
    match effect {
        ConfigEffect::DropsFile | ConfigEffect::StopsHarness => Badge::BAD,
        ConfigEffect::DropsValue => severity_badge(Severity::Medium),
        ConfigEffect::Unknown => status_badge(Status::Unchecked),
    }
}
