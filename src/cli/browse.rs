//! `list`, `show` and `preview`.

use std::io::Read;
use std::path::Path;

use serde_json::json;

use super::{Invocation, Outcome};
use crate::agent::Call;
use crate::analysis::compare;
use crate::analysis::inspect::Inspection;
use crate::analysis::lookup;
use crate::analysis::preview::{self, Preview, RosterCost};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::catalog::{Catalog, Status};
use crate::output::{self, Document, Tone, comparison, definition, json, listing, tools};

pub fn list(invocation: &Invocation) -> Outcome {
    let workspace = invocation.workspace()?;
    let catalogs = invocation.catalogs(&workspace)?;
    if invocation.wants_json() {
        let harnesses: Vec<_> = catalogs.iter().map(json::harness).collect();
        invocation.print_json(
            json!({"workspace": workspace.root.to_string_lossy()}),
            "harnesses",
            harnesses,
        )?;
        return Ok(true);
    }
    invocation.emit(|out| {
        catalogs.iter().enumerate().try_for_each(|(at, catalog)| {
            out.write_all(if at == 0 { b"" } else { b"\n" })?;
            invocation.terminal.write(out, &listing::listing(catalog))
        })
    })?;
    Ok(true)
}

/// Of harnesses that were only detected, leaves out those that know nothing of what is asked for, if another does.
fn keep_relevant<T>(invocation: &Invocation, answers: &mut Vec<T>, knows: impl Fn(&T) -> bool) {
    if invocation.arguments.text("harness").is_none() && answers.iter().any(&knows) {
        answers.retain(knows);
    }
}

struct Shown<'a> {
    catalog: &'a Catalog,
    inspection: Option<Inspection<'a>>,
    /// Why this is not quite what was asked for.
    miss: Option<String>,
}

pub fn show(invocation: &Invocation) -> Outcome {
    let workspace = invocation.workspace()?;
    let catalogs = invocation.catalogs(&workspace)?;
    let given = invocation.paths("name").pop().unwrap_or_default();
    let wanted = given.to_string_lossy();
    let looks_like_path = wanted.contains(std::path::is_separator) || given.extension().is_some();
    let places = [
        workspace.environment.absolute(&given),
        workspace.root.join(&given),
    ];
    let path = places.into_iter().find(|path| {
        looks_like_path
            && workspace
                .files
                .find(path)
                .is_some_and(|found| found.kind != crate::fs::Kind::Folder)
    });
    lookup::add_named_files(catalogs, path.as_slice())?;
    let mut answers: Vec<Shown> = catalogs
        .iter()
        .map(|catalog| answer(catalog, &wanted, path.as_deref()))
        .collect();
    keep_relevant(invocation, &mut answers, |shown| shown.inspection.is_some());
    let compared: Vec<&Catalog> = answers.iter().map(|shown| shown.catalog).collect();
    let first = answers
        .iter()
        .find_map(|shown| shown.inspection.as_ref())
        .map(|inspection| inspection.entry)
        .filter(|_| compared.len() > 1);
    if invocation.wants_json() {
        let rows = first
            .and_then(|entry| entry.path.as_ref())
            .map(|path| compare::across(&compared, path));
        let rows = rows.map(|rows| {
            rows.iter()
                .map(|row| json!({"label": row.label, "values": row.values, "differs": row.differs()}))
                .collect::<Vec<_>>()
        });
        let list: Vec<_> = answers
            .iter()
            .map(|shown| {
                json::shown(
                    shown.catalog,
                    shown.inspection.as_ref(),
                    shown.miss.as_deref(),
                )
            })
            .collect();
        invocation.print_json(
            json!({"workspace": workspace.root.to_string_lossy(), "comparison": rows}),
            "harnesses",
            list,
        )?;
    } else {
        let mut document = first
            .map(|entry| comparison::across(&compared, entry))
            .unwrap_or_default();
        let mut bodies_shown = Vec::new();
        for shown in &answers {
            describe(&mut document, shown, &mut bodies_shown);
        }
        invocation.print(&document)?;
    }
    let is_active = |shown: &Shown| {
        shown.miss.is_none()
            && shown
                .inspection
                .as_ref()
                .is_some_and(|inspection| inspection.entry.status == Status::Active)
    };
    Ok(answers.iter().all(is_active))
}

