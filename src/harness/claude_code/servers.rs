//! MCP server entries, in a definition or in `.mcp.json`.

use std::path::Path;

use super::asset::ASSET;
use crate::agent::{Server, Transport};
use crate::format::{Format, Node, ParseError};
use crate::harness::kit::config::{ConfigReader, OnError};
use crate::harness::kit::servers::{headers_of, process};
use crate::text::{Position, Untrusted};

/// An item of a definition's `mcpServers`: a name, or one name over its configuration.
pub(super) fn from_list_item(item: &Node) -> Server {
    if let Some(name) = item.text() {
        return Server::named(name, item.line);
    }
    if let [(name, entry)] = item.entries().as_slice() {
        let mut server = from_entry(name, entry);
        // Unlike one in `.mcp.json` or a plugin, a definition's address is used as it is written.
        if let Transport::Address {
            expands_variables, ..
        } = &mut server.transport
        {
            *expands_variables = false;
        }
        return server;
    }
    let why = "an item must be a server's name, or one name with its configuration under it";
    Server {
        name: item.at(&["name"]).scalar().unwrap_or_default(),
        line: item.line,
        transport: Transport::Rejected(why.into()),
    }
}

/// The server that `entry` configures. Its line is that of its command or address.
pub(super) fn from_entry(name: &str, entry: &Node) -> Server {
    let kind = entry.at(&["type"]).text();
    let command = entry.at(&["command"]);
    let url = entry.at(&["url"]);
    let (line, transport) = if let Some(program) = command.text()
        && matches!(kind, None | Some("stdio"))
    {
        (command.line, process(program, entry))
    } else if let Some(text) = url.text() {
        (url.line, address(text, kind, entry))
    } else {
        let why = "the entry has neither a `command` nor a `url`";
        (entry.line, Transport::Rejected(why.into()))
    };
    Server {
        name: name.to_owned(),
        line,
        transport,
    }
}

fn address(url: &str, kind: Option<&str>, entry: &Node) -> Transport {
    if !kind.is_some_and(|kind| ASSET.transports.contains(&kind)) {
        let kinds = ASSET.transports.join(", ");
        return Transport::Rejected(format!("a `url` needs a `type`, one of: {kinds}").into());
    }
    Transport::Address {
        url: Untrusted::command(url),
        headers: headers_of(entry.at(&["headers"])),
        helper: entry.at(&["headersHelper"]).text().map(Untrusted::command),
        expands_variables: true,
    }
}

/// The names of the usable servers in a `.mcp.json`. `reader` keeps what is wrong with the others.
pub(super) fn usable_names(reader: &mut ConfigReader, path: &Path) -> Vec<String> {
    let on_error = OnError::drops_file("Claude Code starts none of the MCP servers in this file");
    let Some(root) = reader.read(path, Format::Json, &on_error) else {
        return Vec::new();
    };
    let servers = root.at(&["mcpServers"]);
    let is_empty_object = root.is_map() && root.pairs().is_empty();
    if !servers.is_map() && !is_empty_object {
        let error = ParseError::syntax(
            Position::line(servers.line),
            "the file has no object under `mcpServers`",
            r#"write `{"mcpServers": {"NAME": {…}}}`"#,
        );
        reader.reject(path, error, &on_error);
    }
    let mut names = Vec::new();
    for (name, entry) in servers.entries() {
        let Transport::Rejected(why) = from_entry(name, entry).transport else {
            names.push(name.to_owned());
            continue;
        };
        let name = Untrusted::command(name);
        let cause = format!("the server `{}` is not usable: {why}", name.masked());
        let error = ParseError::syntax(Position::line(entry.line), cause, "correct its entry");
        let skips = OnError::drops_value("Claude Code skips that server and keeps the others");
        reader.reject(path, error, &skips);
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::yaml;

    fn expands_variables(server: &Server) -> bool {
        match server.transport {
            Transport::Address {
                expands_variables, ..
            } => expands_variables,
            _ => panic!("the server has no address"),
        }
    }

    #[test]
    fn a_definition_does_not_expand_variables_in_an_address() {
        let item = yaml::document("docs: {type: http, url: 'https://docs.test/${TEAM}'}").unwrap();
        assert!(!expands_variables(&from_list_item(&item)));
        assert!(expands_variables(&from_entry("docs", item.at(&["docs"]))));
    }
}
