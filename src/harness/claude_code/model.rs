//! The child's model: the call's, the file's, the environment's or the parent's.

use super::asset::ASSET;
use super::config::Config;
use super::select;
use super::session::ClaudeCode;
use crate::agent::{Agent, Call, Definition, ModelChoice, ModelSource, Outcome, Role, Verdict};
use crate::harness::kit::model::{ModelChooser, Resolution};
use crate::text::{Message, nearest};

const MODEL_VARIABLE: &str = "CLAUDE_CODE_SUBAGENT_MODEL";
const FORCE_VARIABLE: &str = "CLAUDE_CODE_SUBAGENT_MODEL_FORCE";

/// The child's model, with the trace of how it was chosen.
pub(super) fn choose(claude: &ClaudeCode, definition: &Definition, call: &Call) -> ModelChoice {
    let config = &claude.config;
    let parent = parent_model(claude, call);
    let from_variable = config.variable(MODEL_VARIABLE);
    let resolver = Resolver {
        config,
        call,
        parent: parent.as_deref(),
    };
    let mut chooser = ModelChooser::default();
    for (source, name) in [
        (ModelSource::Call, &call.model),
        (ModelSource::File, &definition.model),
        (ModelSource::Environment, &from_variable),
    ] {
        chooser.offer(source, name.as_deref(), |name, choice| {
            resolver.resolve(source, name, choice)
        });
    }

    let inherits = !chooser.has_chosen();
    let note = if call.parent_model.is_none() && claude.main_agent_model.get().is_some() {
        "it is the model of the main agent, which the setting `agent` names"
    } else {
        ""
    };
    let parent_label = parent.as_deref().unwrap_or(ModelChoice::INHERIT);
    let mut choice = chooser.or_default(ModelSource::Parent, parent_label, note);
    // The user can change the parent's model in a session, so one from settings stays in the trace only.
    if inherits && call.parent_model.is_none() {
        choice.model = ModelChoice::INHERIT.to_owned();
    }
    if let Some(written) = &definition.model
        && *written == choice.model
        && let Some(verdict) = mistaken_alias(written)
    {
        choice.fallback = Some((Role::Model, verdict));
    }
    choice
}

/// The parent's model, if anything names it.
fn parent_model(claude: &ClaudeCode, call: &Call) -> Option<String> {
    if let Some(model) = call.parent_model.as_ref().or(claude.main_agent_model.get()) {
        return Some(model.clone());
    }
    let config = &claude.config;
    config
        .variable("ANTHROPIC_MODEL")
        .or_else(|| config.settings.get(&["model"]).scalar())
}

/// Whether the parent is known to run on one of the older models.
pub(super) fn has_older_parent(claude: &ClaudeCode, call: &Call) -> bool {
    parent_model(claude, call).is_some_and(|model| ASSET.models.is_older(&model))
}

/// The model of the definition that the setting `agent` makes the parent.
pub(super) fn of_main_agent<'a>(config: &Config, roster: &[Agent<'a>]) -> Option<&'a str> {
    let main = select::main_agent(config, roster)?;
    let model = main.definition.model.as_deref()?;
    (!is_inherit(model)).then_some(model)
}

fn is_inherit(name: &str) -> bool {
    name.eq_ignore_ascii_case(ModelChoice::INHERIT)
}

/// Decides what one model name means in one call.
struct Resolver<'a> {
    config: &'a Config,
    call: &'a Call,
    parent: Option<&'a str>,
}

