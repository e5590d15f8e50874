//! `check`: findings as a compiler would print them.

use super::{Detail, Document, Line, Tone, findings, severity_badge, source};
use crate::agent::{Scope, Tier};
use crate::catalog::{Catalog, Status};
use crate::lint::{Finding, Tally, rules};
use crate::session::Checked;
use crate::text::{counted, joined};

/// Every finding, and then a line that counts them.
pub(crate) fn report(checked: &Checked, detail: Detail) -> Document {
    let mut document = Document::default();
    let all: Vec<&Finding> = checked.findings.iter().collect();
    findings::add_groups(&mut document, &all, detail, |document, group| {
        add_diagnostic(document, &checked.catalogs, group);
    });

    document.gap();
    document.line().add(Tone::Strong, verdict(checked));
    if checked.files == 0 {
        add_where_it_looked(&mut document, &checked.catalogs);
    }
    if !checked.findings.is_empty() {
        document.line().dim("`muster explain RULE` says more. `muster fix PATH` shows what it can repair in a file.");
    }
    document
}

/// The counts, and what they are about, as one sentence.
pub(crate) fn verdict(checked: &Checked) -> String {
    let mut titles = Vec::new();
    for catalog in &checked.catalogs {
        if !titles.contains(&catalog.harness.title) {
            titles.push(catalog.harness.title);
        }
    }
    let (tally, harnesses) = (Tally::of(&checked.findings), joined(titles));
    let left_out = match checked.left_out {
        0 => String::new(),
        count => format!(" Your flags leave out {count} more."),
    };
    match checked.files {
        0 if checked.findings.is_empty() => {
            format!("No definition was examined: none was found for {harnesses}.{left_out}")
        }
        0 => format!("{tally}, for {harnesses}. No definition was examined.{left_out}"),
        files => format!(
            "{tally} in {}, for {harnesses}.{left_out}",
            counted(files, "file")
        ),
    }
}

fn add_where_it_looked(document: &mut Document, catalogs: &[Catalog]) {
    for catalog in catalogs {
        let own = catalog
            .sources
            .iter()
            .filter(|source| source.scope != Scope::Vendor && source.tier != Tier::NearMiss);
        let places = joined(own.map(|source| &source.label));
        document
            .line()
            .dim(format!("{} looks in {places}.", catalog.harness.title))
            .hang_at(2);
    }
    document
        .line()
        .dim("`muster check FOLDER` examines definitions that are kept elsewhere.");
}

fn add_diagnostic(document: &mut Document, catalogs: &[Catalog], group: &[&Finding]) {
    let finding = group[0];
    let workspace = &catalogs[0].workspace;
    let tone = severity_badge(finding.severity).tone;

    document.gap();
    let line = document.line().hang_at(2);
    line.add(
        tone,
        format!("{}[{}]", finding.severity.name(), finding.rule.id),
    );
    line.plain(": ").add(Tone::Strong, &finding.cause.message);
    if group.len() > 1 {
        line.aside(format!("×{}", group.len()));
    }

    document
        .indented(2)
        .dim("--> ")
        .hang()
        .add(Tone::Accent, findings::place(workspace, finding));
    if let (Some(file), Some(position)) = (&finding.file, finding.position) {
        source::excerpt(document, 2, file, position, tone);
    }
    for impact in finding
        .cause
        .impacts
        .iter()
        .filter(|impact| !impact.consequence.is_empty())
    {
        note(document).plain(format!("{}: {}", impact.program.title, impact.consequence));
    }
    if *finding.rule == rules::invalid_definition::RULE {
        add_other_harnesses(document, catalogs, finding);
    }
    note(document).add(Tone::Good, "fix: ").plain(finding.fix());
    findings::other_places(document, 2, workspace, group);
}

fn note(document: &mut Document) -> &mut Line {
    document.indented(2).dim("= ").hang()
}

/// Says what the harnesses that do not have this fault make of the file.
fn add_other_harnesses(document: &mut Document, catalogs: &[Catalog], finding: &Finding) {
    let Some(path) = &finding.path else {
        return;
    };
    let affected = finding.harnesses();
    for catalog in catalogs
        .iter()
        .filter(|catalog| !affected.contains(&catalog.harness.id))
    {
        let Some(entry) = catalog.entries_at(path).next() else {
            continue;
        };
        let outcome = match entry.status {
            Status::Active => "loads it",
            Status::Invalid => "skips it for another reason",
            other => other.name(),
        };
        note(document).plain(format!("{}: {outcome}", catalog.harness.title));
    }
}
