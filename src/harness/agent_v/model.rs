//! An instance's model. One that cannot run never makes Agent V refuse the call: it falls back.

use super::data::DATA;
use super::providers::{Model, listed_models};
use super::settings::Settings;
use crate::agent::{Call, Child, Definition, ModelChoice, ModelSource, Outcome, Role, Verdict};
use crate::harness::kit::model::{ModelChooser, Resolution};
use crate::text::{joined, js_trim, nearest};

const INHERIT: &str = "inherit";

/// Fills in the child's model, and what that choice takes for granted.
pub(super) fn choose(
    definition: &Definition,
    call: &Call,
    settings: &Settings,
    child: &mut Child<'_>,
) {
    let task = task_model(call, settings);
    let finder = Finder {
        settings,
        task: &task,
        fallback: settings.helper_model.as_ref().unwrap_or(&task),
    };
    let in_call = call.model.as_deref().map(js_trim);
    let in_call = in_call.filter(|name| !name.is_empty());
    let in_file = definition.model.as_deref();

    let mut chooser = ModelChooser::default();
    chooser.offer(ModelSource::Call, in_call, |name, choice| {
        finder.resolve(ModelSource::Call, name, choice)
    });
    chooser.offer(ModelSource::File, in_file, |name, choice| {
        finder.resolve(ModelSource::File, name, choice)
    });
    child.model = finder.or_fallback(chooser);
    if in_call.is_none()
        && child.model.fallback.is_none()
        && let Some(verdict) = misspelt_keyword(&child.model)
    {
        child.model.fallback = Some((Role::Model, verdict));
    }

    if in_call.is_some() || in_file.is_some() {
        child.assume(saved_keys_assumption(&settings.providers.with_saved_key));
    }
    if call.parent_model.is_none() {
        child.assume(format!(
            "the parent runs on {task}, the default in settings"
        ));
    }
}

/// The parent's model. A `--parent-model` with no provider is on the default one.
fn task_model(call: &Call, settings: &Settings) -> Model {
    let Some(name) = &call.parent_model else {
        return settings.default_model.clone();
    };
    Model::parse(name).unwrap_or_else(|| Model::new(&settings.default_model.provider, name))
}

fn saved_keys_assumption(providers: &[String]) -> String {
    if providers.is_empty() {
        return "no provider has a saved key; name any that has with --has-key".to_owned();
    }
    format!(
        "only these providers have a saved key: {}; name others with --has-key",
        joined(providers)
    )
}

/// The verdict on an id such as `sonet`, which Agent V sends to the provider as it stands.
fn misspelt_keyword(choice: &ModelChoice) -> Option<Verdict> {
    let keywords = DATA.model_families.iter().copied().chain([INHERIT]);
    let guess = nearest(&choice.model, keywords)?;
    let why = format!(
        "Agent V sends `{}` to {} as a model id, without checking it",
        choice.model,
        choice.provider.as_deref()?
    );
    Some(Outcome::Dropped.because(why).suggesting(Some(guess)))
}

/// What Agent V finds for one name.
enum Lookup {
    /// This model, with a note on how it was found.
    Found(Model, &'static str),
    /// Nothing that can run, for this reason.
    Unusable(String),
}

/// Finds the model that a name stands for.
struct Finder<'a> {
    settings: &'a Settings,
    task: &'a Model,
    /// The model of an instance that names none, or none that can run.
    fallback: &'a Model,
}

