//! `review`, with approval, for one workspace or several.

use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use super::report::{passes, print_report, print_sarif};
use super::{Invocation, Outcome};
use crate::base::error::{Error, Result};
use crate::base::parallel;
use crate::harness;
use crate::output::{self, Document, json};
use crate::review::{self, Baseline, Review};
use crate::text::counted;
use crate::workspace::Workspace;

pub fn run(invocation: &Invocation) -> Outcome {
    let base = invocation.root();
    let mut folders: Vec<_> = invocation
        .paths("folders")
        .iter()
        .map(|folder| base.join(folder))
        .collect();
    folders.extend(folders.is_empty().then_some(base));
    if invocation.arguments.is_on("forget") {
        return forget(invocation, &folders);
    }
    let progress = if folders.len() > 1 {
        ProgressBar::new(folders.len() as u64)
    } else {
        ProgressBar::hidden()
    };
    progress.set_style(
        ProgressStyle::with_template("reviewing {pos}/{len} {wide_bar}")
            .unwrap_or_else(|_| ProgressStyle::default_bar()),
    );
    let remote = std::sync::Arc::default();
    let outcomes = parallel::map(&folders, 2, |folder| {
        let outcome = invocation
            .workspace_at(folder)
            .and_then(|workspace| review_one(invocation, &workspace.with_remote(&remote)));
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
    let mut failures: Vec<Error> = outcomes
        .iter()
        .filter_map(|outcome| outcome.as_ref().err().cloned())
        .collect();
    failures.extend(reviews.clone().filter_map(|review| {
        if let Baseline::Unusable(error) = &review.baseline {
            Some(error.clone())
        } else {
            None
        }
    }));
    let mut yes = true;
    for review in reviews.filter(|review| !matches!(review.baseline, Baseline::Unusable(_))) {
        match invocation
            .arguments
            .is_on("approve")
            .then(|| approve(invocation, review))
        {
            None => yes &= passes(invocation, &review.findings),
            Some(Ok(all)) => yes &= all,
            Some(Err(error)) => failures.push(error),
        }
    }
    Error::first_of(failures).map(|()| yes)
}

fn review_one(invocation: &Invocation, workspace: &Workspace) -> Result<Review> {
    let harnesses = invocation
        .named_harnesses(workspace)?
        .unwrap_or_else(|| harness::ALL.to_vec());
    match invocation.arguments.text("against") {
        Some(revision) => Review::against(workspace, &harnesses, &revision),
        None => Review::run(workspace, &harnesses),
    }
}

fn print_reviews(
    invocation: &Invocation,
    folders: &[PathBuf],
    outcomes: &[Result<Review>],
) -> Result<()> {
    let reviews: Vec<&Review> = outcomes.iter().flatten().collect();
    match invocation.format.as_str() {
        "json" => {
            let errors: Vec<_> = outcomes
                .iter()
                .filter_map(|outcome| Some(outcome.as_ref().err()?.to_string()))
                .collect();
            invocation.print_json(
                json!({"errors": errors}),
                "reviews",
                json::Lazy(|| reviews.iter().map(|review| json::review(review))),
            )
        }
        "sarif" => print_sarif(
            invocation,
            &reviews
                .iter()
                .map(|review| (&review.workspace, &review.findings[..]))
                .collect::<Vec<_>>(),
        ),
        _ => {
            // What is approved must have been shown, so nothing is folded away then.
            let unfolded =
                invocation.arguments.is_on("all") || invocation.arguments.is_on("approve");
            let mut document = Document::default();
            for report in parallel::map(&reviews, parallel::MANY_FILES, |review| {
                output::review::report(review, unfolded)
            }) {
                document.gap();
                document.append(report);
            }
            if outcomes.len() > 1 {
                let row = |(folder, outcome): (&PathBuf, &Result<Review>)| {
                    (
                        folder.display().to_string(),
                        outcome
                            .as_ref()
                            .map(output::review::counts)
                            .map_err(Error::to_string),
                    )
                };
                document.gap();
                document.append(output::review::summary(
                    &folders.iter().zip(outcomes).map(row).collect::<Vec<_>>(),
                ));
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
    let but = if left > 0 {
        format!(
            ", except {} that could not be examined",
            counted(left, "file")
        )
    } else {
        String::new()
    };
    announce(
        invocation,
        format!(
            "Approved {}{but}. Later reviews show only what differs.",
            review.workspace.title()
        ),
    )?;
    Ok(left == 0)
}

fn forget(invocation: &Invocation, folders: &[PathBuf]) -> Outcome {
    let mut forgotten = Vec::new();
    for folder in folders {
        let workspace = invocation.workspace_at(folder)?;
        let existed = review::forget(&workspace)?;
        announce(
            invocation,
            format!(
                "{} {}.",
                if existed {
                    "Forgot the approval of"
                } else {
                    "There was no approval of"
                },
                workspace.title()
            ),
        )?;
        forgotten.push(json!({"workspace": workspace.root.to_string_lossy(), "findings": [], "forgotten": existed}));
    }
    if invocation.wants_json() {
        invocation.print_json(json!({}), "reviews", forgotten)?;
    }
    Ok(true)
}
