//! The tool mapping: what was written, what the child gets, why, and what that lets it do.

use super::{Document, Tone, outcome_badge};
use crate::agent::{Child, Outcome, Tool, ToolOrigin};

const WIDEST: usize = 22;

fn label(tool: &Tool) -> String {
    match tool.origin {
        ToolOrigin::Written(written) if written != tool.name => {
            format!("{written} → {}", tool.name)
        }
        ToolOrigin::Disallowed(written) => format!("not {written}"),
        _ => tool.name.to_string(),
    }
}

pub fn mapping(child: &Child) -> Document {
    let mut document = Document::default();
    let line = document.line().add(Tone::Accent, "can ").hang();
    match (child.granted().next(), &child.refusal) {
        (None, Some(_)) => line.add(Tone::Bad, "do nothing: the call is refused"),
        (None, None) => line.add(Tone::Bad, "only answer: it has no tools"),
        _ => line.add(Tone::Strong, child.abilities().to_string()),
    };
    if child
        .tools
        .iter()
        .any(|tool| tool.origin == ToolOrigin::Default)
    {
        document.line().dim("no list applies, so the default set:");
    }
    let column = 4 + child
        .tools
        .iter()
        .map(|tool| label(tool).chars().count())
        .filter(|&width| width <= WIDEST)
        .max()
        .unwrap_or(0);
    for tool in &child.tools {
        let (is_granted, is_added) = (
            tool.verdict.takes_effect(),
            tool.origin == ToolOrigin::Implied,
        );
        let badge = if is_added && tool.verdict.outcome == Outcome::Applies {
            ("+", Tone::Good)
        } else {
            outcome_badge(tool.verdict.outcome)
        };
        let line = document.line().badge(badge).add(
            if is_granted { Tone::Plain } else { Tone::Dim },
            label(tool),
        );
        let can = if is_granted {
            tool.abilities.names().join(" ")
        } else {
            String::new()
        };
        let why = match tool.origin {
            ToolOrigin::Disallowed(_) => format!("removes nothing: {}", tool.verdict.explained()),
            _ => tool.verdict.explained().into_owned(),
        };
        if !can.is_empty() || !why.is_empty() {
            let tone = if tool.verdict.outcome == Outcome::Dropped {
                Tone::Warn
            } else {
                Tone::Dim
            };
            line.pad(column)
                .add(Tone::Accent, &can)
                .plain(if can.is_empty() || why.is_empty() {
                    ""
                } else {
                    "  "
                })
                .add(tone, why);
            line.hang = column;
        }
    }
    document
}
