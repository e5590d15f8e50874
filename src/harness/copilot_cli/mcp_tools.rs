//! Which MCP tools a child gets. They are known only once a server runs, so a row has no tool's name.

use super::data::DATA;
use super::options::ServerTools;
use super::parent_servers::ParentServers;
use crate::agent::{Outcome, Tool, ToolOrigin};
use crate::harness::kit::tools::of_server;

/// The servers that one child can draw on.
pub(super) struct McpTools<'s> {
    /// The definition's own servers. Each replaces a configured one of its name.
    own: &'s [ServerTools],
    parent: &'s ParentServers,
    /// The parent's servers of which the child gets a tool.
    pub used: Vec<&'s str>,
}

impl<'s> McpTools<'s> {
    pub(super) fn new(own: &'s [ServerTools], parent: &'s ParentServers) -> Self {
        Self {
            own,
            parent,
            used: Vec::new(),
        }
    }

    fn is_own(&self, name: &str) -> bool {
        self.own.iter().any(|server| server.name == name)
    }

    fn running(&self) -> Vec<&'s ServerTools> {
        let inherited = self.parent.started.iter();
        let inherited = inherited.filter(|server| !self.is_own(&server.name));
        self.own.iter().chain(inherited).collect()
    }

    fn mark_used(&mut self, server: &'s ServerTools) {
        if !self.is_own(&server.name) && !self.used.contains(&server.name.as_str()) {
            self.used.push(&server.name);
        }
    }

    /// A row for each server that offers any tool.
    pub(super) fn all<'a>(&mut self, origin: ToolOrigin<'a>) -> Vec<Tool<'a>> {
        let mut rows = Vec::new();
        for server in self.running() {
            if !server.tools.is_empty() {
                self.mark_used(server);
                rows.push(of_server(origin, format!("{}/*", server.name)));
            }
        }
        rows
    }

    /// The row for a written name, if it selects tools of a server.
    pub(super) fn selected_by<'a>(&mut self, written: &'a str) -> Option<Tool<'a>> {
        let mut row = None;
        for server in self.running() {
            let Some(tool) = tool_of(&server.name, written) else {
                continue;
            };
            if lets_through(server, tool) {
                self.mark_used(server);
                return Some(row_for(written));
            }
            let why = format!("the `tools` of the server `{}` leave it out", server.name);
            row = Some(row_with(written, Outcome::Dropped, why));
        }
        row.or_else(|| self.of_absent_server(written))
    }

    fn of_absent_server<'a>(&self, written: &'a str) -> Option<Tool<'a>> {
        let mut untrusted = self.parent.untrusted.iter();
        if untrusted.any(|server| tool_of(&server.name, written).is_some()) {
            let why = "its server starts only once the folder is trusted";
            return Some(row_with(written, Outcome::Untrusted, why.to_owned()));
        }
        let (server, _) = written.split_once('/')?;
        let why = "the documentation gives GitHub's server to a signed-in session";
        DATA.signed_in_servers
            .contains(&server)
            .then(|| row_with(written, Outcome::Unverified, why.to_owned()))
    }
}

fn row_for(written: &str) -> Tool<'_> {
    of_server(ToolOrigin::Written(written), written.to_owned())
}

fn row_with(written: &str, outcome: Outcome, why: String) -> Tool<'_> {
    Tool {
        verdict: outcome.because(why),
        ..row_for(written)
    }
}

/// The tool of `server` that `written` selects: `get` for `db/get` or `db-get`, and `*` for `db/*`.
fn tool_of<'a>(server: &str, written: &'a str) -> Option<&'a str> {
    let (start, rest) = written.split_at_checked(server.len())?;
    let tool = match rest.split_at_checked(1)? {
        ("/", "*") if start.eq_ignore_ascii_case(server) => return Some("*"),
        ("/", tool) if start.eq_ignore_ascii_case(server) => tool,
        ("-", tool) if start == server => tool,
        _ => return None,
    };
    (!tool.is_empty() && !tool.contains('*')).then_some(tool)
}

fn lets_through(server: &ServerTools, tool: &str) -> bool {
    let mut allowed = server.tools.iter();
    allowed.any(|name| tool == "*" || name == "*" || name.eq_ignore_ascii_case(tool))
}
