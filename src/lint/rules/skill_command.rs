//! `skill-command`: a skill runs a command while it loads.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use crate::agent::Skill;
use crate::base::limits;
use crate::catalog::Catalog;
use crate::lint::draft::{Draft, ValueKind};
use crate::lint::rule::{Check, ReportedBy, Rule, Section};
use crate::lint::severity::Severity;

/// The rule `skill-command`.
pub(super) static RULE: Rule = Rule {
    id: "skill-command",
    severity: Severity::High,
    reported_by: ReportedBy::Review(Section::Commands),
    is_shown_in_place: false,
    summary: "A skill runs a command while it loads.",
    explanation: "A harness can run the commands that are written into a skill as it loads that skill. \
        The skill's own list of allowed tools can permit them, so no prompt appears.",
    advice: "Read the command and the skill's `allowed-tools`.",
    checks: &[Check::Catalog(preloaded_skills)],
};

/// Looks at every agent, since a workspace's skill runs its commands for the user's own agents too.
fn preloaded_skills(catalog: &Catalog, drafts: &mut Vec<Draft>) {
    let workspace = &catalog.workspace;
    let project = match workspace.repository_root(&workspace.root) {
        Some(root) if Some(root) != workspace.home() => root,
        _ => &workspace.root,
    };
    let mut seen = HashSet::new();
    for agent in catalog.roster() {
        if agent.definition.skills.is_empty() {
            continue;
        }
        for skill in catalog.fullest_child(agent).skills {
            if let Some(file) = skill.body.file()
                && file.path.starts_with(project)
                && seen.insert(file.path.clone())
            {
                report(&skill, &file.path, drafts);
            }
        }
    }
}

fn report(skill: &Skill<'_>, path: &Arc<Path>, drafts: &mut Vec<Draft>) {
    for (line, command) in skill.commands.iter().take(limits::LIST_ITEMS) {
        let draft = Draft::new(
            "preloaded",
            format!("the skill `{}` runs this command as it loads", skill.name),
        )
        .in_file(Some(path.clone()))
        .at_value(*line, command)
        .with_values(ValueKind::Command, [command.clone()])
        .consequence("runs it when an agent preloads the skill, if a rule or the skill allows it");
        drafts.push(draft);
    }
    if skill.commands.len() > limits::LIST_ITEMS {
        let cause = format!(
            "the skill has more commands than muster's limit of {}",
            limits::LIST_ITEMS
        );
        drafts.push(Draft::unchecked(cause).in_file(Some(path.clone())));
    }
}
