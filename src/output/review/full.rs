//! The whole review: every finding, and then the changes, the agents and the scripts.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::Arc;

use super::{changes, scope, verdict};
use crate::fs::{DirEntry, ShowAs};
use crate::lint::{Finding, Impact, Section, rules};
use crate::output::{Document, Tone, findings, severity_badge, source};
use crate::review::{AddedAgent, Review};
use crate::text::joined;
use crate::workspace::Workspace;

/// The report.
pub(crate) fn report(review: &Review) -> Document {
    let mut document = verdict::overview(review);
    document.append_apart(body(review));
    if !review.is_unchanged() {
        verdict::add_how_to_trust(&mut document, review);
    }
    scope::add_not_examined(&mut document, review);
    document
}

/// What the report says of the workspace itself, with nothing of the user's machine.
pub(super) fn body(review: &Review) -> Document {
    let mut document = Document::default();
    add_findings(&mut document, review);
    changes::add_all(&mut document, review);
    add_agents(&mut document, review);
    add_scripts(&mut document, review);
    document
}

fn add_findings(document: &mut Document, review: &Review) {
    let mut all: Vec<&Finding> = review.findings.iter().collect();
    // A changed file has a place of its own, with its diff.
    all.retain(|finding| finding.section() != Some(Section::Changes));
    all.sort_by_key(|finding| finding.section());
    for section in all.chunk_by(|a, b| a.section() == b.section()) {
        document.heading(section[0].section().map_or("", Section::title));
        for finding in section {
            add_finding(document, &review.workspace, finding);
        }
    }
}

/// Adds one finding: what it is, where it stands, and whether it waits for trust.
fn add_finding(document: &mut Document, workspace: &Workspace, finding: &Finding) {
    let line = document
        .line()
        .badge(severity_badge(finding.severity))
        .plain(&finding.cause.message);
    line.spaces(2)
        .add(Tone::Accent, findings::place(workspace, finding));
    if finding.is_newly_examined {
        line.aside("newly examined");
    }
    add_particulars(document, workspace, finding);
}

/// Adds what a finding rests on, and what each harness does with it.
pub(crate) fn add_particulars(document: &mut Document, workspace: &Workspace, finding: &Finding) {
    findings::evidence(document, 2, workspace, finding);
    if *finding.rule == rules::hidden_text::RULE
        && let (Some(file), Some(position)) = (&finding.file, finding.position)
    {
        source::excerpt(document, 2, file, position, Tone::Bad);
    }

    if let Some(folder) = &finding.cause.subfolder {
        document.indented(2).dim(format!(
            "applies only to a harness that is started in {}/",
            workspace.short(folder)
        ));
    }
    if finding.needs_any_case {
        document
            .indented(2)
            .dim("applies only where the disk ignores letter case, as on macOS and Windows");
    }
    let mut impacts: Vec<&Impact> = finding.cause.impacts.iter().collect();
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
            joined(alike.iter().map(|impact| impact.program.title))
        ));
        if !consequence.is_empty() {
            line.dim(format!(": {consequence}"));
        }
    }
}

fn add_agents(document: &mut Document, review: &Review) {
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

    for agent in agents {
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
}

fn add_scripts(document: &mut Document, review: &Review) {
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
        add_script(document, &review.workspace, script);
    }
}

/// Adds a script's name and text, or the reason why the text is not shown.
pub(crate) fn add_script(document: &mut Document, workspace: &Workspace, script: &DirEntry) {
    let line = document
        .line()
        .add(Tone::Accent, workspace.short(&script.path));
    match workspace
        .files
        .read(script)
        .map(|file| file.show(ShowAs::Text))
    {
        Ok(Ok(file)) => {
            source::whole(document, &file, &[], usize::MAX);
        }
        Ok(Err(hidden)) => {
            line.aside(hidden.to_string());
        }
        Err(error) => {
            line.aside(error.to_string());
        }
    }
}
