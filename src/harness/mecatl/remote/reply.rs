//! Reads the service's reply, and decides which of its entries Mecatl keeps.

use std::cmp::Ordering;
use std::collections::HashSet;

use bytes::{Buf, Bytes};
use prost::Message;
use prost::encoding::{DecodeContext, WireType, decode_key, skip_field};

use super::definition;
use super::messages::AgentDef;
use crate::agent::{Fault, FaultKind, Parsed};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::text::Untrusted;

/// The number of the reply's one field, which repeats for each definition.
const AGENT_DEFS_FIELD: u32 = 1;

const MAX_DEFINITIONS: usize = 1024;
const MAX_HOOKS: usize = 32;
const MAX_SERVERS: usize = 64;
const MAX_LIST_ITEMS: usize = 256;

/// The definitions sorted by name, and then the entries that give none.
///
/// Entries are decoded one by one: a reply of millions of empty ones would fill memory if decoded at once.
pub(super) fn read(mut reply: Bytes) -> Result<Vec<Parsed>> {
    let mut entries = Vec::new();
    let mut kept_names = HashSet::new();
    while let Some(bytes) = next_entry(&mut reply)? {
        if entries.len() == limits::FILE_COUNT {
            entries.push(unchecked(format!(
                "the reply has more entries than muster's limit of {}",
                limits::FILE_COUNT
            )));
            break;
        }
        if bytes.len() as u64 > limits::FILE_BYTES {
            entries.push(unchecked(format!(
                "an entry is larger than muster's limit of {} MiB",
                limits::FILE_BYTES >> 20
            )));
            continue;
        }
        let entry = AgentDef::decode(bytes).map_err(malformed)?;
        entries.push(admit(entry, &mut kept_names));
    }
    // The sort is stable, so of two entries with one name the first stays first, and wins.
    entries.sort_by(by_name);
    Ok(entries)
}

/// Takes the bytes of the next definition off the front of `reply`, skipping fields of other numbers.
fn next_entry(reply: &mut Bytes) -> Result<Option<Bytes>> {
    while reply.has_remaining() {
        let (field, wire_type) = decode_key(reply).map_err(malformed)?;
        if field != AGENT_DEFS_FIELD || wire_type != WireType::LengthDelimited {
            skip_field(wire_type, field, reply, DecodeContext::default()).map_err(malformed)?;
            continue;
        }
        let length = prost::decode_length_delimiter(&mut *reply).map_err(malformed)?;
        if length > reply.remaining() {
            return Err(malformed("an entry is cut short"));
        }
        return Ok(Some(reply.split_to(length)));
    }
    Ok(None)
}

fn malformed(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("the reply is malformed: {cause}"))
}

fn unchecked(cause: String) -> Parsed {
    Err(Fault::new(FaultKind::Unchecked, cause))
}

/// The definition in `entry`, or why Mecatl drops it. A dropped entry claims no name.
fn admit(entry: AgentDef, kept_names: &mut HashSet<String>) -> Parsed {
    let name = entry.name.trim().to_owned();
    if name.is_empty() {
        return Err(Fault::new(FaultKind::Invalid, "the name is blank"));
    }
    if let Some(cause) = passed_limit(&entry, &name, kept_names) {
        let mut fault = Fault::new(FaultKind::Invalid, cause);
        fault.name = Some(Untrusted::prose(name));
        return Err(fault);
    }
    kept_names.insert(name.clone());
    definition::convert(name, entry).finish()
}

/// Which of Mecatl's limits an entry is over, if any.
fn passed_limit(
    entry: &AgentDef,
    name: &str,
    kept_names: &HashSet<String>,
) -> Option<&'static str> {
    // A repeated name goes on to the catalog, which shows it as shadowed.
    if kept_names.len() >= MAX_DEFINITIONS && !kept_names.contains(name) {
        return Some("the entry is past the 1,024 definitions that Mecatl keeps");
    }
    if entry.hooks.len() > MAX_HOOKS {
        return Some("the entry has more than 32 hooks");
    }
    if entry.mcp_servers.len() > MAX_SERVERS {
        return Some("the entry has more than 64 MCP servers");
    }
    let lists = [&entry.tools, &entry.disallowed_tools, &entry.skills];
    if lists.iter().any(|list| list.len() > MAX_LIST_ITEMS) {
        return Some("the entry has more than 256 names in a list of tools or skills");
    }
    None
}

fn by_name(a: &Parsed, b: &Parsed) -> Ordering {
    match (a, b) {
        (Ok(a), Ok(b)) => a.name.raw().cmp(b.name.raw()),
        (Ok(_), Err(_)) => Ordering::Less,
        (Err(_), Ok(_)) => Ordering::Greater,
        (Err(_), Err(_)) => Ordering::Equal,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unknown_fields_are_skipped_and_a_short_entry_is_an_error() {
        // Field 2 holds the number 7. Field 1 holds an entry of three bytes, whose name is `a`.
        let reply = b"\x10\x07\x0a\x03\x0a\x01a";
        let entries = read(Bytes::from_static(reply)).unwrap();
        assert_eq!(entries.len(), 1);
        assert_eq!(entries[0].as_ref().unwrap().name.raw(), "a");

        assert!(read(Bytes::from_static(&reply[..reply.len() - 1])).is_err());
    }
}
