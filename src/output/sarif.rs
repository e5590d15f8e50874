//! SARIF 2.1.0, for code-scanning services.

use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde::Serialize;
use serde_json::{Value, json};

use super::json::Lazy;
use crate::lint::{ALL, Finding, Severity};
use crate::text::SafeText;
use crate::workspace::Workspace;

const IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_')
    .remove(b'~');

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

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::High => "error",
        Severity::Medium => "warning",
        Severity::Low => "note",
    }
}

/// One run for all workspaces, since services refuse several of one tool. Paths under `root` are relative to it.
pub fn log<'a>(
    root: &'a Path,
    findings: &'a [(&'a Workspace, &'a [Finding])],
) -> impl Serialize + 'a {
    let rule = |rule: &&crate::lint::Rule| {
        json!({
            "id": rule.id,
            "shortDescription": {"text": rule.summary},
            "fullDescription": {"text": rule.explanation},
            "help": {"text": rule.advice},
            "defaultConfiguration": {"level": level(rule.severity)},
        })
    };
    let driver = json!({"name": "muster", "version": env!("CARGO_PKG_VERSION"), "rules": ALL.iter().map(rule).collect::<Vec<_>>()});
    let results = Lazy(move || {
        findings.iter().flat_map(move |(workspace, findings)| {
            findings
                .iter()
                .map(move |finding| result(root, workspace, finding))
        })
    });
    let run = Run {
        tool: json!({"driver": driver}),
        column_kind: "unicodeCodePoints",
        results,
    };
    Log {
        schema: "https://json.schemastore.org/sarif-2.1.0.json",
        version: "2.1.0",
        runs: [run],
    }
}

fn result(root: &Path, workspace: &Workspace, finding: &Finding) -> Value {
    let path = finding.path.as_deref().unwrap_or(&workspace.root);
    let encode = |path: &Path| {
        let steps: Vec<_> = path
            .iter()
            .filter(|step| *step != std::path::MAIN_SEPARATOR_STR)
            .map(|step| step.as_encoded_bytes())
            .collect();
        percent_encode(&steps.join(&b'/'), IN_PATHS).to_string()
    };
    let uri = match path.strip_prefix(root).map(encode) {
        Ok(inside) if inside.is_empty() => ".".to_owned(),
        Ok(inside) => inside,
        Err(_) => format!("file:///{}", encode(path)),
    };
    let values = finding.values().iter().map(|value| format!(": {value}"));
    let impacts = finding
        .impacts
        .iter()
        .filter(|impact| !impact.consequence.is_empty());
    let impacts =
        impacts.map(|impact| format!(". {}: {}", impact.harness.title, impact.consequence));
    let text: String = std::iter::once(finding.message.to_string())
        .chain(values)
        .chain(impacts)
        .collect();
    // In SARIF, brackets make links and braces make placeholders.
    let text = SafeText::of(&text)
        .as_str()
        .replace('\\', "\\\\")
        .replace('[', "\\[")
        .replace(']', "\\]")
        .replace('{', "{{")
        .replace('}', "}}");
    let position = finding.position.unwrap_or(crate::text::Position::START);
    json!({
        "ruleId": finding.rule.id,
        "ruleIndex": finding.rule.rank(),
        "level": level(finding.severity),
        "message": {"text": text},
        "locations": [{"physicalLocation": {
            "artifactLocation": {"uri": uri},
            "region": {"startLine": position.line, "startColumn": position.column},
        }}],
        "properties": {"harnesses": finding.harnesses(), "trust": finding.gate().name()},
    })
}
