//! The child's model.

use super::{provider, router};
use crate::agent::{Call, Child, Definition, ModelChoice, ModelSource, Outcome, Role};
use crate::harness::kit::model::{ModelChooser, Resolution};
use crate::harness::mecatl::config::{AliasTarget, Config};
use crate::harness::mecatl::flags;
use crate::harness::mecatl::setup::Mecatl;
use crate::text::{Message, nearest};

/// Stands for a model whose id muster cannot know.
const UNKNOWN: &str = "unknown";

/// Sets the child's model and provider.
///
/// The first of these that gives a model wins: the call, the definition, the user's default for
/// subagents, the default of a provider that the definition switches to, and the parent.
pub(super) fn choose(mecatl: &Mecatl, definition: &Definition, call: &Call, child: &mut Child<'_>) {
    let config = &mecatl.config;
    let mut chooser = ModelChooser::default();
    let new_provider = provider::switch(mecatl, definition, &mut chooser.choice, child);
    if call.model.is_some() {
        child.assume("Mecatl is recent enough to resolve an alias in the call's model");
    }

    chooser.offer(ModelSource::Call, call.model.as_deref(), |name, choice| {
        // The call's model is passed on even if it looks like no id.
        resolve_alias(config, name, choice).unwrap_or_else(|| Resolution::as_written(name))
    });
    chooser.offer(
        ModelSource::File,
        definition.model.as_deref(),
        |name, choice| resolve_written(config, name, new_provider, choice),
    );
    chooser.offer(
        ModelSource::Settings,
        subagent_default(mecatl),
        |name, choice| resolve_subagent_default(config, definition, name, new_provider, choice),
    );
    if let Some(provider) = new_provider
        && !chooser.has_chosen()
    {
        let default = provider::default_model(config, provider).unwrap_or(UNKNOWN);
        chooser.offer(ModelSource::Fallback, Some(default), |name, _| {
            Resolution::Use {
                model: name.to_owned(),
                note: format!("it is the default model of {provider}").into(),
            }
        });
    }

    let note = match config.settings.at(&["models", "default"]).text() {
        Some(id) if !chooser.has_chosen() => {
            format!("the settings make that {id} by default").into()
        }
        _ => Message::default(),
    };
    child.model = chooser.or_parent(call, note);
    child.model.provider = Some(new_provider.unwrap_or(ModelChoice::INHERIT).to_owned());
    child.model.router = router::describe(mecatl, definition, call, new_provider);
}

fn subagent_default(mecatl: &Mecatl) -> Option<&str> {
    let in_settings = mecatl.config.settings.at(&["models", "subagent"]).text();
    flags::SUBAGENT_MODEL
        .text(&mecatl.workspace)
        .or(in_settings)
}

/// What the definition's `model` gives. A name that gives nothing is recorded as a fallback.
fn resolve_written(
    config: &Config,
    name: &str,
    new_provider: Option<&str>,
    choice: &mut ModelChoice,
) -> Resolution {
    if let Some(resolution) = resolve_alias_or_id(config, name, choice) {
        return resolution;
    }
    // `inherit` does not pin the parent's model: the default for subagents still comes first.
    if name == ModelChoice::INHERIT {
        return Resolution::Skip("it names no model".into());
    }

    // A provider that is not available has been recorded already, and is the first thing to correct.
    if choice.fallback.is_none() {
        let instead = match new_provider {
            Some(_) => "the provider's default",
            None => "the parent's model",
        };
        let aliases = config.aliases.iter().map(|alias| alias.name.as_str());
        let verdict = Outcome::Dropped
            .because(format!(
                "`{name}` is neither a bound alias nor a model id, so the child uses {instead}"
            ))
            .suggesting(nearest(name, aliases).map(str::to_owned));
        choice.fallback = Some((Role::Model, verdict));
    }
    Resolution::Skip("it is neither a bound alias nor a model id".into())
}

fn resolve_subagent_default(
    config: &Config,
    definition: &Definition,
    name: &str,
    new_provider: Option<&str>,
    choice: &mut ModelChoice,
) -> Resolution {
    if new_provider.is_some() {
        return Resolution::Skip(
            "the default for subagents is not used with another provider".into(),
        );
    }
    if !matches!(
        definition.model.as_deref(),
        None | Some(ModelChoice::INHERIT)
    ) {
        return Resolution::Skip(
            "the default for subagents is not used when the definition names a model".into(),
        );
    }
    match resolve_alias_or_id(config, name, choice) {
        Some(Resolution::Use { model, .. }) => Resolution::Use {
            model,
            note: "it is the default for subagents".into(),
        },
        _ => Resolution::Skip(
            "the default for subagents is neither a bound alias nor a model id".into(),
        ),
    }
}

/// Mecatl takes a name for a model id if it has a separator, so `gpt-5` is one and `o3` is not.
fn resolve_alias_or_id(
    config: &Config,
    name: &str,
    choice: &mut ModelChoice,
) -> Option<Resolution> {
    if let Some(resolution) = resolve_alias(config, name, choice) {
        return Some(resolution);
    }
    let is_id = name.contains(['-', '.', '/', ':', ' ']);
    is_id.then(|| Resolution::as_written(name))
}

/// The model that a bound alias stands for, which is added to the trace.
fn resolve_alias(config: &Config, name: &str, choice: &mut ModelChoice) -> Option<Resolution> {
    let (model, note) = match config.alias(name)? {
        AliasTarget::Model(model) => (model.as_str(), ""),
        AliasTarget::WithProvider => (
            UNKNOWN,
            "it also names a provider, and what Mecatl then does is not known",
        ),
        AliasTarget::Malformed => (UNKNOWN, "the settings give it no model id"),
    };
    choice.decided_by(ModelSource::Alias, &format!("{name} = {model}"), note);
    Some(Resolution::as_written(model))
}
