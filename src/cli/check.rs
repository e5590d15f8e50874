//! `check`.

use std::collections::HashSet;

use serde_json::json;

use super::report::{passes, print_report, print_sarif};
use super::{Invocation, Outcome};
use crate::agent::Scope;
use crate::analysis::lookup;
use crate::lint;
use crate::output::{findings, json};

pub fn run(invocation: &Invocation) -> Outcome {
    let workspace = invocation.workspace()?;
    let (catalogs, paths) = (invocation.catalogs(&workspace)?, invocation.paths("paths"));
    let named = (!paths.is_empty())
        .then(|| lookup::add_named_files(catalogs, &paths))
        .transpose()?;
    let findings = lint::check(&workspace, catalogs, named.as_deref()).leak();
    match invocation.format.as_str() {
        "json" => {
            let about = json!({"harnesses": catalogs.iter().map(|catalog| catalog.harness.id).collect::<Vec<_>>()});
            invocation.print_json(
                about,
                "findings",
                json::Lazy(|| findings.iter().map(json::finding)),
            )?;
        }
        "sarif" => print_sarif(invocation, &[(&workspace, findings)])?,
        _ => {
            let own = catalogs.iter().flat_map(|catalog| {
                catalog
                    .entries
                    .iter()
                    .filter(|entry| catalog.source(entry).scope != Scope::Vendor)
            });
            let files = || {
                own.filter_map(|entry| entry.file.as_ref().map(std::sync::Arc::as_ptr))
                    .collect::<HashSet<_>>()
                    .len()
            };
            let document = findings::check(
                catalogs,
                findings,
                named.map_or_else(files, |named| named.len()),
                invocation.arguments.is_on("all"),
            );
            print_report(invocation, "muster check", &document)?;
        }
    }
    Ok(passes(invocation, findings))
}
