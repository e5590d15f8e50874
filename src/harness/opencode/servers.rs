//! Which MCP servers a child keeps a tool of. A tool is named for its server: `docs_search`.

use std::borrow::Cow;

use super::config::Config;
use super::rules::{self, Rule};
use crate::agent::{Child, Outcome, Server, ToolOrigin};
use crate::harness::kit;

/// What the names of a server's tools start with.
pub(super) fn tool_prefix(server: &str) -> String {
    let name = server.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
    format!("{name}_")
}

/// Gives the child every server of the settings whose tools its rules do not all remove.
pub(super) fn attach(config: &Config, all: &[Rule<'_>], child: &mut Child<'_>) {
    for name in &config.servers {
        let prefix = tool_prefix(name);
        let verdict = if keeps_a_tool(all, &prefix) {
            let row = kit::tools::of_server(ToolOrigin::Default, format!("{prefix}*"));
            child.tools.push(row);
            Outcome::Applies.because("a child gets every server that the settings switch on")
        } else {
            Outcome::Withheld.because("a rule removes all of its tools")
        };
        child
            .servers
            .push((Cow::Owned(Server::named(name, 1)), verdict));
    }
}

/// A rule for only some of the tools can keep the server, and only one for all of them can remove it.
fn keeps_a_tool(all: &[Rule<'_>], prefix: &str) -> bool {
    for rule in all.iter().rev() {
        if !rules::could_match_after(rule.key, prefix) {
            continue;
        }
        if !rule.removes_tool() {
            return true;
        }
        if rule.key.ends_with('*') && rules::matches(rule.key, prefix) {
            return false;
        }
    }
    true
}
