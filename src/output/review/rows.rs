//! The findings of a review, folded into the rows of its summary.
//!
//! High findings that differ only in their event or their place share a row. All others are counted.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use crate::agent::TrustRequirement;
use crate::lint::{Finding, Section, Severity};
use crate::output::wrap;
use crate::review::Review;
use crate::text::{Untrusted, counted, joined, listed};
use crate::workspace::Workspace;

/// A longer command is cut. `--all` shows it whole.
const MAX_COMMAND_COLUMNS: usize = 160;

/// Allow rules of one kind share a row up to this width.
const RULES_PER_ROW_COLUMNS: usize = 44;

/// The room for the examples of what is only counted.
const EXAMPLE_COLUMNS: usize = 40;

const IN_SUBFOLDERS: &str = "Applies only to a harness that is started in a subfolder";

/// The rows under one heading.
pub(super) struct Part<'a> {
    pub title: &'static str,
    pub rows: Vec<Row>,
    /// The findings below high, as one sentence for each severity.
    pub counted: Vec<(Severity, String)>,
    /// The high findings.
    pub findings: Vec<&'a Finding>,
}

/// One or more high findings.
pub(super) struct Row {
    /// The command, address or rule, or else the message.
    pub what: String,
    /// When it runs, or why it matters.
    pub label: String,
    pub place: String,
    /// Whether some harness acts on it in a workspace that is not trusted.
    pub is_unprompted: bool,
}

/// The parts of a review, in order. Changed files are not among them.
pub(super) fn parts(review: &Review) -> Vec<Part<'_>> {
    let mut by_section: BTreeMap<Section, Vec<&Finding>> = BTreeMap::new();
    let mut in_subfolders = Vec::new();
    for finding in &review.findings {
        match finding.section() {
            None | Some(Section::Changes) => {}
            Some(_) if finding.cause.subfolder.is_some() && finding.severity < Severity::High => {
                in_subfolders.push(finding)
            }
            Some(section) => by_section.entry(section).or_default().push(finding),
        }
    }

    let mut parts = Vec::new();
    for (section, findings) in by_section {
        let (high, rest): (Vec<&Finding>, Vec<&Finding>) = findings
            .into_iter()
            .partition(|finding| finding.severity == Severity::High);
        parts.push(Part {
            title: section.title(),
            rows: rows_of(&review.workspace, section, &high),
            counted: count(&rest, |finding| example_of(&review.workspace, finding)),
            findings: high,
        });
    }
    if !in_subfolders.is_empty() {
        let folder_of = |finding: &Finding| {
            let folder = finding
                .cause
                .subfolder
                .as_deref()
                .unwrap_or(&review.workspace.root);
            format!("{}/", review.workspace.short(folder))
        };
        let counted = count(&in_subfolders, folder_of);
        parts.push(Part {
            title: IN_SUBFOLDERS,
            rows: Vec::new(),
            counted,
            findings: Vec::new(),
        });
    }
    parts
}

fn rows_of(workspace: &Workspace, section: Section, findings: &[&Finding]) -> Vec<Row> {
    let mut groups = grouped(findings);
    if section == Section::Allowed {
        groups = packed(groups);
    }
    groups
        .iter()
        .map(|group| row_of(workspace, group))
        .collect()
}

/// Puts together the findings with the same values, in the order of each group's first.
fn grouped<'a>(findings: &[&'a Finding]) -> Vec<Vec<&'a Finding>> {
    let mut groups: Vec<Vec<&Finding>> = Vec::new();
    let mut by_content = HashMap::new();
    for &finding in findings {
        let values: Vec<&str> = finding.values().iter().map(Untrusted::raw).collect();
        // One command may name another script in each plugin. A message is about its own file.
        let scripts = finding.scripts().first().map(|script| &script.path);
        let message = values
            .is_empty()
            .then_some((&finding.cause.message, &finding.path));
        let key = (finding.section() == Some(Section::Settings)).then_some(&finding.cause.subject);
        let at = *by_content
            .entry((values, scripts, message, key))
            .or_insert(groups.len());
        if at == groups.len() {
            groups.push(Vec::new());
        }
        groups[at].push(finding);
    }
    groups
}

/// Joins the groups of short rules that stand in one file and allow the same.
fn packed(mut groups: Vec<Vec<&Finding>>) -> Vec<Vec<&Finding>> {
    groups.sort_by_key(|group| (&group[0].path, group[0].label()));
    let mut rows: Vec<Vec<&Finding>> = Vec::new();
    for group in groups {
        match rows.last_mut() {
            Some(row)
                if (&row[0].path, row[0].label()) == (&group[0].path, group[0].label())
                    && what_of(row).len() + what_of(&group).len() < RULES_PER_ROW_COLUMNS =>
            {
                row.extend(group);
            }
            _ => rows.push(group),
        }
    }
    rows
}

