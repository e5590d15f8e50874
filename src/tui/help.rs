//! The list of keys, for the help dialog and the manual.

use super::App;
use super::action::View;
use super::keys::{BINDINGS, Binding, Group};
use crate::catalog::Status;
use crate::output::{Document, status_badge};

const HELP_COLUMN: usize = 11;

const STATUSES_IN_LEGEND: [Status; 6] = [
    Status::Active,
    Status::Shadowed,
    Status::Untrusted,
    Status::Invalid,
    Status::Unchecked,
    Status::Ignored,
];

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
        _ if !app.is_browsing() => Group::Review,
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
    document.gap();
    let legend = document.line();
    for status in STATUSES_IN_LEGEND {
        let badge = status_badge(status);
        legend
            .add(badge.tone, badge.symbol)
            .plain(format!(" {}  ", status.name()));
    }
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
        Group::Review => format!("Review: {}", binding.help),
        _ => binding.help.to_owned(),
    }
}
