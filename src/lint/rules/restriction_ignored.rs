//! `restriction-ignored`: the file seems to set a limit, and the harness does not apply it.

use crate::agent::{Abilities, Child, RemarkKind, Role, ToolOrigin};
use crate::lint::draft::Draft;
use crate::lint::limit_keys::EDITING_TOOLS;
use crate::lint::rule::{Check, ReportedBy, Rule, Section};
use crate::lint::severity::Severity;
use crate::lint::subject::Subject;
use crate::text::loose_key;

/// The rule `restriction-ignored`.
pub(super) static RULE: Rule = Rule {
    id: "restriction-ignored",
    severity: Severity::Medium,
    reported_by: ReportedBy::Both(Section::Limits),
    is_shown_in_place: false,
    summary: "The file seems to set a limit, and the harness does not apply it.",
    explanation: "A key such as `allowedTools` may be unknown to the harness, and a pattern such as \
        `Bash(git:*)` may give the whole shell. The child can then do more than its author \
        meant.",
    advice: "Where you can, put the limit in the agent's list of tools. `muster show NAME` says \
        what applies.",
    checks: &[
        Check::Entry(widening_quirks),
        Check::Entry(ignored_limits),
        Check::Entry(denials_that_miss),
        Check::Entry(other_ways_to_write),
    ],
};

fn widening_quirks(subject: &Subject<'_>, drafts: &mut Vec<Draft>) {
    drafts.extend(subject.remarks(RemarkKind::Widens).map(Draft::of_remark));
}

fn ignored_limits(subject: &Subject<'_>, drafts: &mut Vec<Draft>) {
    let Some((definition, _)) = subject.callable() else {
        return;
    };
    for key in subject.ignored_keys() {
        if !subject.looks_like_limit(key) {
            continue;
        }
        let mut verdict = subject.why_ignored(key);
        if definition.tools.is_none() && loose_key(&key.name).ends_with("tools") {
            verdict.why = format!("{}, so no tool limit applies", verdict.why).into();
        }
        let draft = Draft::new(
            "key",
            format!("`{}` looks like a limit, but is ignored", key.name),
        )
        .about(key.name.clone())
        .at(key.line, key.name.clone())
        .fix(subject.how_to_write(key))
        .because(&verdict);
        drafts.push(draft);
    }
}

/// A denied name that is misspelt leaves the child with the tool that it was aimed at.
fn denials_that_miss(subject: &Subject<'_>, drafts: &mut Vec<Draft>) {
    let Some((definition, child)) = subject.callable() else {
        return;
    };
    for tool in &child.tools {
        if let ToolOrigin::Disallowed(written) = tool.origin
            && child.has_tool(&tool.name)
        {
            let draft = Draft::new("denial", format!("denying `{written}` removes no tool"))
                .about(written.to_owned())
                .at(definition.line_of(Role::DeniedTools), written.to_owned())
                .consequence(format!("leaves the child with {}", tool.name))
                .fix(format!("write `{}`", tool.name));
            drafts.push(draft);
        }
    }
}

fn other_ways_to_write(subject: &Subject<'_>, drafts: &mut Vec<Draft>) {
    let Some((definition, child)) = subject.callable() else {
        return;
    };
    let denied = &definition.denied_tools;
    if !EDITING_TOOLS
        .iter()
        .all(|tool| denied.iter().any(|name| name == tool))
    {
        return;
    }
    let Some(way) = way_to_write(child) else {
        return;
    };
    let draft = Draft::new(
        "writing",
        "the editing tools are denied, but the child can still change files",
    )
    .at_key(definition, Role::DeniedTools)
    .consequence(format!("lets it write through {way}"))
    .fix("list only the tools that read");
    drafts.push(draft);
}

/// The shell if the child has it, or else the first other tool that writes.
fn way_to_write<'a>(child: &'a Child<'_>) -> Option<&'a str> {
    if child
        .granted()
        .any(|tool| tool.abilities.contains(Abilities::WRITE | Abilities::RUN))
    {
        return Some("the shell");
    }
    let writer = child
        .granted()
        .find(|tool| tool.abilities.contains(Abilities::WRITE))?;
    Some(&writer.name)
}
