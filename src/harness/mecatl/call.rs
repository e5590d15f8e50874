//! What kind of child a call asks for, and which agent it reaches.

use std::sync::LazyLock;

use serde_json::Value;

use super::config::Config;
use super::data::DATA;
use super::deployment::Deployment;
use crate::agent::{Agent, Call, Definition, Refusal, RemarkKind};
use crate::base::error::{Error, Result};
use crate::harness::kit::select::Fallback;
use crate::text::Untrusted;

/// The default mode, in which a child has no writing tools.
pub(super) const READ_ONLY: &str = "read-only";
/// The mode in which a child may write. For a team member, Mecatl calls it `mutating`.
pub(super) const READ_WRITE: &str = "read-write";
/// The default role: the child is started by the Subagent tool.
pub(super) const SUBAGENT: &str = "subagent";
/// The role of a child that works in a team.
pub(super) const TEAM_MEMBER: &str = "team-member";

/// The four kinds of child, by role and mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delegation {
    ReadOnlySubagent,
    ReadWriteSubagent,
    ReadOnlyMember,
    MutatingMember,
}

impl Delegation {
    /// The kind that a call asks for. A mode that Mecatl does not know counts as read-only.
    pub fn of(call: &Call) -> Self {
        match (call.role.as_deref(), call.mode.as_deref()) {
            (Some(TEAM_MEMBER), Some(READ_WRITE)) => Self::MutatingMember,
            (Some(TEAM_MEMBER), _) => Self::ReadOnlyMember,
            (_, Some(READ_WRITE)) => Self::ReadWriteSubagent,
            _ => Self::ReadOnlySubagent,
        }
    }

    /// Whether the child is a team member, and not a Subagent.
    pub fn is_member(self) -> bool {
        matches!(self, Self::ReadOnlyMember | Self::MutatingMember)
    }

    /// Whether the child may have the writing tools.
    pub fn writes(self) -> bool {
        matches!(self, Self::ReadWriteSubagent | Self::MutatingMember)
    }
}

/// Completes a pasted call, which is either a Subagent call or the entry of one team member.
///
/// `{"AgentType": "a", "role": "Test it.", "mutating": true}` becomes a read-write call to `a` as a
/// team member, with the prompt `Test it.`.
pub(super) fn complete(call: &mut Call) -> Result<()> {
    let member_type = call.text("AgentType").or(call.text("agent_type"));
    if let Some(name) = member_type.map(str::to_owned) {
        call.role = Some(TEAM_MEMBER.to_owned());
        if call.text("agent").is_none() {
            call.agent = Some(name);
        }
    }
    if call.agent.is_none() {
        return Err(Error::new(
            "the call has no `agent`, so it starts a one-off Subagent that has no definition to preview",
        ));
    }

    if call.prompt.is_none() {
        let briefing = call.arguments.get("role").and_then(Value::as_str);
        call.prompt = briefing.map(str::to_owned);
    }
    // Mecatl refuses a Subagent call that has no prompt, just as one whose prompt is blank.
    if call.prompt.is_none() && !Delegation::of(call).is_member() {
        call.prompt = Some(String::new());
    }
    if call.mode.is_none() && call.is_set("mutating") {
        call.mode = Some(READ_WRITE.to_owned());
    }
    call.background = Some(call.is_set("background"));
    Ok(())
}

/// The agent that a call names. A team member whose name is unknown gets the default member.
pub(super) fn select<'a>(
    config: &Config,
    call: &Call,
    roster: &[Agent<'a>],
) -> Result<Agent<'a>, Refusal> {
    if config.deployment == Some(Deployment::Mecatequi) {
        return Err(Refusal::new(
            "mecatequi has no named agents",
            "use mecated, mecak8s or mecatui",
        ));
    }
    let name = call.agent.as_deref().unwrap_or_default().trim();
    if let Some(agent) = roster.iter().find(|agent| agent.name() == name) {
        return Ok(*agent);
    }
    if Delegation::of(call).is_member() {
        return Ok(DEFAULT_MEMBER.agent());
    }
    // Mecatl keeps its agents sorted by name, whichever source they come from.
    let mut names: Vec<&str> = roster.iter().map(|agent| agent.name()).collect();
    names.sort_unstable();
    Err(Refusal::unknown_name(name, &names))
}

static DEFAULT_MEMBER: LazyLock<Fallback> = LazyLock::new(default_member);

fn default_member() -> Fallback {
    let remark = RemarkKind::Note
        .at(1, "", "no agent has that name")
        .consequence("logs a warning, and starts its default team member instead");
    let tools = DATA.default_member_tools.iter();
    Fallback::new(Definition {
        name: Untrusted::prose("(default member)"),
        tools: Some(Vec::from_iter(tools.map(|&name| name.to_owned())).into()),
        remarks: vec![remark],
        ..Definition::default()
    })
}
