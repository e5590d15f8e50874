//! SARIF 2.1.0, for code-scanning services.

use std::ffi::OsStr;
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde::Serialize;
use serde_json::{Value, json};

use super::json::Lazy;
use crate::lint::{Finding, Rule, Severity, rules};
use crate::text::{Position, SafeText};
use crate::workspace::Workspace;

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
    column_kind: &'static str,
    results: R,
}

/// One run for all workspaces, since services refuse several of one tool. Paths under `root` are relative to it.
pub(crate) fn log<'a>(root: &'a Path, all: &'a [Results<'a>]) -> impl Serialize + 'a {
    let descriptions: Vec<Value> = rules::ALL.iter().copied().map(describe_rule).collect();
    let driver = json!({
        "name": "muster",
        "version": env!("CARGO_PKG_VERSION"),
        "rules": descriptions,
    });
    let results = Lazy(move || {
        all.iter().flat_map(move |results| {
            results
                .findings
                .iter()
                .map(move |finding| result(root, results.workspace, finding))
        })
    });
    Log {
        schema: "https://json.schemastore.org/sarif-2.1.0.json",
        version: "2.1.0",
        runs: [Run {
            tool: json!({"driver": driver}),
            column_kind: "unicodeCodePoints",
            results,
        }],
    }
}

fn describe_rule(rule: &Rule) -> Value {
    json!({
        "id": rule.id,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.explanation},
        "help": {"text": rule.advice},
        "defaultConfiguration": {"level": level(rule.severity)},
    })
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::High => "error",
        Severity::Medium => "warning",
        Severity::Low => "note",
    }
}

fn result(root: &Path, workspace: &Workspace, finding: &Finding) -> Value {
    let path = finding.path.as_deref().unwrap_or(&workspace.root);
    let position = finding.position.unwrap_or(Position::START);
    json!({
        "ruleId": finding.rule.id,
        "ruleIndex": rules::rank(finding.rule),
        "level": level(finding.severity),
        "message": {"text": message(finding)},
        "locations": [{"physicalLocation": {
            "artifactLocation": {"uri": uri(root, path)},
            "region": {"startLine": position.line, "startColumn": position.column},
        }}],
        "properties": {"harnesses": finding.harnesses(), "trust": finding.requirement().name()},
    })
}

fn message(finding: &Finding) -> String {
    let mut text = finding.message.to_string();
    for value in finding.values() {
        text += &format!(": {value}");
    }
    for impact in finding
        .impacts
        .iter()
        .filter(|impact| !impact.consequence.is_empty())
    {
        text += &format!(". {}: {}", impact.harness.title, impact.consequence);
    }
    // In SARIF, brackets make links and braces make placeholders.
    SafeText::of(&text)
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
