//! The child's model: the call's, the file's, the environment's or the parent's.

use super::config::Config;
use super::{ClaudeCode, TABLE};
use crate::agent::{Agent, Call, Definition, ModelChoice, Outcome};
use crate::text::nearest;

const VARIABLE: &str = "CLAUDE_CODE_SUBAGENT_MODEL";

pub fn parent(claude: &ClaudeCode, call: &Call) -> Option<String> {
    let configured = || {
        claude
            .config
            .variable(&claude.workspace, "ANTHROPIC_MODEL")
            .or(claude.config.setting(&["model"]).scalar())
    };
    call.parent_model
        .clone()
        .or_else(|| claude.main_agent_model.get().cloned())
        .or_else(configured)
}

/// The model of the definition that the setting `agent` makes the parent.
pub fn of_main_agent<'a>(config: &Config, roster: &[Agent<'a>]) -> Option<&'a str> {
    let name = config.setting(&["agent"]).text()?;
    let main = roster
        .iter()
        .find(|agent| agent.definition.name.raw() == name)?;
    let model = main.definition.model.as_deref()?;
    (!model.eq_ignore_ascii_case(ModelChoice::INHERIT)).then_some(model)
}

pub fn is_older(model: &str) -> bool {
    TABLE
        .list("older_models")
        .iter()
        .any(|older| model.starts_with(older))
}

fn family(value: &str) -> Option<&'static str> {
    let word = value.to_lowercase();
    let word = word.trim_end_matches("[1m]");
    let aliased = TABLE.lookup("file_aliases", word).first().copied();
    aliased.or_else(|| {
        TABLE
            .map("models")
            .keys()
            .copied()
            .find(|alias| *alias == word)
    })
}

pub fn choose(claude: &ClaudeCode, definition: &Definition, call: &Call) -> ModelChoice {
    let (workspace, config) = (&claude.workspace, &claude.config);
    let is_forced = config.switch(workspace, "CLAUDE_CODE_SUBAGENT_MODEL_FORCE") == Some(true);
    let (variable, parent) = (config.variable(workspace, VARIABLE), parent(claude, call));
    let mut choice = ModelChoice::default();
    let mut decided: Option<Option<String>> = None;
    for (from, value) in [
        ("call", &call.model),
        ("file", &definition.model),
        ("environment", &variable),
    ] {
        let Some(value) = value else { continue };
        let label = if from == "environment" { VARIABLE } else { "" };
        let lost = if is_forced && from != "environment" {
            Some("CLAUDE_CODE_SUBAGENT_MODEL_FORCE disregards it")
        } else if decided.is_some() {
            Some(label)
        } else if value.eq_ignore_ascii_case(ModelChoice::INHERIT) {
            choice.decided_by(from, value, "asks for the parent's");
            decided = Some(None);
            None
        } else if !is_allowed(claude, value) {
            decided = Some(None);
            Some("not in the setting `availableModels`")
        } else {
            choice.decided_by(from, value, label);
            decided = Some(Some(name(
                claude,
                value,
                call,
                parent.as_deref(),
                &mut choice,
            )));
            None
        };
        if let Some(why) = lost {
            choice.passed_over(from, value, why);
            if from == "file" && !why.is_empty() {
                choice.fallback = Some((
                    "model",
                    Outcome::Dropped.because(format!("`{value}` is not used: {why}")),
                ));
            }
        }
    }
    let parent_label = parent.as_deref().unwrap_or(ModelChoice::INHERIT);
    match decided.flatten() {
        Some(model) => {
            choice.passed_over("parent", parent_label, "");
            choice.model = model;
        }
        None => {
            let is_main_agents =
                call.parent_model.is_none() && claude.main_agent_model.get().is_some();
            let note = if is_main_agents {
                "the model of the main agent, which the setting `agent` names"
            } else {
                ""
            };
            choice.decided_by("parent", parent_label, note);
            choice.model = call
                .parent_model
                .clone()
                .unwrap_or_else(|| ModelChoice::INHERIT.to_owned());
        }
    }
    if let Some(written) = definition
        .model
        .as_deref()
        .filter(|written| **written == choice.model && family(written).is_none())
    {
        let guess = nearest(
            written,
            TABLE
                .map("models")
                .keys()
                .copied()
                .chain([ModelChoice::INHERIT]),
        );
        if written != ModelChoice::INHERIT && (guess.is_some() || written.contains(' ')) {
            let verdict = Outcome::Dropped.because(format!(
                "`{written}` is no alias; it is sent as a model id, unchecked, with no fallback"
            ));
            choice.fallback = Some(("model", verdict.suggesting(guess)));
        }
    }
    choice
}

fn is_allowed(claude: &ClaudeCode, value: &str) -> bool {
    let allowed = claude.config.setting(&["availableModels"]);
    let related = |entry: &str| {
        entry.eq_ignore_ascii_case(value)
            || family(entry).is_some_and(|word| value.contains(word))
            || family(value).is_some_and(|word| entry.contains(word))
    };
    !allowed.is_list() || allowed.texts().any(related)
}

/// The alias or id to report. What an alias stands for is added as an input.
fn name(
    claude: &ClaudeCode,
    value: &str,
    call: &Call,
    parent: Option<&str>,
    choice: &mut ModelChoice,
) -> String {
    let Some(family) = family(value) else {
        if let Some(successor) = TABLE.lookup("retired_models", value).first() {
            choice.decided_by("alias", successor, "the id is retired and remapped");
        }
        return value.to_owned();
    };
    let variable = format!("ANTHROPIC_DEFAULT_{}_MODEL", family.to_uppercase());
    match (
        parent.filter(|parent| parent.contains(family)),
        claude.config.variable(&claude.workspace, &variable),
    ) {
        (Some(parent), _) => choice.decided_by(
            "alias",
            parent,
            "the parent's exact model, as it is of that family",
        ),
        (None, Some(id)) => choice.decided_by("alias", &id, variable),
        (None, None) => choice.decided_by(
            "alias",
            TABLE.lookup("models", family)[0],
            "built in, unless the parent is of that family",
        ),
    }
    call.parent_model
        .clone()
        .filter(|parent| parent.contains(family))
        .unwrap_or_else(|| family.to_owned())
}
