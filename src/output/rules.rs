//! The rule table as documentation: for `explain`, and as the page in `docs/`.

use super::{Document, Tone, severity_badge};
use crate::lint::{ALL, Rule};

pub fn index() -> Document {
    let mut document = Document::default();
    for rule in ALL {
        let badge = severity_badge(rule.severity);
        document
            .line()
            .badge(badge)
            .add(Tone::Accent, rule.id)
            .pad(23)
            .add(badge.1, rule.severity.name())
            .pad(31)
            .hang()
            .plain(rule.summary);
    }
    document
}

pub fn explain(rule: &Rule) -> Document {
    let mut document = Document::default();
    document
        .line()
        .badge(severity_badge(rule.severity))
        .add(Tone::Strong, rule.id)
        .aside(format!(
            "{}; reported by {}",
            rule.severity.name(),
            rule.commands()
        ));
    for paragraph in [rule.summary, rule.explanation, rule.advice] {
        document.gap();
        document.line().plain(paragraph);
    }
    document
}

pub fn section(rule: &Rule) -> String {
    format!(
        "\n## {}\n\n{} {}\n\n**What to do:** {}\n",
        rule.id, rule.summary, rule.explanation, rule.advice
    )
}

pub fn page() -> String {
    let row = |rule: &&Rule| {
        format!(
            "| [`{0}`](#{0}) | {1} | {2} |\n",
            rule.id,
            rule.severity.name(),
            rule.commands()
        )
    };
    let head = "# Rules\n\nOne cause gives one finding, which lists its harnesses. No file or comment in a workspace can switch a rule off.\n\
        `muster explain --format markdown` writes this page.\n\n| Rule | Severity | Reported by |\n|---|---|---|\n";
    std::iter::once(head.to_owned())
        .chain(ALL.iter().map(row))
        .chain(ALL.iter().map(|rule| section(rule)))
        .collect()
}
