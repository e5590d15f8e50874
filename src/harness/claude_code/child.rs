//! Which agent a call reaches, and the child put together from its parts.

use std::borrow::Cow;

use super::config::Config;
use super::parse::{BACKGROUND, REMOTE, WORKTREE};
use super::tools::{Resolver, canonical};
use super::{ClaudeCode, HARNESS, TABLE, model, prompt, skills};
use crate::agent::{
    Agent, Body, Call, Child, Definition, Effect, Hook, Memory, Outcome, Refusal, RemarkKind,
    Server, Transport, Verdict,
};
use crate::harness::kit::{loosened_mode, no_such_server};
use crate::text::loose_key;

pub fn select<'a>(
    config: &Config,
    call: &Call,
    roster: &[Agent<'a>],
) -> Result<Agent<'a>, Refusal> {
    let written = call.agent.as_deref().unwrap_or("general-purpose");
    let name = |agent: &Agent<'a>| agent.definition.name.raw();
    let exact = roster.iter().find(|agent| name(agent) == written);
    let key = loose_key(written);
    let similar = || {
        roster
            .iter()
            .filter(|agent| loose_key(name(agent)) == key)
            .collect::<Vec<_>>()
    };
    let agent = match exact.map_or_else(similar, |agent| vec![agent]).as_slice() {
        [agent] => **agent,
        [] => {
            return Err(Refusal::unknown_name(
                written,
                &roster.iter().map(name).collect::<Vec<_>>(),
            ));
        }
        several => {
            let names: Vec<_> = several.iter().map(|agent| name(agent)).collect();
            return Err(Refusal::new(
                format!("`{written}` matches several agents"),
                format!("give one exactly: {}", names.join(", ")),
            ));
        }
    };
    let main = config
        .setting(&["agent"])
        .text()
        .and_then(|main| roster.iter().find(|agent| name(agent) == main));
    match main.filter(|main| !may_delegate(main.definition, name(&agent))) {
        Some(main) => Err(Refusal::new(
            format!(
                "the main agent `{}` may not delegate to `{}`",
                name(main),
                name(&agent)
            ),
            "add it to `Agent(…)` in the main agent's `tools`",
        )),
        None => Ok(agent),
    }
}

fn may_delegate(main: &Definition, target: &str) -> bool {
    let allows = |entry: &String| {
        let targets = entry
            .split_once('(')
            .map(|(_, list)| list.trim_end_matches(')'));
        canonical(entry) == "Agent"
            && targets.is_none_or(|list| list.split(',').any(|name| name.trim() == target))
    };
    main.tools
        .as_ref()
        .is_none_or(|tools| tools.iter().any(allows))
        && !main
            .disallowed_tools
            .iter()
            .any(|name| canonical(name) == "Agent")
}

/// The deny rule that stops calls to `name`.
pub fn denying_rule<'a>(config: &'a Config, name: &str) -> Option<&'a String> {
    config.deny.iter().find(|rule| {
        let target = rule
            .split_once('(')
            .and_then(|(_, rest)| rest.strip_suffix(')'));
        canonical(rule) == "Agent" && target.is_none_or(|target| target == name || target == "*")
    })
}

