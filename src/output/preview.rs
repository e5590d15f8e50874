//! `preview`: what a child receives.

use super::badges::status_badge;
use super::{Badge, Document, Tone, outcome_badge, parts, prompt, severity_badge};
use crate::agent::{Call, ModelChoice, ModelSource, RemarkKind, Role, SessionHook, Surroundings};
use crate::analysis::preview::{Delivery, Preview};
use crate::catalog::{Entry, Status};
use crate::harness::Harness;
use crate::lint::Severity;
use crate::text::joined;
use crate::workspace::Workspace;

/// The column at which the values of the summary start.
const COLUMN: usize = 10;

const SECTIONS: [(Role, &str); 4] = [
    (Role::Servers, "MCP servers"),
    (Role::Hooks, "Hooks"),
    (Role::Skills, "Skills"),
    (Role::Memory, "Memory"),
];

/// The call in a few words, such as `subagent, read-only mode`.
pub(crate) fn call_label(harness: &Harness, call: &Call) -> String {
    let mut words = Vec::new();
    if let Some(role) = call
        .role
        .as_deref()
        .or(harness.calls.roles.first().copied())
    {
        words.push(role.to_owned());
    }
    // A mode that is merely called "default" says nothing.
    let usual_mode = harness
        .calls
        .modes
        .first()
        .copied()
        .filter(|mode| *mode != "default");
    if let Some(mode) = call.mode.as_deref().or(usual_mode) {
        words.push(format!("{mode} mode"));
    }
    match call.background {
        Some(true) => words.push("background".to_owned()),
        Some(false) => words.push("foreground".to_owned()),
        None => {}
    }
    words.join(", ")
}

/// One harness's answer to one call.
pub(crate) fn preview(preview: &Preview<'_>) -> Document {
    let harness = preview.catalog.harness;
    let mut document = Document::default();
    add_verdict(&mut document, preview);
    let Ok(delivery) = &preview.outcome else {
        return document;
    };

    // A cut is shown where it falls in the prompt.
    for remark in delivery
        .remarks()
        .filter(|remark| !matches!(remark.kind, RemarkKind::Cut | RemarkKind::FailsCalls))
    {
        let text = format!("{}. {} {}", remark.cause, harness.title, remark.consequence);
        document
            .line()
            .badge(severity_badge(Severity::Medium))
            .plain(text);
    }
    document.gap();
    add_summary(&mut document, delivery);

    for (role, title) in SECTIONS {
        if delivery.child.parts().any(|part| part.role == role) {
            document.heading(title);
            parts::of_role(&mut document, 0, &delivery.child, role);
        }
    }
    add_surroundings(
        &mut document,
        &preview.catalog.workspace,
        &delivery.surroundings,
    );

    document.heading("Assumed");
    for assumption in &delivery.child.assumptions {
        document.line().badge(Badge::BULLET).plain(assumption);
    }
    let checked_against = harness.table().checked_against;
    document
        .line()
        .badge(Badge::BULLET)
        .plain(format!("it behaves as {checked_against}"));

    prompt::add_prompt(&mut document, preview, &delivery.blocks);
    prompt::add_parents_view(&mut document, delivery, preview.roster);
    document
}

fn add_verdict(document: &mut Document, preview: &Preview<'_>) {
    let Some(refusal) = preview.refusal() else {
        let label = call_label(preview.catalog.harness, &preview.call);
        document
            .line()
            .badge(Badge::GOOD)
            .add(Tone::Good, "accepted")
            .aside(label);
        return;
    };
    document
        .line()
        .badge(Badge::BAD)
        .add(Tone::Bad, "refused: ")
        .plain(&refusal.reason);
    document
        .indented(2)
        .add(Tone::Good, "fix: ")
        .plain(&refusal.remedy);
    if preview.outcome.is_ok() {
        document
            .indented(2)
            .dim("No child starts. Without that obstacle it would get:");
    }
}

fn add_summary(document: &mut Document, Delivery { agent, child, .. }: &Delivery<'_>) {
    let kind = match child.read_only {
        Some(true) => "(a read-only child)",
        Some(false) => "(not a read-only child)",
        None => "",
    };
    document
        .labelled("agent", COLUMN)
        .plain(agent.definition.name.masked())
        .aside(agent.source.tier.name());
    document
        .labelled("tools", COLUMN)
        .plain(joined(child.tool_names()));
    document
        .labelled("can", COLUMN)
        .plain(child.abilities().to_string())
        .aside(kind);
    document.labelled("works in", COLUMN).plain(child.works_in);
    add_model(document, &child.model);
    if let Some(mode) = &child.permission_mode {
        document
            .labelled("mode", COLUMN)
            .plain(mode.name)
            .aside(&mode.reason);
    }
    document.labelled("limits", COLUMN).plain(child.limits());
}

fn add_model(document: &mut Document, model: &ModelChoice) {
    document.labelled("model", COLUMN).plain(model.label());
    for input in &model.inputs {
        let (badge, tone) = if input.decided {
            (Badge::GOOD, Tone::Plain)
        } else {
            (Badge::LEFT_OUT, Tone::Dim)
        };
        let text = if input.source == ModelSource::Parent && input.value == ModelChoice::INHERIT {
            "inherited from the parent".to_owned()
        } else {
            format!("{}: {}", <&str>::from(input.source), input.value)
        };
        document
            .indented(COLUMN)
            .badge(badge)
            .add(tone, text)
            .aside(&input.note);
    }
    if let Some((Role::Provider, verdict)) = &model.fallback {
        document
            .labelled("provider", COLUMN)
            .plain(verdict.explained());
    }
    if let Some(router) = &model.router {
        document.labelled("router", COLUMN).plain(router);
    }
}

fn add_surroundings(document: &mut Document, workspace: &Workspace, surroundings: &Surroundings) {
    if !surroundings.hooks.is_empty() {
        document.heading("Hooks from settings and plugins");
    }
    for SessionHook { hook, path } in &surroundings.hooks {
        let origin = format!(
            "{}:{} · {}",
            workspace.short(path),
            hook.line,
            hook.verdict.explained()
        );
        document
            .line()
            .badge(outcome_badge(hook.verdict.outcome))
            .plain(hook.trigger())
            .aside(origin);
        document.quote(2, Tone::Plain, &hook.action.masked());
    }

    if !surroundings.unexamined.is_empty() {
        document.heading("Not examined, so the child may get more than is shown");
    }
    for gap in &surroundings.unexamined {
        let text = format!("{}: {}", workspace.short(&gap.path), gap.cause);
        document
            .line()
            .badge(Badge::new("?", Tone::Warn))
            .plain(text);
    }
}

/// Says that what follows is a what-if, for a definition that no call reaches.
pub(crate) fn note_if_unreachable(document: &mut Document, entry: &Entry) {
    if entry.status != Status::Active && entry.definition().is_some() {
        let note = format!(
            "No call reaches this file, which is {}. If one did:",
            entry.status.name()
        );
        document
            .line()
            .badge(status_badge(entry.status))
            .add(Tone::Warn, note);
    }
}
