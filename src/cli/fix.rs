//! `fix`.

use super::{Invocation, Outcome};
use crate::base::error::{Error, Result};
use crate::base::parallel;
use crate::output::{json, patch};

pub fn run(invocation: &Invocation) -> Outcome {
    let workspace = invocation.workspace()?;
    let plan = crate::fix::plan(
        &workspace,
        &invocation.harnesses(&workspace)?,
        &invocation.paths("paths"),
    )?;
    let writes = invocation
        .arguments
        .is_on("write")
        .then(|| parallel::map(&plan.repairs, 2, |repair| repair.write(&workspace)));
    let written: Vec<bool> = writes.iter().flatten().map(Result::is_ok).collect();
    if invocation.wants_json() {
        let (repairs, about) = json::plan(&plan, &written);
        invocation.print_json(about, "repairs", repairs)?;
    } else {
        invocation.emit(|out| {
            plan.repairs.iter().try_for_each(|repair| {
                patch::write(out, invocation.terminal, &workspace, repair)
            })?;
            let count = writes
                .as_ref()
                .map(|_| written.iter().filter(|&&done| done).count());
            invocation
                .terminal
                .write(out, &patch::outcome(&workspace, &plan, count))
        })?;
    }
    match writes {
        Some(writes) => {
            Error::first_of(writes.into_iter().filter_map(Result::err).collect()).map(|()| true)
        }
        None => Ok(plan.repairs.is_empty()),
    }
}
