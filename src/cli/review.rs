//! `review`, for one workspace or several, with approval.

use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressStyle};

use super::arguments::{Format, ReviewArguments};
use super::invocation::{Answer, Invocation};
use super::printer::{Printer, keep_until_exit};
use super::report;
use crate::base::error::{Error, Result};
use crate::base::parallel;
use crate::fs::without_dots;
use crate::output::review::{comment, full, summary, verdict, workspaces};
use crate::output::{Document, json, sarif};
use crate::review::{Baseline, Review};
use crate::session;

/// The answer is no if a finding that is not approved reaches `--fail-on`.
pub(super) fn run(
    invocation: &Invocation,
    arguments: &ReviewArguments,
    printer: &mut Printer<'_>,
) -> Result<Answer> {
    let mut folders: Vec<PathBuf> = arguments
        .folders
        .iter()
        .map(|folder| invocation.root.join(folder))
        .collect();
    if folders.is_empty() {
        folders.push(invocation.root.clone());
    }
    if arguments.approvals {
        return list_approvals(invocation, printer);
    }
    if arguments.forget {
        return forget(invocation, &folders, printer);
    }

    let outcomes = keep_until_exit(review_all(
        invocation,
        &folders,
        arguments.against.as_deref(),
    ));
    if let [Err(error)] = outcomes.as_slice() {
        return Err(error.clone());
    }
    print(invocation, arguments, &folders, &outcomes, printer)?;

    // One workspace that fails does not keep the others from being judged or approved.
    let mut failures = Vec::new();
    let mut all_pass = true;
    for outcome in outcomes.iter() {
        match conclude(outcome, arguments, printer) {
            Ok(passes) => all_pass &= passes,
            Err(error) => failures.push(error),
        }
    }
    Error::first_of(failures)?;
    Ok(Answer::yes_if(all_pass))
}

fn review_all(
    invocation: &Invocation,
    folders: &[PathBuf],
    against: Option<&str>,
) -> Vec<Result<Review>> {
    let mut progress = ProgressBar::hidden();
    if folders.len() > 1 {
        let style = ProgressStyle::with_template("reviewing {pos}/{len} {wide_bar}")
            .expect("the template is valid");
        progress = ProgressBar::new(folders.len() as u64).with_style(style);
    }
    let outcomes = parallel::map(folders, 2, |folder| {
        let outcome = invocation
            .session_at(folder)
            .and_then(|session| session.review(against));
        progress.inc(1);
        outcome
    });
    progress.finish_and_clear();
    outcomes
}

fn print(
    invocation: &Invocation,
    arguments: &ReviewArguments,
    folders: &[PathBuf],
    outcomes: &[Result<Review>],
    printer: &mut Printer<'_>,
) -> Result<()> {
    match printer.format {
        Format::Text | Format::Concise | Format::Github => printer.document(&reports(
            arguments,
            folders,
            outcomes,
            printer.terminal.width,
        )),
        Format::Json => printer.json(&json::reviews(outcomes)),
        Format::Markdown => {
            printer.write(|out| out.write_all(comment::of(folders, outcomes).as_bytes()))
        }
        Format::Sarif => {
            let mut all = Vec::new();
            for review in outcomes.iter().flatten() {
                all.push(sarif::Results {
                    workspace: &review.workspace,
                    findings: &review.findings,
                    review: Some(review),
                });
            }
            let errors: Vec<&Error> = outcomes
                .iter()
                .filter_map(|outcome| outcome.as_ref().err())
                .collect();
            report::print_sarif(printer, &invocation.environment, &all, &errors)
        }
    }
}

fn reports(
    arguments: &ReviewArguments,
    folders: &[PathBuf],
    outcomes: &[Result<Review>],
    width: Option<usize>,
) -> Document {
    let mut document = Document::default();
    let has_table = outcomes.len() > 1;
    if has_table {
        document = workspaces::table(folders, outcomes);
    }
    for review in outcomes.iter().flatten() {
        // What is approved must have been shown, so nothing is folded away then.
        if arguments.approve || arguments.report.all {
            document.append_apart(full::report(review));
        } else if !has_table || !review.is_unchanged() {
            document.append_apart(summary::report(review, width));
        }
    }
    document
}

fn list_approvals(invocation: &Invocation, printer: &mut Printer<'_>) -> Result<Answer> {
    let all = session::approvals(&invocation.environment)?;
    match printer.format {
        Format::Json => printer.json(&json::approvals(&all))?,
        Format::Text => printer.document(&workspaces::approvals(&all))?,
        _ => {
            return Err(Error::new("--approvals prints only text or json"));
        }
    }
    Error::first_of(all.into_iter().filter_map(Result::err).collect())?;
    Ok(Answer::Yes)
}

/// Approves a review if that was asked for, and says whether it passes.
fn conclude(
    outcome: &Result<Review>,
    arguments: &ReviewArguments,
    printer: &mut Printer<'_>,
) -> Result<bool> {
    let review = outcome.as_ref().map_err(Error::clone)?;
    if let Baseline::Unusable(error) = &review.baseline {
        return Err(error.clone());
    }
    if !arguments.approve {
        return Ok(arguments.report.passes(&review.findings));
    }
    let approval = review.approve()?;
    printer.announce(&verdict::approved(&approval))?;
    Ok(approval.left_out == 0)
}

fn forget(
    invocation: &Invocation,
    folders: &[PathBuf],
    printer: &mut Printer<'_>,
) -> Result<Answer> {
    let mut forgotten = Vec::new();
    for folder in folders {
        let absolute = without_dots(&invocation.environment.absolute(folder));
        if !absolute.exists() && session::forget_folder(&invocation.environment, &absolute)? {
            printer.announce(&format!("Forgot the approval of {}.", absolute.display()))?;
            forgotten.push((absolute, true));
            continue;
        }
        let session = invocation.session_at(folder)?;
        let title = session.workspace.title();
        let existed = session.forget_approval()?;
        if existed {
            printer.announce(&format!("Forgot the approval of {title}."))?;
        } else {
            printer.announce(&format!("There was no approval of {title}."))?;
        }
        forgotten.push((session.workspace.root, existed));
    }
    if printer.format == Format::Json {
        printer.json(&json::forgotten(&forgotten))?;
    }
    Ok(Answer::Yes)
}
