//! Chooses the child's model, and checks the reasoning effort against it.

use super::config::Config;
use super::data::{DATA, ModelClass, ModelGroup};
use super::extras::Extras;
use crate::agent::{Call, Child, Definition, ModelSource, Outcome, Refusal, RemarkKind, Role};
use crate::harness::kit::model::{ModelChooser, Resolution};
use crate::text::joined;

const DEFAULT_MODEL: [&str; 2] = ["agents", "default_subagent_model"];
const DEFAULT_EFFORT: [&str; 2] = ["agents", "default_subagent_reasoning_effort"];

/// The models that have a say in one call.
pub(super) struct Models<'a> {
    pub parent: &'a str,
    /// The call's model, or else the configured default for children.
    requested: Option<&'a str>,
    pub child: &'a str,
}

impl<'a> Models<'a> {
    pub(super) fn of(config: &'a Config, definition: &'a Definition, call: &'a Call) -> Self {
        let parent = of_parent(config, call);
        let requested = call.model.as_deref().or(config.get(&DEFAULT_MODEL).text());
        Self {
            parent,
            requested,
            child: definition.model.as_deref().or(requested).unwrap_or(parent),
        }
    }
}

/// The id of the parent's model.
pub(super) fn of_parent<'a>(config: &'a Config, call: &'a Call) -> &'a str {
    known_parent(config, call).unwrap_or(&DATA.default_model)
}

fn known_parent<'a>(config: &'a Config, call: &'a Call) -> Option<&'a str> {
    call.parent_model
        .as_deref()
        .or(config.get(&["model"]).text())
}

/// The class that decides a model's tools.
pub(super) fn class_of(model: &str) -> ModelClass {
    group_of(model).map_or(ModelClass::Unlisted, |group| group.class)
}

/// The group of the catalogue id that `model` starts with: `azure/gpt-5.5-mini` counts as `gpt-5.5`.
fn group_of(model: &str) -> Option<&'static ModelGroup> {
    let bare = match model.split_once('/') {
        Some((_, rest)) if !rest.contains('/') => rest,
        _ => model,
    };
    let mut groups = DATA.models.iter();
    groups.find(|group| group.ids.iter().any(|id| bare.starts_with(id)))
}

/// Gives `child` its model, and its refusal if the model or the effort causes one.
pub(super) fn choose(
    config: &Config,
    definition: &Definition,
    call: &Call,
    models: &Models<'_>,
    child: &mut Child<'_>,
) {
    let mut chooser = ModelChooser::default();
    for (source, name) in [
        (ModelSource::File, definition.model.as_deref()),
        (ModelSource::Call, call.model.as_deref()),
        (ModelSource::Settings, config.get(&DEFAULT_MODEL).text()),
    ] {
        chooser.offer(source, name, |name, _| Resolution::as_written(name));
    }
    let note = "a child that names no model inherits the parent's";
    child.model = match known_parent(config, call) {
        Some(parent) => chooser.or_default(ModelSource::Parent, parent, note),
        None => {
            child.assume(format!(
                "the parent runs on {}, Codex's default; --parent-model changes that",
                models.parent
            ));
            chooser.or_parent(call, note)
        }
    };

    if !config.get(&["model_catalog_json"]).is_null() {
        child.assume("the catalogue in `model_catalog_json` accepts this call, and gives the same tools as Codex's own");
        return;
    }
    let file_refusal = refusal_of_file(config, definition, call, models);
    if let Some(Refusal { reason, remedy }) = &file_refusal {
        let verdict = Outcome::Fails.because(format!("{reason}; {remedy}"));
        child.model.fallback = Some((Role::Model, verdict));
    } else if let Some(model) = &definition.model {
        note_unlisted(definition, model, child);
    }
    child.refusal = refusal_of_request(config, call, models).or(file_refusal);
}

fn note_unlisted(definition: &Definition, model: &str, child: &mut Child<'_>) {
    if DATA.foreign_model_words.contains(&model) {
        let why = format!(
            "`{model}` is no alias, and is sent as a model's id; leave `model` out to inherit the parent's"
        );
        child.model.fallback = Some((Role::Model, Outcome::Fails.because(why)));
    } else if group_of(model).is_none() {
        let cause = "this model is not in Codex's catalogue";
        let remark = RemarkKind::Note
            .at(definition.line_of(Role::Model), "model", cause)
            .consequence("sends the id as it is written, and gives the child neither apply_patch nor delegation");
        child.remarks.push(remark);
    }
}

fn requested_effort<'a>(config: &'a Config, call: &'a Call) -> Option<&'a str> {
    call.text("reasoning_effort")
        .or(config.get(&DEFAULT_EFFORT).text())
}

/// Codex checks what the call and the defaults ask for before it opens the file that would overrule them.
fn refusal_of_request(config: &Config, call: &Call, models: &Models<'_>) -> Option<Refusal> {
    let ids = DATA.models.iter().flat_map(|group| &group.ids);
    if let Some(model) = models.requested
        && !ids.clone().any(|id| *id == model)
    {
        let asker = match call.model {
            Some(_) => "the call",
            None => "`agents.default_subagent_model`",
        };
        return Some(Refusal::new(
            format!(
                "Codex refuses the call because {asker} asks for `{model}`, which is not in its catalogue"
            ),
            format!("name one of {}", joined(ids)),
        ));
    }
    unsupported_effort(
        models.requested.unwrap_or(models.parent),
        requested_effort(config, call)?,
    )
}

fn refusal_of_file(
    config: &Config,
    definition: &Definition,
    call: &Call,
    models: &Models<'_>,
) -> Option<Refusal> {
    if definition.model.as_deref() == Some("") {
        return Some(Refusal::new(
            "the call is refused because the agent's `model` is empty",
            "remove the key to inherit the parent's model",
        ));
    }
    // A requested model starts with its own default effort, which every model has.
    let inherited = match models.requested {
        Some(_) => None,
        None => config.get(&["model_reasoning_effort"]).text(),
    };
    let before = requested_effort(config, call).or(inherited);
    let effort = Extras::of(definition).effort.as_deref().or(before)?;
    let is_unchanged =
        Some(effort) == before && models.child == models.requested.unwrap_or(models.parent);
    if is_unchanged {
        return None;
    }
    unsupported_effort(models.child, effort)
}

fn unsupported_effort(model: &str, effort: &str) -> Option<Refusal> {
    let efforts = &group_of(model)?.efforts;
    (!efforts.contains(&effort)).then(|| {
        Refusal::new(
            format!("the call is refused because {model} has no reasoning effort `{effort}`"),
            format!("ask for one of {}", joined(efforts)),
        )
    })
}
