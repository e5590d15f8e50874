//! The child's model and provider, and whether the router has a say.

use super::call::Delegation;
use super::{Mecatl, TABLE};
use crate::agent::{Call, Child, Definition, ModelChoice, Outcome};
use crate::format::Node;
use crate::text::{listed, nearest};

const UNKNOWN: &str = "unknown";

pub fn choose(mecatl: &Mecatl, definition: &Definition, call: &Call, child: &mut Child) {
    let (flags, settings) = (&mecatl.workspace.flags, &mecatl.config.settings);
    let switched = switch_provider(mecatl, definition, child);
    let choice = &mut child.model;
    let mut decided: Option<String> = None;
    if let Some(model) = &call.model {
        decided = Some(alias(mecatl, model, choice).unwrap_or_else(|| model.clone()));
        choice.decided_by("call", model, "");
        child
            .assumptions
            .push("a recent Mecatl, which resolves aliases in a per-call model".into());
    }
    let written = definition.model.as_deref();
    if let Some(model) = written {
        match decided.is_none().then(|| resolve(mecatl, model, choice)) {
            None => choice.passed_over("file", model, "the call's model comes first"),
            Some(Some(id)) => {
                choice.decided_by("file", model, "");
                decided = Some(id);
            }
            Some(None) if model == ModelChoice::INHERIT => {
                choice.passed_over("file", model, "names no model")
            }
            Some(None) => {
                let why = format!("`{model}` is no alias here and not a model id");
                choice.passed_over("file", model, "no such alias, and not a model id");
                let guess = nearest(
                    model,
                    mecatl.config.aliases.iter().map(|(name, _)| name.as_str()),
                )
                .map(str::to_owned);
                let instead = if switched.is_some() {
                    "the provider's default"
                } else {
                    "the parent's model"
                };
                choice.fallback.get_or_insert((
                    "model",
                    Outcome::Dropped
                        .because(format!("{why}; uses {instead}"))
                        .suggesting(guess),
                ));
            }
        }
    }
    if let Some(default) = flags
        .text("subagent-model")
        .or(settings.at(&["models", "subagent"]).text())
    {
        let applies = decided.is_none()
            && switched.is_none()
            && written.is_none_or(|model| model == ModelChoice::INHERIT);
        match applies.then(|| resolve(mecatl, default, choice)).flatten() {
            Some(id) => {
                choice.decided_by("settings", default, "the subagent default");
                decided = Some(id);
            }
            None => choice.passed_over("settings", default, "the subagent default"),
        }
    }
    if let Some(provider) = switched.filter(|_| decided.is_none()) {
        let custom = settings
            .at(&["providers", provider, "default_model"])
            .text();
        let model = TABLE
            .lookup("default_models", provider)
            .first()
            .copied()
            .or(custom)
            .unwrap_or(UNKNOWN);
        choice.decided_by("fallback", model, format!("the default of {provider}"));
        decided = Some(model.to_owned());
    }
    let parent = call.parent_model.as_deref().unwrap_or(ModelChoice::INHERIT);
    match decided {
        Some(_) => choice.passed_over("parent", parent, ""),
        None => choice.decided_by(
            "parent",
            parent,
            settings
                .at(&["models", "default"])
                .text()
                .map(|id| format!("settings default to {id}"))
                .unwrap_or_default(),
        ),
    }
    choice.model = decided.unwrap_or_else(|| parent.to_owned());
    choice.provider = Some(switched.unwrap_or(ModelChoice::INHERIT).to_owned());
    choice.router = router(mecatl, definition, call, switched.is_some());
}

fn alias(mecatl: &Mecatl, name: &str, choice: &mut ModelChoice) -> Option<String> {
    let (_, target) = mecatl
        .config
        .aliases
        .iter()
        .find(|(alias, _)| alias == name)?;
    let model = target.scalar().unwrap_or_else(|| UNKNOWN.to_owned());
    let note = if target.is_map() {
        "it carries a provider, and how that acts here is not known"
    } else {
        ""
    };
    choice.decided_by("alias", &format!("{name} = {model}"), note);
    Some(model)
}

fn resolve(mecatl: &Mecatl, selector: &str, choice: &mut ModelChoice) -> Option<String> {
    alias(mecatl, selector, choice).or_else(|| {
        selector
            .contains(['-', '.', '/', ':', ' '])
            .then(|| selector.to_owned())
    })
}

/// The definition's provider, if it is available and not the parent's.
fn switch_provider<'a>(
    mecatl: &Mecatl,
    definition: &'a Definition,
    child: &mut Child,
) -> Option<&'a str> {
    let (workspace, settings) = (&mecatl.workspace, &mecatl.config.settings);
    let provider = definition.provider.as_deref()?;
    let parent = workspace
        .flags
        .text("default-provider")
        .or(settings.at(&["models", "default_provider"]).text());
    if parent == Some(provider) {
        return None;
    }
    let available = TABLE
        .lookup("provider_variables", provider)
        .iter()
        .any(|name| workspace.environment.text(name).is_some())
        || workspace
            .flags
            .texts("has-key")
            .any(|keyed| keyed == provider || provider.strip_suffix("-anthropic") == Some(keyed))
        || settings.at(&["providers"]).get(provider).is_some();
    if available {
        child.assumptions.extend(parent.is_none().then(|| {
            format!("the parent's provider is not {provider}; none is configured").into()
        }));
        return Some(provider);
    }
    let known = TABLE.map("provider_variables");
    if known.contains_key(provider) {
        child.assumptions.push(
            format!(
                "no key for {provider} is saved in auth.yaml; say so with --has-key {provider}"
            )
            .into(),
        );
    }
    let verdict = Outcome::Dropped.because(format!(
        "provider `{provider}` is not available; stays on the parent's"
    ));
    child.model.fallback = Some((
        "provider",
        verdict.suggesting(nearest(provider, known.keys().copied())),
    ));
    None
}

fn router(mecatl: &Mecatl, definition: &Definition, call: &Call, switched: bool) -> Option<String> {
    let router = mecatl.config.settings.at(&["models", "router"]);
    let categories = router.at(&["categories"]);
    let listed_categories = categories
        .items()
        .iter()
        .map(|item| (item.at(&["name"]).text().unwrap_or_default(), item));
    let describe = |(name, category): (&str, &Node)| {
        format!(
            "{name} ({})",
            category
                .at(&["model"])
                .text()
                .or(category.text())
                .unwrap_or(UNKNOWN)
        )
    };
    let choices: Vec<String> = listed_categories
        .chain(categories.entries())
        .map(describe)
        .collect();
    let is_off = router.at(&["disabled"]).is_true()
        || mecatl.workspace.flags.boolean("subagent-model-router") == Some(false);
    if choices.is_empty() || is_off {
        return None;
    }
    let bars = [
        (
            Delegation::of(call).is_member,
            "members with a definition are never routed",
        ),
        (call.model.is_some(), "the call names a model"),
        (definition.model.is_some(), "the file's `model` pins it"),
        (switched, "the file switches provider"),
        (
            definition
                .servers
                .iter()
                .any(|server| server.transport.is_inline()),
            "the file has an inline MCP server",
        ),
    ];
    Some(match bars.into_iter().find(|(holds, _)| *holds) {
        Some((_, why)) => format!("may not choose: {why}"),
        None => {
            format!(
                "may choose, by the prompt, among {}; a miss keeps the model above",
                listed(&choices, usize::MAX)
            )
        }
    })
}
