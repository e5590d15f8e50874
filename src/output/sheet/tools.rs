//! The tool mapping as a table: what is written, what the child gets, and why.

use super::fields::in_a_word;
use crate::agent::{Access, Child, Outcome, Tool, ToolOrigin};
use crate::output::badges::ability_letters;
use crate::output::table::{self, Cell};
use crate::output::{Document, Tone, tools as in_full};
use crate::text::joined;

/// A row for each tool, for a pane of `width` columns.
pub(crate) fn table(child: &Child<'_>, width: usize) -> Document {
    let mut document = Document::default();
    if child.granted().next().is_none() {
        let what = if child.refusal.is_some() {
            "The call is refused."
        } else {
            "It has no tools, and can only answer."
        };
        document.line().add(Tone::Bad, what);
    }
    if child.tools.is_empty() {
        return document;
    }

    // Where no list applies, there is nothing to put in the first column.
    let has_list = child.tools.iter().any(|tool| {
        matches!(
            tool.origin,
            ToolOrigin::Written(_) | ToolOrigin::Disallowed(_)
        )
    });
    let room_for_names = width.saturating_sub("needs trust".len() + 2);
    let mut rows = name_columns(child, has_list, Names::Repeated);
    let needed: usize = table::widths(rows.iter().map(Vec::as_slice), usize::MAX)
        .iter()
        .sum();
    if needed + 2 > room_for_names {
        rows = name_columns(child, has_list, Names::Once);
    }
    let mut widths = table::widths(rows.iter().map(Vec::as_slice), room_for_names);
    let room = width.saturating_sub(widths.iter().map(|width| width + 2).sum());
    widths.push(room);

    rows[0].push(Cell::of(Tone::Dim, "can, or why"));
    document.lines.push(table::row(&rows[0], &widths));
    for (cells, tool) in rows[1..].iter_mut().zip(&child.tools) {
        cells.push(why(tool, room));
        document.lines.push_mut(table::row(cells, &widths)).detail = Some(Box::new(detail(tool)));
    }
    document
}

/// Whether a name that the child gets as it is written stands in both columns.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Names {
    Repeated,
    Once,
}

/// The titles, and then the cells before the reason for each tool.
fn name_columns(child: &Child<'_>, has_list: bool, names: Names) -> Vec<Vec<Cell>> {
    let titles: &[&str] = match (has_list, names) {
        (false, _) => &["by default"],
        (true, Names::Repeated) => &["written", "child gets"],
        (true, Names::Once) => &["written", "gets"],
    };
    let mut rows = vec![table::titles(titles)];
    for tool in &child.tools {
        let mut cells = Vec::from_iter(has_list.then(|| written(tool)));
        cells.push(result(tool, names));
        rows.push(cells);
    }
    rows
}

fn written(tool: &Tool<'_>) -> Cell {
    match tool.origin {
        ToolOrigin::Written(name) => Cell::of(Tone::Plain, without_mcp_prefix(name)),
        ToolOrigin::Disallowed(name) => Cell::of(Tone::Plain, format!("not {name}")),
        ToolOrigin::Implied | ToolOrigin::Default => Cell::default(),
    }
}

fn result(tool: &Tool<'_>, names: Names) -> Cell {
    let badge = in_full::badge(tool);
    let cell = Cell::of(badge.tone, badge.symbol);
    let name = without_mcp_prefix(&tool.name);
    let is_granted = tool.verdict.takes_effect();
    match tool.origin {
        ToolOrigin::Written(written)
            if is_granted && names == Names::Once && written == tool.name =>
        {
            cell.and(Tone::Plain, " yes")
        }
        _ if is_granted => cell.and(Tone::Plain, format!(" {name}")),
        ToolOrigin::Written(_) if names == Names::Once => cell.and(Tone::Dim, " no"),
        ToolOrigin::Written(_) => cell.and(Tone::Dim, " nothing"),
        _ => cell.and(Tone::Dim, format!(" {name}")),
    }
}

/// The prefix would take the room of the part that tells one such tool from another.
fn without_mcp_prefix(name: &str) -> &str {
    name.strip_prefix("mcp__").unwrap_or(name)
}

/// The longest account of a tool that fits in `room` columns.
fn why(tool: &Tool<'_>, room: usize) -> Cell {
    let verdict = &tool.verdict;
    let (tone, accounts) = match &tool.access {
        _ if !verdict.takes_effect() => {
            let tone = if verdict.outcome == Outcome::Withheld {
                Tone::Dim
            } else {
                Tone::Warn
            };
            let mut accounts = vec![verdict.explained().into_owned()];
            if let Some(guess) = &verdict.suggestion {
                accounts.extend([format!("did you mean {guess}?"), format!("{guess}?")]);
            }
            accounts.push(in_a_word(verdict.outcome).to_owned());
            (tone, accounts)
        }
        Access::Asks => (Tone::Warn, vec!["asks first".to_owned()]),
        Access::Limited(rules) => (
            Tone::Warn,
            vec![format!("only {}", joined(rules)), "limited".to_owned()],
        ),
        Access::Allowed => (
            Tone::Dim,
            vec![
                tool.abilities.names().join(" "),
                ability_letters(tool.abilities),
            ],
        ),
    };
    let fitting = accounts
        .iter()
        .find(|account| account.chars().count() <= room);
    Cell::of(tone, fitting.or(accounts.last()).map_or("", String::as_str))
}

fn detail(tool: &Tool<'_>) -> Document {
    const COLUMN: usize = 12;
    let mut document = Document::default();
    let origin = match tool.origin {
        ToolOrigin::Written(name) => name.to_owned(),
        ToolOrigin::Disallowed(name) => format!("{name}, among the denied tools"),
        ToolOrigin::Default => "nothing: it is in the default set".to_owned(),
        ToolOrigin::Implied => "nothing: the harness adds it".to_owned(),
    };
    document.labelled("written", COLUMN).plain(origin);
    if tool.verdict.takes_effect() {
        document
            .labelled("child gets", COLUMN)
            .plain(&tool.name)
            .aside(in_full::condition(&tool.access));
        if !tool.abilities.is_empty() {
            document
                .labelled("so it can", COLUMN)
                .plain(tool.abilities.to_string());
        }
    } else {
        document.labelled("child gets", COLUMN).plain("nothing");
    }
    if !tool.verdict.why.is_empty() {
        document
            .labelled("because", COLUMN)
            .plain(in_full::reason(tool));
    }
    document
}
