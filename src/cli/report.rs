//! What `check` and `review` share: the formats of a report, and `--fail-on`.

use std::path::Path;

use super::Invocation;
use crate::base::error::Result;
use crate::lint::{Finding, Severity};
use crate::output::{Document, json, markdown, sarif};
use crate::workspace::Workspace;

pub fn passes(invocation: &Invocation, findings: &[Finding]) -> bool {
    let least = invocation
        .arguments
        .text("fail-on")
        .unwrap_or_else(|| "high".to_owned());
    let least = Severity::DESCENDING
        .into_iter()
        .find(|severity| severity.name() == least);
    least.is_none_or(|least| findings.iter().all(|finding| finding.severity < least))
}

pub fn print_report(
    invocation: &Invocation,
    title: &'static str,
    document: &Document,
) -> Result<()> {
    if invocation.format == "markdown" {
        invocation.emit(|out| markdown::write(out, title, document))
    } else {
        invocation.print(document)
    }
}

/// Services take paths from the top of the repository.
pub fn print_sarif(invocation: &Invocation, findings: &[(&Workspace, &[Finding])]) -> Result<()> {
    let current = invocation.environment.absolute(Path::new("."));
    let root = match findings {
        [(workspace, _)] => workspace
            .repository_root(&workspace.root)
            .unwrap_or(&workspace.root),
        _ => &current,
    };
    invocation.emit(|out| json::write(out, &sarif::log(root, findings)))
}
