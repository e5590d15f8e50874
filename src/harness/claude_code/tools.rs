//! Resolves a child's tools: its list or the default set, then additions, removals and the Glob and Grep rule.

use super::servers::in_tool_names;
use super::{ClaudeCode, TABLE};
use crate::agent::{Abilities, Child, Definition, Outcome, Refusal, Tool, ToolOrigin, Verdict};
use crate::harness::kit::table::KnownTool;
use crate::harness::kit::{lost_specifier, named_server, no_such_server, split_mcp_name};

const SUGGESTED: &[&str] = &["default", "search"];

/// `Name(…)` counts as `Name`, and old names as their successors.
pub fn canonical(written: &str) -> &str {
    let name = written
        .split_once('(')
        .filter(|_| written.ends_with(')'))
        .map_or(written, |(name, _)| name);
    TABLE
        .lookup("aliases", name)
        .first()
        .copied()
        .unwrap_or(name)
}

pub struct Resolver<'a> {
    pub claude: &'a ClaudeCode,
    pub is_foreground: bool,
    pub has_older_parent: bool,
}

impl Resolver<'_> {
    fn is_denied(&self, name: &str) -> bool {
        self.claude.config.deny.iter().any(|rule| {
            let rule = rule.strip_suffix("(*)").unwrap_or(rule);
            !rule.contains('(') && (matches_pattern(canonical(rule), name) || covers(rule, name))
        })
    }

    /// Why the tool cannot be had in this call, if it cannot.
    fn unavailable(&self, tool: KnownTool, definition: &Definition) -> Option<Verdict> {
        let switch = |name| self.claude.config.switch(&self.claude.workspace, name);
        let has_tasks = || {
            self.is_foreground
                && (self.has_older_parent || switch("CLAUDE_CODE_ENABLE_TODO_TOOLS") == Some(true))
        };
        let tasks_off = || switch("CLAUDE_CODE_ENABLE_TASKS") == Some(false);
        let depth = || {
            self.claude.config.variable(
                &self.claude.workspace,
                "CLAUDE_CODE_MAX_SUBAGENT_SPAWN_DEPTH",
            )
        };
        Some(match tool.class {
            _ if self.is_denied(tool.name)
                || (tool.name == "Monitor" && self.is_denied("Bash")) =>
            {
                Outcome::Withheld.because("denied in settings")
            }
            "foreground" if !self.is_foreground => {
                Outcome::Withheld.because("only in a foreground call")
            }
            "plan" if definition.permission_mode.as_deref() != Some("plan") => {
                Outcome::Dropped.because("only with `permissionMode: plan`")
            }
            "tool-search" if switch("ENABLE_TOOL_SEARCH") == Some(false) => {
                Outcome::Withheld.because("ENABLE_TOOL_SEARCH is off")
            }
            "tasks" if !has_tasks() || tasks_off() => {
                Outcome::Dropped.because("only in the foreground, with an older parent model")
            }
            "todo" if !has_tasks() || !tasks_off() => {
                Outcome::Dropped.because("only with an older parent model and tasks off")
            }
            "never" => Outcome::Dropped.because("never given to a child"),
            "retired" => Outcome::Dropped
                .because("a retired name")
                .suggesting(TABLE.guess_tool(tool.name, SUGGESTED)),
            "unobserved" => {
                Outcome::Dropped.because("absent in the observed set-up; when it exists is unknown")
            }
            _ if tool.name == "Agent" && depth().as_deref() == Some("1") => {
                Outcome::Withheld.because("the spawn depth is 1")
            }
            _ => return None,
        })
    }

    fn default_set<'a>(&self, definition: &Definition) -> Vec<Tool<'a>> {
        let wanted = |tool: &KnownTool| tool.class != "search" || self.is_denied("Bash");
        let row = |tool: KnownTool| match self.unavailable(tool, definition) {
            None => Some(Tool::new(
                ToolOrigin::Default,
                tool.name,
                tool.can,
                Outcome::Applies.because(""),
            )),
            Some(verdict) => (tool.class == "default")
                .then(|| Tool::new(ToolOrigin::Default, tool.name, tool.can, verdict)),
        };
        let servers = self
            .claude
            .config
            .servers
            .iter()
            .map(|server| Tool::of_server(ToolOrigin::Default, &in_tool_names(server)));
        TABLE
            .tools()
            .filter(wanted)
            .filter_map(row)
            .chain(servers)
            .collect()
    }

    fn written<'a>(
        &self,
        written: &'a str,
        definition: &Definition,
        servers: &[String],
    ) -> Tool<'a> {
        let (origin, name) = (ToolOrigin::Written(written), canonical(written));
        if let Some(tool) = TABLE.tool(name) {
            let why = if written.contains('(') {
                "the specifier does not narrow it"
            } else {
                ""
            };
            return Tool::new(
                origin,
                tool.name,
                tool.can,
                self.unavailable(tool, definition)
                    .unwrap_or(Outcome::Applies.because(why)),
            );
        }
        // A server's own name may hold the separator.
        let known = servers
            .iter()
            .find_map(|server| Some((server.as_str(), tool_of(server, name)?)));
        let verdict = match known.or(split_mcp_name(name)) {
            None => Outcome::Dropped
                .because("not a tool of this harness")
                .suggesting(TABLE.guess_tool(name, SUGGESTED)),
            Some((server, tool))
                if server.contains('*') || tool.is_some_and(|tool| tool.contains('*')) =>
            {
                Outcome::Dropped.because("such a wildcard matches nothing")
            }
            Some((server, _)) if !servers.iter().any(|known| known == server) => {
                let verdict = no_such_server(server, servers, Outcome::Dropped);
                let guess = verdict
                    .suggestion
                    .as_ref()
                    .map(|guess| name.replacen(server, guess, 1));
                verdict.suggesting(guess)
            }
            Some((server, None)) => return Tool::of_server(origin, server),
            Some((server, Some(_))) => {
                return Tool {
                    name: name.into(),
                    is_named: true,
                    ..Tool::of_server(origin, server)
                };
            }
        };
        Tool::new(origin, written, Abilities::NONE, verdict)
    }

    pub fn resolve<'a>(&self, definition: &'a Definition, child: &mut Child<'a>) {
        let attached: Vec<String> = child
            .server_names()
            .into_iter()
            .map(in_tool_names)
            .collect();
        let known: Vec<String> = self
            .claude
            .config
            .servers
            .iter()
            .map(|name| in_tool_names(name))
            .chain(attached.clone())
            .collect();
        let mut tools = match &definition.tools {
            Some(names) => names
                .iter()
                .map(|name| self.written(name, definition, &known))
                .collect(),
            None => self.default_set(definition),
        };
        let some_unusable =
            definition.tools.is_some() && tools.iter().any(|tool| !tool.verdict.takes_effect());
        let from_memory = ["Read", "Write", "Edit"]
            .into_iter()
            .filter(|_| child.memory_tier().is_some())
            .filter_map(|name| TABLE.tool(name));
        let from_memory = from_memory.map(|tool| {
            Tool::new(
                ToolOrigin::Implied,
                tool.name,
                tool.can,
                self.unavailable(tool, definition)
                    .unwrap_or(Outcome::Applies.because("`memory` adds it")),
            )
        });
        for added in from_memory.chain(
            attached
                .iter()
                .map(|server| Tool::of_server(ToolOrigin::Implied, server)),
        ) {
            if !tools.iter().any(|tool| tool.name == added.name) {
                tools.push(added);
            }
        }
        self.remove(definition, &mut tools);
        child.tools = tools;
        self.report(definition, child, some_unusable);
    }

    fn remove<'a>(&self, definition: &'a Definition, tools: &mut Vec<Tool<'a>>) {
        let disallowed: Vec<&str> = definition
            .disallowed_tools
            .iter()
            .map(|name| canonical(name))
            .collect();
        for tool in tools.iter_mut().filter(|tool| tool.verdict.takes_effect()) {
            if disallowed.iter().any(|name| {
                *name == tool.name
                    || covers(name, &tool.name)
                    || (*name == "Bash" && tool.name == "Monitor")
            }) {
                tool.verdict = Outcome::Withheld.because(Verdict::DISALLOWED);
            } else if tool.abilities == Abilities::SERVER && self.is_denied(&tool.name) {
                tool.verdict = Outcome::Withheld.because("denied in settings");
            }
        }
        if tools
            .iter()
            .any(|tool| tool.name == "Bash" && tool.verdict.takes_effect())
        {
            for tool in tools.iter_mut().filter(|tool| {
                matches!(&*tool.name, "Glob" | "Grep") && tool.verdict.takes_effect()
            }) {
                tool.verdict = Outcome::Dropped.because("left out when the child has Bash");
            }
        }
        let unknown = definition
            .disallowed_tools
            .iter()
            .filter(|name| !name.starts_with("mcp__") && TABLE.tool(canonical(name)).is_none());
        tools.extend(unknown.map(|name| {
            let guess = TABLE.guess_tool(name, SUGGESTED);
            let verdict = Outcome::Dropped
                .because("not a tool of this harness")
                .suggesting(guess);
            Tool::new(
                ToolOrigin::Disallowed(name),
                guess.unwrap_or(name),
                Abilities::NONE,
                verdict,
            )
        }));
    }

    fn report(&self, definition: &Definition, child: &mut Child, some_unusable: bool) {
        let narrowed = child.granted().filter_map(|tool| match tool.origin {
            ToolOrigin::Written(written) if written.contains('(') && !written.ends_with("(*)") => {
                Some(lost_specifier(
                    definition.line_of("tools"),
                    written,
                    &tool.name,
                ))
            }
            _ => None,
        });
        let remarks: Vec<_> = narrowed.collect();
        child.remarks.extend(remarks);
        let reached = |name: &&String| {
            child
                .granted()
                .any(|tool| tool_of(&in_tool_names(name), &tool.name).is_some())
        };
        let inherited: Vec<&String> = self.claude.config.servers.iter().filter(reached).collect();
        for (server, verdict) in child
            .servers
            .iter_mut()
            .filter(|(server, verdict)| !server.transport.is_inline() && verdict.takes_effect())
        {
            if !inherited.contains(&&server.name) {
                *verdict = Outcome::Withheld.because("all its tools are removed");
            }
        }
        for name in inherited {
            if !child
                .servers
                .iter()
                .any(|(server, verdict)| server.name == *name && verdict.takes_effect())
            {
                child.servers.push((
                    named_server(name),
                    Outcome::Applies.because("inherited from the parent"),
                ));
            }
        }
        if some_unusable && child.granted().next().is_none() {
            child.refusal.get_or_insert(Refusal::new(
                "none of the listed tools is available to a child",
                "correct the names in `tools`, or remove the key",
            ));
        }
    }
}

/// The tool of `server` that `name` is, with `None` inside for all of them.
fn tool_of<'a>(server: &str, name: &'a str) -> Option<Option<&'a str>> {
    match name.strip_prefix("mcp__")?.strip_prefix(server)? {
        "" | "__" | "__*" => Some(None),
        rest => rest.strip_prefix("__").map(Some),
    }
}

/// Whether an MCP rule names the whole server that `tool` belongs to.
fn covers(rule: &str, tool: &str) -> bool {
    let ruled = rule
        .strip_prefix("mcp__")
        .map(|server| server.strip_suffix("__*").unwrap_or(server));
    ruled.is_some_and(|server| {
        tool_of(server, tool).is_some() || (server == "*" && tool.starts_with("mcp__"))
    })
}

fn matches_pattern(pattern: &str, name: &str) -> bool {
    let mut parts = pattern.split('*');
    let (first, last) = (parts.next().unwrap_or_default(), parts.next_back());
    let Some(last) = last else {
        return pattern == name;
    };
    let middle = name
        .strip_prefix(first)
        .and_then(|rest| rest.strip_suffix(last));
    middle.is_some_and(|middle| {
        parts
            .try_fold(middle, |rest, part| Some(rest.split_once(part)?.1))
            .is_some()
    })
}
