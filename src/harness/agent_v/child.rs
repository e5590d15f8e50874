//! An instance's mode, tools and place of work.

use super::tools::{self, Mapped};
use super::{ASK, AgentV, TABLE, model, path_scope};
use crate::agent::{
    Abilities, Call, Child, Definition, Outcome, Refusal, RemarkKind, Tool, ToolOrigin, Verdict,
};
use crate::harness::kit::table::KnownTool;
use crate::harness::kit::{lost_specifier, named_server, no_such_server};

struct Instance<'a> {
    harness: &'a AgentV,
    read_only: bool,
    shared: bool,
}

pub fn resolve<'a>(harness: &AgentV, definition: &'a Definition, call: &Call) -> Child<'a> {
    let mapped: Vec<(&str, Mapped)> = definition
        .tools
        .iter()
        .flatten()
        .map(|entry| (entry.as_str(), tools::map(entry)))
        .collect();
    let only_reads = |(_, mapped): &(&str, Mapped)| match mapped {
        Mapped::Tools { tools, .. } => tools
            .iter()
            .all(|tool| matches!(tool.class, "reading" | "root")),
        Mapped::Server { .. } => false,
        Mapped::Unknown => true,
    };
    let read_only = call.mode.as_deref() == Some(ASK)
        || (definition.tools.is_some() && mapped.iter().all(only_reads));
    let instance = Instance {
        harness,
        read_only,
        shared: !read_only && call.text("isolation") == Some("shared"),
    };
    let mut child = Child {
        read_only: Some(read_only),
        refusal: refusal(call, instance.shared),
        ..Child::default()
    };
    match definition.tools {
        Some(_) => instance.grant_listed(definition, &mapped, &mut child),
        None => instance.grant_all(&mut child),
    }
    model::choose(harness, definition, call, &mut child);
    child.works_in = match (read_only, instance.shared) {
        (true, _) => "the workspace, with no worktree",
        (_, true) => "the workspace, writing only inside path_scope",
        _ => "its own git worktree and branch",
    };
    if !read_only && !instance.shared {
        child.assumptions.push(match harness.in_repository {
            true => "a worktree can be made".into(),
            false => "a worktree can be made, but this is no git repository: the call then needs path_scope and loses terminal".into(),
        });
    }
    if read_only && child.granted().any(|tool| tool.name == "switch_mode") {
        child.remarks.push(
            RemarkKind::Note
                .at(1, "", "the instance keeps `switch_mode`")
                .consequence("it can move itself to agent mode, with no worktree"),
        );
    }
    child.assumptions.push(
        "no marketplace package or workspace override adds servers or changes the model".into(),
    );
    child
}

fn refusal(call: &Call, shared: bool) -> Option<Refusal> {
    let paths = path_scope::entries(call);
    if call
        .prompt
        .as_deref()
        .is_some_and(|goal| goal.trim().is_empty())
    {
        Some(Refusal::new("the goal is blank", "give the call a `goal`"))
    } else if call
        .model
        .as_ref()
        .is_some_and(|model| model.chars().count() > 120)
    {
        Some(Refusal::new(
            "the call's model is over 120 characters",
            "give a shorter id",
        ))
    } else if let Some(at) = paths.iter().position(|path| !path_scope::is_accepted(path)) {
        Some(Refusal::new(
            format!(
                "Agent V refuses the call because `path_scope` entry {} is not a plain path below the workspace",
                at + 1
            ),
            "write it relative to the workspace, with no `.` or `..` among its parts",
        ))
    } else if shared && paths.is_empty() {
        Some(Refusal::new(
            "an instance that shares the workspace needs `path_scope`",
            "list the paths that it may write",
        ))
    } else {
        None
    }
}

