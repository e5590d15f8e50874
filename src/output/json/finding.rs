//! Findings and rules: `check` and `explain`.

use std::borrow::Cow;

use serde::Serialize;
use serde_json::{Value, json};

use super::{Answer, Lazy, path_text};
use crate::lint::{Finding, Impact, Rule};
use crate::session::Checked;
use crate::text::Untrusted;

#[derive(Serialize)]
struct FindingJson<'a> {
    rule: &'static str,
    severity: &'static str,
    harnesses: Vec<&'static str>,
    path: Option<Cow<'a, str>>,
    line: Option<usize>,
    column: Option<usize>,
    message: &'a str,
    values: &'a [Untrusted],
    scripts: Vec<Cow<'a, str>>,
    missing_scripts: Vec<&'a str>,
    outside_scripts: Vec<&'a str>,
    can_run_more: bool,
    subfolder: Option<Cow<'a, str>>,
    needs_trust: bool,
    newly_examined: bool,
    impacts: Vec<ImpactJson<'a>>,
    fix: &'a str,
}

#[derive(Serialize)]
struct ImpactJson<'a> {
    harness: &'static str,
    consequence: &'a str,
    trust: &'static str,
}

pub(super) fn finding(finding: &Finding) -> impl Serialize {
    let reach = finding.reach();
    FindingJson {
        rule: finding.rule.id,
        severity: finding.severity.name(),
        harnesses: finding.harnesses(),
        path: path_text(finding.path.as_deref()),
        line: finding.position.map(|position| position.line),
        column: finding.position.map(|position| position.column),
        message: &finding.cause.message,
        values: finding.values(),
        scripts: finding
            .scripts()
            .iter()
            .map(|script| script.path.to_string_lossy())
            .collect(),
        missing_scripts: reach
            .iter()
            .flat_map(|reach| &reach.missing)
            .map(String::as_str)
            .collect(),
        outside_scripts: reach
            .iter()
            .flat_map(|reach| &reach.outside)
            .map(String::as_str)
            .collect(),
        can_run_more: reach.is_some_and(|reach| reach.is_open),
        subfolder: path_text(finding.cause.subfolder.as_deref()),
        needs_trust: finding.requirement().needs_trust(),
        newly_examined: finding.is_newly_examined,
        impacts: finding.cause.impacts.iter().map(impact).collect(),
        fix: finding.fix(),
    }
}

fn impact(impact: &Impact) -> ImpactJson<'_> {
    ImpactJson {
        harness: impact.program.id,
        consequence: &impact.consequence,
        trust: impact.requirement.name(),
    }
}

/// The answer of `check`.
pub(crate) fn check(checked: &Checked) -> impl Serialize {
    let mut harnesses = Vec::new();
    for catalog in &checked.catalogs {
        if !harnesses.contains(&catalog.harness.id) {
            harnesses.push(catalog.harness.id);
        }
    }
    Answer::new("findings", Lazy(|| checked.findings.iter().map(finding)))
        .with("harnesses", harnesses.into())
        .with("definition_files", checked.files.into())
}

/// The answer of `explain`.
pub(crate) fn explain(rules: &[&'static Rule]) -> impl Serialize {
    Answer::new("rules", Lazy(|| rules.iter().copied().map(rule)))
}

fn rule(rule: &Rule) -> Value {
    json!({
        "id": rule.id,
        "severity": rule.severity.name(),
        "commands": rule.commands(),
        "summary": rule.summary,
        "explanation": rule.explanation,
        "advice": rule.advice,
    })
}
