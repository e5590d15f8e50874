//! Differences: one file across harnesses, or two definitions in one harness.

use crate::agent::{Abilities, Child, Scope, Source, Tier};
use crate::catalog::{Catalog, Entry, Status};
use crate::text::listed;

/// One property, with a cell for each thing that is compared.
pub(crate) struct Row {
    pub label: &'static str,
    pub cells: Vec<Cell>,
}

/// The value of one property of one child.
#[derive(Clone, PartialEq)]
pub(crate) enum Cell {
    /// There is no child.
    NoChild,
    /// The child has none of what the row lists.
    Nothing,
    Text(String),
    /// A status whose reason is too long for a grid. `whole` has both.
    Status {
        status: Status,
        whole: String,
    },
}

impl Cell {
    /// The words for it in text and JSON.
    pub(crate) fn text(&self) -> &str {
        match self {
            Self::NoChild => "-",
            Self::Nothing => "none",
            Self::Text(text) | Self::Status { whole: text, .. } => text,
        }
    }

    fn of_names(names: &[&str]) -> Self {
        const MAX_NAMES: usize = 16;
        match names {
            [] => Self::Nothing,
            _ => Self::Text(listed(names, MAX_NAMES)),
        }
    }
}

impl Row {
    /// Whether any two of its cells differ.
    pub(crate) fn differs(&self) -> bool {
        self.cells.iter().any(|cell| *cell != self.cells[0])
    }

    /// Whether it has nothing to say of any child.
    pub(crate) fn is_blank(&self) -> bool {
        !self
            .cells
            .iter()
            .any(|cell| matches!(cell, Cell::Text(_) | Cell::Status { .. }))
    }
}

/// The entry's file in each catalog, for the call that gives a child the most.
pub(crate) fn across(catalogs: &[&Catalog], entry: &Entry) -> Vec<Row> {
    let mut statuses = Vec::new();
    let mut children = Vec::new();
    for catalog in catalogs {
        let counterpart = catalog.counterpart(entry);
        statuses.push(match counterpart {
            Some(counterpart) => Cell::Status {
                status: counterpart.status,
                whole: status(catalog, counterpart),
            },
            None => Cell::Text(status_outside_sources(catalog, entry)),
        });
        children.push(counterpart.and_then(|counterpart| catalog.child(counterpart)));
    }
    let mut rows = vec![Row {
        label: "status",
        cells: statuses,
    }];
    rows.extend(properties(&children));
    rows
}

/// A shadowed entry and its winner, in that order.
pub(crate) fn rivals(catalog: &Catalog, loser: &Entry, winner: &Entry) -> Vec<Row> {
    properties(&[catalog.child(loser), catalog.child(winner)])
}

fn status(catalog: &Catalog, entry: &Entry) -> String {
    let name = entry.status.name();
    match (entry.status, entry.fault()) {
        (Status::Active, _) => name.to_owned(),
        (Status::Untrusted | Status::Ignored, Some(fault)) => {
            format!(
                "{name}: {}; it would fail anyway, at {fault}",
                catalog.reason(entry)
            )
        }
        _ => format!("{name}: {}", catalog.reason(entry)),
    }
}

fn status_outside_sources(catalog: &Catalog, entry: &Entry) -> String {
    const NOT_READ: &str = "not read: the file is in none of its folders";
    let Some(file) = &entry.dir_entry else {
        return NOT_READ.to_owned();
    };
    let source = Source::new("", Tier::Named, Scope::Explicit);
    match catalog.read(&source, file).definitions.first() {
        Some(Ok(_)) => format!("{NOT_READ}; there it would load"),
        Some(Err(fault)) => format!("{NOT_READ}; there it would fail, at {fault}"),
        None => NOT_READ.to_owned(),
    }
}

fn properties(children: &[Option<Child<'_>>]) -> Vec<Row> {
    vec![
        row("can", children, |child| {
            Cell::Text(child.abilities().to_string())
        }),
        row("can write", children, can_write),
        row("tools", children, sorted_tools),
        row("hooks", children, |child| {
            Cell::of_names(&child.hook_events())
        }),
        row("servers", children, |child| {
            Cell::of_names(&child.server_names())
        }),
        row("skills", children, |child| {
            Cell::of_names(&child.skill_names())
        }),
        row("model", children, |child| Cell::Text(child.model.label())),
        row("mode", children, permission_mode),
        row("limits", children, limits),
    ]
}

fn row(label: &'static str, children: &[Option<Child<'_>>], cell: fn(&Child<'_>) -> Cell) -> Row {
    let cells = children
        .iter()
        .map(|child| child.as_ref().map_or(Cell::NoChild, cell));
    Row {
        label,
        cells: cells.collect(),
    }
}

fn can_write(child: &Child<'_>) -> Cell {
    let mut writers = child
        .granted()
        .filter(|tool| tool.abilities.contains(Abilities::WRITE))
        .peekable();
    let answer = if writers.peek().is_none() {
        "no"
    } else if writers.all(|tool| tool.abilities.contains(Abilities::RUN)) {
        "yes, through the shell"
    } else {
        "yes"
    };
    Cell::Text(answer.to_owned())
}

fn sorted_tools(child: &Child<'_>) -> Cell {
    let mut names = child.tool_names();
    names.sort_unstable();
    Cell::of_names(&names)
}

fn permission_mode(child: &Child<'_>) -> Cell {
    let name = child
        .permission_mode
        .as_ref()
        .map_or("its own settings", |mode| mode.name);
    Cell::Text(name.to_owned())
}

fn limits(child: &Child<'_>) -> Cell {
    match (child.max_turns, child.max_tool_calls) {
        (None, None) => Cell::Nothing,
        _ => Cell::Text(child.limits()),
    }
}

/// What `new` has that `old` lacks, as phrases that follow "gains".
pub(crate) fn gains(old: &Child<'_>, new: &Child<'_>) -> Vec<String> {
    let mut gains = Vec::new();
    gains.extend(added("the tools", &old.tool_names(), new.tool_names()));
    let abilities = new.abilities() - old.abilities();
    if !abilities.is_empty() {
        gains.push(format!("the ability to {abilities}"));
    }
    gains.extend(added("hooks on", &old.hook_events(), new.hook_events()));
    gains.extend(added(
        "the servers",
        &old.server_names(),
        new.server_names(),
    ));
    gains
}

fn added(label: &str, old: &[&str], mut new: Vec<&str>) -> Option<String> {
    new.retain(|name| !old.contains(name));
    (!new.is_empty()).then(|| format!("{label} {}", listed(new, 8)))
}
