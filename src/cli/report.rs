//! `check`, `review` and `fix`.

use std::collections::HashSet;
use std::path::Path;

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use super::{Invocation, Outcome};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::model::Scope;
use crate::output::{self, Document, findings, json, markdown, patch, sarif};
use crate::review::{self, Baseline, Review};
use crate::rules::{self, Finding, Severity};
use crate::text::counted;
use crate::{harness, lookup, parallel};

fn passes(invocation: &Invocation, findings: &[Finding]) -> bool {
    let least = invocation.arguments.text("fail-on").unwrap_or_else(|| "high".to_owned());
    let least = Severity::DESCENDING.into_iter().find(|severity| severity.name() == least);
    least.is_none_or(|least| findings.iter().all(|finding| finding.severity < least))
}

fn print_report(invocation: &Invocation, title: &'static str, document: &Document) -> Result<()> {
    if invocation.format == "markdown" {
        invocation.emit(|out| markdown::write(out, title, document))
    } else {
        invocation.print(document)
    }
}

/// Services take paths from the top of the repository.
fn print_sarif(invocation: &Invocation, findings: &[(&Context, &[Finding])]) -> Result<()> {
    let current = invocation.environment.absolute(Path::new("."));
    let root = match findings {
        [(context, _)] => context.repository_root(&context.workspace).unwrap_or(&context.workspace),
        _ => &current,
    };
    invocation.emit(|out| json::write(out, &sarif::log(root, findings)))
}

