//! The list of types in the task's system prompt. Its lengths are in UTF-16 code units.

use super::prompt::utf16_cut;
use super::tools;
use crate::agent::{Agent, Definition, Passage};
use crate::text::Untrusted;

pub const MAX_UNITS: usize = 6000;
/// The fixed line above the types, with its line end.
const INTRODUCTION_UNITS: usize = 178;
const DESCRIPTION_UNITS: usize = 300;

/// Each type's line. The first that does not fit, and all after it, have none.
pub fn advertise(roster: &[Agent<'_>]) -> Vec<Option<Passage>> {
    let mut passages = Vec::with_capacity(roster.len());
    let mut used = INTRODUCTION_UNITS;
    for agent in roster {
        let definition = agent.definition;
        // Agent V measures the real text, whatever muster masks in it.
        let description = definition.description.raw();
        used += line(definition, description).encode_utf16().count() + 1;
        if used > MAX_UNITS {
            break;
        }
        let shown = Untrusted::prose(line(definition, &definition.description.masked()));
        passages.push(Some(Passage {
            text: shown.masked().into_owned(),
            cut: utf16_cut(description, DESCRIPTION_UNITS)
                .map(|_| "cut to 300 characters".to_owned()),
        }));
    }
    passages.resize_with(roster.len(), || None);
    passages
}

fn line(definition: &Definition, description: &str) -> String {
    let mut line = format!("- **{}**: ", definition.name.raw());
    if utf16_cut(description, DESCRIPTION_UNITS).is_some() {
        let end = utf16_cut(description, DESCRIPTION_UNITS - 1).unwrap_or(description.len());
        line.push_str(&description[..end]);
        line.push('…');
    } else {
        line.push_str(description);
    }
    if let Some(entries) = &definition.tools {
        line += &format!(" (tools: {})", tools::declared(entries).join(", "));
    }
    line
}
