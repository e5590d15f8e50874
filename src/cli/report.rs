//! What `check` and `review` share: `--fail-on`, `--all` and SARIF.

use std::path::Path;

use super::arguments::{FailOn, ReportArguments};
use super::printer::Printer;
use crate::base::environment::Environment;
use crate::base::error::{Error, Result};
use crate::lint::{Finding, Severity};
use crate::output::{Detail, sarif};
use crate::workspace::Workspace;

impl ReportArguments {
    /// Whether no finding reaches `--fail-on`.
    pub(super) fn passes(&self, findings: &[Finding]) -> bool {
        let least = match self.fail_on {
            FailOn::High => Severity::High,
            FailOn::Medium => Severity::Medium,
            FailOn::Low => Severity::Low,
            FailOn::Never => return true,
        };
        findings.iter().all(|finding| finding.severity < least)
    }

    /// How much of the report to show.
    pub(super) fn detail(&self) -> Detail {
        if self.all {
            Detail::All
        } else {
            Detail::Folded
        }
    }
}

/// Prints SARIF. Services take paths from the top of the repository.
pub(super) fn print_sarif(
    printer: &mut Printer<'_>,
    environment: &Environment,
    all: &[sarif::Results<'_>],
    errors: &[&Error],
) -> Result<()> {
    let mut tops: Vec<&Path> = all
        .iter()
        .map(|results| top_of(results.workspace))
        .collect();
    tops.dedup();
    let root = match tops.as_slice() {
        [top] => top,
        _ => environment.current_dir.as_path(),
    };
    printer.json(&sarif::log(root, all, errors))
}

/// The top of the workspace's repository, or else the workspace itself.
pub(super) fn top_of(workspace: &Workspace) -> &Path {
    workspace
        .repository_root(&workspace.root)
        .unwrap_or(&workspace.root)
}
