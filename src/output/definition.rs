//! One resolved definition: warnings first, then its fields, then its instructions.

use super::{
    Document, Line, Tone, findings, outcome_badge, severity_badge, size, source, status_badge,
};
use crate::agent::{Child, Outcome, RemarkKind, Verdict};
use crate::analysis::inspect::{Field, Inspection};
use crate::catalog::{Catalog, Entry, Status};
use crate::lint;
use crate::text::Position;

const MAX_RIVALS: usize = 5;
const DESCRIPTION_LINES: usize = 6;

pub fn warnings(inspection: &Inspection) -> Document {
    let Inspection { catalog, entry, .. } = inspection;
    let found = lint::for_entry(catalog, entry);
    let mut document = Document::default();
    status(&mut document, catalog, entry);
    let rivals = inspection.rivals();
    let losers = rivals
        .iter()
        .filter(|rival| rival.status == Status::Shadowed);
    let is_reported = found
        .iter()
        .any(|finding| finding.rule.id == "displaces-agent");
    for rival in losers
        .clone()
        .take(MAX_RIVALS)
        .filter(|rival| !is_reported || catalog.is_supplied(rival))
    {
        let line = document.line().badge(status_badge(Status::Shadowed));
        match entry.status {
            Status::Shadowed => line.plain(format!("{} is shadowed too", catalog.place(rival))),
            _ => line
                .plain(format!("Shadows {}", catalog.place(rival)))
                .aside(catalog.precedence(entry, rival)),
        };
    }
    document.more(
        2,
        losers.count().saturating_sub(MAX_RIVALS),
        "shadowed file",
    );
    for finding in found
        .iter()
        .filter(|finding| !finding.rule.shown_in_place && finding.rule.id != "unchecked")
    {
        document
            .line()
            .badge(severity_badge(finding.severity))
            .plain(&finding.message);
        findings::evidence(&mut document, 2, &catalog.workspace, finding);
        for impact in finding
            .impacts
            .iter()
            .filter(|impact| !impact.consequence.is_empty())
        {
            document.indented(2).dim(&impact.consequence);
        }
    }
    let remarks = entry
        .definition()
        .into_iter()
        .flat_map(|definition| &definition.remarks);
    for remark in remarks.filter(|remark| remark.kind == RemarkKind::Note) {
        document
            .line()
            .badge(("·", Tone::Accent))
            .plain(format!("line {}: {}", remark.line, remark.cause));
        document
            .indented(2)
            .dim(format!("{} {}", catalog.harness.title, remark.consequence));
    }
    document
}

fn status(document: &mut Document, catalog: &Catalog, entry: &Entry) {
    if entry.status == Status::Active {
        return;
    }
    let badge = status_badge(entry.status);
    let tone = if badge.1 == Tone::Dim {
        Tone::Strong
    } else {
        badge.1
    };
    document
        .line()
        .badge(badge)
        .add(tone, format!("{}: ", entry.status.name()))
        .plain(catalog.reason(entry));
    if let Some(fault) = entry
        .fault()
        .filter(|_| matches!(entry.status, Status::Untrusted | Status::Ignored))
    {
        document
            .line()
            .badge(status_badge(Status::Invalid))
            .plain(format!("It would not load anyway: {fault}"));
    }
    if let Some(fix) = entry.remedy() {
        document.indented(2).add(Tone::Good, "fix: ").plain(fix);
    }
}

pub fn fields(inspection: &Inspection) -> Document {
    let mut document = Document::default();
    let Some(child) = &inspection.child else {
        return document;
    };
    let column = 4 + inspection
        .fields
        .iter()
        .map(|field| field.key.len())
        .filter(|&width| width <= 16)
        .max()
        .unwrap_or(0);
    for field in &inspection.fields {
        field_rows(&mut document, field, column);
        parts(&mut document, 4, child, &field.key);
        if let Some(documented) = field.documentation {
            document
                .indented(4)
                .dim(format!("Its documentation says {documented}."));
        }
    }
    if inspection.fields.is_empty() {
        document.line().dim("It has no fields of its own.");
    }
    document
}

fn field_rows(document: &mut Document, field: &Field, column: usize) {
    let badge = match field.mark {
        "applied" => outcome_badge(Outcome::Applies),
        "unknown" => outcome_badge(Outcome::Unverified),
        _ => ("–", Tone::Warn),
    };
    let mut lines = field.value.lines().filter(|line| !line.trim().is_empty());
    let line = document
        .line()
        .badge(badge)
        .add(Tone::Accent, &field.key)
        .pad(column)
        .plain(lines.next().unwrap_or_default());
    line.hang = column;
    if field.mark != "applied" {
        line.plain("  ")
            .add(badge.1, field.mark)
            .dim(if field.note.is_empty() {
                String::new()
            } else {
                format!(": {}", field.note)
            });
    }
    if field.mark == "applied" && !field.note.is_empty() {
        line.plain("  ").add(Tone::Warn, &field.note);
    }
    lines
        .by_ref()
        .take(DESCRIPTION_LINES)
        .for_each(|text| _ = document.indented(column).plain(text));
    document.more(column, lines.count(), "line");
}

