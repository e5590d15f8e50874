//! The model that a child runs on.

use super::data::{BuiltIn, DATA};
use super::overrides::Override;
use super::session::Gemini;
use super::settings::Settings;
use crate::agent::{Call, Definition, ModelChoice, ModelSource, Outcome, Role};
use crate::harness::kit::model::{ModelChooser, Resolution};

/// What muster calls a model that a router picks.
const ROUTED: &str = "auto";
/// Aliases can extend one another, even in a circle.
const MAX_ALIAS_STEPS: usize = 16;

/// The parent's model as it is written, with where that is.
fn of_parent<'a>(gemini: &'a Gemini, call: &'a Call) -> (&'a str, &'static str) {
    if let Some(model) = &call.parent_model {
        (model, "from `--model`")
    } else if let Some(model) = gemini.variables.get("GEMINI_MODEL") {
        (model, "from GEMINI_MODEL")
    } else if let Some(model) = gemini.settings.get(&["model", "name"]).text() {
        (model, "from `model.name`")
    } else {
        (ROUTED, "the default")
    }
}

/// Whether the parent runs on a model of the second generation.
pub(super) fn has_older_parent(gemini: &Gemini, call: &Call) -> bool {
    let (model, _) = of_parent(gemini, call);
    let mut prefixes = DATA.models.older_prefixes.iter();
    prefixes.any(|prefix| model.starts_with(prefix))
}

/// The child's model: that of a scoped override, the agent's override, the file, or the parent.
pub(super) fn choose(gemini: &Gemini, definition: &Definition, call: &Call) -> ModelChoice {
    let settings = &gemini.settings;
    let name = definition.name.raw();
    let own =
        match BuiltIn::of(definition).and_then(|agent| agent.model_under_older_parent.as_deref()) {
            Some(model) if has_older_parent(gemini, call) => Some(model),
            _ => definition.model.as_deref(),
        };
    let scoped = scoped_override(settings, name);
    let overridden = Override::of(settings, name).model();

    let mut chooser = ModelChooser::default();
    for (source, written) in [
        (ModelSource::Settings, scoped),
        (ModelSource::Settings, overridden),
        (ModelSource::File, own),
    ] {
        chooser.offer(source, written, |written, choice| {
            resolve(settings, written, choice)
        });
    }
    let mut choice = if chooser.has_chosen() {
        chooser.or_parent(call, "the child has a model of its own")
    } else {
        inherit(gemini, chooser, call)
    };
    note_override(&mut choice, definition, scoped.or(overridden));
    choice
}

fn inherit(gemini: &Gemini, chooser: ModelChooser, call: &Call) -> ModelChoice {
    let (parent, source) = of_parent(gemini, call);
    let note = match call.parent_model {
        Some(_) => "the child inherits the parent's model".to_owned(),
        None => format!("that is `{parent}`, {source}, unless the session chooses another"),
    };
    let mut choice = chooser.or_parent(call, note);
    if call.parent_model.is_some() {
        choice.model = sent_for(&gemini.settings, parent, &mut choice);
    }
    choice
}

/// Says why the file's own model is not used, where the settings name another.
fn note_override(choice: &mut ModelChoice, definition: &Definition, from_settings: Option<&str>) {
    if let (Some(own), Some(other)) = (&definition.model, from_settings)
        && own != other
    {
        let verdict = Outcome::Withheld.because("an override in the settings names another model");
        choice.fallback = Some((Role::Model, verdict));
    }
}

/// The model of the last entry in `modelConfigs` that matches this agent's name and nothing else.
fn scoped_override<'a>(settings: &'a Settings, name: &str) -> Option<&'a str> {
    let entries = ["overrides", "customOverrides"]
        .into_iter()
        .flat_map(|key| settings.get(&["modelConfigs", key]).items());
    entries.rev().find_map(|entry| {
        let conditions = entry.at(&["match"]);
        let is_for_agent =
            conditions.pairs().len() == 1 && conditions.at(&["overrideScope"]).text() == Some(name);
        entry
            .at(&["modelConfig", "model"])
            .text()
            .filter(|_| is_for_agent)
    })
}

fn resolve(settings: &Settings, written: &str, choice: &mut ModelChoice) -> Resolution {
    if written == ModelChoice::INHERIT {
        return Resolution::Inherit;
    }
    let model = sent_for(settings, written, choice);
    let note = if model == written && model != ROUTED {
        "it is sent as written, and never checked"
    } else {
        ""
    };
    Resolution::Use {
        model,
        note: note.into(),
    }
}

/// The id that is sent for a name. Each alias on the way is added to the trace.
fn sent_for(settings: &Settings, written: &str, choice: &mut ModelChoice) -> String {
    let mut model = written.trim();
    if let Some(target) = custom_alias(settings, model) {
        choice.decided_by(
            ModelSource::Alias,
            target,
            "`modelConfigs.customAliases` says so",
        );
        model = target;
    }
    if DATA.models.routed.contains(&model) {
        choice.router = Some("Gemini CLI picks a model for each prompt".to_owned());
        return ROUTED.to_owned();
    }
    if let Some(target) = DATA.models.aliases.get(model) {
        let note = "it is what the name stands for with an API key; other accounts may differ";
        choice.decided_by(ModelSource::Alias, target, note);
        model = target;
    }
    model.to_owned()
}

fn custom_alias<'a>(settings: &'a Settings, written: &'a str) -> Option<&'a str> {
    let mut alias = written;
    for _ in 0..MAX_ALIAS_STEPS {
        let model = settings.get(&[
            "modelConfigs",
            "customAliases",
            alias,
            "modelConfig",
            "model",
        ]);
        if model.text().is_some() {
            return model.text();
        }
        match settings
            .get(&["modelConfigs", "customAliases", alias, "extends"])
            .text()
        {
            Some(base) => alias = base,
            None => break,
        }
    }
    (alias != written).then_some(alias)
}
