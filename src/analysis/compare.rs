//! Differences: one file across harnesses, or two definitions in one.

use std::path::Path;
use std::time::Duration;

use crate::agent::{Abilities, Child, Scope, Source};
use crate::catalog::{Catalog, Entry, Status};
use crate::text::listed;

/// One property, with a value for each thing compared.
pub struct Row {
    pub label: &'static str,
    pub values: Vec<String>,
}

impl Row {
    pub fn differs(&self) -> bool {
        self.values.iter().any(|value| *value != self.values[0])
    }
}

const CAPABILITIES: [&str; 9] = [
    "can",
    "can write",
    "tools",
    "hooks",
    "servers",
    "skills",
    "model",
    "mode",
    "limits",
];

fn capabilities(child: Option<&Child>) -> [String; CAPABILITIES.len()] {
    let Some(child) = child else {
        return CAPABILITIES.map(|_| "-".to_owned());
    };
    let writers: Vec<_> = child
        .granted()
        .filter(|tool| tool.abilities.has(Abilities::WRITE))
        .collect();
    let mut tools = child.tool_names();
    tools.sort_unstable();
    [
        child.abilities().to_string(),
        match writers
            .iter()
            .all(|tool| tool.abilities.has(Abilities::RUN))
        {
            _ if writers.is_empty() => "no",
            true => "yes, through the shell",
            false => "yes",
        }
        .to_owned(),
        listed(tools, 16),
        listed(child.hook_events(), usize::MAX),
        listed(child.server_names(), usize::MAX),
        listed(child.skill_names(), usize::MAX),
        child.model.label(),
        child
            .permission_mode
            .as_ref()
            .map_or("its own settings", |(mode, _)| mode)
            .to_owned(),
        child.limits(),
    ]
}

fn rows<const N: usize>(
    labels: [&'static str; N],
    columns: Vec<[String; N]>,
) -> impl Iterator<Item = Row> {
    labels.into_iter().enumerate().map(move |(at, label)| Row {
        label,
        values: columns.iter().map(|column| column[at].clone()).collect(),
    })
}

/// The file at `path` in each catalog, for the call that gives a child the most.
pub fn across(catalogs: &[&Catalog], path: &Path) -> Vec<Row> {
    let (mut statuses, mut children) = (Vec::new(), Vec::new());
    for catalog in catalogs {
        let entry = catalog.entry_at(path).map(|at| &catalog.entries[at]);
        statuses.push(match entry {
            Some(entry) if entry.status == Status::Active => [entry.status.name().to_owned()],
            Some(entry) => {
                let is_unread = matches!(entry.status, Status::Untrusted | Status::Ignored);
                let fault = entry
                    .fault()
                    .filter(|_| is_unread)
                    .map(|fault| format!("; it would fail anyway, at {fault}"));
                [format!(
                    "{}: {}{}",
                    entry.status.name(),
                    catalog.reason(entry),
                    fault.unwrap_or_default()
                )]
            }
            None => [format!(
                "not read: it is in none of its folders{}",
                if_it_were(catalog, path)
            )],
        });
        children.push(capabilities(
            entry.and_then(|entry| catalog.child(entry)).as_ref(),
        ));
    }
    rows(["status"], statuses)
        .chain(rows(CAPABILITIES, children))
        .collect()
}

fn if_it_were(catalog: &Catalog, path: &Path) -> String {
    let source = Source::new("", "named", Scope::Explicit);
    match catalog
        .workspace
        .files
        .find(path)
        .map(|found| catalog.read(&source, &found).1)
    {
        Some(Ok(_)) => "; there it would load".to_owned(),
        Some(Err(fault)) => format!("; there it would fail, at {fault}"),
        None => String::new(),
    }
}

/// A shadowed entry and its winner, in that order.
pub fn rivals(catalog: &Catalog, loser: &Entry, winner: &Entry) -> Vec<Row> {
    rows(
        CAPABILITIES,
        [loser, winner]
            .map(|entry| capabilities(catalog.child(entry).as_ref()))
            .into(),
    )
    .collect()
}

/// What `new` has that `old` lacks.
pub fn gains(old: &Child, new: &Child) -> Vec<String> {
    let added = |label: &str, old: Vec<&str>, new: Vec<&str>| {
        let added: Vec<_> = new.into_iter().filter(|name| !old.contains(name)).collect();
        (!added.is_empty()).then(|| format!("{label}{}", listed(added, 8)))
    };
    let abilities =
        Some(new.abilities().without(old.abilities())).filter(|gained| *gained != Abilities::NONE);
    [
        added("", old.tool_names(), new.tool_names()),
        abilities.map(|gained| format!("can now {gained}")),
        added("hooks on ", old.hook_events(), new.hook_events()),
        added("servers ", old.server_names(), new.server_names()),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// The hunks of a unified diff.
pub fn diff(old: &str, new: &str) -> String {
    let lines = |text| str::split_inclusive(text, '\n').collect::<Vec<&str>>();
    let (old, new) = (lines(old), lines(new));
    let diff = similar::TextDiff::configure()
        .timeout(Duration::from_millis(200))
        .newline_terminated(true)
        .diff_slices(&old, &new);
    diff.unified_diff().context_radius(2).to_string()
}
