//! A definition's MCP servers: names of configured ones, and entries that give an address.

use super::values;
use crate::agent::{Server, Transport};
use crate::format::{Node, Style, Value};
use crate::harness::kit;
use crate::harness::kit::fields::{Checked, Fields};
use crate::harness::mecatl::data::DATA;
use crate::harness::mecatl::yaml::{self, is_collection, scalar_text};
use crate::text::{Secret, Untrusted};

const KEY: &str = "mcpServers";

/// The servers in a file.
///
/// `[docs, {name: wiki, url: "https://wiki.example"}]` gives one reference and one inline server.
pub(crate) fn read(fields: Fields<'_>) -> Checked<Vec<Server>> {
    let node = fields.node(KEY);
    check_properties(fields, node)?;
    if node.is_null() {
        return Ok(Vec::new());
    }

    let mut servers = Vec::new();
    for item in values::items_or_self(node) {
        match &item.value {
            Value::Text(text) if item.style != Style::Block => {
                for name in values::split_names(text) {
                    servers.push(Server::named(name, item.line));
                }
            }
            // A mapping is an entry only inside a list.
            Value::Map(_) if node.is_list() => servers.push(read_entry(fields.within(item))?),
            _ => {
                let wanted = "server names or a list of entries";
                let fix = "write a list of server names, or of entries with `name` and `url`";
                return Err(fields.wrong_type(KEY, item, wanted, fix));
            }
        }
    }
    Ok(servers)
}

/// Fails if there is an anchor, alias or tag anywhere in `servers`.
///
/// On an entry, or on a field that Mecatl reads, one is known to make the file invalid. What one does
/// elsewhere was not observed, so the file is then unchecked.
fn check_properties(fields: Fields<'_>, servers: &Node) -> Checked<()> {
    if !values::has_properties(servers) {
        return Ok(());
    }
    if servers.properties.is_empty() {
        for entry in servers.items() {
            if !entry.properties.is_empty() {
                return values::check_written_out(fields, KEY, entry);
            }
            for key in ["name", "url", "type", "transport", "command"] {
                values::check_written_out(fields, KEY, entry.at(&[key]))?;
            }
        }
    }
    Err(yaml::undecided("an anchor, alias or tag in `mcpServers`").into())
}

fn read_entry(entry: Fields<'_>) -> Checked<Server> {
    // Every field is read first, since one of the wrong shape counts even in an entry that is dropped.
    let name = values::text(entry, "name")?;
    let url = values::text(entry, "url")?;
    let command = values::text(entry, "command")?;
    let headers = read_headers(entry)?;
    let is_http = names_only_http(entry)?;

    let transport = if name.is_none() {
        Transport::Rejected("Mecatl drops an entry that has no `name` key".into())
    } else if command.is_some() {
        Transport::Rejected("Mecatl does not let a definition start a server as a process".into())
    } else if !is_http {
        Transport::Rejected("Mecatl accepts only HTTP transports in a definition".into())
    } else if let Some(url) = url {
        address(url, headers)
    } else {
        Transport::Named
    };
    Ok(Server {
        name: name.unwrap_or_else(|| first_key(entry.mapping)),
        line: entry.mapping.get("url").unwrap_or(entry.mapping).line,
        transport,
    })
}

/// The name that the author meant in Claude Code's form, `- wiki: {url: …}`.
fn first_key(entry: &Node) -> String {
    let first = entry.pairs().first();
    first.and_then(|(key, _)| key.scalar()).unwrap_or_default()
}

fn read_headers(entry: Fields<'_>) -> Checked<Vec<(String, Secret)>> {
    let mapping = entry.node("headers");
    let is_flat_mapping = mapping.is_map() && !mapping.children().any(is_collection);
    if !is_flat_mapping && !mapping.is_null() {
        let fix = "write each header as `Name: value`";
        return Err(entry.wrong_type("headers", mapping, "a mapping of name to text", fix));
    }
    let mut pairs = Vec::new();
    for (name, value) in mapping.pairs() {
        if let Some(name) = scalar_text(name)
            && let Some(value) = scalar_text(value)
        {
            pairs.push((name, value));
        }
    }
    Ok(kit::servers::headers(pairs))
}

/// Whether `type` and `transport` are each absent, or one of the spellings of HTTP.
fn names_only_http(entry: Fields<'_>) -> Checked<bool> {
    let mut is_http = true;
    for key in ["type", "transport"] {
        if let Some(name) = values::text(entry, key)?
            && !DATA.http_transports.contains(&name.to_lowercase().as_str())
        {
            is_http = false;
        }
    }
    Ok(is_http)
}

/// The transport of an inline server.
pub(crate) fn address(url: String, mut headers: Vec<(String, Secret)>) -> Transport {
    // Mecatl sends `${NAME}` as it is written, so no header gives away a variable.
    for (_, value) in &mut headers {
        value.variables.clear();
    }
    Transport::Address {
        url: Untrusted::command(url),
        headers,
        helper: None,
        expands_variables: false,
    }
}
