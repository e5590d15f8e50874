//! What a delegated child would receive for one call.

use serde_json::Value;

use crate::catalog::{Catalog, Entry, Status};
use crate::error::{Error, Result};
use crate::harness::{self, Harness};
use crate::lookup;
use crate::model::{Agent, Block, Call, Child, Passage, Refusal, RemarkKind};
use crate::text::{Foreign, listed};

pub struct Preview<'a> {
    pub catalog: &'a Catalog,
    pub call: Call,
    /// The child, or why the call reaches none.
    pub outcome: Result<Delivery<'a>, Refusal>,
}

pub struct Delivery<'a> {
    pub agent: Agent<'a>,
    pub child: Child<'a>,
    pub instructions: Passage,
    pub blocks: Vec<Block>,
    /// What the parent sees of this agent when it chooses.
    pub advertisement: Option<Passage>,
}

/// What all the descriptions cost the parent on every request.
#[derive(Clone, Default)]
pub struct RosterCost {
    pub agents: usize,
    pub bytes: usize,
    pub largest: Option<(Foreign, usize)>,
    /// Agents that the parent is not told of.
    pub left_out: usize,
    lines: Vec<Option<Passage>>,
}

impl RosterCost {
    pub fn of(catalog: &Catalog) -> Self {
        let roster = catalog.roster();
        let lines = catalog.behaviour.advertise(&roster);
        let sizes = || {
            roster
                .iter()
                .zip(&lines)
                .filter_map(|(agent, line)| Some((&agent.definition.name, line.as_ref()?.text.len())))
        };
        Self {
            agents: sizes().count(),
            bytes: sizes().map(|(_, bytes)| bytes).sum(),
            largest: sizes().max_by_key(|(_, bytes)| *bytes).map(|(name, bytes)| (name.clone(), bytes)),
            left_out: lines.iter().filter(|line| line.is_none()).count(),
            lines,
        }
    }
}

impl<'a> Preview<'a> {
    pub fn of_call(catalog: &'a Catalog, call: Call, cost: &RosterCost) -> Self {
        let roster = catalog.roster();
        let outcome = catalog.behaviour.select(&call, &roster).map_err(|refusal| explain(catalog, &call, refusal));
        let outcome = outcome.map(|agent| {
            let at = roster.iter().position(|listed| std::ptr::eq(listed.definition, agent.definition));
            let mut delivery = Delivery::new(catalog, agent, &call);
            delivery.advertisement = at.and_then(|at| cost.lines.get(at)?.clone());
            if let Some(withheld) = unavailable(catalog, &call).filter(|entry| entry.status == Status::Untrusted) {
                let remark = RemarkKind::Note.at(1, "", format!("{} has this name too", catalog.place(withheld)));
                delivery
                    .child
                    .remarks
                    .push(remark.so("withholds it until the workspace is trusted; --trust trusted shows that"));
            }
            delivery
        });
        Self { catalog, call, outcome }
    }

    /// As if the call reached `agent`, which is not active.
    pub fn what_if(catalog: &'a Catalog, agent: Agent<'a>, call: Call) -> Self {
        Self { catalog, outcome: Ok(Delivery::new(catalog, agent, &call)), call }
    }

    pub fn refusal(&self) -> Option<&Refusal> {
        self.outcome.as_ref().map_or_else(Some, |delivery| delivery.child.refusal.as_ref())
    }
}

impl<'a> Delivery<'a> {
    fn new(catalog: &Catalog, agent: Agent<'a>, call: &Call) -> Self {
        let mut child = catalog.behaviour.resolve(agent, call);
        let unknown =
            call.arguments.keys().filter(|key| !catalog.harness.table.call.iter().any(|(known, _)| known == key));
        child.assumptions.extend(
            unknown.map(|key| format!("the call's `{key}`, which muster does not know, changes nothing").into()),
        );
        let (instructions, blocks) =
            (catalog.behaviour.instructions(agent), catalog.behaviour.prompt(agent, &child, call));
        Self { agent, child, instructions, blocks, advertisement: None }
    }
}

