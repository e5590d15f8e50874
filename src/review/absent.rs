//! Submodules and sparse checkouts, through which git tracks more than is on the disk.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use super::Review;
use crate::base::hash;
use crate::fs::{Disk, FileSystem, PartKind, TrackedPart};
use crate::lint::Finding;
use crate::text::listed;

/// Reports the absent parts in which the review looked for something, and names the others as not examined.
pub(super) fn report(review: &mut Review, parts: &[TrackedPart]) {
    if parts.is_empty() {
        return;
    }
    let workspace = review.workspace.clone();
    let asked = workspace.files.asked();
    let on_the_way: HashSet<&Path> = asked.iter().flat_map(|path| path.ancestors()).collect();

    let mut absent: BTreeMap<&Path, Vec<&TrackedPart>> = BTreeMap::new();
    for part in parts {
        match part.kind {
            PartKind::Submodule => watch_submodule(review, part),
            PartKind::AbsentSubmodule => absent.entry(&part.path).or_default().push(part),
            PartKind::LeftOut => absent
                .entry(outermost_missing(&part.path))
                .or_default()
                .push(part),
        }
    }

    let mut other_submodules = Vec::new();
    let mut is_sparse = false;
    for (path, parts) in absent {
        let is_needed = on_the_way.contains(path)
            || path
                .ancestors()
                .any(|folder| workspace.files.was_listed(folder));
        match (parts[0].kind, is_needed) {
            (_, true) => add_finding(review, path, &parts),
            (PartKind::LeftOut, false) => is_sparse = true,
            (_, false) => other_submodules.push(workspace.short(path)),
        }
    }

    if !other_submodules.is_empty() {
        let names = listed(other_submodules, 8);
        review
            .not_examined
            .push(format!("submodules that are not checked out: {names}").into());
    }
    if is_sparse {
        review
            .not_examined
            .push("the files outside the sparse checkout".into());
    }
}

/// The folder that stands for a file which is left out, so that a whole tree is one finding.
fn outermost_missing(path: &Path) -> &Path {
    path.ancestors()
        .take_while(|step| Disk.kind(step).is_err())
        .last()
        .unwrap_or(path)
}

fn add_finding(review: &mut Review, path: &Path, parts: &[&TrackedPart]) {
    let cause = match parts[0].kind {
        PartKind::LeftOut => {
            "a harness or a command would use this, and it is outside the sparse checkout"
        }
        _ => "a harness or a command would use files of this submodule, which is not checked out",
    };
    let mut content = Vec::new();
    for part in parts {
        content.push(format!(
            "{} {}",
            review.workspace.short(&part.path),
            part.id
        ));
    }
    let finding = review.add_unchecked(path.into(), cause);
    // With git's ids of the content in its key, the finding is new whenever that content is.
    finding.cause.kind = Finding::ABSENT;
    finding.cause.subject = hash::sha256_of_parts(content).into();
}

/// Keeps the commit of a submodule that holds a script, which can reach all the rest of it.
fn watch_submodule(review: &mut Review, submodule: &TrackedPart) {
    let mut scripts = review.files.iter().filter(|read| read.ring.is_some());
    if submodule.path.starts_with(&review.workspace.root)
        && submodule.path != review.workspace.root
        && scripts.any(|read| read.dir_entry.path.starts_with(&submodule.path))
    {
        review.submodules.push(submodule.clone());
    }
}
