//! SARIF 2.1.0, in the form that GitHub's code scanning displays.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde::Serialize;
use serde_json::{Value, json};

use crate::base::error::Error;
use crate::base::hash;
use crate::lint::{Finding, Rule, Severity, rules};
use crate::review::Review;
use crate::text::{Position, SafeText, Untrusted};
use crate::workspace::Workspace;

/// GitHub rejects a run with more results.
const MAX_RESULTS: usize = 25_000;

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_')
    .remove(b'~');

/// The findings of one workspace.
pub(crate) struct Results<'a> {
    pub workspace: &'a Workspace,
    pub findings: &'a [Finding],
    /// The review that they come from, which knows the changed lines.
    pub review: Option<&'a Review>,
}

#[derive(Serialize)]
struct Log<R> {
    #[serde(rename = "$schema")]
    schema: &'static str,
    version: &'static str,
    runs: [Run<R>; 1],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Run<R> {
    tool: Value,
    invocations: [Value; 1],
    column_kind: &'static str,
    results: R,
}

/// A finding with the place at which it is shown.
struct Located<'a> {
    finding: &'a Finding,
    uri: String,
    position: Position,
    fingerprint: String,
}

/// One run for all workspaces, since services refuse several of one tool. Paths under `root` are relative to it.
///
/// `errors` are those of the workspaces that gave no findings.
pub(crate) fn log<'a>(
    root: &Path,
    all: &[Results<'a>],
    errors: &[&Error],
) -> impl Serialize + use<'a> {
    let mut found = Vec::new();
    for results in all {
        found.extend(results.findings.iter().map(|finding| (results, finding)));
    }
    found.sort_by_key(|(_, finding)| Reverse(finding.severity));

    let mut notifications: Vec<Value> = errors
        .iter()
        .map(|error| notification("error", &error.to_string()))
        .collect();
    if found.len() > MAX_RESULTS {
        let text = format!(
            "Only the worst {MAX_RESULTS} of {} findings are listed.",
            found.len()
        );
        notifications.push(notification("warning", &text));
        found.truncate(MAX_RESULTS);
    }
    let located = locate_all(root, &found);
    let descriptions: Vec<Value> = rules::ALL
        .iter()
        .map(|rule| describe_rule(rule, &located))
        .collect();
    let driver =
        json!({"name": "muster", "version": env!("CARGO_PKG_VERSION"), "rules": descriptions});
    Log {
        schema: "https://json.schemastore.org/sarif-2.1.0.json",
        version: "2.1.0",
        runs: [Run {
            tool: json!({"driver": driver}),
            invocations: [
                json!({"executionSuccessful": errors.is_empty(), "toolExecutionNotifications": notifications}),
            ],
            column_kind: "unicodeCodePoints",
            results: located,
        }],
    }
}

fn notification(level: &str, text: &str) -> Value {
    json!({"level": level, "message": {"text": escaped(text)}})
}

/// GitHub grades all of a rule's results alike, so the rule gets the grade of its worst one.
fn describe_rule(rule: &Rule, all: &[Located]) -> Value {
    let worst = all
        .iter()
        .map(|located| located.finding)
        .find(|finding| finding.rule == rule);
    let severity = worst.map_or(rule.severity, |finding| finding.severity);
    let mut description = json!({
        "id": rule.id,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.explanation},
        "help": {"text": rule.advice},
        "defaultConfiguration": {"level": level(rule.severity)},
    });
    if rule.section().is_some() {
        description["properties"] =
            json!({"tags": ["security"], "security-severity": score(severity)});
    }
    description
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::High => "error",
        Severity::Medium => "warning",
        Severity::Low => "note",
    }
}

/// A number from the middle of GitHub's range for the grade.
fn score(severity: Severity) -> &'static str {
    match severity {
        Severity::High => "8.0",
        Severity::Medium => "5.5",
        Severity::Low => "2.0",
    }
}

fn locate_all<'a>(root: &Path, found: &[(&Results<'a>, &'a Finding)]) -> Vec<Located<'a>> {
    let mut changed_lines = HashMap::new();
    let mut occurrences: HashMap<String, usize> = HashMap::new();
    let mut all = Vec::new();
    for &(results, finding) in found {
        let own_path = finding.path.as_deref().unwrap_or(&results.workspace.root);
        let mut place = (own_path, finding.position.unwrap_or(Position::START));
        if let Some(review) = results.review {
            place = changed_place(review, finding, &mut changed_lines).unwrap_or(place);
        }
        let key = key_of(finding, &uri(root, own_path));
        let occurrence = occurrences.entry(key.clone()).or_default();
        *occurrence += 1;
        all.push(Located {
            finding,
            uri: uri(root, &tracked_path(results.workspace, root, place.0)),
            position: place.1,
            fingerprint: format!("{key}:{occurrence}"),
        });
    }
    all
}

