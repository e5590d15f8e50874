//! Proves a repair, by comparing what every harness makes of the text before and after it.

use super::edit::Aim;
use super::reading::{Judge, Loaded, Reading};
use super::{respell, widening};
use crate::agent::{Child, Definition, Extras, Hook, Server};
use crate::fs::File;

/// Why an edit is not made.
pub(super) enum Rejection {
    /// It repairs nothing.
    Useless,
    /// It does more than it says. The text is a sentence about a harness.
    Unsafe(String),
}

/// Accepts an edit that helps a chosen harness, and changes nothing else in any harness.
pub(super) fn prove(before: &Reading<'_>, after: &Reading<'_>, aim: Aim) -> Result<(), Rejection> {
    if !helps(before, after, aim) {
        return Err(Rejection::Useless);
    }
    for (index, judge) in before.judges.iter().enumerate() {
        let old = before.loaded(index);
        let harm = match after.loaded(index) {
            Some(new) => harm_to(judge, old.as_ref(), &new, aim, &after.file),
            None if old.is_some() => Some("would then skip the file".to_owned()),
            None => None,
        };
        if let Some(harm) = harm {
            return Err(Rejection::Unsafe(format!(
                "{} {harm}",
                judge.catalog.harness.title
            )));
        }
    }
    Ok(())
}

fn helps(before: &Reading<'_>, after: &Reading<'_>, aim: Aim) -> bool {
    if before
        .targets()
        .any(|judge| before.definition(judge).is_none() && after.definition(judge).is_some())
    {
        return true;
    }
    if aim != Aim::Tools {
        return false;
    }
    let misspelt = respell::find(before);
    !misspelt.is_empty() && misspelt != respell::find(after)
}

fn harm_to(
    judge: &Judge<'_>,
    old: Option<&Loaded<'_>>,
    new: &Loaded<'_>,
    aim: Aim,
    file: &File,
) -> Option<String> {
    if let Some(old) = old
        && let Some(what) = first_difference(judge, old, new, aim)
    {
        return Some(format!("would then read {what} differently"));
    }
    widening::switched_on(old.map(|old| &old.child), new, file)
}

/// The first thing that changed although the edit does not name it.
fn first_difference(
    judge: &Judge<'_>,
    old: &Loaded<'_>,
    new: &Loaded<'_>,
    aim: Aim,
) -> Option<&'static str> {
    // Every field is named, so that a new one does not compile until the proof covers it.
    let Definition {
        name,
        description,
        body,
        model,
        provider,
        permission_mode,
        max_turns,
        max_tool_calls,
        skills,
        memory,
        hooks,
        servers,
        extras,
        // These count by their effect on the child, which is compared last.
        tools: _,
        denied_tools: _,
        // These say where and how things are written, which is what a repair changes.
        key_path: _,
        keys: _,
        remarks: _,
        calls: _,
    } = old.definition;
    let after = new.definition;

    // A harness that nobody uses here may come to read all of a description that it cut short.
    let is_only_longer = !judge.is_strict && after.description.raw().contains(description.raw());
    let has_same_settings = *model == after.model
        && *provider == after.provider
        && *permission_mode == after.permission_mode
        && *max_turns == after.max_turns
        && *max_tool_calls == after.max_tool_calls
        && *skills == after.skills
        && *memory == after.memory;

    if *name != after.name {
        Some("the name")
    } else if *description != after.description && !is_only_longer {
        Some("the description")
    } else if body.raw() != after.body.raw() {
        Some("the body")
    } else if !has_same_settings
        || (aim == Aim::Loading && !same_extras(extras.as_deref(), after.extras.as_deref()))
    {
        Some("another field")
    } else if !same_hooks(hooks, &after.hooks) || !same_servers(servers, &after.servers) {
        Some("its hooks or servers")
    } else if tools_suffer(&old.child, &new.child, aim) {
        Some("the tools")
    } else {
        None
    }
}

fn same_extras(old: Option<&dyn Extras>, new: Option<&dyn Extras>) -> bool {
    match (old, new) {
        (Some(old), Some(new)) => old.equals(new),
        (None, None) => true,
        _ => false,
    }
}

fn same_hooks(old: &[Hook], new: &[Hook]) -> bool {
    old.len() == new.len()
        && old
            .iter()
            .zip(new)
            .all(|(old, new)| old.trigger() == new.trigger() && old.action == new.action)
}

fn same_servers(old: &[Server], new: &[Server]) -> bool {
    old.len() == new.len()
        && old.iter().zip(new).all(|(old, new)| {
            old.name == new.name && old.transport.details() == new.transport.details()
        })
}

fn tools_suffer(old: &Child<'_>, new: &Child<'_>, aim: Aim) -> bool {
    match aim {
        Aim::Loading => old.tool_names() != new.tool_names(),
        Aim::Tools => old.granted().next().is_some() && new.granted().next().is_none(),
    }
}
