//! `check`.

use super::arguments::{CheckArguments, Format};
use super::invocation::Answer;
use super::printer::{Printer, keep_until_exit};
use super::report;
use crate::base::error::{Error, Result};
use crate::lint::rules;
use crate::output::{self, annotations, json, markdown, sarif};
use crate::session::{CheckOptions, Session};
use crate::text::{did_you_mean, nearest};

/// The answer is no if a finding reaches `--fail-on`.
pub(super) fn run(
    session: &Session,
    arguments: &CheckArguments,
    printer: &mut Printer<'_>,
) -> Result<Answer> {
    let checked = keep_until_exit(session.check(&options_from(arguments)?)?);
    let workspace = &session.workspace;
    let detail = arguments.report.detail();
    match printer.format {
        Format::Text => printer.document(&output::check::report(&checked, detail))?,
        Format::Json => printer.json(&json::check(&checked))?,
        Format::Markdown => {
            let comment =
                markdown::of_document("muster check", &output::check::report(&checked, detail));
            printer.write(|out| out.write_all(comment.as_bytes()))?;
        }
        Format::Sarif => {
            let results = sarif::Results {
                workspace,
                findings: &checked.findings,
                review: None,
            };
            report::print_sarif(printer, &workspace.environment, &[results], &[])?;
        }
        Format::Concise => {
            printer.document(&annotations::concise(workspace, &checked.findings))?;
            printer.announce(&output::check::verdict(&checked))?;
        }
        Format::Github => {
            let commands = annotations::github(report::top_of(workspace), &checked.findings);
            printer.write(|out| out.write_all(commands.as_bytes()))?;
            printer.announce(&output::check::verdict(&checked))?;
        }
    }
    Ok(Answer::yes_if(arguments.report.passes(&checked.findings)))
}

fn options_from(arguments: &CheckArguments) -> Result<CheckOptions> {
    if let Some(unknown) = arguments
        .ignore
        .iter()
        .find(|id| rules::named(id).is_none())
    {
        let guess = nearest(unknown, rules::ALL.iter().map(|rule| rule.id));
        return Err(Error::new(format!(
            "there is no rule `{unknown}` to ignore{}",
            did_you_mean(guess)
        )));
    }
    Ok(CheckOptions {
        paths: arguments.paths.clone(),
        only_read: arguments.only_read,
        against: arguments.against.clone(),
        ignored_rules: arguments.ignore.clone(),
        excluded: arguments.exclude.clone(),
    })
}
