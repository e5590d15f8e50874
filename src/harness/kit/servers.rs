//! MCP servers: reading their entries, and attaching them to a child.

use std::borrow::Cow;

use crate::agent::{Definition, Outcome, Server, Transport, Verdict};
use crate::format::Node;
use crate::text::{Secret, Untrusted, listed, nearest};

/// The verdict on each server that a definition lists.
///
/// A reference must name one of the `configured` servers. `inline` judges one that the definition declares itself.
pub(crate) fn attach<'a>(
    definition: &'a Definition,
    configured: &[String],
    inline: impl Fn(&Server) -> Verdict,
) -> Vec<(Cow<'a, Server>, Verdict)> {
    let mut attached = Vec::new();
    for server in &definition.servers {
        let verdict = match &server.transport {
            Transport::Rejected(why) => Outcome::Dropped.because(why.clone()),
            Transport::Named if configured.contains(&server.name) => {
                Outcome::Applies.because("it is one of the configured servers")
            }
            Transport::Named => no_such_server(&server.name, configured, Outcome::Missing),
            Transport::Process { .. } | Transport::Address { .. } => inline(server),
        };
        attached.push((Cow::Borrowed(server), verdict));
    }
    attached
}

/// The verdict on a reference to a server that the parent does not have.
pub(crate) fn no_such_server(name: &str, configured: &[String], outcome: Outcome) -> Verdict {
    let guess = nearest(name, configured.iter().map(String::as_str));
    let others = match configured {
        [] => "nor is any other".to_owned(),
        _ => format!("these are: {}", listed(configured, 8)),
    };
    outcome
        .because(format!("no server `{name}` is configured; {others}"))
        .suggesting(guess.map(str::to_owned))
}

/// The server and tool in `mcp__server__tool`. No tool, an empty one or `*` is the whole server.
pub(crate) fn split_mcp_name(name: &str) -> Option<(&str, Option<&str>)> {
    let rest = name.strip_prefix("mcp__")?;
    match rest.split_once("__") {
        Some((server, "" | "*")) => Some((server, None)),
        Some((server, tool)) => Some((server, Some(tool))),
        None => Some((rest, None)),
    }
}

/// Header names with their values masked. Blank ones are dropped.
pub(crate) fn headers<N: AsRef<str>, V: AsRef<str>>(
    pairs: impl IntoIterator<Item = (N, V)>,
) -> Vec<(String, Secret)> {
    let mut headers = Vec::new();
    for (name, value) in pairs {
        let name = name.as_ref().trim();
        let value = value.as_ref().trim();
        if !name.is_empty() && !value.is_empty() {
            headers.push((name.to_owned(), Secret::new(name, value)));
        }
    }
    headers
}

/// The headers in a mapping.
pub(crate) fn headers_of(mapping: &Node) -> Vec<(String, Secret)> {
    let entries = mapping.entries().into_iter();
    headers(entries.filter_map(|(name, value)| Some((name, value.scalar()?))))
}

/// The variables in a mapping, each with its line. Only secret values are masked, since the others can
/// change what a program does.
pub(crate) fn environment(mapping: &Node) -> Vec<(usize, Untrusted)> {
    let mut variables = Vec::new();
    for (name, value) in mapping.entries() {
        if let Some(text) = value.scalar() {
            variables.push((value.line, Untrusted::variable(name, &text)));
        }
    }
    variables
}

/// A program and its list of arguments, as a shell would be given them.
pub(crate) fn command_line(program: &str, arguments: &Node) -> String {
    let mut line = program.to_owned();
    for argument in arguments.items().iter().filter_map(Node::scalar) {
        let needs_quotes = argument.is_empty()
            || argument.contains(|c: char| c.is_whitespace() || "'\";&|<>()`".contains(c));
        line.push(' ');
        match shlex::try_quote(&argument) {
            Ok(quoted) if needs_quotes => line.push_str(&quoted),
            _ => line.push_str(&argument),
        }
    }
    line
}

/// The server that starts as `program`, with the `args`, `env` and `cwd` of its entry.
pub(crate) fn process(program: &str, entry: &Node) -> Transport {
    let variables = environment(entry.at(&["env"]));
    Transport::Process {
        command: Untrusted::command(command_line(program, entry.at(&["args"]))),
        environment: variables.into_iter().map(|(_, pair)| pair).collect(),
        folder: entry.at(&["cwd"]).text().map(Untrusted::command),
    }
}
