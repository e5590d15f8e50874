//! What a call to a Gemini CLI agent gives.

use super::data::BuiltIn;
use super::overrides::{self, Override};
use super::policy_files::{Calls, Decision};
use super::remote::Remote;
use super::session::Gemini;
use super::settings::PLAN_MODE;
use super::tool_names::DELEGATION;
use super::tools::{self, Toolbox};
use super::{model, servers, template};
use crate::agent::{
    Abilities, Access, Agent, Call, Child, Definition, Effect, ModelChoice, Outcome, Refusal,
    RemarkKind, Role, Tool, ToolOrigin,
};

const DEFAULT_MAX_TURNS: u64 = 30;

/// The child of `agent` in an interactive session.
pub(super) fn resolve<'a>(gemini: &Gemini, agent: Agent<'a>, call: &Call) -> Child<'a> {
    let definition = agent.definition;
    let mode = gemini
        .settings
        .mode(call.mode.as_deref(), gemini.trust.is_trusted());
    let mut child = match definition.extras::<Remote>() {
        Some(remote) => of_remote(remote),
        None => of_local(gemini, definition, call, mode.name),
    };
    if let Some(refusal) = denial(gemini, definition, mode.name, &mut child) {
        child.refusal = Some(refusal);
    }
    if call.model.is_some() {
        child.assume("`--model` changes nothing, because a call to Gemini CLI cannot name a model");
    }
    child.permission_mode = Some(mode);
    child
}

fn of_local<'a>(gemini: &Gemini, definition: &'a Definition, call: &Call, mode: &str) -> Child<'a> {
    let overridden_turns = Override::of(&gemini.settings, definition.name.raw()).max_turns();
    let mut remarks = definition.remarks.iter();
    let mut child = Child {
        refusal: remarks
            .find(|remark| remark.kind == RemarkKind::FailsCalls)
            .map(template::refusal),
        works_in: "the workspace",
        model: model::choose(gemini, definition, call),
        max_turns: overridden_turns
            .or(definition.max_turns)
            .or(Some(DEFAULT_MAX_TURNS)),
        ..Child::default()
    };
    if overridden_turns.is_some() {
        let why = "`agents.overrides` in the settings sets the number of turns instead";
        child
            .effects
            .push((Role::MaxTurns, Effect::Ignored(why.into())));
    }
    servers::add_own(gemini, definition, mode, &mut child);
    let toolbox = Toolbox {
        gemini,
        definition,
        call,
        mode,
    };
    toolbox.fill(definition.tools.as_deref().map(Vec::as_slice), &mut child);
    if overrides::built_in(definition.name.raw()).is_some_and(|agent| agent.is_browser) {
        add_browser(definition, &mut child);
    }
    child.assume("the session is interactive; with `-p`, the child lacks each tool that would ask");
    child
}

/// A call to the browser agent's name is special, whichever definition has that name.
fn add_browser(definition: &Definition, child: &mut Child<'_>) {
    if BuiltIn::of(definition).is_none() {
        let remark = RemarkKind::Note
            .at(
                definition.line_of(Role::Name),
                "",
                "this is the name of the browser agent",
            )
            .consequence("opens that agent's consent dialog when it is called");
        child.remarks.push(remark);
        return;
    }
    child.max_turns = None;
    child.tools.push(unknown_tools("the browser's tools"));
    child.assume("the browser agent's tools, model and limits were not observed");
}

fn of_remote<'a>(remote: &Remote) -> Child<'a> {
    let mut child = Child {
        works_in: "its own host",
        model: ModelChoice {
            model: "its host's".to_owned(),
            ..ModelChoice::default()
        },
        ..Child::default()
    };
    child.tools.push(Tool {
        access: Access::Asks,
        ..unknown_tools("its host's tools")
    });
    if let Some(address) = remote.address() {
        child.assume(format!("{address} answers; muster does not contact it"));
    }
    child
}

/// The row for tools that reach the network, and whose names muster does not know.
fn unknown_tools(label: &'static str) -> Tool<'static> {
    let verdict = Outcome::Unverified.because("they are known only once the agent runs");
    Tool {
        is_named: false,
        ..Tool::new(ToolOrigin::Implied, label, Abilities::NETWORK, verdict)
    }
}

/// Why the parent may not make the call. What muster cannot decide is added to the child's assumptions.
fn denial(
    gemini: &Gemini,
    definition: &Definition,
    mode: &str,
    child: &mut Child<'_>,
) -> Option<Refusal> {
    if !tools::is_registered(gemini, DELEGATION) {
        return Some(Refusal::new(
            "`tools.core` does not list `invoke_agent`, so the parent cannot delegate",
            "add `invoke_agent` and `complete_task` to `tools.core`",
        ));
    }
    if let Some(source) = gemini.policy.removed_by(DELEGATION, mode) {
        return Some(Refusal::new(
            format!("{source} removes `invoke_agent`, so the parent cannot delegate"),
            "allow `invoke_agent` there",
        ));
    }
    for rule in gemini.policy.rules_for_call(definition.name.raw(), mode) {
        if rule.calls != Calls::All {
            let source = &rule.source;
            child.assume(format!(
                "a rule in {source} about some calls does not match this one"
            ));
        } else if rule.decision == Decision::Deny {
            let reason = format!("{} denies calls to this agent", rule.source);
            return Some(Refusal::new(reason, "remove the entry there"));
        } else {
            return None;
        }
    }
    let runs_in_plan_mode = BuiltIn::of(definition).is_some_and(|agent| agent.runs_in_plan_mode);
    (mode == PLAN_MODE && !runs_in_plan_mode).then(|| {
        Refusal::new(
            "plan mode refuses every agent but `codebase_investigator` and `cli_help`",
            "leave plan mode",
        )
    })
}
