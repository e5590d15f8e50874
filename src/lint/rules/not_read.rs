//! `not-read`: a definition is in a place where the harness does not look.

use crate::agent::Role;
use crate::catalog::Catalog;
use crate::lint::draft::Draft;
use crate::lint::rule::{Check, ReportedBy, Rule};
use crate::lint::severity::Severity;
use crate::lint::subject::Subject;
use crate::workspace::Takes;

/// The rule `not-read`.
pub(super) static RULE: Rule = Rule {
    id: "not-read",
    severity: Severity::Medium,
    reported_by: ReportedBy::Check,
    is_shown_in_place: true,
    summary: "A definition is in a place where the harness does not look.",
    explanation: "It is in a folder with a similar name or in a subfolder that is not entered, has \
        another extension, or is past the number of files that the harness reads from one \
        folder. A flag that names a missing folder is reported too.",
    advice: "Move or rename it. `muster list` shows every folder that is read.",
    checks: &[Check::Entry(passed_over), Check::Catalog(missing_paths)],
};

fn passed_over(subject: &Subject<'_>, drafts: &mut Vec<Draft>) {
    let Some(skip) = &subject.entry.skip else {
        return;
    };
    // With no fix, leaving the file out is what the user chose.
    if skip.fix.is_empty() || !is_meant_as_agent(subject) {
        return;
    }
    let draft = Draft::new("skipped", skip.why.clone())
        .consequence("never reads the file")
        .fix(skip.fix.clone());
    drafts.push(draft);
}

fn missing_paths(catalog: &Catalog, drafts: &mut Vec<Draft>) {
    let workspace = &catalog.workspace;
    for flag in catalog
        .harness
        .all_flags()
        .filter(|flag| matches!(flag.takes, Takes::Path(_)))
    {
        for path in flag
            .paths(workspace)
            .into_iter()
            .filter(|path| !workspace.files.exists(path))
        {
            let draft = Draft::new(
                "flag",
                format!("--{} names a path that is not there", flag.name),
            )
            .in_file(Some(path.into()))
            .consequence("reads nothing from it")
            .fix("correct the path");
            drafts.push(draft);
        }
    }
}

/// Whether the file is a definition, or a broken one that has the harness's key for a name.
fn is_meant_as_agent(subject: &Subject<'_>) -> bool {
    if subject.entry.definition().is_some() {
        return true;
    }
    let name_key = subject.catalog.harness.table().key_of(Role::Name);
    let (Some(file), Some(name_key)) = (&subject.entry.file, name_key) else {
        return false;
    };
    let mut keys = file
        .fields_text()
        .lines()
        .filter_map(|line| line.split_once([':', '=']));
    (file.has_frontmatter() || file.format().is_data())
        && keys.any(|(key, _)| key.trim_end() == name_key)
}