pub fn resolve<'a>(claude: &ClaudeCode, agent: Agent<'a>, call: &Call) -> Child<'a> {
    let (definition, config) = (agent.definition, &claude.config);
    let in_worktree = definition.has(WORKTREE) || call.text("isolation") == Some(WORKTREE);
    let is_main = config.setting(&["agent"]).text() == Some(definition.name.raw());
    let mut child = Child {
        refusal: refusal(config, definition, call, in_worktree),
        works_in: match (in_worktree, definition.has(REMOTE)) {
            (true, _) => "its own git worktree",
            (_, true) => "unknown (`isolation: remote`)",
            _ => "the workspace",
        },
        model: model::choose(claude, definition, call),
        max_turns: definition.max_turns,
        servers: definition
            .servers
            .iter()
            .map(|server| (Cow::Borrowed(server), attach(config, agent, server)))
            .collect(),
        hooks: definition
            .hooks
            .iter()
            .map(|hook| (hook, fire(config, agent, hook, is_main)))
            .collect(),
        skills: skills::preload(claude, agent),
        memory: definition
            .memory
            .map(|tier| memory(claude, definition, tier)),
        ..Child::default()
    };
    permission_mode(config, definition, call, &mut child);
    let is_foreground = call.background == Some(false) && !definition.has(BACKGROUND);
    let has_older_parent =
        is_foreground && model::parent(claude, call).is_some_and(|parent| model::is_older(&parent));
    Resolver {
        claude,
        is_foreground,
        has_older_parent,
    }
    .resolve(definition, &mut child);
    if let Some(listed) = &definition.tools
        && child.granted().any(|tool| tool.name == "Write")
        && !listed
            .iter()
            .any(|name| matches!(canonical(name), "Write" | "Edit" | "Bash"))
    {
        let remark = RemarkKind::Widens.at(
            definition.line_of("memory"),
            "memory",
            "`tools` lists nothing that writes, but `memory` is set",
        );
        child.remarks.push(
            remark
                .consequence("adds Read, Write and Edit")
                .fix("remove `memory`, or disallow Write and Edit"),
        );
    }
    let assumptions = [
        (is_foreground, "a foreground call"),
        (!is_foreground, "a background call, which is the default"),
        (
            !child.servers.is_empty(),
            "MCP servers answer, and those in .mcp.json are approved",
        ),
        (
            child.skills.iter().any(|skill| !skill.commands.is_empty()),
            "permissions let the skills' commands run; if not, the call is refused",
        ),
    ];
    child.assumptions.extend(
        assumptions
            .into_iter()
            .filter(|(holds, _)| *holds)
            .map(|(_, text)| text.into()),
    );
    child
}

fn refusal(
    config: &Config,
    definition: &Definition,
    call: &Call,
    in_worktree: bool,
) -> Option<Refusal> {
    if let Some(rule) = denying_rule(config, definition.name.raw()) {
        Some(Refusal::new(
            format!("the deny rule `{rule}` stops the call"),
            "remove it from `permissions.deny`",
        ))
    } else if call
        .model
        .as_deref()
        .is_some_and(|model| !TABLE.map("models").contains_key(model))
    {
        let aliases = crate::text::listed(TABLE.map("models").keys(), usize::MAX);
        Some(Refusal::new(
            "a call's model must be an alias",
            format!("use one of {aliases}, or set the id in the file"),
        ))
    } else if in_worktree && !config.in_repository {
        Some(Refusal::new(
            "`isolation: worktree` needs a git repository",
            "run in one, or remove `isolation`",
        ))
    } else {
        None
    }
}

fn attach(config: &Config, agent: Agent<'_>, server: &Server) -> Verdict {
    match &server.transport {
        Transport::Rejected(why) => Outcome::Dropped.because(why.clone()),
        Transport::Named if config.servers.contains(&server.name) => {
            Outcome::Applies.because("a configured server")
        }
        Transport::Named => no_such_server(&server.name, &config.servers, Outcome::Missing),
        _ if !agent.source.trusted => Outcome::Untrusted.because("inline servers need trust"),
        _ => Outcome::Applies.because("when the child starts"),
    }
}

fn fire(config: &Config, agent: Agent<'_>, hook: &Hook, is_main: bool) -> Verdict {
    let is_managed = agent.source.tier == "managed";
    let as_parent = is_main
        && TABLE.list("silent_events").contains(&hook.event.as_str())
        && !hook.action.raw().is_empty();
    if !hook.verdict.takes_effect() && !as_parent {
        hook.verdict.clone()
    } else if !agent.source.trusted {
        Outcome::Untrusted.because("hooks need trust")
    } else if config.setting(&["disableAllHooks"]).is_true() {
        Outcome::Withheld.because("`disableAllHooks` is set")
    } else if config.managed_setting("allowManagedHooksOnly").is_true() && !is_managed {
        Outcome::Withheld.because("`allowManagedHooksOnly` is set")
    } else if as_parent {
        Outcome::Unverified.because("not for a child, but settings also make this the main agent")
    } else {
        hook.verdict.clone()
    }
}

