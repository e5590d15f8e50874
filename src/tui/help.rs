//! The list of keys, for the help dialog and the manual.

use super::action::View;
use super::keys::{BINDINGS, Binding, Group};
use super::{App, legend};
use crate::output::Document;

const HELP_COLUMN: usize = 11;

/// Each key's label with what it does, in the order of the manual.
pub fn key_reference() -> Vec<(&'static str, String)> {
    listed_bindings()
        .into_iter()
        .map(|binding| (binding.label, description(binding)))
        .collect()
}

/// The help dialog. The keys of the screen or view that is in use come first.
pub(super) fn help(app: &App) -> Document {
    let in_use = match app.view {
        _ if app.review_tree.is_some() => Group::Review,
        _ if app.overview.is_some() => Group::Overview,
        View::Preview => Group::Preview,
        _ => Group::Movement,
    };
    let mut bindings = listed_bindings();
    bindings.sort_by_key(|binding| binding.group != in_use);

    let mut document = Document::default();
    for binding in bindings {
        document
            .labelled(binding.label, HELP_COLUMN)
            .plain(description(binding));
    }
    legend::add(&mut document);
    document
}

fn listed_bindings() -> Vec<&'static Binding> {
    let mut bindings: Vec<&Binding> = BINDINGS
        .iter()
        .filter(|binding| binding.group != Group::Unlisted)
        .collect();
    bindings.sort_by_key(|binding| binding.group);
    bindings
}

fn description(binding: &Binding) -> String {
    match binding.group {
        Group::Preview => format!("Preview: {}", binding.help),
        Group::Overview => format!("Overview: {}", binding.help),
        Group::Review => format!("Review: {}", binding.help),
        _ => binding.help.to_owned(),
    }
}