pub fn check(invocation: &Invocation) -> Outcome {
    let context = invocation.context()?;
    let (catalogs, paths) = (invocation.catalogs(&context)?, invocation.paths("paths"));
    let named = (!paths.is_empty()).then(|| lookup::adopt(catalogs, &paths)).transpose()?;
    let findings = rules::check(&context, catalogs, named.as_deref()).leak();
    match invocation.format.as_str() {
        "json" => {
            let about = json!({"harnesses": catalogs.iter().map(|catalog| catalog.harness.id).collect::<Vec<_>>()});
            invocation.print_json(about, "findings", json::Lazy(|| findings.iter().map(json::finding)))?;
        }
        "sarif" => print_sarif(invocation, &[(&context, findings)])?,
        _ => {
            let own = catalogs.iter().flat_map(|catalog| {
                catalog.entries.iter().filter(|entry| catalog.source(entry).scope != Scope::Vendor)
            });
            let files = || {
                own.filter_map(|entry| entry.file.as_ref().map(std::sync::Arc::as_ptr)).collect::<HashSet<_>>().len()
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

pub fn review(invocation: &Invocation) -> Outcome {
    let base = invocation.workspace();
    let mut folders: Vec<_> = invocation.paths("folders").iter().map(|folder| base.join(folder)).collect();
    folders.extend(folders.is_empty().then_some(base));
    if invocation.arguments.is_on("forget") {
        return forget(invocation, &folders);
    }
    let progress = if folders.len() > 1 { ProgressBar::new(folders.len() as u64) } else { ProgressBar::hidden() };
    progress.set_style(
        ProgressStyle::with_template("reviewing {pos}/{len} {wide_bar}")
            .unwrap_or_else(|_| ProgressStyle::default_bar()),
    );
    let remote = std::sync::Arc::default();
    let outcomes = parallel::map(&folders, 2, |folder| {
        let outcome =
            invocation.context_at(folder).and_then(|context| review_one(invocation, &context.with_remote(&remote)));
        progress.inc(1);
        outcome
    });
    progress.finish_and_clear();
    let outcomes = &*outcomes.leak();
    if let [Err(error)] = outcomes {
        return Err(error.clone());
    }
    print_reviews(invocation, &folders, outcomes)?;
    let reviews = outcomes.iter().flatten();
    let mut failures: Vec<Error> = outcomes.iter().filter_map(|outcome| outcome.as_ref().err().cloned()).collect();
    failures.extend(reviews.clone().filter_map(|review| {
        if let Baseline::Unusable(error) = &review.baseline { Some(error.clone()) } else { None }
    }));
    let mut yes = true;
    for review in reviews.filter(|review| !matches!(review.baseline, Baseline::Unusable(_))) {
        match invocation.arguments.is_on("approve").then(|| approve(invocation, review)) {
            None => yes &= passes(invocation, &review.findings),
            Some(Ok(all)) => yes &= all,
            Some(Err(error)) => failures.push(error),
        }
    }
    first_failure(failures).map(|()| yes)
}

fn first_failure(failures: Vec<Error>) -> Result<()> {
    match failures.as_slice() {
        [] => Ok(()),
        [only] => Err(only.clone()),
        [first, rest @ ..] => Err(Error::new(format!("{first} (and {})", counted(rest.len(), "more failure")))),
    }
}

fn review_one(invocation: &Invocation, context: &Context) -> Result<Review> {
    let harnesses = invocation.named_harnesses(context)?.unwrap_or_else(|| harness::ALL.to_vec());
    match invocation.arguments.text("against") {
        Some(revision) => Review::against(context, &harnesses, &revision),
        None => Review::run(context, &harnesses),
    }
}

fn print_reviews(invocation: &Invocation, folders: &[std::path::PathBuf], outcomes: &[Result<Review>]) -> Result<()> {
    let reviews: Vec<&Review> = outcomes.iter().flatten().collect();
    match invocation.format.as_str() {
        "json" => {
            let errors: Vec<_> =
                outcomes.iter().filter_map(|outcome| Some(outcome.as_ref().err()?.to_string())).collect();
            invocation.print_json(
                json!({"errors": errors}),
                "reviews",
                json::Lazy(|| reviews.iter().map(|review| json::review(review))),
            )
        }
        "sarif" => print_sarif(
            invocation,
            &reviews.iter().map(|review| (&review.context, &review.findings[..])).collect::<Vec<_>>(),
        ),
        _ => {
            // What is approved must have been shown, so nothing is folded away then.
            let unfolded = invocation.arguments.is_on("all") || invocation.arguments.is_on("approve");
            let mut document = Document::default();
            for report in
                parallel::map(&reviews, parallel::MANY_FILES, |review| output::review::report(review, unfolded))
            {
                document.gap();
                document.append(report);
            }
            if outcomes.len() > 1 {
                let row = |(folder, outcome): (&std::path::PathBuf, &Result<Review>)| {
                    (
                        folder.display().to_string(),
                        outcome.as_ref().map(output::review::counts).map_err(Error::to_string),
                    )
                };
                document.gap();
                document.append(output::review::summary(&folders.iter().zip(outcomes).map(row).collect::<Vec<_>>()));
            }
            print_report(invocation, "muster review", &document)
        }
    }
}

/// Says what was done beside the answer, without spoiling a format that programs read.
fn announce(invocation: &Invocation, message: String) -> Result<()> {
    let mut document = Document::default();
    document.line().plain(message);
    if invocation.format == "text" {
        invocation.print(&document)
    } else {
        super::printed(invocation.terminal.write(&mut std::io::stderr(), &document))
    }
}

/// Whether every finding could be approved.
fn approve(invocation: &Invocation, review: &Review) -> Result<bool> {
    let left = review.approve()?;
    let but =
        if left > 0 { format!(", except {} that could not be examined", counted(left, "file")) } else { String::new() };
    announce(invocation, format!("Approved {}{but}. Later reviews show only what differs.", review.context.title()))?;
    Ok(left == 0)
}

fn forget(invocation: &Invocation, folders: &[std::path::PathBuf]) -> Outcome {
    let mut forgotten = Vec::new();
    for folder in folders {
        let context = invocation.context_at(folder)?;
        let existed = review::forget(&context)?;
        announce(
            invocation,
            format!(
                "{} {}.",
                if existed { "Forgot the approval of" } else { "There was no approval of" },
                context.title()
            ),
        )?;
        forgotten.push(json!({"workspace": context.workspace.to_string_lossy(), "findings": [], "forgotten": existed}));
    }
    if invocation.wants_json() {
        invocation.print_json(json!({}), "reviews", forgotten)?;
    }
    Ok(true)
}

pub fn fix(invocation: &Invocation) -> Outcome {
    let context = invocation.context()?;
    let plan = crate::fix::plan(&context, &invocation.harnesses(&context)?, &invocation.paths("paths"))?;
    let writes =
        invocation.arguments.is_on("write").then(|| parallel::map(&plan.repairs, 2, |repair| repair.write(&context)));
    let written: Vec<bool> = writes.iter().flatten().map(Result::is_ok).collect();
    if invocation.wants_json() {
        let (repairs, about) = json::plan(&plan, &written);
        invocation.print_json(about, "repairs", repairs)?;
    } else {
        invocation.emit(|out| {
            plan.repairs.iter().try_for_each(|repair| patch::write(out, invocation.terminal, &context, repair))?;
            let count = writes.as_ref().map(|_| written.iter().filter(|&&done| done).count());
            invocation.terminal.write(out, &patch::outcome(&context, &plan, count))
        })?;
    }
    match writes {
        Some(writes) => first_failure(writes.into_iter().filter_map(Result::err).collect()).map(|()| true),
        None => Ok(plan.repairs.is_empty()),
    }
}