/// The file that goes by the call's name and is not active, other than by being shadowed.
fn unavailable<'a>(catalog: &'a Catalog, call: &Call) -> Option<&'a Entry> {
    let found = lookup::find(catalog, call.agent.as_deref()?);
    found
        .into_iter()
        .map(|at| &catalog.entries[at])
        .find(|entry| !matches!(entry.status, Status::Active | Status::Shadowed))
}

/// Adds why a file that has the wanted name is not there to be called.
fn explain(catalog: &Catalog, call: &Call, refusal: Refusal) -> Refusal {
    let Some(entry) = unavailable(catalog, call) else { return refusal };
    let reason =
        format!("{}; {} is {}: {}", refusal.reason, catalog.place(entry), entry.status.name(), catalog.reason(entry));
    let remedy = entry
        .remedy()
        .map_or(refusal.remedy.clone(), |remedy| format!("{remedy}. Otherwise, {}", refusal.remedy).into());
    Refusal::new(reason, remedy)
}

/// The arguments of a tool call, bare or as logs wrap them.
fn arguments(json: &str) -> Result<serde_json::Map<String, Value>> {
    let mut value: Value =
        serde_json::from_str(crate::text::without_bom(json)).map_err(Error::during("--call is not valid JSON"))?;
    while let Some(inner) =
        ["function", "input", "tool_input", "arguments", "args"].iter().find_map(|key| value.get(key))
    {
        value = inner.as_str().and_then(|text| serde_json::from_str(text).ok()).unwrap_or_else(|| inner.clone());
    }
    match value {
        Value::Object(arguments) => Ok(arguments),
        _ => Err(Error::new("--call must be a JSON object of the tool's arguments")),
    }
}

fn from_json(harness: &'static Harness, json: &str, agent: Option<&String>) -> Result<Call> {
    let arguments = arguments(json)?;
    let known = &harness.table.call;
    let is_foreign = |key: &&String| {
        !known.iter().any(|(name, _)| name == key)
            && harness::ALL.iter().any(|other| other.table.call[..2].iter().any(|(name, _)| name == key))
    };
    if let Some(key) = arguments.keys().find(is_foreign) {
        let valid = listed(known.iter().map(|(name, _)| name), usize::MAX);
        return Err(Error::new(format!("--call: a call to {} has no `{key}`; it takes {valid}", harness.title)));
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
            return Err(Error::new(format!("--call: `{key}` must be a JSON {wanted}, not {actual}")));
        }
    }
    let mut call = Call { arguments, agent: agent.cloned(), ..Call::default() };
    (harness.read_call)(&mut call)?;
    match agent.zip(call.agent.as_ref()).filter(|(named, called)| named.trim() != called.trim()) {
        Some((named, called)) => {
            Err(Error::new(format!("the name given is `{named}`, but the call is for `{called}`")))
        }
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
            json.map_or(Ok(Call::default()), |json| from_json(harness, json, flags.agent.as_ref()))
                .map(|call| (harness, call))
        })
        .collect();
    if let Some(Err(error)) = pasted.first().filter(|_| pasted.iter().all(Result::is_err)) {
        return Err(error.clone());
    }
    let pasted: Vec<_> = pasted.into_iter().flatten().collect();
    let alone = pasted.len() == 1;
    let has_mode = |harness: &Harness| {
        flags.mode.as_deref().is_some_and(|mode| harness.modes.contains(&mode) || (alone && harness.judges_mode))
    };
    let has_role = |harness: &Harness| flags.role.as_deref().is_some_and(|role| harness.roles.contains(&role));
    let unusable = |flag: &str, values: fn(&Harness) -> &'static [&'static str]| {
        let offers = pasted.iter().map(|(harness, _)| match values(harness) {
            [] => format!("{} has no use for it", harness.title),
            values => format!("{} takes {}", harness.title, values.join(", ")),
        });
        Err(Error::new(format!("{flag}: {}", offers.collect::<Vec<_>>().join("; "))))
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
            mode: flags.mode.clone().filter(|_| has_mode(harness)).or(call.mode),
            role: flags.role.clone().filter(|_| has_role(harness)).or(call.role),
            model: flags.model.clone().or(call.model),
            parent_model: flags.parent_model.clone(),
            background: flags.background.filter(|_| harness.has_background).or(call.background),
            arguments: call.arguments,
        };
        (harness, call)
    };
    Ok(pasted.iter().cloned().map(merge).collect())
}
