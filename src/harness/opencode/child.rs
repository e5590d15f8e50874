//! What a call to the `task` tool gives.

use super::config::Config;
use super::extras::OwnFields;
use super::parent::Parent;
use super::rules::Action;
use super::tools::Toolbox;
use super::visibility::Mode;
use super::{servers, surprises};
use crate::agent::{
    Call, Child, Definition, ModelChoice, ModelSource, Outcome, Refusal, RemarkKind, Role,
};
use crate::harness::kit::model::{ModelChooser, Resolution};
use crate::text::Untrusted;

/// The child of `definition`. `parent` is `None` where OpenCode has no agents at all.
pub(super) fn resolve<'a>(
    config: &Config,
    parent: Option<&Result<Parent, Refusal>>,
    definition: &'a Definition,
    call: &Call,
) -> Child<'a> {
    let model = model(definition, call);
    let rules = config.rules_of(definition);
    let toolbox = Toolbox {
        config,
        definition,
        rules: &rules,
        model: &model.model,
    };
    let mut child = Child {
        works_in: "the workspace",
        tools: toolbox.rows(),
        max_turns: definition.max_turns,
        remarks: surprises::remarks(config, definition, &rules),
        model,
        ..Child::default()
    };
    servers::attach(config, &rules, &mut child);

    let by_model = refuse_model(config, definition, &mut child.model);
    let by_parent = match parent {
        Some(Ok(parent)) => ask_parent(config, parent, definition, &mut child),
        Some(Err(refusal)) => Some(refusal.clone()),
        None => None,
    };
    child.refusal = refuse_call(config, call).or(by_parent).or(by_model);
    add_notes(definition, &mut child);
    add_assumptions(config, definition, call, &mut child);
    child
}

fn model(definition: &Definition, call: &Call) -> ModelChoice {
    let mut chooser = ModelChooser::default();
    chooser.offer(ModelSource::Call, call.model.as_deref(), |_, _| {
        Resolution::Skip("OpenCode ignores a model in the call".into())
    });
    let named = definition.model.as_deref().filter(|name| !name.is_empty());
    chooser.offer(ModelSource::File, named, |name, _| {
        Resolution::as_written(name)
    });
    chooser.or_parent(call, "a child that names no model inherits the parent's")
}

/// The refusal for a model that cannot exist, which is also noted in `choice`.
fn refuse_model(
    config: &Config,
    definition: &Definition,
    choice: &mut ModelChoice,
) -> Option<Refusal> {
    let name = definition
        .model
        .as_deref()
        .filter(|name| !name.is_empty())?;
    let (why, remedy) = match name.split_once('/') {
        Some((provider, _)) if is_switched_off(config, provider) => (
            "the settings switch its provider off, so every call is refused",
            "name a model of another provider, or switch this one on",
        ),
        Some((provider, model)) if !provider.is_empty() && !model.is_empty() => return None,
        _ => (
            "a model is written as provider/model and has no aliases, so every call is refused",
            "write provider/model, or remove `model` to use the parent's",
        ),
    };
    choice.fallback = Some((Role::Model, Outcome::Dropped.because(why)));
    let reason = format!("there is no model `{}`: {why}", Untrusted::prose(name));
    Some(Refusal::new(reason, remedy))
}

fn is_switched_off(config: &Config, provider: &str) -> bool {
    let enabled = config.layers.get(&["enabled_providers"]);
    let mut disabled = config.layers.get(&["disabled_providers"]).texts();
    disabled.any(|name| name == provider)
        || (enabled.is_list() && enabled.texts().all(|name| name != provider))
}

fn refuse_call(config: &Config, call: &Call) -> Option<Refusal> {
    let is_pasted = !call.arguments.is_empty();
    let has_description = call
        .arguments
        .get("description")
        .is_some_and(|text| text.is_string());
    if is_pasted && (!has_description || call.prompt.is_none()) {
        return Some(Refusal::new(
            "the call lacks an argument that the tool `task` requires",
            "give it `description`, `prompt` and `subagent_type`",
        ));
    }
    if call.background == Some(true) && !config.has_background_calls {
        return Some(Refusal::new(
            "calls in the background are an experiment that is switched off",
            "leave `background` out, or set OPENCODE_EXPERIMENTAL_BACKGROUND_SUBAGENTS=1",
        ));
    }
    (config.subagent_depth() < 1.0).then(|| {
        Refusal::new(
            "the setting `subagent_depth` is 0, which allows no children",
            "raise it, or remove it",
        )
    })
}

fn ask_parent(
    config: &Config,
    parent: &Parent,
    definition: &Definition,
    child: &mut Child<'_>,
) -> Option<Refusal> {
    match parent.action_for(config, definition.name.raw()) {
        Action::Allow => None,
        Action::Ask => {
            child.assume("you approve the call, which the main agent's `task` rules ask about");
            None
        }
        Action::Deny => Some(Refusal::new(
            format!(
                "the `task` rules of the main agent `{}` deny a call to `{}`",
                parent.name(),
                definition.name
            ),
            "allow this name under `permission.task` of the main agent, after the denial",
        )),
    }
}

fn add_notes(definition: &Definition, child: &mut Child<'_>) {
    let own = OwnFields::of(definition);
    if own.visibility.mode == Some(Mode::Primary) {
        let remark = RemarkKind::Note
            .at(1, "", "this is a main agent")
            .consequence("does not offer it to the parent, but still starts it as a child if a call names it");
        child.remarks.push(remark);
    }
    if definition.max_turns.is_some() {
        let remark = RemarkKind::Note
            .at(
                definition.line_of(Role::MaxTurns),
                "",
                "the agent has a limit on its steps",
            )
            .consequence(
                "then tells the child to finish, but leaves it its tools and still runs its calls",
            );
        child.remarks.push(remark);
    }
    if own.is_computed {
        for tool in &mut child.tools {
            if tool.verdict.takes_effect() {
                tool.verdict =
                    Outcome::Unverified.because("the JavaScript frontmatter may deny it");
            }
        }
        child
            .assume("the frontmatter, which is JavaScript that muster does not run, sets no field");
    }
}

fn add_assumptions(config: &Config, definition: &Definition, call: &Call, child: &mut Child<'_>) {
    let names_model = definition
        .model
        .as_ref()
        .is_some_and(|name| !name.is_empty());
    if names_model {
        child.assume("the model exists, and you are signed in to its provider; otherwise the call is refused");
    } else if call.parent_model.is_none() {
        child.assume(
            "the parent's model is no recent GPT model and not from OpenCode's own provider, which get other tools; --parent-model says which it is",
        );
    }
    if config.has_plugins {
        child.assume("no plugin changes the agent or adds a tool, though any of them can");
    }
}