fn memory(claude: &ClaudeCode, definition: &Definition, tier: &'static str) -> Memory {
    let (workspace, config) = (&claude.workspace, &claude.config);
    let root = match tier {
        "user" => config.user.as_ref().map(|user| user.join("agent-memory")),
        "project" => Some(workspace.root.join(".claude/agent-memory")),
        _ => Some(workspace.root.join(".claude/agent-memory-local")),
    };
    let folder = definition
        .name
        .raw()
        .replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "-");
    let path = root.map(|root| root.join(folder).join("MEMORY.md"));
    let file = path.as_ref().and_then(|path| workspace.files.text(path));
    let is_off = config.switch(workspace, "CLAUDE_CODE_DISABLE_AUTO_MEMORY") == Some(true)
        || config.setting(&["autoMemoryEnabled"]).is_false();
    let verdict = match (is_off, &file) {
        (true, _) => Outcome::Withheld.because("auto memory is switched off"),
        (_, None)
            if path
                .as_ref()
                .is_some_and(|path| prompt::unreadable(workspace, path).is_some()) =>
        {
            Outcome::Unverified.because("muster could not read its MEMORY.md")
        }
        (_, None) => Outcome::Applies.because("no MEMORY.md yet; the child may write one"),
        _ => Outcome::Applies.because("the child may write to it"),
    };
    Memory {
        tier,
        path,
        verdict,
        body: file
            .map(|file| Body::of(&file, file.raw().trim()))
            .unwrap_or_default(),
    }
}

fn permission_mode(config: &Config, definition: &Definition, call: &Call, child: &mut Child) {
    let known = |mode: &str| {
        HARNESS
            .modes
            .iter()
            .copied()
            .find(|known| *known == mode || (*known, mode) == ("default", "manual"))
    };
    let parent = call
        .mode
        .as_deref()
        .or(config.default_mode())
        .and_then(known)
        .unwrap_or("default");
    let written = definition.permission_mode.as_deref();
    let ignored = match written.map(known) {
        None => None,
        Some(None) => Some("not a permission mode; case matters".to_owned()),
        Some(Some(mode)) if mode == parent => None,
        Some(Some(_)) if !matches!(parent, "default" | "dontAsk") => Some(format!(
            "a parent in `{parent}` mode decides for its children"
        )),
        Some(Some("bypassPermissions")) => {
            Some("a child gets `bypassPermissions` only from a parent that has it".to_owned())
        }
        Some(Some(_)) => None,
    };
    let consequence = match written {
        Some("acceptEdits") => Some("the child edits files without asking"),
        Some("auto") => Some("a classifier approves the child's actions instead of you"),
        Some("bypassPermissions") => {
            Some("the file loads, but a child gets this mode only if its parent has it")
        }
        _ => None,
    };
    child
        .remarks
        .extend(written.zip(consequence).map(|(mode, consequence)| {
            loosened_mode(definition.line_of("permissionMode"), mode, consequence)
        }));
    if matches!(parent, "auto" | "bypassPermissions") {
        child.assumptions.push(
            format!(
                "a parent in `{parent}` mode passes it on, as documented; this was not observed"
            )
            .into(),
        );
    }
    child.permission_mode = Some(match (written.and_then(known), &ignored) {
        (Some(mode), None) => (mode, "from the file".into()),
        _ => (parent, "the parent's".into()),
    });
    child
        .effects
        .extend(ignored.map(|why| ("permissionMode", Effect::Ignored(why.into()))));
}
