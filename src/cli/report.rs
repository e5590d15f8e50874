//! What `check` and `review` share: `--fail-on`, `--all` and SARIF.

use super::arguments::{FailOn, ReportArguments};
use super::printer::Printer;
use crate::base::environment::Environment;
use crate::base::error::Result;
use crate::lint::{Finding, Severity};
use crate::output::{Detail, sarif};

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
) -> Result<()> {
    let root = match all {
        [sarif::Results { workspace, .. }] => workspace
            .repository_root(&workspace.root)
            .unwrap_or(&workspace.root),
        _ => &environment.current_dir,
    };
    printer.json(&sarif::log(root, all))
}
