//! `skill-command`: a skill or a slash command runs a command while it loads.

use crate::agent::{Capability, SkillCommand};
use crate::lint::draft::{Draft, ValueKind};
use crate::lint::grades;
use crate::lint::rule::{Check, ReportedBy, Rule, Section};
use crate::lint::severity::Severity;

/// The rule `skill-command`.
pub(super) static RULE: Rule = Rule {
    id: "skill-command",
    severity: Severity::High,
    reported_by: ReportedBy::Review(Section::Commands),
    is_shown_in_place: false,
    summary: "A skill or a slash command runs a command while it loads.",
    explanation: "A harness can run the commands that are written into a skill as it loads that skill. \
                  The skill's own list of allowed tools can permit them, so no prompt appears. A command \
                  that only reads, or that no rule permits, is low.",
    advice: "Read the command and the skill's `allowed-tools`.",
    checks: &[Check::Capability(while_loading)],
};

fn while_loading(capability: &Capability) -> Option<Draft> {
    let Capability::SkillCommand(SkillCommand {
        skill,
        line,
        command,
        is_permitted,
    }) = capability
    else {
        return None;
    };
    // A command that comes to be permitted is of another kind, and so is new to an approval.
    let (kind, severity, how, label) = if grades::only_reads(command.raw()) {
        (
            "reads",
            Severity::Low,
            "which only reads",
            "read-only skill commands".into(),
        )
    } else if *is_permitted {
        (
            "permitted",
            Severity::High,
            "and a rule permits it",
            format!("skill `{skill}`"),
        )
    } else {
        (
            "asks",
            Severity::Low,
            "once you permit it",
            "skill commands that ask first".into(),
        )
    };
    let draft = Draft::new(
        kind,
        format!("the skill `{skill}` runs this command as it loads, {how}"),
    )
    .severity(severity)
    .at_value(*line, command)
    .with_values(ValueKind::Command, [command.clone()])
    .listed_as(Section::Commands, label);
    Some(draft)
}
