//! The trust review: capabilities first, then changes, agents, scripts, and what was not examined.

use std::collections::HashSet;
use std::sync::Arc;

use super::findings::{each_group, evidence, other_places, place, tally};
use super::{Document, Tone, severity_badge, source, trust_label};
use crate::agent::{TrustRequirement, TrustState};
use crate::fs::DirEntry;
use crate::lint::{self, Finding, Severity};
use crate::review::{AddedAgent, Baseline, Change, Review};
use crate::text::{counted, listed};
use crate::workspace::Workspace;

const MAX_AGENTS: usize = 40;
const MAX_CHANGES: usize = 100;
const SCRIPT_LINES: usize = 60;

pub fn report(review: &Review, unfolded: bool) -> Document {
    let mut document = overview(review);
    let mut findings: Vec<&Finding> = review
        .findings
        .iter()
        .filter(|finding| finding.rule.id != lint::CONTENT_CHANGED.id)
        .collect();
    findings.sort_by_key(|finding| finding.rule.rank());
    for section in findings.chunk_by(|a, b| a.rule.section == b.rule.section) {
        document.heading(section[0].rule.section.unwrap_or_default());
        each_group(&mut document, section, unfolded, |document, group| {
            item(document, &review.workspace, group[0]);
            other_places(document, 2, &review.workspace, group);
        });
    }
    changes(&mut document, review, unfolded);
    agents(&mut document, review, unfolded);
    // A script that changed has been shown as a diff.
    let mut seen: HashSet<String> = review
        .changes
        .iter()
        .filter(|change| change.kind == "changed")
        .map(|change| change.name.clone())
        .collect();
    let shown = |script: &&Arc<DirEntry>| seen.insert(review.workspace.short(&script.path));
    for (at, found) in findings
        .iter()
        .flat_map(|finding| finding.scripts())
        .filter(shown)
        .enumerate()
    {
        if at == 0 {
            document.heading("Scripts that those commands run");
        }
        script(
            &mut document,
            &review.workspace,
            found,
            if unfolded { usize::MAX } else { SCRIPT_LINES },
        );
    }
    if !review.is_unchanged() {
        granting(&mut document, review);
    }
    not_examined(&mut document, review);
    document
}

/// The verdict in one line, and each harness's trust.
pub fn overview(review: &Review) -> Document {
    let mut document = Document::default();
    document
        .line()
        .add(
            Tone::Strong,
            format!("Review of {}", review.workspace.title()),
        )
        .aside(format!(
            "{} examined",
            counted(review.files_examined(), "file")
        ));
    let worst = review.findings.iter().map(|finding| finding.severity).max();
    let already = review
        .findings
        .iter()
        .filter(|finding| {
            finding.severity == Severity::High && finding.gate() == TrustRequirement::AppliesAlready
        })
        .count();
    let is_same = review.is_unchanged();
    let line = document
        .line()
        .badge(worst.map_or(("·", Tone::Dim), severity_badge));
    match &review.baseline {
        Baseline::Approval { at } if is_same => {
            line.plain(format!("Nothing has changed since you approved it on {at}"))
        }
        Baseline::Revision(revision) if is_same => {
            line.plain(format!("Nothing differs from {revision}"))
        }
        Baseline::Approval { at } => line.plain(format!(
            "{} since you approved it on {at}",
            tally(&review.findings)
        )),
        Baseline::Revision(revision) => {
            line.plain(format!("{} over {revision}", tally(&review.findings)))
        }
        _ => line.plain(tally(&review.findings)),
    };
    line.plain(if already > 0 {
        format!("; {already} high already in effect, trusted or not")
    } else {
        String::new()
    });
    line.dim(if review.known.is_empty() {
        String::new()
    } else {
        format!(
            " ({} not shown)",
            counted(review.known.len(), "known finding")
        )
    });
    if let Baseline::Unusable(error) = &review.baseline {
        document
            .line()
            .badge(("✗", Tone::Bad))
            .plain(error.to_string());
    }
    for (harness, trust) in &review.trust {
        let (label, tone) = trust_label(trust);
        document
            .indented(2)
            .plain(harness.title)
            .pad(15)
            .hang()
            .add(tone, label)
            .pad(30)
            .dim(&trust.reason);
    }
    document
}

/// One capability: where, what, and whether it waits for trust.
pub fn item(document: &mut Document, workspace: &Workspace, finding: &Finding) {
    let line = document
        .line()
        .badge(severity_badge(finding.severity))
        .plain(&finding.message);
    line.plain("  ")
        .add(Tone::Accent, place(workspace, finding));
    evidence(document, 2, workspace, finding);
    if let Some((file, position)) = finding
        .file
        .as_ref()
        .zip(finding.position)
        .filter(|_| finding.rule.id == "hidden-text")
    {
        source::excerpt(document, 2, file, position, Tone::Bad);
    }
    let mut impacts: Vec<_> = finding.impacts.iter().collect();
    impacts.sort_by_key(|impact| std::cmp::Reverse(impact.gate));
    for same in impacts.chunk_by(|a, b| (a.gate, &a.consequence) == (b.gate, &b.consequence)) {
        let tone = if same[0].gate == TrustRequirement::NeedsTrust {
            Tone::Plain
        } else {
            Tone::Warn
        };
        let harnesses = listed(same.iter().map(|impact| impact.harness.title), usize::MAX);
        let consequence = Some(&same[0].consequence)
            .filter(|text| !text.is_empty())
            .map(|text| format!(": {text}"));
        document
            .indented(2)
            .add(tone, same[0].gate.name())
            .dim(format!(
                " in {harnesses}{}",
                consequence.unwrap_or_default()
            ))
            .hang = 4;
    }
}

