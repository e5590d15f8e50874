//! `list` and `show`.

use std::borrow::Cow;

use serde::Serialize;
use serde_json::{Value, json};

use super::finding::finding;
use super::verdict::tool_mapping;
use super::{Answer, Lazy, path_text};
use crate::agent::{Abilities, Child, ConfigEffect, ConfigProblem, Presence};
use crate::analysis::compare::{self, Cell, Row};
use crate::analysis::inspect::{Field, Inspection};
use crate::catalog::{Catalog, Entry, Status};
use crate::output::comparison;
use crate::output::listing::{self, Listing};
use crate::query::Listed;
use crate::session::{Lookup, Page};
use crate::text::Untrusted;
use crate::text::secret::{self, TextKind};
use crate::workspace::Workspace;

/// This is a struct, and not a `Value`, because a catalog may hold many thousands.
#[derive(Serialize)]
struct DefinitionJson<'a> {
    path: Option<Cow<'a, str>>,
    key_path: Option<&'a str>,
    status: &'static str,
    name: Option<&'a Untrusted>,
    description: Option<&'a Untrusted>,
    shadowed_by: Option<Cow<'a, str>>,
    reason: String,
    /// An index into `sources`.
    source: usize,
    line: Option<usize>,
    column: Option<usize>,
    #[serde(flatten)]
    child: Option<ChildJson<'a>>,
}

/// What an ordinary call gives.
#[derive(Serialize)]
struct ChildJson<'a> {
    model: Cow<'a, str>,
    tools: Vec<Cow<'a, str>>,
    can: Abilities,
    tokens: Option<usize>,
}

#[derive(Serialize)]
struct HarnessJson<'a, D> {
    harness: &'static str,
    checked_against: &'static str,
    trust: &'static str,
    /// The same word as in a review, which tells a harness that never asks from one that trusts.
    trust_state: &'static str,
    trust_reason: &'a str,
    config_problems: Vec<Value>,
    sources: Vec<Value>,
    definitions: D,
}

/// The answer of `list`.
pub fn list<'a>(workspace: &Workspace, listings: &'a [Listing<'a>]) -> impl Serialize + use<'a> {
    Answer::new("harnesses", Lazy(|| listings.iter().map(harness)))
        .with("workspace", workspace.root.to_string_lossy().into())
}

fn harness<'a>(listing: &'a Listing<'a>) -> impl Serialize {
    let catalog = listing.catalog;
    let trust = catalog.behaviour.trust();
    HarnessJson {
        harness: catalog.harness.id,
        checked_against: catalog.harness.table().checked_against,
        trust: if trust.is_trusted() {
            "trusted"
        } else {
            "untrusted"
        },
        trust_state: trust.effective().into(),
        trust_reason: if trust.is_what_if() {
            "--trust"
        } else {
            &trust.reason
        },
        config_problems: config_problems(catalog),
        sources: (0..catalog.sources.len())
            .map(|index| source(catalog, index))
            .collect(),
        definitions: Lazy(|| {
            listing
                .entries
                .iter()
                .map(|listed| with_child(catalog, listed))
        }),
    }
}

fn source(catalog: &Catalog, index: usize) -> Value {
    let source = &catalog.sources[index];
    let state = match source.presence {
        Presence::Present => "present",
        Presence::Absent => "absent",
        Presence::Unused(_) => "unused",
        Presence::Unlistable(_) => "unlistable",
    };
    json!({
        "path": path_text(source.path.as_deref()),
        "label": source.label,
        "tier": source.tier.name(),
        "state": state,
        "note": listing::source_state(catalog, index),
    })
}

fn definition<'a>(catalog: &'a Catalog, entry: &'a Entry) -> DefinitionJson<'a> {
    let position = entry.fault().and_then(|fault| fault.position);
    DefinitionJson {
        path: path_text(entry.path.as_deref()),
        key_path: entry.key_path(),
        status: entry.status.name(),
        name: entry.name(),
        description: entry.definition().map(|definition| &definition.description),
        shadowed_by: catalog
            .winner(entry)
            .and_then(|winner| path_text(winner.path.as_deref())),
        reason: catalog.reason(entry),
        source: entry.source,
        line: position.map(|position| position.line),
        column: position.map(|position| position.column),
        child: None,
    }
}

