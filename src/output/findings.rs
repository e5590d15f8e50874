//! Findings as a compiler would print them, with repeats folded.

use std::collections::HashMap;

use super::{Document, Tone, severity_badge, source};
use crate::catalog::{Catalog, Status};
use crate::lint::{Finding, Severity};
use crate::text::{counted, listed};
use crate::workspace::Workspace;

/// Different messages shown for one rule below high, and places named for one message.
const GROUPS_PER_RULE: usize = 6;
const PLACES_PER_GROUP: usize = 3;
/// Groups with one message that a finding is compared with, which keeps folding linear.
const VARIANTS: usize = 16;

/// `path:line:column`.
pub fn place(workspace: &Workspace, finding: &Finding) -> String {
    let path = finding
        .path
        .as_ref()
        .map_or_else(|| "(no file)".to_owned(), |path| workspace.short(path));
    finding.position.map_or(path.clone(), |position| {
        format!("{path}:{}:{}", position.line, position.column)
    })
}

/// Findings of one rule that differ only in their place, in the order of their first.
fn fold<'a>(findings: &[&'a Finding], unfolded: bool) -> Vec<Vec<&'a Finding>> {
    let (mut groups, mut by_message) =
        (Vec::<Vec<&Finding>>::new(), HashMap::<_, Vec<usize>>::new());
    for &finding in findings {
        let key = (
            &*finding.message,
            finding.values().first().map(|value| value.raw()),
            finding.impacts.first().map(|impact| &*impact.consequence),
        );
        let similar = by_message.entry(key).or_default();
        let is_same = |at: &&usize| {
            groups[**at][0].impacts == finding.impacts
                && groups[**at][0].values() == finding.values()
        };
        match similar
            .iter()
            .take(if unfolded { 0 } else { VARIANTS })
            .find(is_same)
        {
            Some(&at) => groups[at].push(finding),
            None => {
                similar.push(groups.len());
                groups.push(vec![finding]);
            }
        }
    }
    groups
}

/// The commands, addresses and scripts that a finding rests on, in full.
pub fn evidence(document: &mut Document, indent: usize, workspace: &Workspace, finding: &Finding) {
    finding
        .values()
        .iter()
        .for_each(|value| document.quote(indent, Tone::Strong, &value.masked()));
    if !finding.scripts().is_empty() {
        let scripts = listed(
            finding
                .scripts()
                .iter()
                .map(|script| workspace.short(&script.path)),
            usize::MAX,
        );
        document
            .indented(indent)
            .dim("runs ")
            .hang()
            .add(Tone::Accent, scripts);
    }
}

/// Where else a folded finding stands. A high one names every place.
pub fn other_places(
    document: &mut Document,
    indent: usize,
    workspace: &Workspace,
    group: &[&Finding],
) {
    if group.len() > 1 {
        let max = if group[0].severity == Severity::High {
            usize::MAX
        } else {
            PLACES_PER_GROUP
        };
        let places = listed(
            group[1..].iter().map(|finding| Place(workspace, finding)),
            max,
        );
        document.indented(indent).dim("also ").hang().dim(places);
    }
}

/// Formatted only if it is shown.
struct Place<'a>(&'a Workspace, &'a Finding);

impl std::fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&place(self.0, self.1))
    }
}

/// Calls `show` for each group, up to a limit for each rule below high, and counts the rest.
pub fn each_group(
    document: &mut Document,
    findings: &[&Finding],
    unfolded: bool,
    mut show: impl FnMut(&mut Document, &[&Finding]),
) {
    for same_rule in findings.chunk_by(|a, b| a.rule.id == b.rule.id && a.severity == b.severity) {
        let mut groups = fold(same_rule, unfolded);
        let max = if unfolded || same_rule[0].severity == Severity::High {
            usize::MAX
        } else {
            GROUPS_PER_RULE
        };
        if groups.len() > max {
            groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
        }
        groups
            .iter()
            .take(max)
            .for_each(|group| show(document, group));
        let rest: usize = groups.iter().skip(max).map(Vec::len).sum();
        if rest > 0 {
            document.gap();
            document.line().dim(format!(
                "… and {rest} more for {}; --all shows every one",
                same_rule[0].rule.id
            ));
        }
    }
}

pub fn tally(findings: &[Finding]) -> String {
    let count = |severity: Severity| {
        findings
            .iter()
            .filter(|finding| finding.severity == severity)
            .count()
    };
    let counts = Severity::DESCENDING
        .into_iter()
        .filter(|&severity| count(severity) > 0);
    let counts: Vec<_> = counts
        .map(|severity| format!("{} {}", count(severity), severity.name()))
        .collect();
    if counts.is_empty() {
        "no findings".to_owned()
    } else {
        counts.join(", ")
    }
}

pub fn check(catalogs: &[Catalog], findings: &[Finding], files: usize, unfolded: bool) -> Document {
    let mut document = Document::default();
    let all: Vec<&Finding> = findings.iter().collect();
    each_group(&mut document, &all, unfolded, |document, group| {
        diagnostic(document, catalogs, group)
    });
    document.gap();
    let harnesses = listed(
        catalogs.iter().map(|catalog| catalog.harness.title),
        usize::MAX,
    );
    document
        .line()
        .add(Tone::Strong, tally(findings))
        .plain(format!(" in {}, for {harnesses}.", counted(files, "file")));
    if !findings.is_empty() {
        document.line().dim(
            "`muster explain RULE` says more. `muster fix` shows which of these it can repair.",
        );
    }
    document
}

fn diagnostic(document: &mut Document, catalogs: &[Catalog], group: &[&Finding]) {
    let (finding, workspace) = (group[0], &catalogs[0].workspace);
    let tone = severity_badge(finding.severity).1;
    document.gap();
    let line = document
        .line()
        .add(
            tone,
            format!("{}[{}]", finding.severity.name(), finding.rule.id),
        )
        .plain(": ");
    line.add(Tone::Strong, &finding.message)
        .aside(if group.len() > 1 {
            format!("×{}", group.len())
        } else {
            String::new()
        })
        .hang = 2;
    document
        .indented(2)
        .dim("--> ")
        .hang()
        .add(Tone::Accent, place(workspace, finding));
    if let Some((file, position)) = finding.file.as_ref().zip(finding.position) {
        source::excerpt(document, 2, file, position, tone);
    }
    for impact in finding
        .impacts
        .iter()
        .filter(|impact| !impact.consequence.is_empty())
    {
        document
            .indented(2)
            .dim("= ")
            .hang()
            .plain(format!("{}: {}", impact.harness.title, impact.consequence));
    }
    let unaffected = catalogs.iter().filter(|catalog| {
        finding.rule.id == "invalid-definition"
            && !finding.harnesses().contains(&catalog.harness.id)
    });
    for catalog in unaffected {
        let Some(entry) = finding
            .path
            .as_ref()
            .and_then(|path| catalog.entry_at(path))
            .map(|at| &catalog.entries[at])
        else {
            continue;
        };
        let outcome = match entry.status {
            Status::Active => "loads it".to_owned(),
            Status::Invalid => "skips it for another reason".to_owned(),
            other => other.name().to_owned(),
        };
        document
            .indented(2)
            .dim("= ")
            .hang()
            .plain(format!("{}: {outcome}", catalog.harness.title));
    }
    let fix = if finding.fix.is_empty() {
        finding.rule.advice
    } else {
        &finding.fix
    };
    document
        .indented(2)
        .dim("= ")
        .hang()
        .add(Tone::Good, "fix: ")
        .plain(fix);
    other_places(document, 2, workspace, group);
}
