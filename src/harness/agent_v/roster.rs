//! The list of types in the task's system prompt. Its lengths are in UTF-16 code units.

use super::tool_names;
use crate::agent::{Agent, Definition, Passage};
use crate::harness::kit::cap::{Cap, Unit};
use crate::text::Untrusted;

const MAX_LIST_UNITS: usize = 6000;
/// The fixed line above the types, with its line end.
const INTRODUCTION_UNITS: usize = 178;
const DESCRIPTION_CAP: Cap = Cap {
    limit: 300,
    unit: Unit::Utf16,
    has_ellipsis: true,
};

/// Each type's line. The first that does not fit, and all after it, have none.
pub(super) fn advertise(roster: &[Agent<'_>]) -> Vec<Option<Passage>> {
    let mut passages = Vec::with_capacity(roster.len());
    let mut used_units = INTRODUCTION_UNITS;
    for agent in roster {
        used_units += units_of(agent.definition);
        if used_units > MAX_LIST_UNITS {
            break;
        }
        passages.push(Some(masked_line(agent.definition)));
    }
    passages.resize(roster.len(), None);
    passages
}

/// The room that a type's line takes, with its line end. Agent V measures the text with nothing masked.
fn units_of(definition: &Definition) -> usize {
    let raw = definition.description.raw();
    let description = DESCRIPTION_CAP.apply(raw, raw);
    line(definition, &description.text).encode_utf16().count() + 1
}

fn masked_line(definition: &Definition) -> Passage {
    let whole = &definition.description;
    let description = DESCRIPTION_CAP.apply(whole.raw(), &whole.masked());
    // The name and the MCP entries come from the file too, so the whole line is masked again.
    let line = Untrusted::prose(line(definition, &description.text));
    Passage {
        text: line.masked().into_owned(),
        cut: description.cut,
    }
}

/// `- **reviewer**: Reviews a change. (tools: read, grep)`
fn line(definition: &Definition, description: &str) -> String {
    let name = definition.name.raw();
    match &definition.tools {
        Some(entries) => {
            let tools = tool_names::declared(entries).join(", ");
            format!("- **{name}**: {description} (tools: {tools})")
        }
        None => format!("- **{name}**: {description}"),
    }
}
