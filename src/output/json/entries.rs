//! Sources and definitions.

use std::borrow::Cow;

use serde::Serialize;
use serde_json::{Value, json};

use super::{Lazy, child, finding, path};
use crate::agent::Presence;
use crate::analysis::inspect::Inspection;
use crate::catalog::{Catalog, Entry};
use crate::output::listing::source_state;
use crate::text::Untrusted;

#[derive(Serialize)]
struct Definition<'a> {
    path: Option<Cow<'a, str>>,
    status: &'static str,
    name: Option<&'a Untrusted>,
    description: Option<&'a Untrusted>,
    shadowed_by: Option<Cow<'a, str>>,
    reason: String,
    /// An index into `sources`.
    source: usize,
    line: Option<usize>,
    column: Option<usize>,
}

#[derive(Serialize)]
struct Harness<'a, D> {
    harness: &'static str,
    checked_against: &'static str,
    trust: &'static str,
    trust_reason: &'a str,
    sources: Vec<Value>,
    definitions: D,
}

fn definition<'a>(catalog: &'a Catalog, entry: &'a Entry) -> Definition<'a> {
    let position = entry.fault().and_then(|fault| fault.position);
    Definition {
        path: path(entry.path.as_deref()),
        status: entry.status.name(),
        name: entry.name(),
        description: entry.definition().map(|definition| &definition.description),
        shadowed_by: entry
            .shadowed_by
            .and_then(|winner| path(catalog.entries[winner].path.as_deref())),
        reason: catalog.reason(entry),
        source: entry.source,
        line: position.map(|position| position.line),
        column: position.map(|position| position.column),
    }
}

pub fn harness(catalog: &Catalog) -> impl Serialize {
    let trust = catalog.behaviour.trust();
    let sources = catalog.sources.iter().enumerate().map(|(at, source)| {
        let state = match source.presence {
            Presence::Present => "present",
            Presence::Absent => "absent",
            Presence::Unused(_) => "unused",
            Presence::Unlistable(_) => "unlistable",
        };
        let note = source_state(source, catalog.range_of(at).len());
        json!({"path": path(source.path.as_deref()), "label": source.label, "tier": source.tier, "state": state, "note": note})
    });
    Harness {
        harness: catalog.harness.id,
        checked_against: catalog.harness.table.checked_against,
        trust: if trust.is_trusted() {
            "trusted"
        } else {
            "untrusted"
        },
        trust_reason: if trust.is_what_if() {
            "--trust"
        } else {
            &trust.reason
        },
        sources: sources.collect(),
        definitions: Lazy(|| {
            catalog
                .entries
                .iter()
                .map(|entry| definition(catalog, entry))
        }),
    }
}

/// What `show` found in one harness.
pub fn shown(catalog: &Catalog, inspection: Option<&Inspection>, miss: Option<&str>) -> Value {
    let Some(inspection) = inspection else {
        return json!({"harness": catalog.harness.id, "definition": null, "miss": miss});
    };
    let fields = inspection.fields.iter().map(|field| {
        json!({"key": field.key, "line": field.line, "value": field.value, "effect": field.mark, "note": field.note, "documentation": field.documentation})
    });
    json!({
        "harness": catalog.harness.id,
        "definition": definition(catalog, inspection.entry),
        "miss": miss,
        "rivals": inspection.rivals().into_iter().map(|rival| definition(catalog, rival)).collect::<Vec<_>>(),
        "fields": fields.collect::<Vec<_>>(),
        "tools": inspection.child.as_ref().map(|child| child.tool_names()),
        "tool_mapping": inspection.child.as_ref().map(child::tool_mapping),
        "instructions": catalog.agent(inspection.entry).map(|agent| catalog.behaviour.instructions(agent).text),
        "findings": crate::lint::for_entry(catalog, inspection.entry).iter().map(finding).collect::<Vec<_>>(),
    })
}
