//! `check`.

use super::arguments::{CheckArguments, Format};
use super::invocation::Answer;
use super::printer::{Printer, keep_until_exit};
use super::report;
use crate::base::error::Result;
use crate::output::{self, json, markdown, sarif};
use crate::session::Session;

/// The answer is no if a finding reaches `--fail-on`.
pub(super) fn run(
    session: &Session,
    arguments: &CheckArguments,
    printer: &mut Printer<'_>,
) -> Result<Answer> {
    let checked = keep_until_exit(session.check(&arguments.paths)?);
    let detail = arguments.report.detail();
    match printer.format {
        Format::Text => printer.document(&output::check::report(&checked, detail))?,
        Format::Json => printer.json(&json::check(&checked))?,
        Format::Markdown => {
            let document = output::check::report(&checked, detail);
            let comment = markdown::of_document("muster check", &document);
            printer.write(|out| out.write_all(comment.as_bytes()))?;
        }
        Format::Sarif => {
            let results = sarif::Results {
                workspace: &session.workspace,
                findings: &checked.findings,
                review: None,
            };
            report::print_sarif(printer, &session.workspace.environment, &[results], &[])?;
        }
    }
    Ok(Answer::yes_if(arguments.report.passes(&checked.findings)))
}
