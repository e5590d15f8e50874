//! An instance's model. One that cannot run never refuses a spawn: it falls back.

use super::settings::Model;
use super::{AgentV, TABLE};
use crate::agent::{Call, Child, Definition, Outcome};
use crate::text::{js_trim, listed, nearest};

struct Chooser<'a> {
    harness: &'a AgentV,
    task: Model,
    fallback: Model,
}

pub fn choose(harness: &AgentV, definition: &Definition, call: &Call, child: &mut Child) {
    let settings = &harness.settings;
    let parent = call.parent_model.as_deref();
    let task = parent.map_or(settings.task.clone(), |text| {
        Model::parse(text).unwrap_or_else(|| Model::new(&settings.task.provider, text))
    });
    let chooser = Chooser {
        harness,
        fallback: settings.helper.clone().unwrap_or(task.clone()),
        task,
    };
    let asked = call
        .model
        .as_deref()
        .map(js_trim)
        .filter(|model| !model.is_empty())
        .map(|model| ("call", model))
        .or(definition.model.as_deref().map(|model| ("file", model)));
    let choice = &mut child.model;
    let found = asked.and_then(|(from, value)| match chooser.find(value, from == "call") {
        Ok((model, note)) => {
            choice.decided_by(from, value, note);
            Some(model)
        }
        Err(why) => {
            choice.passed_over(from, value, format!("{why}; the task is told"));
            let verdict = Outcome::Dropped.because(format!(
                "`{value}` cannot run: {why}; uses {}",
                chooser.fallback
            ));
            choice.fallback = (from == "file").then_some(("model", verdict));
            None
        }
    });
    if let Some(written) = definition.model.as_deref().filter(|_| call.model.is_some()) {
        choice.passed_over("file", written, "the call's model replaces it");
    }
    let fallback_note = if settings.helper.is_some() {
        "the helper model in settings"
    } else {
        "the task's model, as no helper model is set"
    };
    match found {
        Some(_) => choice.passed_over("fallback", &chooser.fallback.to_string(), fallback_note),
        None => choice.decided_by("fallback", &chooser.fallback.to_string(), fallback_note),
    }
    let model = found.unwrap_or(chooser.fallback);
    if let Some(guess) = nearest(
        &model.id,
        TABLE.list("families").iter().copied().chain(["inherit"]),
    )
    .filter(|_| call.model.is_none())
    {
        let verdict = Outcome::Dropped.because(format!(
            "`{}` is sent to {} as a model id, unchecked",
            model.id, model.provider
        ));
        choice
            .fallback
            .get_or_insert(("model", verdict.suggesting(Some(guess))));
    }
    (choice.model, choice.provider) = (model.id, Some(model.provider));
    if asked.is_some() {
        let keyed = listed(harness.workspace.flags.texts("has-key"), usize::MAX);
        child
            .assumptions
            .push(format!("providers with a saved key: {keyed}; name them with --has-key").into());
    }
    child.assumptions.extend(
        parent
            .is_none()
            .then(|| format!("the task runs on {}, the default in settings", chooser.task).into()),
    );
}

impl Chooser<'_> {
    fn is_usable(&self, provider: &str) -> bool {
        self.harness.settings.needs_no_key(provider)
            || self
                .harness
                .workspace
                .flags
                .texts("has-key")
                .any(|keyed| keyed == provider)
    }

    fn candidates(&self) -> impl Iterator<Item = &str> {
        let helper = self
            .harness
            .settings
            .helper
            .as_ref()
            .map(|helper| helper.provider.as_str());
        [Some(self.task.provider.as_str()), helper, Some("anthropic")]
            .into_iter()
            .flatten()
            .filter(|provider| self.is_usable(provider))
    }

    fn find(&self, value: &str, in_call: bool) -> Result<(Model, &'static str), String> {
        let settings = &self.harness.settings;
        let listed_by =
            |provider: &str| TABLE.lookup("models", provider.split(':').next().unwrap_or(provider));
        let word = value.to_lowercase();
        if in_call && word == "fast" {
            let utility = settings
                .utility
                .clone()
                .filter(|model| self.is_usable(&model.provider));
            return utility
                .map(|model| (model, "the utility model"))
                .ok_or_else(|| "no usable utility model is set".to_owned());
        }
        if word == "inherit" {
            return Ok((self.task.clone(), "the task's model"));
        }
        if TABLE.list("families").contains(&word.as_str()) {
            let in_family = |provider: &str| {
                let mut in_use = [Some(&self.task), settings.helper.as_ref()]
                    .into_iter()
                    .flatten();
                let current = in_use.find(|model| {
                    model.provider == provider && model.id.to_lowercase().contains(&word)
                });
                current.cloned().or_else(|| {
                    Some(Model::new(
                        provider,
                        listed_by(provider).iter().find(|id| id.contains(&word))?,
                    ))
                })
            };
            let found = self
                .candidates()
                .find_map(in_family)
                .map(|model| (model, "the first of that family on a usable provider"));
            return found.ok_or_else(|| "no provider with a key offers that family".to_owned());
        }
        if let Some(model) = Model::parse(value) {
            return if self.is_usable(&model.provider) {
                Ok((model, ""))
            } else {
                Err(format!("no key for {}", model.provider))
            };
        }
        match self
            .candidates()
            .find(|provider| listed_by(provider).contains(&value))
        {
            Some(provider) => Ok((
                Model::new(provider, value),
                "the first usable provider that lists it",
            )),
            None if self.is_usable(&self.fallback.provider) => Ok((
                Model::new(&self.fallback.provider, value),
                "listed nowhere; sent unchecked to the fallback's provider",
            )),
            None => Err("no usable provider lists it".to_owned()),
        }
    }
}