fn row_of(workspace: &Workspace, group: &[&Finding]) -> Row {
    let first = group[0];
    let mut labels = distinct(group.iter().map(|finding| finding.label().to_owned()));
    labels.retain(|label| !label.is_empty());
    let mut label = if labels.is_empty() {
        String::new()
    } else {
        listed(labels, 3)
    };
    for note in notes_on(first) {
        label += &format!("{}{note}", if label.is_empty() { "" } else { "; " });
    }

    let mut place = match (&first.path, &first.cause.key_path) {
        (Some(path), _) => workspace.short(path),
        (None, name) => format!("agent `{}`", name.as_deref().unwrap_or_default()),
    };
    if let Some(position) = first.position {
        place += &format!(":{}", position.line);
    }
    let files: HashSet<_> = group.iter().map(|finding| &finding.path).collect();
    if files.len() > 1 {
        place += &format!(" and {}", counted(files.len() - 1, "more file"));
    }
    Row {
        what: what_of(group),
        label,
        place,
        is_unprompted: group
            .iter()
            .any(|finding| finding.requirement() == TrustRequirement::None),
    }
}

fn notes_on(finding: &Finding) -> Vec<&'static str> {
    let mut notes = Vec::new();
    if finding
        .reach()
        .is_some_and(|reach| !reach.missing.is_empty())
    {
        notes.push("script not found");
    }

    if finding.needs_any_case {
        notes.push("on macOS and Windows");
    }
    if finding.is_newly_examined {
        notes.push("newly examined");
    }
    notes
}

fn what_of(group: &[&Finding]) -> String {
    distinct(
        group
            .iter()
            .map(|finding| one_line(finding, MAX_COMMAND_COLUMNS)),
    )
    .join("  ")
}

/// A finding's values, or else its message, on one line of at most about `columns`.
fn one_line(finding: &Finding, columns: usize) -> String {
    let text = match finding.values() {
        [] => finding.cause.message.to_string(),
        // A value such as `true` says nothing without its key.
        [value] if finding.section() == Some(Section::Settings) && finding.reach().is_none() => {
            format!("{}: {value}", finding.cause.subject)
        }
        [value] => value.masked().into_owned(),
        [command, variables @ ..] => format!("{} with {}", command.masked(), joined(variables)),
    };
    // Runs of spaces could push the end of a command out of sight.
    let lines = text
        .trim()
        .lines()
        .map(|line| line.split([' ', '\t']).filter(|word| !word.is_empty()));
    let lines: Vec<String> = lines
        .map(|words| words.collect::<Vec<_>>().join(" "))
        .collect();
    cut(&lines.join(" ⏎ "), columns)
}

/// `text`, or its start and how much more there is.
pub(super) fn cut(text: &str, columns: usize) -> String {
    const NOT_WORTH_CUTTING: usize = 24;
    let (start, rest) = text.split_at(wrap::fit(text, columns));
    match rest.chars().count() {
        ..NOT_WORTH_CUTTING => text.to_owned(),
        more => format!("{start}… ({more} more characters)"),
    }
}

fn example_of(workspace: &Workspace, finding: &Finding) -> String {
    match (finding.values(), &finding.path) {
        ([], Some(path)) => workspace.short(path),
        _ => one_line(finding, EXAMPLE_COLUMNS),
    }
}

/// A sentence for each severity, such as `12 medium (changes files): Bash(rm:*), Bash(mv:*) and 10 more`.
fn count(
    findings: &[&Finding],
    example_of: impl Fn(&Finding) -> String,
) -> Vec<(Severity, String)> {
    let mut sentences = Vec::new();
    for alike in findings.chunk_by(|a, b| a.severity == b.severity) {
        let severity = alike[0].severity;
        let examples = distinct(alike.iter().map(|finding| example_of(finding)));
        let sentence = format!(
            "{} {} ({}): {}",
            alike.len(),
            severity.name(),
            kinds_of(alike),
            a_few(&examples)
        );
        sentences.push((severity, sentence));
    }
    sentences
}

/// The commonest reasons for the findings' grade, or else their rules.
fn kinds_of(findings: &[&Finding]) -> String {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for finding in findings {
        let is_graded = finding.cause.subfolder.is_none() && !finding.label().is_empty();
        *counts
            .entry(if is_graded {
                finding.label()
            } else {
                finding.rule.id
            })
            .or_default() += 1;
    }
    let mut kinds: Vec<&str> = counts.keys().copied().collect();
    kinds.sort_by_key(|kind| Reverse(counts[kind]));
    let more = if kinds.len() > 2 { ", …" } else { "" };
    format!("{}{more}", joined(kinds.iter().take(2)))
}

/// As many of `items` as fit in a short line, and how many more there are.
pub(super) fn a_few(items: &[String]) -> String {
    let mut columns = 0;
    let fitting = items.iter().take_while(|item| {
        columns += item.len() + 2;
        columns <= EXAMPLE_COLUMNS
    });
    listed(items, fitting.count().max(1))
}

/// The texts in order, each once.
pub(super) fn distinct(texts: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = HashSet::new();
    texts.filter(|text| seen.insert(text.clone())).collect()
}
