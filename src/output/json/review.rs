//! `review`.

use std::path::PathBuf;

use serde::Serialize;
use serde_json::{Value, json};

use super::finding::finding;
use super::{Answer, Lazy, path_text};
use crate::agent::{Abilities, Trust};
use crate::base::error::{Error, Result};
use crate::harness::Harness;
use crate::output::review::scope;
use crate::review::{AddedAgent, Baseline, Change, ChangeKind, Recorded, Review};

#[derive(Serialize)]
struct ReviewJson<F, A> {
    #[serde(flatten)]
    about: Value,
    findings: F,
    agents: A,
}

/// The answer of `review`, for each workspace that could be reviewed.
pub(crate) fn reviews(outcomes: &[Result<Review>]) -> impl Serialize {
    let errors = outcomes.iter().filter_map(|outcome| outcome.as_ref().err());
    Answer::new("reviews", Lazy(|| outcomes.iter().flatten().map(review)))
        .with("errors", errors.map(Error::to_string).collect())
}

/// The answer of `review --forget`. Each workspace comes with whether it had an approval.
pub(crate) fn forgotten(workspaces: &[(PathBuf, bool)]) -> impl Serialize + use<> {
    let mut reviews = Vec::new();
    for (root, existed) in workspaces {
        reviews.push(
            json!({"workspace": root.to_string_lossy(), "findings": [], "forgotten": existed}),
        );
    }
    Answer::new("reviews", reviews)
}

/// The answer of `review --approvals`.
pub(crate) fn approvals(all: &[Result<Recorded>]) -> impl Serialize + use<> {
    let mut approvals = Vec::new();
    for recorded in all.iter().flatten() {
        approvals.push(json!({
            "workspace": recorded.workspace.to_string_lossy(),
            "approved_at": recorded.approved_at,
            "harnesses": recorded.programs,
            "exists": recorded.exists,
        }));
    }
    let errors = all.iter().filter_map(|recorded| recorded.as_ref().err());
    Answer::new("approvals", approvals).with("errors", errors.map(Error::to_string).collect())
}

fn review(review: &Review) -> impl Serialize {
    let about = json!({
        "workspace": review.workspace.root.to_string_lossy(),
        "trust": Lazy(|| review.trust.iter().map(trust)),
        "baseline": baseline(&review.baseline),
        "unchanged_findings": review.known.len(),
        "changes": Lazy(|| review.changes.iter().map(change)),
        "removed": review.removed,
        "not_examined": scope::not_examined(review),
    });
    ReviewJson {
        about,
        findings: Lazy(|| review.findings.iter().map(finding)),
        agents: Lazy(|| {
            review
                .agents
                .iter()
                .filter(|agent| !agent.is_known)
                .map(agent)
        }),
    }
}

fn trust((harness, trust): &(&Harness, Trust)) -> Value {
    json!({
        "harness": harness.id,
        "state": <&str>::from(trust.stored),
        "reason": trust.reason,
        "how": harness.how_to_trust,
    })
}

fn baseline(baseline: &Baseline) -> Value {
    match baseline {
        Baseline::None => Value::Null,
        Baseline::Approval { at } => json!({"approved_at": at}),
        Baseline::Revision {
            name,
            lacks_merge_base,
        } => json!({"revision": name, "lacks_merge_base": lacks_merge_base}),
        Baseline::Unusable(error) => json!({"error": error.to_string()}),
    }
}

fn change(change: &Change) -> Value {
    // To a script, a file that the baseline does not list has been added, whatever the cause.
    let is_newly_examined = change.kind == ChangeKind::NewlyExamined;
    let kind = if is_newly_examined {
        ChangeKind::Added
    } else {
        change.kind
    };
    json!({
        "file": change.name,
        "change": kind.name(),
        "newly_examined": is_newly_examined,
        "gains": by_harness(&change.gains),
        "lost_rules": change.lost_guards,
        "diff": change.diff(),
    })
}

fn agent(agent: &AddedAgent) -> Value {
    json!({"name": agent.name, "path": path_text(agent.path.as_deref()), "can": by_harness(&agent.abilities)})
}

fn by_harness(abilities: &[(&Harness, Abilities)]) -> Value {
    abilities
        .iter()
        .map(|(harness, can)| (harness.id, can.names()))
        .collect()
}
