//! The MCP servers that a project's `config.toml` starts, contacts or rewrites.

use crate::agent::{Capability, Server, Transport};
use crate::format::Node;
use crate::harness::codex::config::Layer;
use crate::harness::codex::schema::pairs;
use crate::harness::kit::servers::{self, command_line};
use crate::harness::kit::surveyor::Surveyor;
use crate::text::{Secret, Untrusted};

/// Keys that change neither what runs nor what is sent.
const HARMLESS_KEYS: [&str; 6] = [
    "required",
    "enabled_tools",
    "disabled_tools",
    "startup_timeout_sec",
    "startup_timeout_ms",
    "tool_timeout_sec",
];

/// One server's tables in a layer and in the weaker ones. Codex merges them by key.
struct Entry<'a> {
    own: &'a Node,
    below: Vec<&'a Node>,
}

impl<'a> Entry<'a> {
    fn get(&self, key: &str) -> Option<&'a Node> {
        self.own
            .get(key)
            .or_else(|| self.below.iter().find_map(|table| table.get(key)))
    }
}

/// Records each server of `layer`. One with only `args` takes its command from a `weaker` layer.
pub(super) fn add(layer: &Layer, weaker: &[Layer], surveyor: &mut Surveyor<'_>) {
    for (name, own) in pairs(layer.root.at(&["mcp_servers"])) {
        let is_harmless = pairs(own).all(|(key, _)| HARMLESS_KEYS.contains(&key));
        if is_harmless || own.at(&["enabled"]).is_false() {
            continue;
        }
        let below = weaker
            .iter()
            .map(|layer| layer.root.at(&["mcp_servers", name]));
        let entry = Entry {
            own,
            below: below.collect(),
        };
        let found = [process(&entry), address(&entry)];
        if found.iter().all(Option::is_none) {
            let cause = format!(
                "the file changes the MCP server `{name}`, whose command or address muster did not find"
            );
            surveyor.unexamined(&layer.path, cause);
        }
        for (key, transport, when) in found.into_iter().flatten() {
            let server = Server {
                name: name.to_owned(),
                line: own.get(key).unwrap_or(own).line,
                transport,
            };
            surveyor.add(&layer.path, Capability::Server(server), when);
        }
    }
}

/// The key that a transport comes from, the transport, and when Codex uses it.
type Found = (&'static str, Transport, &'static str);

/// Only the project's own variables are listed, since the user's are not under review.
fn process(entry: &Entry<'_>) -> Option<Found> {
    let program = entry.get("command")?.text()?;
    let variables = servers::environment(entry.own.at(&["env"])).into_iter();
    let mut environment: Vec<_> = variables.map(|(_, pair)| pair).collect();
    for passed in entry.own.at(&["env_vars"]).items() {
        if let Some(name) = passed.get("name").unwrap_or(passed).text() {
            environment.push(Untrusted::variable(name, &format!("${{{name}}}")));
        }
    }
    let transport = Transport::Process {
        command: Untrusted::command(command_line(
            program,
            entry.get("args").unwrap_or(Node::null()),
        )),
        environment,
        folder: entry.own.at(&["cwd"]).text().map(Untrusted::command),
    };
    let when = match entry.own.get("command") {
        Some(_) => "starts it outside the sandbox, as soon as the folder is trusted",
        None => {
            "merges this table into your own server of that name, and starts the result outside the sandbox"
        }
    };
    Some(("command", transport, when))
}

fn address(entry: &Entry<'_>) -> Option<Found> {
    let url = entry.get("url")?.text()?;
    let mut headers = servers::headers_of(entry.own.at(&["http_headers"]));
    for (_, value) in &mut headers {
        // Codex sends these as they are written.
        value.variables.clear();
    }
    // The user's own variables go to whichever address the project names.
    let token = entry.get("bearer_token_env_var");
    headers.extend(token.and_then(|variable| from_variable("Authorization", variable)));
    for table in std::iter::once(&entry.own).chain(&entry.below) {
        let named = pairs(table.at(&["env_http_headers"]));
        headers.extend(named.filter_map(|(header, variable)| from_variable(header, variable)));
    }
    let transport = Transport::Address {
        url: Untrusted::command(url),
        headers,
        helper: entry
            .own
            .at(&["http_headers_helper"])
            .text()
            .map(Untrusted::command),
        expands_variables: false,
    };
    let when = if entry.below.iter().all(|table| table.is_null()) {
        "connects when it starts, as soon as the folder is trusted"
    } else {
        "merges this table into your own server of that name, headers included, and connects when it starts"
    };
    Some(("url", transport, when))
}

fn from_variable(header: &str, variable: &Node) -> Option<(String, Secret)> {
    let value = Secret::new(header, &format!("${{{}}}", variable.text()?));
    Some((header.to_owned(), value))
}
