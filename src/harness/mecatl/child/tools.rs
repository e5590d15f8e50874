//! Which tools a child gets, by its two lists, the kind of call and trust.

use super::permission_mode::Mode;
use crate::agent::{
    Abilities, Call, Child, Definition, Outcome, RemarkKind, Role, Tool, ToolOrigin, Verdict,
};
use crate::harness::kit::tools::{self, KnownTool};
use crate::harness::mecatl::call::Delegation;
use crate::harness::mecatl::data::{DATA, ToolClass};
use crate::harness::mecatl::parse::WroteBash;
use crate::harness::mecatl::setup::Mecatl;

/// The tool through which a child answers a call that has an output schema.
pub(super) const SUBMIT_RESULT: &str = "SubmitResult";

/// Adds a row for each tool that the child asks for or is given. Its servers must be attached already.
pub(super) fn add<'a>(
    mecatl: &Mecatl,
    definition: &'a Definition,
    call: &Call,
    child: &mut Child<'a>,
) {
    let delegation = Delegation::of(call);
    let rules = Rules {
        mecatl,
        definition,
        delegation,
        mode: Mode::of_child(definition, delegation),
    };

    let mut rows = match &definition.tools {
        Some(names) => rules.listed_tools(names),
        None => rules.default_tools(),
    };
    // Neither of the definition's lists has any say over the tools from here on.
    rules.add_implied_tools(&mut rows);
    if call.is_set("output_schema") {
        let verdict = Outcome::Applies.because("the call has an output schema");
        rows.push(Tool::new(
            ToolOrigin::Implied,
            SUBMIT_RESULT,
            Abilities::empty(),
            verdict,
        ));
    }
    for server in child.server_names() {
        rows.push(rules.server_tools(server));
    }
    for name in &definition.denied_tools {
        if DATA.tools.get(name).is_none() {
            let mut row = DATA.tools.unknown_denial(name, ToolClass::LISTABLE);
            row.verdict = unusable(name);
            rows.push(row);
        }
    }
    child.tools = rows;
    remark_on_denied_mcp_tool(definition, child);
}

/// All that decides whether one child gets a tool.
struct Rules<'m, 'a> {
    mecatl: &'m Mecatl,
    definition: &'a Definition,
    delegation: Delegation,
    mode: Mode,
}

