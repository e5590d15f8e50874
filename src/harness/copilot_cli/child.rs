//! What a call to an agent gives.

use std::borrow::Cow;

use super::config::Config;
use super::data::{BuiltIn, BuiltInClass};
use super::mcp_tools::McpTools;
use super::options::Options;
use super::session::CopilotCli;
use super::tools::{self, Conditions};
use super::{built_in, call, model};
use crate::agent::{
    Agent, Call, Child, Definition, Hook, ModelChoice, Outcome, Remark, RemarkKind, Role, Server,
    Tier, Verdict,
};

/// The child that `call` starts.
pub(super) fn resolve<'a>(copilot: &CopilotCli, agent: Agent<'a>, call: &Call) -> Child<'a> {
    let config = &copilot.config;
    let definition = agent.definition;
    let built_in = built_in::started_by(agent, call);
    let name = built_in::called_name(definition, call);
    let supplier = model_supplier(copilot, definition, name);
    let mut child = Child {
        refusal: call::refusal(definition, call),
        works_in: "the workspace",
        model: model::choose(config, name, supplier, call),
        ..Child::default()
    };
    add_tools_and_servers(config, agent, built_in, &mut child);
    for hook in &definition.hooks {
        let verdict = match built_in {
            Some(_) => Outcome::Dropped.because("a built-in agent takes no hooks from a file"),
            None => hook_verdict(config, agent, hook),
        };
        child.hooks.push((hook, verdict));
    }
    for name in &definition.skills {
        child.skills.push(copilot.skills().preload(name));
    }
    if let Some(built_in) = built_in.filter(|_| built_in::has_file(agent)) {
        child.remarks.push(merged_remark(definition, built_in));
    }
    add_assumptions(&mut child, supplier, built_in);
    child
}

/// The definition whose model counts. An agent that is reached by its id takes that of the name's files.
fn model_supplier<'a>(
    copilot: &'a CopilotCli,
    definition: &'a Definition,
    name: &str,
) -> Option<&'a Definition> {
    if name == definition.name.raw() {
        return Some(definition);
    }
    let kept = &copilot.rivals().kept;
    let at = model::supplier(name, kept.iter().map(|file| &*file.definition))?;
    Some(&kept[at].definition)
}

fn add_tools_and_servers<'a>(
    config: &Config,
    agent: Agent<'a>,
    built_in: Option<&BuiltIn>,
    child: &mut Child<'a>,
) {
    let definition = agent.definition;
    let conditions = Conditions {
        is_newer_gpt: model::is_newer_gpt(&child.model.model),
        has_language_server: config.servers.has_language_server,
    };
    let mut mcp = McpTools::new(&Options::of(definition).servers, &config.servers);
    child.tools = tools::rows(definition, conditions, &mut mcp);
    if let Some(built_in) = built_in {
        tools::fit_to_built_in(&mut child.tools, built_in, built_in::has_file(agent));
        if built_in.only.is_some() {
            mcp.used.clear();
        }
    }
    for server in &definition.servers {
        let why = "it starts whenever the agent is called, with no trust or approval";
        child
            .servers
            .push((Cow::Borrowed(server), Outcome::Applies.because(why)));
    }
    for name in mcp.used {
        let server = Server::named(name, definition.line_of(Role::Tools));
        let verdict = Outcome::Applies.because("it is one of the configured servers");
        child.servers.push((Cow::Owned(server), verdict));
    }
}

fn hook_verdict(config: &Config, agent: Agent<'_>, hook: &Hook) -> Verdict {
    let is_gated = matches!(
        agent.source.tier,
        Tier::Project | Tier::ParentFolder | Tier::Flag(_)
    );
    if is_gated
        && !agent
            .path
            .is_some_and(|path| config.trust.has_record_for(path))
    {
        return Outcome::Untrusted
            .because("it runs only once `trustedFolders` covers the file's folder");
    }
    if config.disables_hooks() {
        return Outcome::Withheld
            .because("`disableAllHooks` in the project's settings switches it off");
    }
    if is_gated && hook.verdict.outcome == Outcome::Applies {
        return Outcome::Applies.because("it runs without asking once the folder is trusted");
    }
    hook.verdict.clone()
}

fn merged_remark(definition: &Definition, built_in: &BuiltIn) -> Remark {
    let cause = format!(
        "the file is merged into the built-in agent `{}`",
        built_in.name
    );
    RemarkKind::Cut
        .at(definition.line_of(Role::Name), built_in.name, cause)
        .consequence("keeps that agent's instructions, and drops the body and hooks of this file")
        .fix("give both the agent and its file another name")
}

fn add_assumptions(
    child: &mut Child<'_>,
    supplier: Option<&Definition>,
    built_in: Option<&BuiltIn>,
) {
    if child.model.model == ModelChoice::INHERIT {
        child.assume(
            "the parent is not on a newer GPT model, whose tools differ; --parent-model sets it",
        );
    } else if supplier.is_some_and(|definition| !Options::of(definition).further_models.is_empty())
    {
        child.assume("the first model of the list is used; a signed-in session takes the first that is available");
    }
    if built_in.is_some_and(|built_in| built_in.class == BuiltInClass::Unlisted) {
        child.assume("this built-in agent has no tools of its own, since none were observed");
    }
}
