//! `list`, `show` and `preview`.

use std::io::{self, Read};
use std::path::Path;

use super::arguments::{Format, ListArguments, PreviewArguments};
use super::invocation::Answer;
use super::printer::{Printer, keep_until_exit};
use crate::agent::Call;
use crate::analysis::preview::Preview;
use crate::base::environment::Environment;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::output::listing::{self, Listing};
use crate::output::{self, Document, json, title};
use crate::query::Query;
use crate::session::{PlannedCall, Session};

/// `muster list`.
pub(super) fn list(
    session: &Session,
    arguments: &ListArguments,
    printer: &mut Printer<'_>,
) -> Result<Answer> {
    let query = Query::parse(&arguments.query.join(" "));
    query.check()?;
    let catalogs = keep_until_exit(session.catalogs(&query)?);
    let listings = catalogs
        .iter()
        .map(|catalog| Listing::of(catalog, &query, arguments.sort));
    let listings = keep_until_exit(listings.collect::<Vec<_>>());
    if printer.format == Format::Json {
        printer.json(&json::list(&session.workspace, &listings))?;
        return Ok(Answer::Yes);
    }
    let mut document = keep_until_exit(Document::default());
    for one in listings.iter() {
        document.append_apart(listing::listing(one));
    }
    printer.document(&document)?;
    Ok(Answer::Yes)
}

/// `muster show`. The answer is no if the agent is not active in some harness.
pub(super) fn show(session: &Session, wanted: &Path, printer: &mut Printer<'_>) -> Result<Answer> {
    let lookups = keep_until_exit(session.look_up(wanted)?);
    if printer.format == Format::Json {
        printer.json(&json::show(&session.workspace, &lookups))?;
    } else {
        printer.document(&output::show::show(&lookups, printer.terminal.width))?;
    }
    Ok(Answer::yes_if(
        lookups
            .iter()
            .all(|lookup| lookup.is_active() || lookup.is_bystander),
    ))
}

/// `muster preview`. The answer is no if some harness would refuse the call.
pub(super) fn preview(
    session: &Session,
    arguments: &PreviewArguments,
    printer: &mut Printer<'_>,
) -> Result<Answer> {
    let environment = &session.workspace.environment;
    let pasted = arguments
        .call
        .as_deref()
        .map(|path| read_call(environment, path))
        .transpose()?;
    let calls = keep_until_exit(session.calls(&call_from_flags(arguments), pasted.as_deref())?);
    let previews: Vec<Preview<'_>> = calls.iter().map(PlannedCall::preview).collect();

    if printer.format == Format::Json {
        printer.json(&json::previews(&previews))?;
    } else {
        let mut document = Document::default();
        for (planned, preview) in calls.iter().zip(&previews) {
            title::title(&mut document, preview.catalog);
            if let Some(entry) = planned.entry() {
                output::preview::note_if_unreachable(&mut document, entry);
            }
            document.append(output::preview::preview(preview));
        }
        printer.document(&document)?;
    }
    Ok(Answer::yes_if(
        previews.iter().all(|preview| preview.refusal().is_none()),
    ))
}

fn call_from_flags(arguments: &PreviewArguments) -> Call {
    let is_chosen = arguments.background || arguments.foreground;
    Call {
        agent: arguments.name.clone(),
        prompt: arguments.prompt.clone(),
        mode: arguments.mode.clone(),
        role: arguments.role.clone(),
        model: arguments.model.clone().filter(|model| !model.is_empty()),
        parent_model: arguments.parent_model.clone(),
        background: is_chosen.then_some(arguments.background),
        ..Call::default()
    }
}

/// The text of the file that `--call` names. `-` is standard input.
fn read_call(environment: &Environment, path: &Path) -> Result<String> {
    let text = if path == "-" {
        io::read_to_string(io::stdin().take(limits::FILE_BYTES))
    } else {
        std::fs::File::open(environment.absolute(path))
            .and_then(|file| io::read_to_string(file.take(limits::FILE_BYTES)))
    };
    text.map_err(Error::during(format!(
        "cannot read --call {}",
        path.display()
    )))
}