impl Finder<'_> {
    /// Looks up the name from one source. If it cannot run, Agent V tries no other source.
    fn resolve(&self, source: ModelSource, name: &str, choice: &mut ModelChoice) -> Resolution {
        match self.look_up(source, name) {
            Lookup::Found(model, note) => {
                choice.provider = Some(model.provider);
                Resolution::Use {
                    model: model.id,
                    note: note.into(),
                }
            }
            Lookup::Unusable(why) => {
                if source == ModelSource::File {
                    let verdict = Outcome::Dropped.because(format!(
                        "`{name}` cannot run because {why}, so the child uses {}",
                        self.fallback
                    ));
                    choice.fallback = Some((Role::Model, verdict));
                }
                Resolution::GiveUp(format!("{why}, and Agent V tells the parent so").into())
            }
        }
    }

    /// Ends the choice with the fallback, which is used if no name gave a model.
    fn or_fallback(&self, chooser: ModelChooser) -> ModelChoice {
        let note = match self.settings.helper_model {
            Some(_) => "the helper model in settings",
            None => "the parent's model, as settings name no helper model",
        };
        let uses_fallback = !chooser.has_chosen();
        let mut choice =
            chooser.or_default(ModelSource::Fallback, &self.fallback.to_string(), note);
        // The trace shows `provider:id`, but the result keeps the two apart.
        if uses_fallback {
            choice.model = self.fallback.id.clone();
            choice.provider = Some(self.fallback.provider.clone());
        }
        choice
    }

    /// Tries each form that a name can have. The first that matches decides.
    fn look_up(&self, source: ModelSource, name: &str) -> Lookup {
        let keyword = name.to_lowercase();
        // In a file, `fast` is an id like any other.
        if keyword == "fast" && source == ModelSource::Call {
            return self.utility_model();
        }
        if keyword == INHERIT {
            return Lookup::Found(self.task.clone(), "it asks for the parent's model");
        }
        if DATA.model_families.contains(&keyword.as_str()) {
            return self.first_of_family(&keyword);
        }
        match Model::parse(name) {
            Some(model) if self.is_usable(&model.provider) => Lookup::Found(model, ""),
            Some(model) => Lookup::Unusable(format!("{} has no saved key", model.provider)),
            None => self.bare_id(name),
        }
    }

    fn utility_model(&self) -> Lookup {
        match &self.settings.utility_model {
            Some(model) if self.is_usable(&model.provider) => {
                Lookup::Found(model.clone(), "it asks for the utility model in settings")
            }
            _ => Lookup::Unusable("settings name no usable utility model".to_owned()),
        }
    }

    /// Finds a model for a word such as `sonnet`.
    ///
    /// With the task on `ollama` and a key for `anthropic`, `ollama` is tried first and has no such id.
    /// The result is then the first id in `anthropic`'s list that contains the word.
    fn first_of_family(&self, family: &str) -> Lookup {
        for provider in self.candidate_providers() {
            if let Some(model) = self.family_member_on(provider, family) {
                return Lookup::Found(model, "the first usable provider with that family runs it");
            }
        }
        Lookup::Unusable("no provider with a key offers that family".to_owned())
    }

    /// A model that is already in use goes before the provider's list.
    fn family_member_on(&self, provider: &str, family: &str) -> Option<Model> {
        for model in self.models_in_use() {
            if model.provider == provider && model.id.to_lowercase().contains(family) {
                return Some(model.clone());
            }
        }
        let mut listed = listed_models(provider).iter();
        let id = listed.find(|id| id.contains(family))?;
        Some(Model::new(provider, id))
    }

    /// Finds a provider for an id that names none.
    fn bare_id(&self, id: &str) -> Lookup {
        for provider in self.candidate_providers() {
            if listed_models(provider).contains(&id) {
                let note = "the first usable provider that lists it runs it";
                return Lookup::Found(Model::new(provider, id), note);
            }
        }
        if self.is_usable(&self.fallback.provider) {
            let note =
                "no usable provider lists it, so it goes unchecked to the fallback's provider";
            return Lookup::Found(Model::new(&self.fallback.provider, id), note);
        }
        Lookup::Unusable("no usable provider lists it".to_owned())
    }

    /// The only providers that Agent V searches, in order. A key for any other makes no difference.
    fn candidate_providers(&self) -> Vec<&str> {
        let mut providers = Vec::new();
        for model in self.models_in_use() {
            providers.push(model.provider.as_str());
        }
        providers.push("anthropic");
        providers.retain(|provider| self.is_usable(provider));
        providers
    }

    /// The task's model, and then the helper model if one is set.
    fn models_in_use(&self) -> impl Iterator<Item = &Model> {
        std::iter::once(self.task).chain(&self.settings.helper_model)
    }

    fn is_usable(&self, provider: &str) -> bool {
        self.settings.providers.is_usable(provider)
    }
}
