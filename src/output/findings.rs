//! What every report of findings needs: their places, their evidence, and the folding of repeats.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fmt;

use super::{Detail, Document, Tone};
use crate::lint::{Finding, Severity};
use crate::text::{Untrusted, joined, listed};
use crate::workspace::Workspace;

/// How many different messages a folded report shows for one rule below high.
const GROUPS_PER_RULE: usize = 6;
/// How many further places it names for one message below high.
const PLACES_PER_GROUP: usize = 3;
/// How many groups with one message a finding is compared with. This keeps folding linear.
const MAX_VARIANTS: usize = 16;

/// Prints as `path:line:column`.
pub(crate) struct FindingPlace<'a> {
    pub workspace: &'a Workspace,
    pub finding: &'a Finding,
}

impl fmt::Display for FindingPlace<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.finding.path {
            Some(path) => f.write_str(&self.workspace.short(path))?,
            None => f.write_str("(no file)")?,
        }
        match self.finding.position {
            Some(position) => write!(f, ":{}:{}", position.line, position.column),
            None => Ok(()),
        }
    }
}

/// `path:line:column`.
pub(crate) fn place(workspace: &Workspace, finding: &Finding) -> String {
    FindingPlace { workspace, finding }.to_string()
}

/// Adds the commands, addresses and scripts that a finding rests on, in full.
pub(crate) fn evidence(
    document: &mut Document,
    indent: usize,
    workspace: &Workspace,
    finding: &Finding,
) {
    for value in finding.values() {
        document.quote(indent, Tone::Strong, &value.masked());
    }
    if !finding.scripts().is_empty() {
        let scripts = finding
            .scripts()
            .iter()
            .map(|script| workspace.short(&script.path));
        document
            .indented(indent)
            .dim("runs ")
            .hang()
            .add(Tone::Accent, joined(scripts));
    }
    let Some(reach) = finding.reach() else { return };
    for (names, what) in [
        (&reach.missing, "names a script that is not there"),
        (
            &reach.outside,
            "names a script outside the workspace, which was not examined",
        ),
    ] {
        if !names.is_empty() {
            document
                .indented(indent)
                .add(Tone::Warn, format!("{what}: "))
                .plain(joined(names));
        }
    }
    if reach.is_open {
        document
            .indented(indent)
            .dim("can run more than this, through a build tool or a computed name");
    }
}

/// Says where else the first finding of a group stands. A high one names every place.
pub(crate) fn other_places(
    document: &mut Document,
    indent: usize,
    workspace: &Workspace,
    group: &[&Finding],
) {
    let [first, others @ ..] = group else {
        return;
    };
    if others.is_empty() {
        return;
    }
    let max = if first.severity == Severity::High {
        usize::MAX
    } else {
        PLACES_PER_GROUP
    };
    let places = others
        .iter()
        .map(|finding| FindingPlace { workspace, finding });
    document
        .indented(indent)
        .dim("also ")
        .hang()
        .dim(listed(places, max));
}

/// Calls `add_group` for each group of findings that differ only in their place.
///
/// A folded report shows the largest groups of each rule below high, and counts the rest.
pub(crate) fn add_groups(
    document: &mut Document,
    findings: &[&Finding],
    detail: Detail,
    mut add_group: impl FnMut(&mut Document, &[&Finding]),
) {
    for same_rule in findings.chunk_by(|a, b| a.rule == b.rule && a.severity == b.severity) {
        let first = same_rule[0];
        let mut groups = match detail {
            Detail::Folded => fold(same_rule),
            Detail::All => same_rule.iter().map(|&finding| vec![finding]).collect(),
        };
        let max = if first.severity == Severity::High {
            usize::MAX
        } else {
            detail.limit(GROUPS_PER_RULE)
        };
        if groups.len() > max {
            groups.sort_by_key(|group| Reverse(group.len()));
        }

        for group in groups.iter().take(max) {
            add_group(document, group);
        }
        let rest: usize = groups.iter().skip(max).map(Vec::len).sum();
        if rest > 0 {
            document.gap();
            document.line().dim(format!(
                "… and {rest} more for {}; --all shows every one",
                first.rule.id
            ));
        }
    }
}

/// Groups the findings of one rule, in the order of each group's first.
fn fold<'a>(findings: &[&'a Finding]) -> Vec<Vec<&'a Finding>> {
    let mut groups: Vec<Vec<&Finding>> = Vec::new();
    let mut by_message: HashMap<_, Vec<usize>> = HashMap::new();
    for &finding in findings {
        let first_value = finding.values().first().map(Untrusted::raw);
        let first_consequence = finding
            .cause
            .impacts
            .first()
            .map(|impact| &impact.consequence);
        let similar = by_message
            .entry((&finding.cause.message, first_value, first_consequence))
            .or_default();

        let same = similar
            .iter()
            .take(MAX_VARIANTS)
            .find(|&&group| says_the_same(groups[group][0], finding));
        match same {
            Some(&group) => groups[group].push(finding),
            None => {
                similar.push(groups.len());
                groups.push(vec![finding]);
            }
        }
    }
    groups
}

fn says_the_same(a: &Finding, b: &Finding) -> bool {
    a.cause.impacts == b.cause.impacts && a.values() == b.values()
}
