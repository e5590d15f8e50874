//! What stands above a definition's fields: its status, its rivals, and the findings that belong to no field.

use std::path::Path;

use crate::agent::{ConfigEffect, ConfigProblem, Source};
use crate::analysis::inspect::Inspection;
use crate::catalog::{Catalog, Entry, Status};
use crate::lint::{Finding, rules};
use crate::output::table::{self, Cell};
use crate::output::{Badge, Document, Tone, definition, severity_badge, status_badge, title};
use crate::session::Page;
use crate::text::counted;

/// More findings than this are counted, so that the instructions stay in view.
const MAX_FINDINGS: usize = 3;

/// Adds one line for each thing, apart from the reason why the entry is not active, which is given whole.
pub(super) fn add(document: &mut Document, page: &Page<'_>, findings: &[&Finding], width: usize) {
    let Inspection { catalog, entry, .. } = page.inspection;
    add_config_problems(document, catalog, entry, width);
    definition::add_status(document, catalog, entry);
    add_rivals(document, page, findings, width);

    let mut findings = findings.to_vec();
    findings.retain(|finding| {
        *finding.rule != rules::displaces_agent::RULE && !finding.rule.is_shown_in_place
    });
    let shown = if findings.len() > MAX_FINDINGS + 1 {
        MAX_FINDINGS
    } else {
        findings.len()
    };
    for finding in &findings[..shown] {
        let mut detail = Document::default();
        super::explain(&mut detail, &catalog.workspace, finding);
        // A message that ends in "this command" needs the command to make sense.
        let text = match finding.values().first() {
            Some(value) if !finding.label().is_empty() => {
                format!("{}: {}", finding.label(), value.masked())
            }
            _ => finding.cause.message.to_string(),
        };
        add_line(
            document,
            severity_badge(finding.severity),
            &text,
            width,
            detail,
        );
    }
    if let rest @ [worst, ..] = &findings[shown..] {
        let mut detail = Document::default();
        for finding in rest {
            super::explain(&mut detail, &catalog.workspace, finding);
        }
        add_line(
            document,
            severity_badge(worst.severity),
            &counted(rest.len(), "more finding"),
            width,
            detail,
        );
    }

    for remark in entry.notes() {
        let mut detail = Document::default();
        detail.line().plain(format!(
            "Line {}: {}. {} {}.",
            remark.line, remark.cause, catalog.harness.title, remark.consequence
        ));
        add_line(document, Badge::BULLET, &remark.cause, width, detail);
    }
    add_callers(document, page.callers, width);
}

fn add_line(document: &mut Document, badge: Badge, text: &str, width: usize, detail: Document) {
    let line = document.line();
    Cell::of(badge.tone, badge.symbol)
        .and(Tone::Plain, format!(" {text}"))
        .add_to(line, width);
    line.detail = Some(Box::new(detail));
}

/// Every prediction rests on the settings, so what is wrong with them stands above each definition.
fn add_config_problems(document: &mut Document, catalog: &Catalog, entry: &Entry, width: usize) {
    let mut problems: Vec<&ConfigProblem> = catalog.config_problems().iter().collect();
    problems.retain(|problem| !is_in_another_plugin(catalog, entry, &problem.path));
    let worst = problems.iter().min_by_key(|problem| match problem.effect {
        ConfigEffect::StopsHarness => 0,
        ConfigEffect::DropsFile => 1,
        ConfigEffect::Unknown => 2,
        ConfigEffect::DropsValue => 3,
    });
    let Some(worst) = worst else { return };
    let what = match worst.effect {
        ConfigEffect::StopsHarness => "stops the harness",
        ConfigEffect::DropsFile => "is dropped whole",
        ConfigEffect::Unknown => "was not examined",
        ConfigEffect::DropsValue => "loses a value",
    };
    let others = if problems.len() > 1 {
        format!(" (+{})", problems.len() - 1)
    } else {
        String::new()
    };
    let path = table::end_of(
        &catalog.workspace.short(&worst.path),
        width.saturating_sub(what.len() + others.len() + 3),
    );
    let badge = title::problem_badge(worst.effect);
    add_line(
        document,
        badge,
        &format!("{path} {what}{others}"),
        width,
        title::config_problems(catalog),
    );
}

fn is_in_another_plugin(catalog: &Catalog, entry: &Entry, path: &Path) -> bool {
    let holds_it = |source: &Source| {
        let root = source.package.as_ref().map(|package| &package.root);
        // A plugin at the top of the workspace holds the project's own settings too.
        root.is_some_and(|root| *root != catalog.workspace.root && path.starts_with(root))
    };
    !holds_it(catalog.source(entry)) && catalog.sources.iter().any(holds_it)
}

fn add_rivals(document: &mut Document, page: &Page<'_>, findings: &[&Finding], width: usize) {
    let Inspection { catalog, entry, .. } = page.inspection;
    let losers: Vec<&Entry> = catalog.losers(entry).collect();
    let Some(first) = losers.first() else { return };

    let mut detail = Document::default();
    for loser in &losers {
        detail
            .line()
            .badge(status_badge(Status::Shadowed))
            .plain(catalog.place(loser))
            .aside(catalog.precedence(entry, loser));
    }
    let mut badge = status_badge(Status::Shadowed);
    for finding in findings
        .iter()
        .filter(|finding| *finding.rule == rules::displaces_agent::RULE)
    {
        super::explain(&mut detail, &catalog.workspace, finding);
        badge = severity_badge(finding.severity);
    }
    let others = if losers.len() > 1 {
        format!(" and {} more", losers.len() - 1)
    } else {
        String::new()
    };
    let place = table::end_of(
        &catalog.place(first),
        width.saturating_sub("↷ Shadows ".len() + others.len()),
    );
    add_line(
        document,
        badge,
        &format!("Shadows {place}{others}"),
        width,
        detail,
    );
}

fn add_callers(document: &mut Document, callers: &[String], width: usize) {
    let Some(first) = callers.first() else { return };
    let mut detail = Document::default();
    for caller in callers {
        detail.line().plain(caller);
    }
    let others = match callers.len() - 1 {
        0 => String::new(),
        more => format!(" and {more} more"),
    };
    let place = table::end_of(
        first,
        width.saturating_sub("· Called by ".len() + others.len()),
    );
    add_line(
        document,
        Badge::BULLET,
        &format!("Called by {place}{others}"),
        width,
        detail,
    );
}
