//! `fix`.

use super::arguments::{FixArguments, Format};
use super::invocation::Answer;
use super::printer::Printer;
use crate::base::error::{Error, Result};
use crate::base::parallel;
use crate::output::{json, patch};
use crate::session::Session;

/// The answer is no if there is a patch, and it was not to be written.
pub(super) fn run(
    session: &Session,
    arguments: &FixArguments,
    printer: &mut Printer<'_>,
) -> Result<Answer> {
    let workspace = &session.workspace;
    let plan = session.plan_repairs(&arguments.paths)?;
    let mut writes = Vec::new();
    if arguments.write {
        // Each write waits for the disk, so even two are worth doing at once.
        writes = parallel::map(&plan.repairs, 2, |repair| repair.write(workspace));
    }
    let written: Vec<bool> = writes.iter().map(Result::is_ok).collect();

    if printer.format == Format::Json {
        printer.json(&json::plan(&plan, &written))?;
    } else {
        let terminal = printer.terminal;
        let count = arguments.write.then(|| writes.iter().flatten().count());
        printer.write(|out| {
            for repair in &plan.repairs {
                patch::write(out, terminal, workspace, repair)?;
            }
            terminal.write(out, &patch::outcome(workspace, &plan, count))
        })?;
    }

    Error::first_of(writes.into_iter().filter_map(Result::err).collect())?;
    Ok(Answer::yes_if(arguments.write || plan.repairs.is_empty()))
}
