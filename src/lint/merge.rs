//! Puts findings in order, and makes one of those that several harnesses share.

use std::cmp::Ordering;
use std::ffi::OsStr;
use std::path::Path;

use super::finding::Finding;
use super::rules;
use crate::base::parallel;
use crate::text::Untrusted;

/// Orders findings by severity, rule and place. Those with one cause become one, with all their impacts.
pub(crate) fn merge(mut findings: Vec<Finding>) -> Vec<Finding> {
    // The sort is stable, so impacts stay in the order in which the harnesses were checked.
    parallel::sort(&mut findings, compare);
    findings.dedup_by(|next, kept| {
        if compare(next, kept).is_ne() {
            return false;
        }
        for impact in &next.cause.impacts {
            if !kept.cause.impacts.contains(impact) {
                kept.cause.impacts.push(impact.clone());
            }
        }
        true
    });
    findings
}

/// Equal for two findings with one cause.
fn compare(a: &Finding, b: &Finding) -> Ordering {
    b.severity
        .cmp(&a.severity)
        .then_with(|| compare_rules(a, b))
        .then_with(|| place(a).cmp(&place(b)))
        .then_with(|| a.cause.key_path.cmp(&b.cause.key_path))
        .then_with(|| a.cause.message.cmp(&b.cause.message))
        .then_with(|| raw_values(a).cmp(raw_values(b)))
}

fn compare_rules(a: &Finding, b: &Finding) -> Ordering {
    // Most comparisons are within one rule, and looking up a rank takes longer.
    if a.rule == b.rule {
        return Ordering::Equal;
    }
    rules::rank(a.rule).cmp(&rules::rank(b.rule))
}

fn place(finding: &Finding) -> (Option<&OsStr>, Option<usize>) {
    let path = finding.path.as_deref().map(Path::as_os_str);
    (path, finding.position.map(|position| position.line))
}

fn raw_values(finding: &Finding) -> impl Iterator<Item = &str> {
    finding.values().iter().map(Untrusted::raw)
}
