//! Findings with one line each: for an editor or `grep`, and as GitHub's workflow commands.

use std::path::Path;

use super::badges::severity_badge;
use super::document::Document;
use super::line::Tone;
use crate::fs::git_path;
use crate::lint::Finding;
use crate::lint::Severity;
use crate::text::{Position, SafeText};
use crate::workspace::Workspace;

/// `path:line:column: severity[rule]: message`.
pub(crate) fn concise(workspace: &Workspace, findings: &[Finding]) -> Document {
    let mut document = Document::default();
    for finding in findings {
        let label = format!("{}[{}]", finding.severity.name(), finding.rule.id);
        let line = document
            .line()
            .add(Tone::Accent, super::findings::place(workspace, finding))
            .plain(": ");
        line.add(severity_badge(finding.severity).tone, label)
            .plain(format!(": {}", finding.cause.message));
    }
    document
}

/// A command for each finding, which GitHub Actions turns into an annotation. Paths are from `top`.
pub(crate) fn github(top: &Path, findings: &[Finding]) -> String {
    let mut text = String::new();
    for finding in findings {
        let level = match finding.severity {
            Severity::High => "error",
            Severity::Medium => "warning",
            Severity::Low => "notice",
        };
        let mut properties = vec![format!("title=muster {}", finding.rule.id)];
        if let Some(path) = &finding.path {
            let file = escaped(&git_path(path.strip_prefix(top).unwrap_or(path)));
            properties.push(format!(
                "file={}",
                file.replace(':', "%3A").replace(',', "%2C")
            ));
        }
        if let Some(Position { line, column }) = finding.position {
            properties.push(format!("line={line},col={column}"));
        }
        let mut lines = vec![escaped(&finding.cause.message)];
        for impact in finding
            .cause
            .impacts
            .iter()
            .filter(|impact| !impact.consequence.is_empty())
        {
            lines.push(escaped(&format!(
                "{}: {}",
                impact.program.title, impact.consequence
            )));
        }
        lines.push(escaped(&format!("Fix: {}", finding.fix())));
        text += &format!(
            "::{level} {}::{}\n",
            properties.join(","),
            lines.join("%0A")
        );
    }
    text
}

/// Safe text has no line ends, so only the sign that starts an escape is left to escape.
fn escaped(text: &str) -> String {
    SafeText::of(text).as_str().replace('%', "%25")
}
