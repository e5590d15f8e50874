//! Findings, reviews, repairs and rules.

use std::borrow::Cow;

use serde::Serialize;
use serde_json::{Value, json};

use super::{Lazy, path};
use crate::agent::TrustRequirement;
use crate::fix::Plan;
use crate::lint::{Finding, Rule};
use crate::review::{Baseline, Review};
use crate::text::Untrusted;

#[derive(Serialize)]
struct Impact<'a> {
    harness: &'static str,
    consequence: &'a str,
    trust: &'static str,
}

#[derive(Serialize)]
struct Found<'a> {
    rule: &'static str,
    severity: &'static str,
    harnesses: Vec<&'static str>,
    path: Option<Cow<'a, str>>,
    line: Option<usize>,
    column: Option<usize>,
    message: &'a str,
    values: &'a [Untrusted],
    scripts: Vec<Cow<'a, str>>,
    needs_trust: bool,
    impacts: Vec<Impact<'a>>,
    fix: &'a str,
}

pub fn finding(finding: &Finding) -> impl Serialize {
    let impacts = finding.impacts.iter().map(|impact| Impact {
        harness: impact.harness.id,
        consequence: &impact.consequence,
        trust: impact.gate.name(),
    });
    Found {
        rule: finding.rule.id,
        severity: finding.severity.name(),
        harnesses: finding.harnesses(),
        path: path(finding.path.as_deref()),
        line: finding.position.map(|position| position.line),
        column: finding.position.map(|position| position.column),
        message: &finding.message,
        values: finding.values(),
        scripts: finding
            .scripts()
            .iter()
            .map(|script| script.path.to_string_lossy())
            .collect(),
        needs_trust: finding.gate() == TrustRequirement::NeedsTrust,
        impacts: impacts.collect(),
        fix: if finding.fix.is_empty() {
            finding.rule.advice
        } else {
            &finding.fix
        },
    }
}

#[derive(Serialize)]
struct Reviewed<F, A> {
    #[serde(flatten)]
    about: Value,
    findings: F,
    agents: A,
}

pub fn review(review: &Review) -> impl Serialize {
    let trust = review.trust.iter().map(|(harness, trust)| json!({"harness": harness.id, "state": trust.stored.name(), "reason": trust.reason, "how": harness.how_to_trust}));
    let abilities =
        |pairs: &[(&crate::harness::Harness, crate::agent::Abilities)]| -> serde_json::Map<_, _> {
            pairs
                .iter()
                .map(|(harness, abilities)| (harness.id.to_owned(), json!(abilities.names())))
                .collect()
        };
    let changes = review.changes.iter().map(|change| json!({"file": change.name, "change": change.kind, "gains": abilities(&change.gains), "lost_rules": change.lost_guards, "diff": change.diff}));
    let about = json!({
        "workspace": path(Some(&review.workspace.root)),
        "trust": trust.collect::<Vec<_>>(),
        "baseline": match &review.baseline {
            Baseline::None => Value::Null,
            Baseline::Approval { at } => json!({"approved_at": at}),
            Baseline::Revision(revision) => json!({"revision": revision}),
            Baseline::Unusable(error) => json!({"error": error.to_string()}),
        },
        "unchanged_findings": review.known.len(),
        "changes": changes.collect::<Vec<_>>(),
        "removed": review.removed,
        "not_examined": review.not_examined,
    });
    let agents = move || {
        let added = review.agents.iter().filter(|agent| !agent.is_known);
        added.map(move |agent| json!({"name": agent.name, "path": path(agent.path.as_deref()), "can": abilities(&agent.abilities)}))
    };
    Reviewed {
        about,
        findings: Lazy(|| review.findings.iter().map(finding)),
        agents: Lazy(agents),
    }
}

/// The repairs, and what else there is to say of a plan.
pub fn plan(plan: &Plan, written: &[bool]) -> (Vec<Value>, Value) {
    let repairs = plan.repairs.iter().enumerate().map(|(at, repair)| {
        let loads: Vec<_> = repair.now_loads.iter().map(|harness| harness.id).collect();
        json!({"path": path(Some(&repair.before.path)), "steps": repair.steps, "now_loads": loads, "diff": repair.diff(), "written": written.get(at) == Some(&true)})
    });
    let advice: Vec<_> = plan
        .advice
        .iter()
        .map(|advice| json!({"path": path(Some(&advice.path)), "message": advice.message}))
        .collect();
    (
        repairs.collect(),
        json!({"advice": advice, "unrepaired": plan.unrepaired}),
    )
}

pub fn rule(rule: &Rule) -> Value {
    json!({
        "id": rule.id,
        "severity": rule.severity.name(),
        "commands": rule.commands().split(", ").collect::<Vec<_>>(),
        "summary": rule.summary,
        "explanation": rule.explanation,
        "advice": rule.advice,
    })
}