pub fn script(document: &mut Document, workspace: &Workspace, found: &DirEntry, max_lines: usize) {
    let line = document
        .line()
        .add(Tone::Accent, workspace.short(&found.path));
    match workspace.files.read(found) {
        Ok(file) if file.outside => _ = line.aside("outside the workspace; not shown"),
        Ok(file) if crate::fs::is_private(&file.path) => {
            _ = line.aside("may hold secrets; not shown")
        }
        Ok(file) => _ = source::whole(document, &file, &[], max_lines),
        Err(error) => _ = line.aside(error.to_string()),
    }
}

pub fn change(document: &mut Document, change: &Change, max_lines: usize) {
    let badge = change
        .weight
        .map_or(("·", Tone::Dim), |(severity, _)| severity_badge(severity));
    document
        .line()
        .badge(badge)
        .add(Tone::Accent, &change.name)
        .plain(format!("  {}", change.kind))
        .aside(change.weight.map_or("", |(_, why)| why));
    change
        .lost_guards
        .iter()
        .for_each(|rule| _ = document.indented(2).add(Tone::Warn, "gone: ").plain(rule));
    for (harness, gained) in &change.gains {
        document
            .indented(2)
            .add(Tone::Warn, format!("can now {gained}"))
            .dim(format!(" in {}", harness.title));
    }
    match &change.diff {
        _ if change.kind == "removed" => {}
        Some(diff) if diff.is_empty() => {
            _ = document
                .indented(2)
                .dim("the difference is in a masked secret or a link's target")
        }
        Some(diff) => document.diff(2, diff, max_lines),
        None => _ = document.indented(2).dim("its text is not shown"),
    }
}

fn changes(document: &mut Document, review: &Review, unfolded: bool) {
    if review.changes.is_empty() && review.removed.is_empty() {
        return;
    }
    document.heading("What changed");
    review.removed.iter().for_each(|line| {
        _ = document
            .line()
            .badge(("–", Tone::Good))
            .dim("no longer: ")
            .plain(line)
    });
    let max = if unfolded { usize::MAX } else { MAX_CHANGES };
    for changed in review.changes.iter().take(max) {
        change(
            document,
            changed,
            if changed.kind == "added" && !unfolded {
                SCRIPT_LINES
            } else {
                usize::MAX
            },
        );
    }
    document.more(0, review.changes.len().saturating_sub(max), "file");
}

fn agents(document: &mut Document, review: &Review, unfolded: bool) {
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
    let max = if unfolded { usize::MAX } else { MAX_AGENTS };
    for agent in agents.iter().take(max) {
        document.line().plain(agent.name.masked()).aside(
            agent
                .path
                .as_ref()
                .map(|path| review.workspace.short(path))
                .unwrap_or_default(),
        );
        for same in agent.abilities.chunk_by(|a, b| a.1 == b.1) {
            let harnesses = listed(same.iter().map(|(harness, _)| harness.title), usize::MAX);
            document
                .indented(2)
                .plain(format!("can {}", same[0].1))
                .dim(format!(" in {harnesses}"));
        }
    }
    document.more(0, agents.len().saturating_sub(max), "agent");
}

fn granting(document: &mut Document, review: &Review) {
    document.heading("Granting trust");
    document
        .line()
        .plain("An approval in muster (--approve) only records what you read. Trust is granted in each harness:");
    for (harness, _) in review
        .trust
        .iter()
        .filter(|(_, trust)| trust.stored != TrustState::Trusted)
    {
        document
            .indented(2)
            .plain(harness.title)
            .pad(15)
            .hang()
            .dim(harness.how_to_trust);
    }
}

pub fn not_examined(document: &mut Document, review: &Review) {
    document.heading("Not examined");
    review
        .not_examined
        .iter()
        .for_each(|what| _ = document.line().badge(("·", Tone::Dim)).plain(what));
}

/// One row for each of several workspaces.
pub fn summary(rows: &[(String, Result<[usize; 3], String>)]) -> Document {
    let mut document = Document::default();
    document.heading("Summary");
    document
        .line()
        .dim(" high  medium  apply already  workspace");
    for (workspace, outcome) in rows {
        match outcome {
            Ok([high, medium, already]) => {
                let line = document.line().add(
                    if *high > 0 { Tone::Bad } else { Tone::Plain },
                    format!("{high:5}"),
                );
                line.plain(format!("{medium:8}{already:15}  "))
                    .hang()
                    .plain(workspace)
            }
            Err(cause) => document
                .line()
                .add(Tone::Bad, format!("{:>28}  ", "failed"))
                .hang()
                .plain(workspace)
                .aside(cause),
        };
    }
    document
}

/// A review's row in the summary.
pub fn counts(review: &Review) -> [usize; 3] {
    let count = |test: &dyn Fn(&Finding) -> bool| {
        review
            .findings
            .iter()
            .filter(|finding| test(finding))
            .count()
    };
    [
        count(&|finding| finding.severity == Severity::High),
        count(&|finding| finding.severity == Severity::Medium),
        count(&|finding| finding.gate() == TrustRequirement::AppliesAlready),
    ]
}
