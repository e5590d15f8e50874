//! Makes one definition of all that share a name.

use std::path::Path;
use std::sync::Arc;

use super::extras::OwnFields;
use super::markdown::holds_modes;
use super::permissions::Permissions;
use crate::agent::{Agent, Definition, Key, Parsed, Tier};

/// The merged definition of `rivals`, which come strongest first. It is `None` if only the strongest counts.
///
/// If the user's file sets `model` and denies `bash`, and the project's sets only a prompt, the agent has
/// the project's prompt, the user's model and no `bash`.
pub(super) fn merged(rivals: &[Agent<'_>]) -> Option<Parsed> {
    let mut counted = rivals.to_vec();
    counted.dedup_by(|weaker, stronger| is_same_scan(*weaker, *stronger));
    let (strongest, lenders) = counted.split_first()?;
    if lenders.is_empty() {
        return None;
    }

    let mut merged = strongest.definition.clone();
    let mut own = OwnFields::of(&merged).clone();
    for lender in lenders {
        fill_in(&mut merged, &mut own, *lender);
    }
    let mut permissions = Permissions::default();
    for lender in lenders.iter().rev() {
        permissions.merge(&OwnFields::of(lender.definition).permissions);
    }
    permissions.forget_lines();
    permissions.merge(&own.permissions);
    own.permissions = permissions;
    merged.extras = Some(Arc::new(own));
    Some(merged.finish())
}

/// Whether OpenCode finds both files in one scan of a folder, in which one replaces the other whole.
fn is_same_scan(one: Agent<'_>, other: Agent<'_>) -> bool {
    let is_markdown = [one, other]
        .iter()
        .all(|agent| agent.path.is_some() && agent.definition.key_path.is_none());
    is_markdown
        && holds_modes(one.source) == holds_modes(other.source)
        && one.source.path.as_deref().map(Path::parent)
            == other.source.path.as_deref().map(Path::parent)
}

/// Takes from `lender` each value that no stronger definition has set.
fn fill_in(merged: &mut Definition, own: &mut OwnFields, lender: Agent<'_>) {
    let weaker = lender.definition;
    let lent = OwnFields::of(weaker);
    if !own.sets_description && lent.sets_description {
        merged.description = weaker.description.clone();
        own.sets_description = true;
    }
    if !own.sets_prompt && lent.sets_prompt {
        merged.body = weaker.body.clone();
        own.sets_prompt = true;
    }
    if merged.model.is_none() {
        merged.model = weaker.model.clone();
    }
    merged.max_turns = merged.max_turns.or(weaker.max_turns);
    own.visibility = own.visibility.or(lent.visibility);
    own.is_computed |= lent.is_computed;

    if lender.source.tier == Tier::BuiltIn {
        return;
    }
    let path = lender.path.unwrap_or(Path::new(&lender.source.label));
    for key in weaker.keys.iter() {
        let is_set = merged.keys.iter().any(|known| known.name == key.name);
        let is_replaced_by_body = key.name == "prompt" && merged.key_path.is_none();
        if !is_set && !is_replaced_by_body {
            merged.keys.push(Key {
                lent_by: Some(path.into()),
                ..key.clone()
            });
        }
    }
}
