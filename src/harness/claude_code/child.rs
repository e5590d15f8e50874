//! Puts a child together from its parts.

use super::asset::{ASSET, EventClass};
use super::config::{self, Config};
use super::options::{Isolation, Options};
use super::session::ClaudeCode;
use super::tools::{self, Availability};
use super::{memory, model, permission_mode, select, skills};
use crate::agent::{Agent, Call, Child, Hook, Outcome, Refusal, Verdict};
use crate::harness::kit::servers;
use crate::text::joined;

/// The child that a call to `agent` gives.
pub(super) fn resolve<'a>(claude: &ClaudeCode, agent: Agent<'a>, call: &Call) -> Child<'a> {
    let config = &claude.config;
    let definition = agent.definition;
    let options = Options::of(definition);
    let asked_for = call.text("isolation").and_then(Isolation::parse);
    let isolation = asked_for.or(options.isolation);
    let mut child = Child {
        refusal: refusal(config, agent, call, isolation),
        works_in: match isolation {
            None => "the workspace",
            Some(Isolation::Worktree) => "its own git worktree",
            Some(Isolation::Remote) => "unknown (`isolation: remote`)",
        },
        model: model::choose(claude, definition, call),
        max_turns: definition.max_turns,
        servers: servers::attach(definition, &config.servers, |_| inline_server(agent)),
        skills: skills::preload(claude, agent),
        memory: memory::of_definition(claude, definition),
        ..Child::default()
    };
    for hook in &definition.hooks {
        child.hooks.push((hook, hook_verdict(config, agent, hook)));
    }
    permission_mode::resolve(config, definition, call, &mut child);

    // Tools come last, since the memory and the servers add to them.
    let is_foreground = call.background == Some(false) && !options.forces_background;
    let availability = Availability {
        config,
        definition,
        is_foreground,
        has_older_parent: is_foreground && model::has_older_parent(claude, call),
    };
    tools::resolve(&availability, definition, &mut child);

    if is_foreground {
        child.assume("the parent calls the child in the foreground");
    } else {
        child.assume("the child runs in the background, as it does by default");
    }
    if !child.servers.is_empty() {
        child.assume("the MCP servers answer, and you have approved those in .mcp.json");
    }
    if child.skills.iter().any(|skill| !skill.commands.is_empty()) {
        child.assume("your permissions let the skills' commands run; if not, the call is refused");
    }
    child
}

fn refusal(
    config: &Config,
    agent: Agent<'_>,
    call: &Call,
    isolation: Option<Isolation>,
) -> Option<Refusal> {
    if let Some(rule) = select::denying_rule(config, agent.name()) {
        return Some(Refusal::new(
            format!("the deny rule `{rule}` stops the call"),
            "remove it from `permissions.deny`",
        ));
    }
    let aliases = &ASSET.models.aliases;
    if let Some(model) = call.model.as_deref()
        && !aliases.contains_key(model)
    {
        return Some(Refusal::new(
            "a call can name a model only by its alias",
            format!(
                "use one of {}, or set the id in the agent's file",
                joined(aliases.keys())
            ),
        ));
    }
    if isolation == Some(Isolation::Worktree) && !config.in_repository {
        return Some(Refusal::new(
            "`isolation: worktree` needs a git repository",
            "start Claude Code in a repository, or remove `isolation`",
        ));
    }
    None
}

fn inline_server(agent: Agent<'_>) -> Verdict {
    if agent.source.is_trusted {
        Outcome::Applies.because("it is connected when the child starts")
    } else {
        Outcome::Untrusted.because("inline servers need trust")
    }
}

fn hook_verdict(config: &Config, agent: Agent<'_>, hook: &Hook) -> Verdict {
    // An event that never fires for a child may still fire when the same definition is the parent.
    let may_fire_as_parent = config.main_agent() == Some(agent.name())
        && ASSET.events.class_of(&hook.event) == Some(EventClass::Silent)
        && !hook.action.raw().is_empty();
    if !hook.verdict.takes_effect() && !may_fire_as_parent {
        return hook.verdict.clone();
    }
    if !agent.source.is_trusted {
        return Outcome::Untrusted.because("hooks need trust");
    }
    // In any settings file, this stops the hooks of every definition, the administrator's too.
    if config.settings.get(&["disableAllHooks"]).is_true() {
        return config::all_hooks_disabled();
    }
    if let Some(verdict) = config.hooks_switched_off(agent.source.tier) {
        return verdict;
    }
    if may_fire_as_parent {
        let why = "it does not fire for a child, but the settings also make this the main agent";
        return Outcome::Unverified.because(why);
    }
    hook.verdict.clone()
}