impl Instance<'_> {
    fn row<'a>(&self, origin: ToolOrigin<'a>, tool: KnownTool, why: &'static str) -> Tool<'a> {
        let settings = &self.harness.settings;
        let verdict = match tool.class {
            "root" => {
                Outcome::Dropped.because("only the task has it; an instance cannot start instances")
            }
            "agent" if self.read_only => Outcome::Withheld.because("read-only instance"),
            "either" if !settings.switches_mode => {
                Outcome::Withheld.because("autoModeSwitch is off")
            }
            _ if !settings.has_index && TABLE.list("need_index").contains(&tool.name) => {
                Outcome::Withheld.because("the code index is off")
            }
            _ if self.shared && TABLE.list("need_worktree").contains(&tool.name) => {
                Outcome::Withheld.because("no worktree")
            }
            _ => Outcome::Applies.because(why),
        };
        Tool::new(origin, tool.name, tool.can, verdict)
    }

    fn server_verdict(&self) -> Verdict {
        match (self.read_only, self.shared) {
            (true, _) => Outcome::Withheld.because("read-only instance"),
            (_, true) => Outcome::Withheld.because("no worktree"),
            _ => Outcome::Unverified.because("its tools are known only once it runs"),
        }
    }

    fn grant_all(&self, child: &mut Child) {
        child.tools = TABLE
            .tools()
            .filter(|tool| tool.class != "root")
            .map(|tool| self.row(ToolOrigin::Default, tool, ""))
            .collect();
        for server in &self.harness.settings.servers {
            child.tools.push(Tool {
                verdict: self.server_verdict(),
                ..Tool::of_server(ToolOrigin::Default, server)
            });
            child
                .servers
                .push((named_server(server), self.server_verdict()));
        }
    }

    fn grant_listed<'a>(
        &self,
        definition: &Definition,
        mapped: &[(&'a str, Mapped<'a>)],
        child: &mut Child<'a>,
    ) {
        let configured = &self.harness.settings.servers;
        for (entry, mapped) in mapped {
            let origin = ToolOrigin::Written(entry);
            match mapped {
                Mapped::Tools {
                    tools,
                    lost_specifier: lost,
                } => {
                    child.tools.extend(tools.iter().map(|tool| {
                        self.row(
                            origin,
                            *tool,
                            if *lost {
                                "the specifier is discarded"
                            } else {
                                ""
                            },
                        )
                    }));
                    if *lost && tools[0].class != "root" {
                        child.remarks.push(lost_specifier(
                            definition.line_of("tools"),
                            entry,
                            tools[0].name,
                        ));
                    }
                }
                Mapped::Server { server, tool } => {
                    let name = tools::mcp_name(server, *tool);
                    let is_known = configured.iter().any(|known| known == server);
                    let mut verdict = self.server_verdict();
                    if !child.servers.iter().any(|(known, _)| known.name == *server) {
                        let attached = if is_known {
                            verdict.clone()
                        } else {
                            no_such_server(server, configured, Outcome::Missing)
                        };
                        let mut named = named_server(server);
                        named.to_mut().line = definition.line_of("tools");
                        child.servers.push((named, attached));
                    }
                    if verdict.takes_effect() && (!is_known || name.contains('*')) {
                        verdict.why =
                            "listed, but matches nothing: no such server, and no wildcards".into();
                    }
                    let is_barred =
                        tool.is_some_and(|tool| self.harness.settings.bars(server, tool));
                    if verdict.takes_effect() && is_barred {
                        let cause = format!(
                            "the server's `allowedTools` or `deniedTools` in settings rules out `{name}`"
                        );
                        child.remarks.push(
                            RemarkKind::Note
                                .at(definition.line_of("tools"), "tools", cause)
                                .consequence(
                                    "the instance cannot call it, although the type lists it",
                                ),
                        );
                    }
                    child.tools.push(Tool::new(
                        origin,
                        name,
                        if is_known && !is_barred {
                            Abilities::SERVER
                        } else {
                            Abilities::NONE
                        },
                        verdict,
                    ));
                }
                Mapped::Unknown => {
                    let verdict = Outcome::Dropped.because("not a tool of this harness");
                    child.tools.push(Tool::new(
                        origin,
                        *entry,
                        Abilities::NONE,
                        verdict.suggesting(TABLE.guess_tool(entry, &["reading", "agent"])),
                    ));
                }
            }
        }
        let with_mcp = TABLE
            .list("with_mcp")
            .iter()
            .filter(|_| !child.servers.is_empty())
            .map(|name| (name, "comes with any MCP entry"));
        let added = TABLE
            .list("bookkeeping")
            .iter()
            .map(|name| (name, "bookkeeping"))
            .chain(with_mcp);
        let added = added.filter(|(name, _)| !child.tools.iter().any(|tool| tool.name == **name));
        let rows: Vec<_> = added
            .filter_map(|(name, why)| Some(self.row(ToolOrigin::Implied, TABLE.tool(name)?, why)))
            .collect();
        child
            .tools
            .extend(rows.into_iter().filter(|row| row.verdict.takes_effect()));
    }
}