impl<'a> Rules<'_, 'a> {
    fn default_tools(&self) -> Vec<Tool<'a>> {
        let mut rows = Vec::new();
        for tool in DATA.tools.all() {
            if ToolClass::LISTABLE.contains(&tool.class) {
                rows.push(self.row(tool, ToolOrigin::Default, self.judge(tool)));
            }
        }
        rows
    }

    fn listed_tools(&self, names: &'a [String]) -> Vec<Tool<'a>> {
        names.iter().map(|name| self.listed_tool(name)).collect()
    }

    fn listed_tool(&self, name: &'a str) -> Tool<'a> {
        let Some(tool) = listable_tool(name) else {
            return Tool::new(
                ToolOrigin::Written(name),
                name,
                Abilities::empty(),
                unusable(name),
            );
        };
        // The row shows the name that the author wrote, and not the one that the parser made of it.
        let was_renamed =
            tool.class == ToolClass::Shell && self.definition.extras::<WroteBash>().is_some();
        let written = if was_renamed { "Bash" } else { name };
        self.row(tool, ToolOrigin::Written(written), self.judge(tool))
    }

    /// Adds the tools that come with the shell, and with being in a team.
    fn add_implied_tools(&self, rows: &mut Vec<Tool<'a>>) {
        let has_shell = self.has_shell_before_plan_mode();
        for tool in DATA.tools.all() {
            let why = match tool.class {
                ToolClass::WithShell if has_shell => "it comes with Shell",
                ToolClass::Team if self.delegation.is_member() => "every team member has it",
                _ => continue,
            };
            rows.push(self.row(tool, ToolOrigin::Implied, Outcome::Applies.because(why)));
        }
    }

    /// Plan mode hides Shell only after ShellStatus has been added for it, so ShellStatus stays.
    fn has_shell_before_plan_mode(&self) -> bool {
        let Some(shell) = DATA.tools.all().find(|tool| tool.class == ToolClass::Shell) else {
            return false;
        };
        let is_asked_for = match &self.definition.tools {
            Some(names) => names.iter().any(|name| name == shell.name),
            None => true,
        };
        is_asked_for && self.judge(shell).takes_effect()
    }

    /// The verdict on a tool that the definition asks for, before plan mode is considered.
    fn judge(&self, tool: KnownTool<ToolClass>) -> Verdict {
        if self
            .definition
            .denied_tools
            .iter()
            .any(|name| name == tool.name)
        {
            return tools::denied_by(self.definition);
        }
        match tool.class {
            ToolClass::Writing if !self.delegation.writes() => {
                Outcome::Withheld.because("a read-only call has no writing tools")
            }
            ToolClass::Shell => self.judge_shell(),
            _ => Verdict::APPLIES,
        }
    }

    fn judge_shell(&self) -> Verdict {
        if !self.mecatl.config.has_shell {
            return Outcome::Withheld.because("no shell is configured");
        }
        // A mutating member works in a private copy, and has its shell even without trust.
        if self.mecatl.trust.is_trusted() || self.delegation == Delegation::MutatingMember {
            return Verdict::APPLIES;
        }
        Outcome::Untrusted.because("the workspace is not trusted")
    }

    /// The row for a tool with this verdict, unless plan mode then hides it.
    fn row(
        &self,
        tool: KnownTool<ToolClass>,
        origin: ToolOrigin<'a>,
        verdict: Verdict,
    ) -> Tool<'a> {
        if self.mode == Mode::Plan && verdict.takes_effect() && !is_kept_in_plan_mode(tool) {
            return tool.row(origin, Outcome::Withheld.because("plan mode hides it"));
        }
        tool.row(origin, verdict)
    }

    /// The row for all the tools of an attached server.
    fn server_tools(&self, server: &str) -> Tool<'a> {
        let mut row = tools::of_server(ToolOrigin::Implied, format!("mcp__{server}__*"));
        let parent_has_server = self.mecatl.config.servers.iter().any(|name| name == server);
        if !self.delegation.is_member() && !parent_has_server {
            row.verdict = Outcome::Withheld.because(
                "Mecatl contacts the inline server, but a Subagent may call only tools that its parent has",
            );
        }
        row
    }
}

fn listable_tool(name: &str) -> Option<KnownTool<ToolClass>> {
    let tool = DATA.tools.get(name)?;
    ToolClass::LISTABLE.contains(&tool.class).then_some(tool)
}

fn is_kept_in_plan_mode(tool: KnownTool<ToolClass>) -> bool {
    tool.class == ToolClass::Reading || DATA.kept_in_plan_mode.contains(&tool.name)
}

/// The verdict on a name that has no effect in either list.
fn unusable(name: &str) -> Verdict {
    let why = match DATA.tools.get(name).map(|tool| tool.class) {
        Some(ToolClass::Forbidden) => "Mecatl never gives this tool to a child",
        Some(ToolClass::Team) => "it cannot be listed; every team member gets it anyway",
        Some(_) => "it cannot be listed; it comes with Shell",
        None if matches!(name, "null" | "~") => {
            "Mecatl reads a key with no value as a list of this one name"
        }
        None if name.starts_with("mcp__") => "MCP tools come from `mcpServers`, not from this list",
        None if name.contains(['(', ')']) => {
            "Mecatl does not understand brackets, so this names no tool"
        }
        None => "Mecatl has no tool of this name",
    };
    // Every harness knows `Bash`, so it is the better correction in a file that they share.
    let guess = if name.eq_ignore_ascii_case("bash") && name != "Bash" {
        Some("Bash")
    } else {
        DATA.tools.guess(name, ToolClass::LISTABLE)
    };
    Outcome::Dropped.because(why).suggesting(guess)
}

/// Warns if the definition lists a server, and tries to deny an MCP tool.
fn remark_on_denied_mcp_tool(definition: &Definition, child: &mut Child<'_>) {
    if definition.servers.is_empty() {
        return;
    }
    let Some(name) = definition
        .denied_tools
        .iter()
        .find(|name| name.starts_with("mcp__"))
    else {
        return;
    };
    let line = definition.line_of(Role::DeniedTools);
    let remark = RemarkKind::Widens
        .at(
            line,
            name.clone(),
            format!("`disallowedTools` names `{name}`"),
        )
        .consequence("does not apply that list to MCP tools, so the entry removes nothing")
        .fix("leave the server out of `mcpServers`");
    child.remarks.push(remark);
}