fn with_child<'a>(catalog: &'a Catalog, listed: &'a Listed) -> DefinitionJson<'a> {
    let child = listed
        .facts
        .child
        .as_ref()
        .filter(|_| listed.entry.status == Status::Active);
    DefinitionJson {
        child: child.map(|child| ChildJson {
            model: secret::mask(&child.model, TextKind::Command),
            tools: child
                .tools()
                .into_iter()
                .map(|name| secret::mask(name, TextKind::Command))
                .collect(),
            can: child.can,
            tokens: child.tokens,
        }),
        ..definition(catalog, listed.entry)
    }
}

/// The configuration files that a harness cannot use.
pub(super) fn config_problems(catalog: &Catalog) -> Vec<Value> {
    catalog
        .config_problems()
        .iter()
        .map(config_problem)
        .collect()
}

fn config_problem(problem: &ConfigProblem) -> Value {
    let effect = match problem.effect {
        ConfigEffect::DropsFile => "drops-file",
        ConfigEffect::DropsValue => "drops-value",
        ConfigEffect::StopsHarness => "stops-harness",
        ConfigEffect::Unknown => "unknown",
    };
    json!({
        "path": problem.path.to_string_lossy(),
        "line": problem.position.map(|position| position.line),
        "effect": effect,
        "cause": problem.cause,
        "consequence": problem.consequence,
        "fix": problem.fix,
    })
}

/// The answer of `show`.
pub(crate) fn show(workspace: &Workspace, lookups: &[Lookup]) -> impl Serialize + use<> {
    let mut answers = Vec::new();
    for lookup in lookups {
        let catalog = &lookup.loaded.catalog;
        let pages = lookup.pages();
        if pages.is_empty() {
            answers.push(json!({
                "harness": catalog.harness.id,
                "definition": null,
                "miss": lookup.miss,
                "config_problems": config_problems(catalog),
            }));
        }
        answers.extend(
            pages
                .iter()
                .map(|found| page(found, lookup.miss.as_deref())),
        );
    }

    let comparison = match comparison::to_compare(lookups) {
        Some((catalogs, entry)) if entry.path.is_some() => {
            compare::across(&catalogs, entry).iter().map(row).collect()
        }
        _ => Value::Null,
    };
    Answer::new("harnesses", answers)
        .with("workspace", workspace.root.to_string_lossy().into())
        .with("comparison", comparison)
}

fn page(page: &Page<'_>, miss: Option<&str>) -> Value {
    let Inspection {
        catalog,
        entry,
        child,
        fields,
    } = &page.inspection;
    let rivals = page.inspection.rivals();
    json!({
        "harness": catalog.harness.id,
        "definition": definition(catalog, entry),
        "miss": miss,
        "config_problems": config_problems(catalog),
        "rivals": Lazy(|| rivals.iter().map(|rival| definition(catalog, rival))),
        "fields": Lazy(|| fields.iter().map(field)),
        "tools": child.as_ref().map(Child::tool_names),
        "tool_mapping": child.as_ref().map(tool_mapping),
        "instructions": catalog.agent(entry).map(|agent| catalog.behaviour.instructions(agent).text),
        "findings": Lazy(|| page.findings.iter().map(finding)),
    })
}

fn field(field: &Field) -> Value {
    json!({
        "key": field.key,
        "line": field.line,
        "value": field.value,
        "effect": <&str>::from(field.mark),
        "note": field.note,
        "from": field.lent_by,
        "documentation": field.documentation,
    })
}

fn row(row: &Row) -> Value {
    let values: Vec<&str> = row.cells.iter().map(Cell::text).collect();
    json!({"label": row.label, "values": values, "differs": row.differs()})
}
