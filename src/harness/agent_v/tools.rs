//! The tools and MCP servers that an instance gets.

use std::borrow::Cow;

use super::data::{BuiltInTool, DATA, ToolClass};
use super::placement::Placement;
use super::settings::Settings;
use super::tool_names::{self, Mapping, McpEntry};
use crate::agent::{
    Abilities, Child, Definition, Outcome, Remark, RemarkKind, Role, Server, Tool, ToolOrigin,
    Verdict,
};
use crate::harness::kit;

const NOT_WHEN_READ_ONLY: &str = "a read-only child cannot use it";
const NEEDS_WORKTREE: &str = "only a child in its own worktree can use it";

/// Fills in the child's tools and servers, with any remarks on them.
pub(super) fn grant<'a>(
    definition: &'a Definition,
    placement: Placement,
    settings: &Settings,
    child: &mut Child<'a>,
) {
    let instance = Instance {
        definition,
        placement,
        settings,
    };
    let Some(entries) = &definition.tools else {
        return instance.grant_everything(child);
    };
    for entry in entries.iter() {
        instance.grant_entry(entry, child);
    }
    instance.add_unlisted(
        &DATA.bookkeeping_tools,
        "Agent V adds it to every list",
        child,
    );
    if !child.servers.is_empty() {
        instance.add_unlisted(
            &DATA.mcp_support_tools,
            "Agent V adds it to a list with an MCP entry",
            child,
        );
    }
}

/// All that decides which tools one instance can have.
struct Instance<'a> {
    definition: &'a Definition,
    placement: Placement,
    settings: &'a Settings,
}

impl Instance<'_> {
    /// For a type with no list: every built-in tool that an instance can have, and every enabled server.
    fn grant_everything(&self, child: &mut Child<'_>) {
        for tool in DATA.tools.all() {
            if tool.class != ToolClass::RootOnly {
                let verdict = self.tool_verdict(tool, "");
                child.tools.push(tool.row(ToolOrigin::Default, verdict));
            }
        }
        for server in &self.settings.servers {
            let label = format!("mcp__{}__*", server.id);
            let mut row = kit::tools::of_server(ToolOrigin::Default, label);
            row.verdict = self.server_verdict();
            child.tools.push(row);

            let server = Cow::Owned(Server::named(&server.id, 1));
            child.servers.push((server, self.server_verdict()));
        }
    }

    /// Adds the rows for one entry of the type's list.
    fn grant_entry<'a>(&self, entry: &'a str, child: &mut Child<'a>) {
        let origin = ToolOrigin::Written(entry);
        match tool_names::map(entry) {
            Mapping::BuiltIn(tools) => {
                for tool in tools {
                    let verdict = self.tool_verdict(tool, "");
                    child.tools.push(tool.row(origin, verdict));
                }
            }
            Mapping::WithoutSpecifier(tool) => {
                let verdict = self.tool_verdict(tool, "Agent V ignores what is in the brackets");
                child.tools.push(tool.row(origin, verdict));
                if tool.class != ToolClass::RootOnly {
                    let remark = kit::remarks::lost_specifier(self.definition, entry, tool.name);
                    child.remarks.push(remark);
                }
            }
            Mapping::Mcp(mcp) => {
                self.attach_server(mcp.server, child);
                self.grant_mcp_entry(origin, mcp, child);
            }
            Mapping::Unknown => {
                let usable = [ToolClass::Reading, ToolClass::AgentMode];
                child.tools.push(DATA.tools.unknown(entry, &usable));
            }
        }
    }

    /// Records a server that an MCP entry names, unless an earlier entry has named it.
    fn attach_server(&self, id: &str, child: &mut Child<'_>) {
        if child.servers.iter().any(|(server, _)| server.name == id) {
            return;
        }
        let verdict = match self.settings.server(id) {
            Some(_) => self.server_verdict(),
            None => kit::servers::no_such_server(id, &self.settings.server_ids(), Outcome::Missing),
        };
        let server = Server::named(id, self.definition.line_of(Role::Tools));
        child.servers.push((Cow::Owned(server), verdict));
    }

    /// Agent V keeps an MCP entry in the list even when it can match no tool, so the row stays, with no ability.
    fn grant_mcp_entry<'a>(&self, origin: ToolOrigin<'a>, mcp: McpEntry, child: &mut Child<'a>) {
        let name = mcp.to_string();
        let server = self.settings.server(mcp.server);
        let is_ruled_out = match (server, mcp.tool) {
            (Some(server), Some(tool)) => !server.allows(tool),
            _ => false,
        };

        let mut verdict = self.server_verdict();
        if verdict.takes_effect() {
            if name.contains('*') {
                verdict.why = "it matches nothing, because Agent V has no wildcards".into();
            } else if server.is_none() {
                verdict.why = "it matches nothing, because no such server is enabled".into();
            }
            if is_ruled_out {
                child.remarks.push(self.ruled_out_by_server(&name));
            }
        }

        let abilities = if server.is_some() && !is_ruled_out {
            Abilities::MCP
        } else {
            Abilities::empty()
        };
        child
            .tools
            .push(Tool::new(origin, name, abilities, verdict));
    }

    fn ruled_out_by_server(&self, name: &str) -> Remark {
        let cause =
            format!("the server's `allowedTools` or `deniedTools` in settings rules out `{name}`");
        RemarkKind::Note
            .at(self.definition.line_of(Role::Tools), "tools", cause)
            .consequence("does not let the child call it, although the agent lists it")
    }

    /// Adds those of `names` that the type does not list and that the instance can have.
    fn add_unlisted(&self, names: &[&str], why: &'static str, child: &mut Child<'_>) {
        for tool in names.iter().filter_map(|name| DATA.tools.get(name)) {
            let is_listed = child.tools.iter().any(|row| row.name == tool.name);
            let verdict = self.tool_verdict(tool, why);
            if !is_listed && verdict.takes_effect() {
                child.tools.push(tool.row(ToolOrigin::Implied, verdict));
            }
        }
    }

    /// Whether the instance can have a built-in tool. `note` is the reason given if it can.
    fn tool_verdict(&self, tool: BuiltInTool, note: &'static str) -> Verdict {
        if tool.class == ToolClass::RootOnly {
            return Outcome::Dropped
                .because("only the parent has it; Agent V gives it to no child");
        }
        if tool.class == ToolClass::AgentMode && self.placement == Placement::ReadOnly {
            return Outcome::Withheld.because(NOT_WHEN_READ_ONLY);
        }
        if tool.class == ToolClass::ModeSwitch && !self.settings.auto_mode_switch {
            return Outcome::Withheld.because("`autoModeSwitch` is off in settings");
        }
        if !self.settings.has_code_index && DATA.index_tools.contains(&tool.name) {
            return Outcome::Withheld.because("the code index is off in settings");
        }
        if self.placement == Placement::SharedWorkspace && DATA.worktree_tools.contains(&tool.name)
        {
            return Outcome::Withheld.because(NEEDS_WORKTREE);
        }
        Outcome::Applies.because(note)
    }

    /// Whether the instance can use MCP servers.
    fn server_verdict(&self) -> Verdict {
        match self.placement {
            Placement::ReadOnly => Outcome::Withheld.because(NOT_WHEN_READ_ONLY),
            Placement::SharedWorkspace => Outcome::Withheld.because(NEEDS_WORKTREE),
            Placement::Worktree => {
                Outcome::Unverified.because("its tools are known only once the server runs")
            }
        }
    }
}
