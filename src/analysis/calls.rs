//! Turns flags and pasted JSON into the call that each harness gets.

use serde_json::{Map, Value};

use crate::agent::Call;
use crate::base::error::{Error, Result};
use crate::harness::{CallField, CallOptions, Harness, JsonType};
use crate::text::{joined, without_bom};

/// The keys under which logs and APIs wrap a tool call's arguments.
const WRAPPERS: [&str; 5] = ["function", "input", "tool_input", "arguments", "args"];

/// A call, with the harness that gets it.
pub(crate) struct HarnessCall {
    pub harness: &'static Harness,
    pub call: Call,
}

/// The call that each harness gets.
///
/// A flag or a pasted call goes to the harnesses that have a use for it, and is an error if none has.
pub(crate) fn for_each(
    harnesses: &[&'static Harness],
    flags: &Call,
    json: Option<&str>,
) -> Result<Vec<HarnessCall>> {
    let mut calls = Vec::new();
    let mut first_error = None;
    for &harness in harnesses {
        let pasted = match json {
            Some(json) => from_json(harness, json, flags.agent.as_deref()),
            None => Ok(Call::default()),
        };
        match pasted {
            Ok(call) => calls.push(HarnessCall { harness, call }),
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    if let Some(error) = first_error.filter(|_| calls.is_empty()) {
        return Err(error);
    }
    // Several harnesses name an agent with the same key. A call is for those that know all its keys, if any does.
    let fits = |given: &HarnessCall| {
        unknown_arguments(given.harness, &given.call)
            .next()
            .is_none()
    };
    if calls.iter().any(fits) {
        calls.retain(fits);
    }
    apply_flags(&mut calls, flags)?;
    Ok(calls)
}

fn apply_flags(calls: &mut [HarnessCall], flags: &Call) -> Result<()> {
    let is_alone = calls.len() == 1;
    for HarnessCall { harness, call } in calls.iter_mut() {
        let options = &harness.calls;
        call.agent = call.agent.take().or(flags.agent.clone());
        call.prompt = flags.prompt.clone().or(call.prompt.take());
        call.model = flags.model.clone().or(call.model.take());
        call.parent_model = flags.parent_model.clone();
        if let Some(mode) = &flags.mode
            && (options.modes.contains(&mode.as_str())
                || (is_alone && options.validates_mode_itself))
        {
            call.mode = Some(mode.clone());
        }
        if flags
            .role
            .as_deref()
            .is_some_and(|role| options.roles.contains(&role))
        {
            call.role = flags.role.clone();
        }
        if flags.background.is_some() && options.background_by_default.is_some() {
            call.background = flags.background;
        }
    }

    if let Some(mode) = &flags.mode
        && calls.iter().all(|given| given.call.mode != flags.mode)
    {
        return Err(unusable(&format!("--mode {mode}"), calls, |options| {
            options.modes
        }));
    }
    if let Some(role) = &flags.role
        && calls.iter().all(|given| given.call.role != flags.role)
    {
        return Err(unusable(&format!("--as {role}"), calls, |options| {
            options.roles
        }));
    }
    if flags.background.is_some()
        && calls
            .iter()
            .all(|given| given.call.background != flags.background)
    {
        return Err(unusable("--foreground or --background", calls, |_| &[]));
    }
    Ok(())
}

/// The error for a flag that no harness took, with the values that each would take.
fn unusable(
    flag: &str,
    calls: &[HarnessCall],
    values: fn(&CallOptions) -> &'static [&'static str],
) -> Error {
    let mut offers = Vec::new();
    for HarnessCall { harness, .. } in calls {
        offers.push(match values(&harness.calls) {
            [] => format!("{} has no use for it", harness.title),
            values => format!("{} takes {}", harness.title, joined(values)),
        });
    }
    Error::new(format!("{flag}: {}", offers.join("; ")))
}

fn from_json(harness: &Harness, json: &str, named: Option<&str>) -> Result<Call> {
    let mut call = Call {
        arguments: arguments(json)?,
        ..Call::default()
    };
    for argument in &harness.table().call {
        let Some(actual) = call.arguments.get(argument.name).and_then(JsonType::of) else {
            continue;
        };
        if actual != argument.json_type {
            return Err(Error::new(format!(
                "--call: `{}` must be a JSON {}, not {actual}",
                argument.name, argument.json_type
            )));
        }
        if let Some(field) = argument.field {
            fill(&mut call, field, argument.name);
        }
    }
    if call.agent.is_none() {
        reject_unknown_arguments(harness, &call)?;
        call.agent = named.map(str::to_owned);
    }
    (harness.calls.complete)(&mut call)?;
    if let (Some(named), Some(called)) = (named, &call.agent)
        && named.trim() != called.trim()
    {
        return Err(Error::new(format!(
            "the name given is `{named}`, but the call is for `{called}`"
        )));
    }
    Ok(call)
}

/// The arguments of a tool call, bare or as logs wrap them.
///
/// `{"function": {"arguments": "{\"agent\": \"a\"}"}}` gives `{"agent": "a"}`.
fn arguments(json: &str) -> Result<Map<String, Value>> {
    let mut value: Value = serde_json::from_str(without_bom(json))
        .map_err(Error::during("--call is not valid JSON"))?;
    while let Some(inner) = WRAPPERS.iter().find_map(|key| value.get(key)) {
        let decoded = inner
            .as_str()
            .and_then(|text| serde_json::from_str(text).ok());
        value = decoded.unwrap_or_else(|| inner.clone());
    }
    match value {
        Value::Object(arguments) => Ok(arguments),
        _ => Err(Error::new(
            "--call must be a JSON object of the tool's arguments",
        )),
    }
}

fn fill(call: &mut Call, field: CallField, name: &str) {
    let text = call.text(name).map(str::to_owned);
    match field {
        CallField::Agent => call.agent = text,
        CallField::Mode => call.mode = text,
        CallField::Model => call.model = text,
        CallField::Prompt => call.prompt = call.arguments[name].as_str().map(str::to_owned),
        CallField::Background => call.background = call.arguments[name].as_bool(),
    }
}

/// A call that names no agent in this harness's way, and has a key that it lacks, is another harness's call.
fn reject_unknown_arguments(harness: &Harness, call: &Call) -> Result<()> {
    let Some(key) = unknown_arguments(harness, call).next() else {
        return Ok(());
    };
    let known = joined(harness.table().call.iter().map(|argument| argument.name));
    Err(Error::new(format!(
        "--call: a call to {} has no `{key}`; it takes {known}",
        harness.title
    )))
}

/// The keys of a pasted call that the harness's delegation tool is not known to have.
pub(crate) fn unknown_arguments<'a>(
    harness: &Harness,
    call: &'a Call,
) -> impl Iterator<Item = &'a String> {
    let known = &harness.table().call;
    call.arguments
        .keys()
        .filter(move |key| known.iter().all(|argument| argument.name != *key))
}
