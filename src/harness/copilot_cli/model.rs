//! The model that a child runs on. It is looked up by name, apart from the rest of the agent.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::config::Config;
use super::data::DATA;
use super::options::{Options, is_callable};
use crate::agent::{Agent, Call, Definition, Effect, Key, ModelChoice, ModelSource, Role};
use crate::harness::kit::model::{ModelChooser, Resolution};
use crate::text::Message;

/// The index of the definition whose model a call to `name` gets: the first that requires one, or else
/// the first that has one.
pub(super) fn supplier<'a>(
    name: &str,
    definitions: impl Iterator<Item = &'a Definition>,
) -> Option<usize> {
    let mut first = None;
    for (at, definition) in definitions.enumerate() {
        if definition.name.raw() != name || definition.model.is_none() || !is_callable(definition) {
            continue;
        }
        if Options::of(definition).is_model_required {
            return Some(at);
        }
        first = first.or(Some(at));
    }
    first
}

/// The strongest of `rivals` with the model of a weaker one, if that supplies it.
///
/// The files in `dropped` have lost their id, and supply nothing.
pub(super) fn with_lent_model(
    rivals: &[Agent<'_>],
    dropped: &HashSet<Arc<Path>>,
) -> Option<Definition> {
    let strongest = rivals.first()?;
    let mut kept = rivals.to_vec();
    kept.retain(|rival| rival.path.is_none_or(|path| !dropped.contains(path)));
    let at = supplier(strongest.name(), kept.iter().map(|rival| rival.definition))?;
    let lender = kept[at];
    if lender.path == strongest.path {
        return None;
    }

    let lent = Options::of(lender.definition);
    let mut merged = strongest.definition.clone();
    merged.model = lender.definition.model.clone();
    merged.extras = Some(Arc::new(Options {
        is_model_required: lent.is_model_required,
        further_models: lent.further_models.clone(),
        ..Options::of(strongest.definition).clone()
    }));
    let why = "another file of this name requires its own model";
    merged.mark(Role::Model, Effect::Ignored(why.into()));
    merged.keys.push(Key {
        lent_by: lender.path.map(Arc::from),
        ..lender.definition.key(Role::Model)?.clone()
    });
    Some(merged)
}

/// The model of a call to `name`. `supplier` is the definition that names a model for it.
pub(super) fn choose(
    config: &Config,
    name: &str,
    supplier: Option<&Definition>,
    call: &Call,
) -> ModelChoice {
    let written = supplier.and_then(|definition| definition.model.as_deref());
    let is_required = supplier.is_some_and(|definition| Options::of(definition).is_model_required);
    let lender = supplier.and_then(|definition| definition.key(Role::Model)?.lent_by.as_deref());
    let note: Message = match lender {
        Some(path) => {
            let path = config.workspace.short(path);
            format!("it comes from {path}, which has the same name").into()
        }
        None if is_required => "`model-policy: required` puts it first".into(),
        None => "it is sent as written".into(),
    };
    let mut chooser = ModelChooser::default();
    if is_required {
        chooser.offer(ModelSource::File, written, |model, _| {
            of_file(model, note.clone())
        });
    }
    chooser.offer(ModelSource::Call, call.model.as_deref(), |model, _| {
        Resolution::as_written(model)
    });
    chooser.offer(
        ModelSource::Settings,
        config.model_for(name),
        |model, _| match model {
            "inherit" => Resolution::Inherit,
            _ => Resolution::as_written(model),
        },
    );
    if !is_required {
        chooser.offer(ModelSource::File, written, |model, _| of_file(model, note));
    }
    chooser.or_parent(call, "a child that names no model inherits the parent's")
}

fn of_file(model: &str, note: Message) -> Resolution {
    if matches!(model, "inherit" | "auto") || model.trim().is_empty() {
        return Resolution::Inherit;
    }
    Resolution::Use {
        model: model.to_owned(),
        note,
    }
}

/// Whether a model gets `apply_patch` and `rg` in place of the usual tools.
pub(super) fn is_newer_gpt(model: &str) -> bool {
    model.starts_with("gpt-") && !DATA.older_gpt_models.contains(&model)
}
