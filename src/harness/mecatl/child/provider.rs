//! Whether a definition moves its child to another provider of models.

use crate::agent::{Child, Definition, ModelChoice, Outcome, Role};
use crate::harness::kit::flags::HAS_KEY;
use crate::harness::mecatl::config::Config;
use crate::harness::mecatl::data::DATA;
use crate::harness::mecatl::flags;
use crate::harness::mecatl::setup::Mecatl;
use crate::text::nearest;

/// The definition's provider, if it is available and is not the parent's.
///
/// One that is not available is recorded in `choice`, and whatever muster has to assume in `child`.
pub(super) fn switch<'a>(
    mecatl: &Mecatl,
    definition: &'a Definition,
    choice: &mut ModelChoice,
    child: &mut Child<'_>,
) -> Option<&'a str> {
    let provider = definition.provider.as_deref()?;
    let of_parent = parent_provider(mecatl);
    if of_parent == Some(provider) {
        return None;
    }
    if is_available(mecatl, provider) {
        if of_parent.is_none() {
            child.assume(format!(
                "the parent's provider, which no setting names, is not {provider}"
            ));
        }
        return Some(provider);
    }

    // muster never opens `auth.yaml`, since it holds secrets.
    if DATA.providers.contains_key(provider) {
        child.assume(format!(
            "no key for {provider} is saved in auth.yaml; if one is, pass --has-key {provider}"
        ));
    }
    let verdict = Outcome::Dropped
        .because(format!(
            "the provider `{provider}` is not available, so the child stays on the parent's"
        ))
        .suggesting(nearest(provider, DATA.providers.keys().copied()));
    choice.fallback = Some((Role::Provider, verdict));
    None
}

/// The model that a provider uses when none is named, if muster knows it.
pub(super) fn default_model<'a>(config: &'a Config, provider: &str) -> Option<&'a str> {
    if let Some(built_in) = DATA.providers.get(provider)
        && let Some(model) = &built_in.default_model
    {
        return Some(model);
    }
    config
        .settings
        .at(&["providers", provider, "default_model"])
        .text()
}

fn parent_provider(mecatl: &Mecatl) -> Option<&str> {
    let in_settings = mecatl.config.settings.at(&["models", "default_provider"]);
    flags::DEFAULT_PROVIDER
        .text(&mecatl.workspace)
        .or(in_settings.text())
}

fn is_available(mecatl: &Mecatl, provider: &str) -> bool {
    let is_in_settings = mecatl
        .config
        .settings
        .at(&["providers"])
        .get(provider)
        .is_some();
    is_in_settings || has_key_in_environment(mecatl, provider) || has_saved_key(mecatl, provider)
}

fn has_key_in_environment(mecatl: &Mecatl, provider: &str) -> bool {
    let Some(built_in) = DATA.providers.get(provider) else {
        return false;
    };
    let environment = &mecatl.workspace.environment;
    built_in
        .key_variables
        .iter()
        .any(|name| environment.text(name).is_some())
}

fn has_saved_key(mecatl: &Mecatl, provider: &str) -> bool {
    // A key for `openrouter` also opens `openrouter-anthropic`.
    let shares_key_with = provider.strip_suffix("-anthropic");
    HAS_KEY
        .texts(&mecatl.workspace)
        .any(|saved| saved == provider || Some(saved) == shares_key_with)
}