fn answer<'a>(catalog: &'a Catalog, wanted: &str, path: Option<&Path>) -> Shown<'a> {
    let (entry, miss) = match path {
        Some(path) => {
            let entry = catalog.entry_at(path);
            (
                entry,
                entry
                    .is_none()
                    .then(|| "the file is in none of its folders".to_owned()),
            )
        }
        None => lookup::nearest_entry(catalog, wanted),
    };
    Shown {
        catalog,
        inspection: entry
            .map(|at| Inspection::new(catalog, &catalog.entries[at], &Call::default())),
        miss,
    }
}

fn describe(
    document: &mut Document,
    Shown {
        catalog,
        inspection,
        miss,
    }: &Shown,
    bodies_shown: &mut Vec<Vec<String>>,
) {
    listing::title(document, catalog);
    if let Some(miss) = miss {
        document.line().badge(("✗", Tone::Bad)).plain(miss);
    }
    let Some(inspection) = inspection else { return };
    document.append(definition::warnings(inspection));
    document.gap();
    definition::origin(document, catalog, inspection.entry);
    if inspection.entry.status == Status::Ignored {
        return;
    }
    document.append(definition::fields(inspection));
    if let Some(child) = &inspection.child {
        document.heading("Tools");
        document.append(tools::mapping(child));
    }
    let body = definition::body(inspection);
    let text: Vec<String> = body
        .lines
        .iter()
        .map(|line| line.text().to_owned())
        .collect();
    for part in [
        comparison::against_winner(catalog, inspection.entry),
        if bodies_shown.contains(&text) {
            Document::default()
        } else {
            body
        },
    ] {
        document.gap();
        document.append(part);
    }
    bodies_shown.push(text);
    document.gap();
    document.line().dim(format!(
        "Checked against {}. If you edit it: {}.",
        catalog.harness.table.checked_against, catalog.harness.after_edit
    ));
}

fn pasted_call(invocation: &Invocation) -> Result<Option<String>> {
    let read = |path: &Path| {
        let reader: Box<dyn Read> = if path == "-" {
            Box::new(std::io::stdin())
        } else {
            Box::new(std::fs::File::open(path)?)
        };
        std::io::read_to_string(reader.take(limits::FILE_BYTES))
    };
    invocation
        .paths("call")
        .pop()
        .map(|path| {
            read(&path).map_err(Error::during(format!(
                "cannot read --call {}",
                path.display()
            )))
        })
        .transpose()
}

pub fn preview(invocation: &Invocation) -> Outcome {
    let (workspace, arguments) = (invocation.workspace()?, &invocation.arguments);
    let flags = Call {
        agent: arguments.text("name"),
        prompt: arguments.text("prompt"),
        mode: arguments.text("mode"),
        role: arguments.text("as"),
        model: arguments.text("model").filter(|model| !model.is_empty()),
        parent_model: arguments.text("parent-model"),
        background: [("background", true), ("foreground", false)]
            .into_iter()
            .find_map(|(flag, value)| arguments.is_on(flag).then_some(value)),
        ..Call::default()
    };
    let calls = preview::calls(
        &invocation.harnesses(&workspace)?,
        &flags,
        pasted_call(invocation)?.as_deref(),
    )?;
    let catalogs = calls
        .iter()
        .map(|(harness, _)| Catalog::load(&workspace, harness))
        .collect::<Result<Vec<_>>>()?
        .leak();
    let build = |(catalog, (_, call)): (&'static Catalog, _)| {
        let cost = RosterCost::of(catalog);
        (Preview::of_call(catalog, call, &cost), cost)
    };
    let mut previews: Vec<_> = catalogs.iter().zip(calls).map(build).collect();
    keep_relevant(invocation, &mut previews, |(preview, _)| {
        preview
            .call
            .agent
            .as_ref()
            .is_none_or(|name| !lookup::find(preview.catalog, name).is_empty())
    });
    if invocation.wants_json() {
        invocation.print_json(
            json!({}),
            "previews",
            previews
                .iter()
                .map(|(preview, cost)| json::preview(preview, cost))
                .collect::<Vec<_>>(),
        )?;
    } else {
        let mut document = Document::default();
        for (preview, cost) in &previews {
            listing::title(&mut document, preview.catalog);
            document.append(output::preview::preview(preview, cost));
        }
        invocation.print(&document)?;
    }
    Ok(previews
        .iter()
        .all(|(preview, _)| preview.refusal().is_none()))
}
