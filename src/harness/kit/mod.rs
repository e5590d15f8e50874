//! What more than one harness does in the same way.

pub mod config;
pub mod faults;
pub mod folders;
pub mod hooks;
pub mod surveyor;
pub mod table;

use std::borrow::Cow;

use super::{Flag, Takes};
use crate::agent::{Outcome, Remark, RemarkKind, Server, Transport, Verdict};
use crate::format::Node;
use crate::text::{Secret, listed, nearest};

pub const HAS_KEY: Flag = Flag::strict(
    "has-key",
    Takes::Text("PROVIDER"),
    "Assume that a key for this provider is saved (Mecatl too)",
);

/// A reference to a server that the parent does not have.
pub fn no_such_server(name: &str, configured: &[String], outcome: Outcome) -> Verdict {
    let guess = nearest(name, configured.iter().map(String::as_str)).map(str::to_owned);
    outcome
        .because(format!(
            "no server `{name}`; configured: {}",
            listed(configured, 8)
        ))
        .suggesting(guess)
}

pub fn named_server(name: &str) -> Cow<'static, Server> {
    Cow::Owned(Server {
        name: name.to_owned(),
        line: 1,
        transport: Transport::Named,
    })
}

/// The server and tool in `mcp__server__tool`. No tool, an empty one or `*` is the whole server.
pub fn split_mcp_name(name: &str) -> Option<(&str, Option<&str>)> {
    let rest = name.strip_prefix("mcp__")?;
    let (server, tool) = rest.split_once("__").unwrap_or((rest, ""));
    Some((server, Some(tool).filter(|tool| !matches!(*tool, "" | "*"))))
}

/// Header names with their values masked. Blank ones are dropped.
pub fn headers<N: AsRef<str>, V: AsRef<str>>(
    pairs: impl IntoIterator<Item = (N, V)>,
) -> Vec<(String, Secret)> {
    let filled = |(name, value): &(N, V)| {
        !name.as_ref().trim().is_empty() && !value.as_ref().trim().is_empty()
    };
    let masked = |(name, value): (N, V)| {
        (
            name.as_ref().trim().to_owned(),
            Secret::new(name.as_ref().trim(), value.as_ref().trim()),
        )
    };
    pairs.into_iter().filter(filled).map(masked).collect()
}

pub fn headers_of(node: &Node) -> Vec<(String, Secret)> {
    headers(
        node.entries()
            .into_iter()
            .filter_map(|(name, value)| Some((name, value.scalar()?))),
    )
}

/// `Bash(git:*)` giving all of `granted`.
pub fn lost_specifier(line: usize, written: &str, granted: &str) -> Remark {
    RemarkKind::Widens
        .at(
            line,
            written.to_owned(),
            format!("`{written}` reads as a limit on the tool"),
        )
        .consequence(format!("the child gets all of {granted}"))
        .fix("limit it with a permission rule in the harness's settings, or leave the tool out")
}

pub fn loosened_mode(line: usize, mode: &str, consequence: &'static str) -> Remark {
    RemarkKind::Loosens
        .at(
            line,
            mode.to_owned(),
            format!("asks for permission mode `{mode}`"),
        )
        .consequence(consequence)
        .fix("remove `permissionMode` to keep the prompts")
}
