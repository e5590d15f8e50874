//! `unchecked`: a harness may read this file, and muster could not examine it.

use crate::agent::{Capability, FaultKind, Presence, Role};
use crate::catalog::{Catalog, Entry, Status};
use crate::fs::ReadError;
use crate::lint::draft::Draft;
use crate::lint::rule::{Check, ReportedBy, Rule, Section};
use crate::lint::severity::Severity;
use crate::lint::subject::{Subject, Text, Use};

/// The rule `unchecked`.
pub(crate) static RULE: Rule = Rule {
    id: "unchecked",
    severity: Severity::High,
    reported_by: ReportedBy::Both(Section::Unchecked),
    is_shown_in_place: true,
    summary: "A harness may read this file, and muster could not examine it.",
    explanation: "It is past one of muster's limits, is no regular file, cannot be read, or is written \
        in a way that parsers disagree on. It could hold anything, so it never passes.",
    advice: "Examine it by other means, or remove it.",
    checks: &[
        Check::Entry(definitions),
        Check::Capability(surveyed),
        Check::File(other_files),
        Check::Catalog(sources),
    ],
};

fn definitions(subject: &Subject<'_>, drafts: &mut Vec<Draft>) {
    if let Some(fault) = subject.entry.fault()
        && fault.is_unexamined()
        && subject.entry.status != Status::Ignored
    {
        drafts.push(
            Draft::unchecked(fault.cause.clone())
                .exactly_at(fault.position)
                .fix(fault.fix.clone()),
        );
    }
}

fn surveyed(capability: &Capability) -> Option<Draft> {
    match capability {
        Capability::Unexamined(cause) => Some(Draft::unchecked(cause.clone())),
        _ => None,
    }
}

fn other_files(text: &Text<'_>, drafts: &mut Vec<Draft>) {
    // A definition that cannot be read has a fault of its own.
    if text.used_as == Use::Definition {
        return;
    }
    match text.workspace.files.read(text.dir_entry) {
        Ok(file) if text.used_as == Use::Script && file.is_binary() => {
            drafts.push(Draft::unchecked(
                "a command runs this file, which is not text that can be shown",
            ));
        }
        // No harness gets any text from these.
        Ok(_) | Err(ReadError::Folder | ReadError::Dangling) => {}
        Err(error) => drafts.push(Draft::unchecked(error.to_string())),
    }
}

fn sources(catalog: &Catalog, drafts: &mut Vec<Draft>) {
    for source in catalog
        .sources
        .iter()
        .filter(|source| source.is_under_review())
    {
        if let Presence::Unlistable(cause) = &source.presence {
            let draft = Draft::unchecked(format!("the folder cannot be listed: {cause}"));
            drafts.push(draft.in_file(source.path.as_deref().map(Into::into)));
        }
    }
}

/// For a file that does not parse and seems to declare hooks or servers.
///
/// muster's parser might be stricter than the harness's, and that must not hide a command from a review.
pub(crate) fn unparsed_capabilities(catalog: &Catalog, entry: &Entry) -> Option<Draft> {
    let fault = entry.fault()?;
    if !matches!(fault.kind, FaultKind::Syntax(_)) || entry.status == Status::Ignored {
        return None;
    }
    let mut keys = vec!["hooks", "mcpServers"];
    for (key, role) in &catalog.harness.table().keys {
        if matches!(role, Some(Role::Hooks | Role::Servers)) {
            keys.push(key);
        }
    }
    let mut lines = entry.file.as_ref()?.fields_text().lines();
    if !lines.any(|line| could_start_with_key(line, &keys)) {
        return None;
    }
    let draft = Draft::unchecked("the definition does not parse, but it declares hooks or servers")
        .exactly_at(fault.position)
        .consequence("probably skips the file, but its parser may be more forgiving than muster's");
    Some(draft)
}

/// Whether a line starts with one of `keys`, or with a quoted key whose escapes could spell one.
fn could_start_with_key(line: &str, keys: &[&str]) -> bool {
    let bare = line.trim_start_matches([' ', '\t', '"', '\'', '{', '[', '?']);
    let before_value = line.split([':', '=']).next().unwrap_or_default();
    keys.iter().any(|key| bare.starts_with(key))
        || (line.trim_start().starts_with('"') && before_value.contains('\\'))
}