impl Resolver<'_> {
    fn resolve(&self, source: ModelSource, name: &str, choice: &mut ModelChoice) -> Resolution {
        let is_from_variable = source == ModelSource::Environment;
        if !is_from_variable && self.config.is_switched_on(FORCE_VARIABLE) {
            let why = "CLAUDE_CODE_SUBAGENT_MODEL_FORCE overrides it";
            note_unused(source, name, why, choice);
            return Resolution::Skip(why.into());
        }
        if is_inherit(name) {
            return Resolution::Inherit;
        }
        if !is_available(self.config, name) {
            let why = "the setting `availableModels` does not list it";
            note_unused(source, name, why, choice);
            return Resolution::GiveUp(why.into());
        }
        let note = if is_from_variable {
            format!("{MODEL_VARIABLE} names it").into()
        } else {
            Message::default()
        };
        let model = match family(name) {
            Some(family) => self.resolve_alias(family, choice),
            None => resolve_id(name, choice),
        };
        Resolution::Use { model, note }
    }

    /// Adds to the trace what an alias stands for, and returns the name to report.
    fn resolve_alias(&self, family: &'static str, choice: &mut ModelChoice) -> String {
        if let Some(parent) = self.parent
            && parent.contains(family)
        {
            let note = "the parent is of this family, so the child gets its exact model";
            choice.decided_by(ModelSource::Alias, parent, note);
            // The id is certain only if the user gave it.
            let given = self.call.parent_model.as_deref();
            return given.unwrap_or(family).to_owned();
        }
        let variable = format!("ANTHROPIC_DEFAULT_{}_MODEL", family.to_uppercase());
        if let Some(id) = self.config.variable(&variable) {
            choice.decided_by(ModelSource::Alias, &id, format!("{variable} names it"));
        } else {
            let note = "the alias stands for this, unless the parent is of the same family";
            choice.decided_by(ModelSource::Alias, ASSET.models.aliases[family], note);
        }
        family.to_owned()
    }
}

/// Adds to the trace the successor of a retired id, and returns the name to report.
fn resolve_id(id: &str, choice: &mut ModelChoice) -> String {
    if let Some(successor) = ASSET.models.retired.get(id) {
        let note = "the id is retired, and Claude Code uses this one instead";
        choice.decided_by(ModelSource::Alias, successor, note);
    }
    id.to_owned()
}

/// Records why the file's own model is not used, if `name` is the file's.
fn note_unused(source: ModelSource, name: &str, why: &str, choice: &mut ModelChoice) {
    if source == ModelSource::File {
        let verdict = Outcome::Dropped.because(format!("`{name}` is not used, because {why}"));
        choice.fallback = Some((Role::Model, verdict));
    }
}

/// The ordinary alias that `name` is or stands for: `opus` for `Opus`, `opus[1m]` and `best`.
fn family(name: &str) -> Option<&'static str> {
    let lower_case = name.to_lowercase();
    let word = lower_case.trim_end_matches("[1m]");
    if let Some(alias) = ASSET.models.file_aliases.get(word) {
        return Some(alias);
    }
    let (alias, _) = ASSET.models.aliases.get_key_value(word)?;
    Some(alias)
}

/// Whether the setting `availableModels` allows `name`. An alias and an id of its family allow each other.
fn is_available(config: &Config, name: &str) -> bool {
    let available = config.settings.get(&["availableModels"]);
    if !available.is_list() {
        return true;
    }
    available.texts().any(|entry| {
        entry.eq_ignore_ascii_case(name)
            || family(entry).is_some_and(|alias| name.contains(alias))
            || family(name).is_some_and(|alias| entry.contains(alias))
    })
}

/// The verdict on a name such as `sonet` or `Claude Opus`, which cannot be an id and is sent as one.
fn mistaken_alias(written: &str) -> Option<Verdict> {
    if written == ModelChoice::INHERIT || family(written).is_some() {
        return None;
    }
    let aliases = ASSET.models.aliases.keys().copied();
    let guess = nearest(written, aliases.chain([ModelChoice::INHERIT]));
    if guess.is_none() && !written.contains(' ') {
        return None;
    }
    let why = format!(
        "`{written}` is not an alias, so it is sent as a model id with no check or fallback, and the call will fail"
    );
    Some(Outcome::Fails.because(why).suggesting(guess))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn aliases_ignore_case_and_the_context_suffix() {
        for (name, expected) in [
            ("Opus", Some("opus")),
            ("sonnet[1m]", Some("sonnet")),
            ("best", Some("opus")),
            ("claude-opus-5-6", None),
            ("default", None),
        ] {
            assert_eq!(family(name), expected, "{name}");
        }
    }
}
