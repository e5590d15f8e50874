//! One entry of an MCP server, in a definition or in settings.

use crate::agent::{Server, Transport};
use crate::format::Node;
use crate::harness::kit::servers::{headers_of, process};
use crate::text::Untrusted;

/// Where an entry stands. That decides how its keys are spelt, and where variables are filled in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Written {
    InDefinition,
    InSettings,
}

impl Written {
    fn http_key(self) -> &'static str {
        match self {
            Self::InDefinition => "http_url",
            Self::InSettings => "httpUrl",
        }
    }
}

/// Whether the entry has a command or an address.
pub(super) fn is_usable(entry: &Node, written: Written) -> bool {
    let keys = [written.http_key(), "url", "command"];
    keys.iter().any(|key| filled(entry, key).is_some())
}

/// The server in `entry`. An address comes before a command.
pub(super) fn read(name: &str, entry: &Node, written: Written) -> Server {
    let http_key = written.http_key();
    let transport = if let Some(url) = filled(entry, http_key).or(filled(entry, "url")) {
        Transport::Address {
            url: Untrusted::command(url),
            headers: headers_of(entry.at(&["headers"])),
            helper: None,
            expands_variables: written == Written::InSettings,
        }
    } else if let Some(program) = filled(entry, "command") {
        process(program, entry)
    } else {
        let why = format!("the entry has no `command`, `url` or `{http_key}`, so it does nothing");
        Transport::Rejected(why.into())
    };
    Server {
        name: name.to_owned(),
        line: entry.line,
        transport,
    }
}

fn filled<'a>(entry: &'a Node, key: &str) -> Option<&'a str> {
    entry.get(key)?.text().filter(|text| !text.is_empty())
}
