//! The whole review: every finding, and then the changes, the agents and the scripts.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::Arc;

use super::{changes, verdict};
use crate::fs::{DirEntry, ShowAs};
use crate::lint::{Finding, Impact, Section, rules};
use crate::output::{Detail, Document, Tone, findings, severity_badge, source};
use crate::review::{AddedAgent, Review};
use crate::text::joined;
use crate::workspace::Workspace;

const MAX_AGENTS: usize = 40;
const MAX_SCRIPT_LINES: usize = 60;

/// The report.
pub(crate) fn report(review: &Review, detail: Detail) -> Document {
    let mut document = verdict::overview(review);
    add_findings(&mut document, review, detail);
    changes::add_changes(&mut document, review, detail);
    add_agents(&mut document, review, detail);
    add_scripts(&mut document, review, detail);
    if !review.is_unchanged() {
        verdict::add_how_to_trust(&mut document, review);
    }
    verdict::add_not_examined(&mut document, review);
    document
}

fn add_findings(document: &mut Document, review: &Review, detail: Detail) {
    let mut all: Vec<&Finding> = review.findings.iter().collect();
    // A changed file has a place of its own, with its diff.
    all.retain(|finding| finding.section() != Some(Section::Changes));
    all.sort_by_key(|finding| (finding.section(), rules::rank(finding.rule)));

    for section in all.chunk_by(|a, b| a.section() == b.section()) {
        document.heading(section[0].section().map_or("", Section::title));
        findings::add_groups(document, section, detail, |document, group| {
            add_finding(document, &review.workspace, group[0]);
            findings::other_places(document, 2, &review.workspace, group);
        });
    }
}

/// Adds one finding: what it is, where it stands, and whether it waits for trust.
pub(crate) fn add_finding(document: &mut Document, workspace: &Workspace, finding: &Finding) {
    let line = document
        .line()
        .badge(severity_badge(finding.severity))
        .plain(&finding.message);
    line.spaces(2)
        .add(Tone::Accent, findings::place(workspace, finding));
    if finding.is_newly_examined {
        line.aside("newly examined");
    }
    findings::evidence(document, 2, workspace, finding);
    if *finding.rule == rules::hidden_text::RULE
        && let (Some(file), Some(position)) = (&finding.file, finding.position)
    {
        source::excerpt(document, 2, file, position, Tone::Bad);
    }

    let mut impacts: Vec<&Impact> = finding.impacts.iter().collect();
    impacts.sort_by_key(|impact| Reverse(impact.requirement));
    for alike in
        impacts.chunk_by(|a, b| a.requirement == b.requirement && a.consequence == b.consequence)
    {
        let Impact {
            requirement,
            consequence,
            ..
        } = alike[0];
        let tone = if requirement.needs_trust() {
            Tone::Plain
        } else {
            Tone::Warn
        };
        let line = document
            .indented(2)
            .hang_at(4)
            .add(tone, requirement.name());
        line.dim(format!(
            " in {}",
            joined(alike.iter().map(|impact| impact.harness.title))
        ));
        if !consequence.is_empty() {
            line.dim(format!(": {consequence}"));
        }
    }
}

fn add_agents(document: &mut Document, review: &Review, detail: Detail) {
    let agents: Vec<&AddedAgent> = review
        .agents
        .iter()
        .filter(|agent| !agent.is_known)
        .collect();
    if agents.is_empty() {
        return;
    }
    document.heading(if review.changes.is_empty() {
        "Agents added"
    } else {
        "Agents added or changed"
    });

    let max = detail.limit(MAX_AGENTS);
    for agent in agents.iter().take(max) {
        let line = document.line().plain(agent.name.masked());
        if let Some(path) = &agent.path {
            line.aside(review.workspace.short(path));
        }
        for alike in agent.abilities.chunk_by(|(_, a), (_, b)| a == b) {
            let (_, abilities) = alike[0];
            let harnesses = joined(alike.iter().map(|(harness, _)| harness.title));
            document
                .indented(2)
                .plain(format!("can {abilities}"))
                .dim(format!(" in {harnesses}"));
        }
    }
    document.more(0, agents.len().saturating_sub(max), "agent");
}

fn add_scripts(document: &mut Document, review: &Review, detail: Detail) {
    let mut seen = HashSet::new();
    let mut scripts: Vec<&Arc<DirEntry>> =
        review.findings.iter().flat_map(Finding::scripts).collect();
    scripts.retain(|script| seen.insert(&script.path));
    // A script that differs from the baseline has been shown as a diff.
    scripts.retain(|script| review.change_to(&script.path).is_none());

    if !scripts.is_empty() {
        document.heading("Scripts that those commands run");
    }
    for script in scripts {
        add_script(
            document,
            &review.workspace,
            script,
            detail.limit(MAX_SCRIPT_LINES),
        );
    }
}

/// Adds a script's name and text, or the reason why the text is not shown.
pub(crate) fn add_script(
    document: &mut Document,
    workspace: &Workspace,
    script: &DirEntry,
    max_lines: usize,
) {
    let line = document
        .line()
        .add(Tone::Accent, workspace.short(&script.path));
    match workspace
        .files
        .read(script)
        .map(|file| file.show(ShowAs::Text))
    {
        Ok(Ok(file)) => {
            source::whole(document, &file, &[], max_lines);
        }
        Ok(Err(hidden)) => {
            line.aside(hidden.to_string());
        }
        Err(error) => {
            line.aside(error.to_string());
        }
    }
}
