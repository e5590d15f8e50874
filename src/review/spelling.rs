//! Files whose names differ in letter case from those that a harness asks for. macOS and Windows open them.

use std::collections::BTreeMap;
use std::path::Path;

use super::Review;
use crate::fs::{AnyCase, Files};
use crate::lint;
use crate::workspace::Workspace;

/// Whether something was looked for in vain, and is there in another case.
pub(super) fn missed_a_file(workspace: &Workspace, any_case: &AnyCase) -> bool {
    let asked = workspace.files.asked();
    asked
        .iter()
        .any(|path| any_case.spelt(path) != *path && !workspace.files.exists(path))
}

/// Gives the files of a review that was made in any case the names that they have on the disk.
pub(super) fn restore(review: &mut Review, any_case: &AnyCase) {
    for finding in &mut review.findings {
        if let Some(path) = &mut finding.path {
            let spelt = any_case.spelt(path);
            finding.needs_any_case = spelt != **path;
            *path = spelt.into();
        }
    }
    // A file that was also found under its own name is now there twice.
    review.findings = lint::merge(std::mem::take(&mut review.findings));

    for read in &mut review.files {
        if let Some(entry) = review
            .workspace
            .files
            .find(&any_case.spelt(&read.dir_entry.path))
        {
            read.dir_entry = entry;
        }
    }
    for (_, guard) in &mut review.guards {
        guard.path = any_case.spelt(&guard.path).into();
    }
    for path in review
        .agents
        .iter_mut()
        .filter_map(|agent| agent.path.as_mut())
    {
        *path = any_case.spelt(path).into();
    }
}

/// Reports each file that may take the place of one that was examined, since such a disk keeps only one of the two.
pub(super) fn report_rivals(review: &mut Review, any_case: &AnyCase) {
    let files = review.workspace.files.clone();
    let mut rivals = BTreeMap::new();
    for path in files.asked() {
        let examined = any_case.spelt(&path);
        for rival in any_case.spellings(&path) {
            if rival != examined && could_differ(&files, &rival, &examined) {
                rivals.entry(rival).or_insert_with(|| examined.clone());
            }
        }
    }
    for (rival, examined) in rivals {
        let examined = review.workspace.short(&examined);
        let cause = format!(
            "on macOS and Windows this has the same name as {examined}, and may take its place"
        );
        review.add_unchecked(rival.into(), cause);
    }
}

fn could_differ(files: &Files, rival: &Path, examined: &Path) -> bool {
    match (files.text(rival), files.text(examined)) {
        (Some(one), Some(other)) => one.bytes() != other.bytes(),
        _ => files.real_path(rival) != files.real_path(examined),
    }
}
