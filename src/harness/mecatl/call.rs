//! Which agent a call reaches, and whether Mecatl accepts the call.

use std::sync::LazyLock;

use super::TABLE;
use super::config::Config;
use crate::agent::{Agent, Call, Definition, Refusal, RemarkKind, Scope, Source};
use crate::base::error::{Error, Result};
use crate::text::Untrusted;

pub const READ_ONLY: &str = "read-only";
pub const READ_WRITE: &str = "read-write";
pub const MEMBER: &str = "team-member";

static DEFAULT_MEMBER: LazyLock<(Definition, Source)> = LazyLock::new(|| {
    let remark = RemarkKind::Note
        .at(1, "", "no agent has that name")
        .consequence("warns and uses the default member");
    let definition = Definition {
        name: Untrusted::prose("(default member)"),
        tools: Some(
            TABLE
                .list("default_member")
                .iter()
                .map(|&name| name.to_owned())
                .collect(),
        ),
        remarks: vec![remark],
        ..Definition::default()
    };
    (
        definition,
        Source::new("built in", "built-in", Scope::Vendor),
    )
});

#[derive(Clone, Copy)]
pub struct Delegation {
    pub is_member: bool,
    pub writes: bool,
}

impl Delegation {
    pub fn of(call: &Call) -> Self {
        Self {
            is_member: call.role.as_deref() == Some(MEMBER),
            writes: call.mode.as_deref() == Some(READ_WRITE),
        }
    }
}

/// Takes a Subagent call, or one member of a team.
pub fn read(call: &mut Call) -> Result<()> {
    let text = |key| call.text(key).map(str::to_owned);
    let any_text = |key| {
        call.arguments
            .get(key)
            .and_then(|value| value.as_str())
            .map(str::to_owned)
    };
    let member = text("AgentType")
        .or(text("agent_type"))
        .filter(|_| !call.arguments.contains_key("goal"));
    *call = Call {
        role: member.is_some().then(|| MEMBER.to_owned()),
        prompt: any_text("prompt")
            .or(any_text("role"))
            .or(member.is_none().then(String::new)),
        mode: text("mode").or(call.is_set("mutating").then(|| READ_WRITE.to_owned())),
        agent: text("agent").or(member).or(call.agent.clone()),
        model: text("model"),
        background: Some(call.is_set("background")),
        ..call.clone()
    };
    let unnamed =
        || Error::new("the call has no `agent`: a one-off Subagent has no definition to preview");
    call.agent.as_ref().map(drop).ok_or_else(unnamed)
}

pub fn select<'a>(
    config: &Config,
    call: &Call,
    roster: &[Agent<'a>],
) -> Result<Agent<'a>, Refusal> {
    if config.deployment == "mecatequi" {
        return Err(Refusal::new(
            "mecatequi has no named agents",
            "use mecated, mecak8s or mecatui",
        ));
    }
    let name = call.agent.as_deref().unwrap_or_default().trim();
    match roster
        .iter()
        .find(|agent| agent.definition.name.raw() == name)
    {
        Some(agent) => Ok(*agent),
        None if Delegation::of(call).is_member => Ok(Agent {
            definition: &DEFAULT_MEMBER.0,
            source: &DEFAULT_MEMBER.1,
            path: None,
        }),
        None => {
            let mut names: Vec<&str> = roster
                .iter()
                .map(|agent| agent.definition.name.raw())
                .collect();
            names.sort_unstable();
            Err(Refusal::unknown_name(name, &names))
        }
    }
}

pub fn refusal(config: &Config, definition: &Definition, call: &Call) -> Option<Refusal> {
    let Delegation { is_member, writes } = Delegation::of(call);
    let unknown_mode = call
        .mode
        .as_deref()
        .is_some_and(|mode| ![READ_ONLY, READ_WRITE].contains(&mode));
    let is_subagent = !is_member;
    let has_model = is_subagent && call.model.is_some();
    let inline = is_subagent
        && definition
            .servers
            .iter()
            .any(|server| server.transport.is_inline());
    let blank = call
        .prompt
        .as_deref()
        .is_some_and(|prompt| prompt.trim().is_empty());
    let unbound = call.model.as_deref().is_some_and(|model| {
        TABLE.list("unbound_aliases").contains(&model)
            && !config.aliases.iter().any(|(name, _)| name == model)
    });
    let carries_provider = config
        .aliases
        .iter()
        .find(|(name, _)| Some(name) == call.model.as_ref())
        .is_some_and(|(_, to)| to.is_map());
    let reasons = [
        (
            is_member && !config.has_teams,
            "this deployment has teams switched off",
            "pass --enable-teams, or call it as a Subagent",
        ),
        (
            is_subagent && blank,
            "the prompt is blank",
            "give the call a `prompt`",
        ),
        (
            unknown_mode,
            "the mode is neither `read-only` nor `read-write`",
            "use one of those two",
        ),
        (
            writes && has_model,
            "a read-write call cannot choose a model",
            "leave the call's model out, and set `model` in the file",
        ),
        (
            writes && is_subagent && call.background == Some(true),
            "a read-write call cannot run in the background",
            "run it in the foreground",
        ),
        (
            call.is_set("fork"),
            "`agent` cannot be combined with `fork`",
            "leave one of them out",
        ),
        (
            call.is_set("resume"),
            "`agent` cannot be combined with `resume`",
            "leave one of them out",
        ),
        (
            call.is_set("provider"),
            "`agent` cannot be combined with a per-call provider",
            "set `provider` in the file",
        ),
        (
            inline && has_model,
            "a definition with an inline MCP server takes no per-call model",
            "leave the model out, or refer to a configured server",
        ),
        (
            inline && writes,
            "a definition with an inline MCP server cannot be called read-write",
            "refer to a configured server, or use a team member",
        ),
        (
            has_model && unbound,
            "the call's model is a built-in alias that nothing binds",
            "bind it with --model-alias, or give a model id",
        ),
        (
            has_model && carries_provider,
            "the call's model is an alias that carries a provider",
            "give a model id",
        ),
    ];
    reasons
        .into_iter()
        .find(|(holds, ..)| *holds)
        .map(|(_, reason, remedy)| Refusal::new(reason, remedy))
}