/// The changed line that is nearest to a finding, in its own file or else in a script that it runs.
///
/// A pull request shows only the alerts that stand on a line of its diff.
fn changed_place<'a>(
    review: &Review,
    finding: &'a Finding,
    known_lines: &mut HashMap<&'a Path, Vec<usize>>,
) -> Option<(&'a Path, Position)> {
    let own = finding.position.unwrap_or(Position::START);
    let mut nearest = Vec::new();
    let scripts = finding
        .scripts()
        .iter()
        .map(|script| (&*script.path, Position::START));
    for (path, wanted) in finding
        .path
        .as_deref()
        .map(|path| (path, own))
        .into_iter()
        .chain(scripts)
    {
        let Some(change) = review.change_to(path) else {
            continue;
        };
        let lines = known_lines.entry(path).or_insert_with(|| change.lines());
        match lines
            .iter()
            .copied()
            .min_by_key(|line| line.abs_diff(wanted.line))
        {
            Some(line) if line == wanted.line => return Some((path, wanted)),
            Some(line) => nearest.push((path, Position::line(line))),
            None => nearest.push((path, wanted)),
        }
    }
    // If the finding's own line is as it was, a changed script is the likelier cause.
    nearest.pop()
}

/// What stays the same from one run to the next. No secret goes into it, since the log is uploaded.
fn key_of(finding: &Finding, uri: &str) -> String {
    let mut parts = vec![
        finding.rule.id.into(),
        finding.cause.kind.into(),
        Cow::from(uri),
    ];
    parts.push(finding.cause.key_path.as_deref().unwrap_or_default().into());
    parts.extend(finding.values().iter().map(Untrusted::masked));
    let mut key = hash::sha256_of_parts(parts.iter().map(|part| part.as_bytes()));
    key.truncate(32);
    key
}

/// The path under which git knows a file, which runs through no link.
fn tracked_path(workspace: &Workspace, root: &Path, path: &Path) -> PathBuf {
    let files = &workspace.files;
    if let Some(real) = files.real_path(path).filter(|real| real.starts_with(root)) {
        return real;
    }
    // Of a path that leads out, the last part inside is the link.
    let folder = path
        .ancestors()
        .find(|step| files.find(step).is_some_and(|entry| entry.is_link_out()));
    folder.unwrap_or(path).to_owned()
}

impl Serialize for Located<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self {
            finding,
            uri,
            position,
            fingerprint,
        } = self;
        let file = finding
            .file
            .as_ref()
            .filter(|_| finding.position == Some(*position));
        let line =
            file.and_then(|file| file.raw()[file.line_start(position.line)..].lines().next());
        let end_column = line
            .map_or(0, |line| line.chars().count())
            .max(position.column)
            + 1;
        let region = json!({
            "startLine": position.line,
            "startColumn": position.column,
            "endLine": position.line,
            "endColumn": end_column,
        });
        json!({
            "ruleId": finding.rule.id,
            "ruleIndex": rules::rank(finding.rule),
            "level": level(finding.severity),
            "message": {"text": message(finding)},
            "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}],
            "partialFingerprints": {"muster/v1": fingerprint},
            "properties": {"harnesses": finding.harnesses(), "trust": finding.requirement().name()},
        })
        .serialize(serializer)
    }
}

fn message(finding: &Finding) -> String {
    let mut text = finding.cause.message.to_string();
    for value in finding.values() {
        text += &format!(": {value}");
    }
    for impact in finding
        .cause
        .impacts
        .iter()
        .filter(|impact| !impact.consequence.is_empty())
    {
        text += &format!(". {}: {}", impact.program.title, impact.consequence);
    }
    escaped(&text)
}

/// In SARIF, brackets make links and braces make placeholders.
fn escaped(text: &str) -> String {
    SafeText::of(text)
        .as_str()
        .replace('\\', "\\\\")
        .replace('[', "\\[")
        .replace(']', "\\]")
        .replace('{', "{{")
        .replace('}', "}}")
}

fn uri(root: &Path, path: &Path) -> String {
    match path.strip_prefix(root) {
        Ok(inside) if inside.as_os_str().is_empty() => ".".to_owned(),
        Ok(inside) => encoded(inside),
        Err(_) => format!("file:///{}", encoded(path)),
    }
}

fn encoded(path: &Path) -> String {
    let names = path
        .iter()
        .filter(|name| *name != std::path::MAIN_SEPARATOR_STR);
    let names: Vec<&[u8]> = names.map(OsStr::as_encoded_bytes).collect();
    percent_encode(&names.join(&b'/'), ESCAPED_IN_PATHS).to_string()
}
