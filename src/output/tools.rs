//! The tool mapping: what was written, what the child gets, why, and what that lets it do.

use super::{Badge, Document, Tone, outcome_badge};
use crate::agent::{Access, Child, Outcome, Tool, ToolOrigin};
use crate::text::joined;

/// A longer name does not widen the column of names.
const WIDEST_NAME: usize = 22;

/// What the child can do, and then a row for each tool.
pub(crate) fn mapping(child: &Child<'_>) -> Document {
    let mut document = Document::default();
    let line = document.line().add(Tone::Accent, "can ").hang();
    if child.granted().next().is_some() {
        line.add(Tone::Strong, child.abilities().to_string());
    } else if child.refusal.is_some() {
        line.add(Tone::Bad, "do nothing: the call is refused");
    } else {
        line.add(Tone::Bad, "only answer: it has no tools");
    }

    if child
        .tools
        .iter()
        .any(|tool| tool.origin == ToolOrigin::Default)
    {
        document.line().dim("no list applies, so the default set:");
    }
    let widths = child.tools.iter().map(|tool| label(tool).chars().count());
    let column = 4 + widths
        .filter(|&width| width <= WIDEST_NAME)
        .max()
        .unwrap_or(0);
    for tool in &child.tools {
        add_row(&mut document, tool, column);
    }
    document
}

fn label(tool: &Tool<'_>) -> String {
    match tool.origin {
        ToolOrigin::Written(written) if written != tool.name => {
            format!("{written} → {}", tool.name)
        }
        ToolOrigin::Disallowed(written) => format!("not {written}"),
        _ => tool.name.to_string(),
    }
}

fn add_row(document: &mut Document, tool: &Tool<'_>, column: usize) {
    let is_granted = tool.verdict.takes_effect();
    let line = document.line().badge(badge(tool));
    line.add(
        if is_granted { Tone::Plain } else { Tone::Dim },
        label(tool),
    );

    let mut cells = Vec::new();
    if is_granted {
        cells.push((Tone::Accent, tool.abilities.names().join(" ")));
        cells.push((Tone::Warn, condition(&tool.access)));
    }
    let tone = if tool.verdict.outcome == Outcome::Dropped {
        Tone::Warn
    } else {
        Tone::Dim
    };
    cells.push((tone, reason(tool)));
    cells.retain(|(_, text)| !text.is_empty());

    for (index, (tone, text)) in cells.into_iter().enumerate() {
        if index == 0 {
            line.pad(column).hang_at(column);
        } else {
            line.spaces(2);
        }
        line.add(tone, text);
    }
}

/// The badge of a tool's row.
pub(super) fn badge(tool: &Tool<'_>) -> Badge {
    match (tool.origin, tool.verdict.outcome) {
        (ToolOrigin::Implied, Outcome::Applies) => Badge::new("+", Tone::Good),
        (_, outcome) => outcome_badge(outcome),
    }
}

/// What a call of a granted tool depends on, if anything.
pub(super) fn condition(access: &Access) -> String {
    match access {
        Access::Allowed => String::new(),
        Access::Asks => "asks first".to_owned(),
        Access::Limited(rules) => format!("limited by {}", joined(rules)),
    }
}

/// Why a tool fares as it does.
pub(super) fn reason(tool: &Tool<'_>) -> String {
    match tool.origin {
        ToolOrigin::Disallowed(_) => format!("removes nothing: {}", tool.verdict.explained()),
        _ => tool.verdict.explained().into_owned(),
    }
}
