//! The rules as documentation: for `explain`, and as the page in `docs/`.

use super::{Document, Tone, severity_badge};
use crate::lint::{Rule, rules};
use crate::text::{and_list, joined};

const SEVERITY_COLUMN: usize = 23;
const SUMMARY_COLUMN: usize = 31;

const PAGE_HEAD: &str = "\
# Rules

One cause gives one finding, which lists its harnesses. No file or comment in a workspace can switch a rule off.
`muster explain --format markdown` writes this page.

| Rule | Severity | Reported by |
|---|---|---|
";

/// A line for each rule.
pub(crate) fn index() -> Document {
    let mut document = Document::default();
    for rule in rules::ALL {
        let badge = severity_badge(rule.severity);
        let line = document.line().badge(badge).add(Tone::Accent, rule.id);
        line.pad(SEVERITY_COLUMN)
            .add(badge.tone, rule.severity.name());
        line.pad(SUMMARY_COLUMN).hang().plain(rule.summary);
    }
    document
}

/// All about one rule.
pub(crate) fn explain(rule: &Rule) -> Document {
    let mut document = Document::default();
    document
        .line()
        .badge(severity_badge(rule.severity))
        .add(Tone::Strong, rule.id)
        .aside(format!(
            "{}; reported by {}",
            rule.severity.name(),
            and_list(rule.commands())
        ));
    for paragraph in [rule.summary, rule.explanation, rule.advice] {
        document.gap();
        document.line().plain(paragraph);
    }
    document
}

/// One rule in Markdown.
pub(crate) fn section(rule: &Rule) -> String {
    let Rule {
        id,
        summary,
        explanation,
        advice,
        ..
    } = rule;
    format!("\n## {id}\n\n{summary} {explanation}\n\n**What to do:** {advice}\n")
}

/// Every rule in Markdown.
pub(crate) fn page() -> String {
    let mut page = PAGE_HEAD.to_owned();
    for rule in rules::ALL {
        page += &format!(
            "| [`{0}`](#{0}) | {1} | {2} |\n",
            rule.id,
            rule.severity.name(),
            joined(rule.commands())
        );
    }
    for rule in rules::ALL {
        page += &section(rule);
    }
    page
}