/// The hooks, servers, skills or memory that `key` asks for, each with its fate.
pub fn parts(document: &mut Document, indent: usize, child: &Child, key: &str) {
    fn row<'a>(
        document: &'a mut Document,
        indent: usize,
        name: &str,
        verdict: &Verdict,
    ) -> &'a mut Line {
        document
            .indented(indent)
            .badge(outcome_badge(verdict.outcome))
            .plain(name)
            .aside(verdict.explained())
    }
    for (hook, verdict) in child.hooks.iter().filter(|_| key == "hooks") {
        row(document, indent, &hook.trigger(), verdict);
        if !hook.action.raw().is_empty() {
            document.quote(indent + 2, Tone::Plain, &hook.action.masked());
        }
    }
    for (server, verdict) in child.servers.iter().filter(|_| key == "mcpServers") {
        row(
            document,
            indent,
            &format!("{} ({})", server.name, server.transport.name()),
            verdict,
        );
        server
            .transport
            .details()
            .iter()
            .for_each(|detail| document.quote(indent + 2, Tone::Plain, detail));
    }
    for skill in child.skills.iter().filter(|_| key == "skills") {
        row(document, indent, skill.name, &skill.verdict);
        for (_, command) in skill.commands.iter() {
            document
                .indented(indent + 2)
                .add(Tone::Warn, "runs while it loads:");
            document.quote(indent + 2, Tone::Plain, &command.masked());
        }
    }
    if let Some(memory) = child.memory.as_ref().filter(|_| key == "memory") {
        row(document, indent, memory.tier, &memory.verdict);
    }
}

/// The instructions, or for a file that does not parse, its text with the fault marked.
pub fn body(inspection: &Inspection) -> Document {
    let Inspection { catalog, entry, .. } = inspection;
    let mut document = Document::default();
    match catalog.agent(entry) {
        Some(agent) if agent.definition.body.file().is_some() => {
            let passage = catalog.behaviour.instructions(agent);
            document
                .heading("Instructions")
                .aside(size(passage.text.len()));
            document.code(&passage.text, "md");
            passage
                .cut
                .inspect(|cut| _ = document.line().add(Tone::Warn, format!("✂ {cut}")));
        }
        Some(_) => {}
        None => _ = file(&mut document, inspection),
    }
    document
}

/// The entry's file with its findings in place. Returns the document line of the fault, if it has one.
pub fn file(document: &mut Document, inspection: &Inspection) -> Option<usize> {
    let entry = inspection.entry;
    let Some(file) = entry.showable_file() else {
        let why = if entry.file.is_some() {
            "The text is outside the workspace, and is not shown."
        } else {
            "There is no text to show."
        };
        document.line().dim(why);
        return None;
    };
    let fault = entry
        .fault()
        .and_then(|fault| Some((fault.position?, Tone::Bad, fault.cause.to_string())));
    let found = lint::for_entry(inspection.catalog, entry);
    let own = found.iter().filter(|finding| {
        finding.path == entry.path
            && entry
                .fault()
                .is_none_or(|fault| fault.cause != finding.message)
    });
    let found = own.filter_map(|finding| {
        Some((
            finding.position?,
            severity_badge(finding.severity).1,
            finding.message.to_string(),
        ))
    });
    let notes: Vec<(Position, Tone, String)> = fault.into_iter().chain(found).collect();
    source::whole(document, file, &notes, usize::MAX).filter(|_| entry.fault().is_some())
}

/// Where the entry comes from.
pub fn origin(document: &mut Document, catalog: &Catalog, entry: &Entry) {
    let target = entry
        .found
        .as_ref()
        .filter(|found| found.is_link || found.outside.is_some());
    let target = target
        .and_then(|found| catalog.workspace.files.real_path(&found.path))
        .map(|real| format!(" → {}", catalog.workspace.short(&real)));
    document.line().dim(format!(
        "{}{} · {} · {}",
        catalog.place(entry),
        target.unwrap_or_default(),
        catalog.source(entry).tier,
        entry.status.name()
    ));
}

/// The view of a definition in the inspector.
pub fn resolved(inspection: &Inspection) -> Document {
    let mut document = warnings(inspection);
    document.gap();
    origin(&mut document, inspection.catalog, inspection.entry);
    document.append(fields(inspection));
    document.gap();
    document.append(body(inspection));
    document
}
