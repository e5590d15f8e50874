//! Scopes a child's tools by its lists, the kind of delegation and trust.

use super::call::Delegation;
use super::parse::WROTE_BASH;
use super::{Mecatl, TABLE};
use crate::agent::{
    Abilities, Call, Child, Definition, Outcome, RemarkKind, Tool, ToolOrigin, Verdict,
};
use crate::harness::kit::table::KnownTool;

const LISTABLE: &[&str] = &["reading", "writing", "shell"];

pub fn scope<'a>(mecatl: &Mecatl, definition: &'a Definition, call: &Call, child: &mut Child<'a>) {
    let delegation = Delegation::of(call);
    let is_planning = child
        .permission_mode
        .as_ref()
        .is_some_and(|(mode, _)| *mode == "plan");
    let planned = |tool: KnownTool, verdict: Verdict| {
        let hidden = is_planning
            && tool.class != "reading"
            && !TABLE.list("plan_keeps").contains(&tool.name);
        if hidden && verdict.takes_effect() {
            Outcome::Withheld.because("hidden in plan mode")
        } else {
            verdict
        }
    };
    let admit = |tool: KnownTool| match tool.class {
        _ if definition
            .disallowed_tools
            .iter()
            .any(|name| name == tool.name) =>
        {
            Outcome::Withheld.because(Verdict::DISALLOWED)
        }
        "writing" if !delegation.writes => Outcome::Withheld.because("read-only call"),
        "shell" if !mecatl.config.has_shell => Outcome::Withheld.because("no shell is configured"),
        "shell" if !(mecatl.trust.is_trusted() || delegation.is_member && delegation.writes) => {
            Outcome::Untrusted.because("the workspace is not trusted")
        }
        _ => Outcome::Applies.because(""),
    };
    let mut has_shell = false;
    let mut row = |origin: ToolOrigin<'a>, tool: KnownTool| {
        let verdict = admit(tool);
        has_shell |= tool.class == "shell" && verdict.takes_effect();
        Tool::new(origin, tool.name, tool.can, planned(tool, verdict))
    };
    let listable = |tool: &KnownTool| LISTABLE.contains(&tool.class);
    child.tools = match &definition.tools {
        None => TABLE
            .tools()
            .filter(listable)
            .map(|tool| row(ToolOrigin::Default, tool))
            .collect(),
        Some(names) => {
            let written = |name: &'a String| match TABLE.tool(name).filter(listable) {
                Some(tool) if tool.class == "shell" && definition.has(WROTE_BASH) => {
                    row(ToolOrigin::Written("Bash"), tool)
                }
                Some(tool) => row(ToolOrigin::Written(name), tool),
                None => Tool::new(
                    ToolOrigin::Written(name),
                    name,
                    Abilities::NONE,
                    unusable(name),
                ),
            };
            names.iter().map(written).collect()
        }
    };
    for tool in TABLE.tools() {
        let why = match tool.class {
            "with-shell" if has_shell => "comes with Shell",
            "team" if delegation.is_member => "every team member has it",
            _ => continue,
        };
        child.tools.push(Tool::new(
            ToolOrigin::Implied,
            tool.name,
            tool.can,
            planned(tool, Outcome::Applies.because(why)),
        ));
    }
    if call.is_set("output_schema") {
        let verdict = Outcome::Applies.because("the call has an output schema");
        child.tools.push(Tool::new(
            ToolOrigin::Implied,
            "SubmitResult",
            Abilities::NONE,
            verdict,
        ));
    }
    let servers: Vec<_> = child
        .server_names()
        .into_iter()
        .map(|name| server_tools(mecatl, delegation, name))
        .collect();
    child.tools.extend(servers);
    if let Some(written) = definition
        .disallowed_tools
        .iter()
        .find(|name| name.starts_with("mcp__") && !definition.servers.is_empty())
    {
        let remark = RemarkKind::Widens.at(
            definition.line_of("disallowedTools"),
            written.clone(),
            format!("`{written}` is disallowed"),
        );
        child.remarks.push(
            remark
                .consequence("the list does not touch MCP tools")
                .fix("leave the server out of `mcpServers`"),
        );
    }
    let removes_nothing = definition
        .disallowed_tools
        .iter()
        .filter(|name| TABLE.tool(name).is_none());
    child.tools.extend(removes_nothing.map(|name| {
        let stem = name.split('(').next().unwrap_or(name);
        let aimed_at = TABLE
            .tool(stem)
            .map(|tool| tool.name)
            .or_else(|| TABLE.guess_tool(stem, LISTABLE));
        Tool::new(
            ToolOrigin::Disallowed(name),
            aimed_at.unwrap_or(name),
            Abilities::NONE,
            unusable(name),
        )
    }));
}

/// A Subagent may call only tools that its parent holds, and the parent has no inline servers.
fn server_tools<'a>(mecatl: &Mecatl, delegation: Delegation, server: &str) -> Tool<'a> {
    let mut tools = Tool::of_server(ToolOrigin::Implied, server);
    let parent_has_it = mecatl.config.servers.iter().any(|name| name == server);
    if !delegation.is_member && !parent_has_it {
        tools.verdict = Outcome::Withheld.because(
            "Mecatl contacts the inline server, but a Subagent may call only tools that its parent holds",
        );
    }
    tools
}

fn unusable(name: &str) -> Verdict {
    let why = match TABLE.tool(name).map(|tool| tool.class) {
        Some("forbidden") => "never given to a child",
        Some("team") => "cannot be listed; team members get it anyway",
        Some(_) => "cannot be listed; it comes with Shell",
        None if matches!(name, "null" | "~") => {
            "a key with no value is read as a list of this one name"
        }
        None if name.starts_with("mcp__") => "MCP tools come from `mcpServers`, not from this list",
        None if name.contains(['(', ')']) => {
            "specifiers are not understood, so the whole entry is unknown"
        }
        None => "not a tool of this harness",
    };
    // Every harness knows `Bash`, so it is the better correction in a file that they share.
    let guess = if name.eq_ignore_ascii_case("bash") && name != "Bash" {
        Some("Bash")
    } else {
        TABLE.guess_tool(name, LISTABLE)
    };
    Outcome::Dropped.because(why).suggesting(guess)
}
