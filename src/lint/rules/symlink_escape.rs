//! `symlink-escape`: a link leads out of the workspace.

use crate::lint::draft::Draft;
use crate::lint::rule::{Check, ReportedBy, Rule, Section};
use crate::lint::severity::Severity;
use crate::lint::subject::Text;

/// The rule `symlink-escape`.
pub(super) static RULE: Rule = Rule {
    id: "symlink-escape",
    severity: Severity::High,
    reported_by: ReportedBy::Review(Section::LinksAndSecrets),
    is_shown_in_place: false,
    summary: "A link leads out of the workspace.",
    explanation: "Harnesses follow links, so a repository can have one of your private files put into a \
        prompt, or have its content change with no change to the repository. The review does \
        not print the target's text.",
    advice: "Replace the link with a copy, unless you made it.",
    checks: &[Check::File(links_out)],
};

/// Reports the link itself, which may be a folder above the file, so that all under it is one finding.
fn links_out(text: &Text<'_>, drafts: &mut Vec<Draft>) {
    if text.dir_entry.outside.is_none() {
        return;
    }
    let link = text
        .dir_entry
        .path
        .ancestors()
        .filter_map(|path| text.workspace.files.find(path))
        .take_while(|step| step.outside.is_some())
        .last();
    if let Some(link) = link
        && let Some(target) = &link.outside
    {
        let target = text.workspace.short(target);
        let draft = Draft::new(
            "link",
            format!("a link leads out of the workspace, to {target}"),
        )
        .about(target)
        .in_file(Some(link.path.clone()));
        drafts.push(draft);
    }
}
