//! Turns flags and pasted JSON into the call that each harness gets.

use serde_json::Value;

use crate::agent::Call;
use crate::base::error::{Error, Result};
use crate::harness::{self, Harness};
use crate::text::listed;

/// The arguments of a tool call, bare or as logs wrap them.
fn arguments(json: &str) -> Result<serde_json::Map<String, Value>> {
    let mut value: Value = serde_json::from_str(crate::text::without_bom(json))
        .map_err(Error::during("--call is not valid JSON"))?;
    while let Some(inner) = ["function", "input", "tool_input", "arguments", "args"]
        .iter()
        .find_map(|key| value.get(key))
    {
        value = inner
            .as_str()
            .and_then(|text| serde_json::from_str(text).ok())
            .unwrap_or_else(|| inner.clone());
    }
    match value {
        Value::Object(arguments) => Ok(arguments),
        _ => Err(Error::new(
            "--call must be a JSON object of the tool's arguments",
        )),
    }
}

fn from_json(harness: &'static Harness, json: &str, agent: Option<&String>) -> Result<Call> {
    let arguments = arguments(json)?;
    let known = &harness.table.call;
    let is_foreign = |key: &&String| {
        !known.iter().any(|(name, _)| name == key)
            && harness::ALL
                .iter()
                .any(|other| other.table.call[..2].iter().any(|(name, _)| name == key))
    };
    if let Some(key) = arguments.keys().find(is_foreign) {
        let valid = listed(known.iter().map(|(name, _)| name), usize::MAX);
        return Err(Error::new(format!(
            "--call: a call to {} has no `{key}`; it takes {valid}",
            harness.title
        )));
    }
    for (key, wanted) in known {
        let actual = match arguments.get(*key) {
            None | Some(Value::Null) => continue,
            Some(Value::Bool(_)) => "boolean",
            Some(Value::Number(_)) => "number",
            Some(Value::String(_)) => "string",
            Some(Value::Array(_)) => "array",
            Some(Value::Object(_)) => "object",
        };
        if actual != *wanted {
            return Err(Error::new(format!(
                "--call: `{key}` must be a JSON {wanted}, not {actual}"
            )));
        }
    }
    let mut call = Call {
        arguments,
        agent: agent.cloned(),
        ..Call::default()
    };
    (harness.read_call)(&mut call)?;
    match agent
        .zip(call.agent.as_ref())
        .filter(|(named, called)| named.trim() != called.trim())
    {
        Some((named, called)) => Err(Error::new(format!(
            "the name given is `{named}`, but the call is for `{called}`"
        ))),
        None => Ok(call),
    }
}

/// The call that each harness gets. A flag or a pasted call goes to those that have a use for it, and is an error if none has.
pub fn calls(
    harnesses: &[&'static Harness],
    flags: &Call,
    json: Option<&str>,
) -> Result<Vec<(&'static Harness, Call)>> {
    let pasted: Vec<_> = harnesses
        .iter()
        .map(|&harness| {
            json.map_or(Ok(Call::default()), |json| {
                from_json(harness, json, flags.agent.as_ref())
            })
            .map(|call| (harness, call))
        })
        .collect();
    if let Some(Err(error)) = pasted.first().filter(|_| pasted.iter().all(Result::is_err)) {
        return Err(error.clone());
    }
    let pasted: Vec<_> = pasted.into_iter().flatten().collect();
    let alone = pasted.len() == 1;
    let has_mode = |harness: &Harness| {
        flags.mode.as_deref().is_some_and(|mode| {
            harness.modes.contains(&mode) || (alone && harness.validates_mode_itself)
        })
    };
    let has_role = |harness: &Harness| {
        flags
            .role
            .as_deref()
            .is_some_and(|role| harness.roles.contains(&role))
    };
    let unusable = |flag: &str, values: fn(&Harness) -> &'static [&'static str]| {
        let offers = pasted.iter().map(|(harness, _)| match values(harness) {
            [] => format!("{} has no use for it", harness.title),
            values => format!("{} takes {}", harness.title, values.join(", ")),
        });
        Err(Error::new(format!(
            "{flag}: {}",
            offers.collect::<Vec<_>>().join("; ")
        )))
    };
    let none = |test: &dyn Fn(&Harness) -> bool| !pasted.iter().any(|(harness, _)| test(harness));
    if let Some(mode) = flags.mode.as_ref().filter(|_| none(&has_mode)) {
        return unusable(&format!("--mode {mode}"), |harness| harness.modes);
    }
    if let Some(role) = flags.role.as_ref().filter(|_| none(&has_role)) {
        return unusable(&format!("--as {role}"), |harness| harness.roles);
    }
    if flags.background.is_some() && none(&|harness| harness.has_background) {
        return unusable("--foreground or --background", |_| &[]);
    }
    let merge = |(harness, call): (&'static Harness, Call)| {
        let call = Call {
            agent: call.agent.or(flags.agent.clone()),
            prompt: flags.prompt.clone().or(call.prompt),
            mode: flags
                .mode
                .clone()
                .filter(|_| has_mode(harness))
                .or(call.mode),
            role: flags
                .role
                .clone()
                .filter(|_| has_role(harness))
                .or(call.role),
            model: flags.model.clone().or(call.model),
            parent_model: flags.parent_model.clone(),
            background: flags
                .background
                .filter(|_| harness.has_background)
                .or(call.background),
            arguments: call.arguments,
        };
        (harness, call)
    };
    Ok(pasted.iter().cloned().map(merge).collect())
}
