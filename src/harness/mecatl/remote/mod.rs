//! Definitions from the remote agent source, under Mecatl's wire rules.

use std::collections::{BTreeMap, HashSet};

use bytes::{Buf, Bytes};
use prost::Message;
use prost::encoding::{DecodeContext, WireType, decode_key, skip_field};

use super::grpc::Service;
use super::{TABLE, parse};
use crate::agent::{
    Body, Candidate, Definition, Discovered, Fault, FaultKind, Parsed, Scope, Server, Source,
    Transport,
};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::text::Untrusted;
use crate::workspace::Workspace;

const MAX_DEFINITIONS: usize = 1024;

#[derive(Message)]
struct AgentDef {
    #[prost(string, tag = "1")]
    name: String,
    #[prost(string, tag = "2")]
    description: String,
    #[prost(string, repeated, tag = "3")]
    tools: Vec<String>,
    #[prost(string, repeated, tag = "4")]
    disallowed_tools: Vec<String>,
    #[prost(string, tag = "5")]
    model: String,
    #[prost(string, tag = "6")]
    provider: String,
    #[prost(string, tag = "7")]
    permission_mode: String,
    #[prost(int32, tag = "8")]
    max_turns: i32,
    #[prost(int32, tag = "9")]
    max_tool_calls: i32,
    #[prost(string, tag = "10")]
    color: String,
    #[prost(string, repeated, tag = "11")]
    skills: Vec<String>,
    #[prost(message, repeated, tag = "12")]
    mcp_servers: Vec<AgentMcpServer>,
    #[prost(btree_map = "string, string", tag = "13")]
    hooks: BTreeMap<String, String>,
    #[prost(string, tag = "14")]
    body: String,
}

#[derive(Message)]
struct AgentMcpServer {
    #[prost(string, tag = "1")]
    name: String,
    #[prost(string, tag = "2")]
    url: String,
    #[prost(btree_map = "string, string", tag = "3")]
    headers: BTreeMap<String, String>,
}

pub fn discover(workspace: &Workspace, service: &Service) -> Result<Discovered> {
    let mut entries = read(workspace.remote.get_or_fetch(|| service.fetch())?)
        .map_err(Error::during(format!("agent source {}", service.address)))?;
    entries.sort_by_cached_key(|parsed| {
        parsed
            .as_ref()
            .map(|definition| definition.name.raw().to_owned())
            .map_err(drop)
    });
    Ok(Discovered {
        source: Source::new(&service.address, "driver", Scope::Remote),
        candidates: entries.into_iter().map(Candidate::Given).collect(),
    })
}

/// Decodes entry by entry: a reply of millions of empty entries would fill memory if decoded at once.
fn read(mut reply: Bytes) -> Result<Vec<Parsed>, String> {
    let malformed = |error: prost::DecodeError| format!("the reply is malformed: {error}");
    let (mut entries, mut kept) = (Vec::new(), HashSet::new());
    while reply.has_remaining() {
        let (tag, wire_type) = decode_key(&mut reply).map_err(malformed)?;
        if (tag, wire_type) != (1, WireType::LengthDelimited) {
            skip_field(wire_type, tag, &mut reply, DecodeContext::default()).map_err(malformed)?;
            continue;
        }
        let length = prost::decode_length_delimiter(&mut reply).map_err(malformed)?;
        if length > reply.remaining() {
            return Err("the reply is malformed: an entry is cut short".to_owned());
        }
        let entry = reply.split_to(length);
        if entries.len() == limits::FILE_COUNT {
            entries.push(Err(Fault::new(
                FaultKind::Unchecked,
                format!("entries past muster's limit of {}", limits::FILE_COUNT),
            )));
            break;
        }
        entries.push(if length as u64 > limits::FILE_BYTES {
            Err(Fault::new(
                FaultKind::Unchecked,
                format!(
                    "an entry is larger than muster's limit of {} MiB",
                    limits::FILE_BYTES >> 20
                ),
            ))
        } else {
            admit(AgentDef::decode(entry).map_err(malformed)?, &mut kept)
        });
    }
    Ok(entries)
}

fn admit(wire: AgentDef, kept: &mut HashSet<String>) -> Parsed {
    let name = wire.name.trim().to_owned();
    let longest_list = wire
        .tools
        .len()
        .max(wire.disallowed_tools.len())
        .max(wire.skills.len());
    let faults = [
        (name.is_empty(), "the name is blank"),
        // A repeat goes on to the catalog, which shows it as shadowed.
        (
            kept.len() >= MAX_DEFINITIONS && !kept.contains(&name),
            "past the 1,024 definitions that Mecatl keeps",
        ),
        (wire.hooks.len() > 32, "more than 32 hooks"),
        (wire.mcp_servers.len() > 64, "more than 64 MCP servers"),
        (
            longest_list > 256,
            "more than 256 entries in a list of tools or skills",
        ),
    ];
    if let Some((_, cause)) = faults.into_iter().find(|(holds, _)| *holds) {
        let name = (!name.is_empty()).then(|| Untrusted::prose(name));
        return Err(Box::new(Fault {
            name,
            ..*Fault::new(FaultKind::Invalid, cause)
        }));
    }
    kept.insert(name.clone());
    definition(name, wire).finish()
}

fn definition(name: String, wire: AgentDef) -> Definition {
    let text = |value: &str| Some(value.trim().to_owned()).filter(|value| !value.is_empty());
    let limit = |value: i32| u64::try_from(value).ok().filter(|&limit| limit > 0);
    let present = [
        ("name", true),
        ("description", true),
        ("tools", !wire.tools.is_empty()),
        ("disallowedTools", !wire.disallowed_tools.is_empty()),
        ("model", !wire.model.is_empty()),
        ("provider", !wire.provider.is_empty()),
        ("permissionMode", !wire.permission_mode.is_empty()),
        ("maxTurns", wire.max_turns > 0),
        ("maxToolCalls", wire.max_tool_calls > 0),
        ("color", !wire.color.is_empty()),
        ("skills", !wire.skills.is_empty()),
        ("mcpServers", !wire.mcp_servers.is_empty()),
        ("hooks", !wire.hooks.is_empty()),
    ];
    let server = |server: &AgentMcpServer| Server {
        name: server.name.trim().to_owned(),
        line: 1,
        transport: match text(&server.url) {
            Some(url) => Transport::Address {
                url: Untrusted::command(url),
                headers: parse::unexpanded_headers(&server.headers),
                helper: None,
            },
            None => Transport::Named,
        },
    };
    let body_bytes = wire.body.len();
    let mut definition = Definition {
        name: Untrusted::prose(name),
        description: Untrusted::command(
            wire.description
                .replace(|c: char| c.is_ascii_control(), " "),
        ),
        keys: present
            .into_iter()
            .filter(|(_, is_set)| *is_set)
            .map(|(key, _)| TABLE.key(key, 1))
            .collect(),
        model: text(&wire.model),
        provider: text(&wire.provider),
        permission_mode: text(&wire.permission_mode),
        max_turns: limit(wire.max_turns),
        max_tool_calls: limit(wire.max_tool_calls),
        hooks: wire
            .hooks
            .iter()
            .filter_map(|(phase, command)| parse::hook(phase, command, 1))
            .collect(),
        servers: wire.mcp_servers.iter().map(server).collect(),
        tools: Some(wire.tools).filter(|tools| !tools.is_empty()),
        disallowed_tools: wire.disallowed_tools,
        skills: wire.skills,
        body: Body::given(wire.body),
        ..Definition::default()
    };
    parse::apply_caps(&mut definition, body_bytes);
    definition
}
