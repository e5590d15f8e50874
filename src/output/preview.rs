//! What a child receives.

use super::{Document, Tone, definition, outcome_badge, size};
use crate::agent::{Block, Call, Child, Content, Surroundings, estimate_tokens};
use crate::analysis::preview::{Delivery, Preview, RosterCost};
use crate::harness::Harness;
use crate::text::{counted, listed};

const COLUMN: usize = 10;

/// The call in a few words, such as `subagent, read-only`.
pub fn call_label(harness: &Harness, call: &Call) -> String {
    let background = call.background.map(|background| {
        if background {
            "background"
        } else {
            "foreground"
        }
    });
    let mode = call.mode.as_deref().or(harness
        .modes
        .first()
        .copied()
        .filter(|mode| *mode != "default"));
    let mode = mode.map(|mode| format!("{mode} mode"));
    let parts: Vec<&str> = [
        call.role.as_deref().or(harness.roles.first().copied()),
        mode.as_deref(),
        background,
    ]
    .into_iter()
    .flatten()
    .collect();
    parts.join(", ")
}

pub fn preview(preview: &Preview, cost: &RosterCost) -> Document {
    let mut document = Document::default();
    let label = call_label(preview.catalog.harness, &preview.call);
    match preview.refusal() {
        None => {
            _ = document
                .line()
                .badge(("✓", Tone::Good))
                .add(Tone::Good, "accepted")
                .aside(&label)
        }
        Some(refusal) => {
            document
                .line()
                .badge(("✗", Tone::Bad))
                .add(Tone::Bad, "refused: ")
                .plain(&refusal.reason);
            document
                .indented(2)
                .add(Tone::Good, "fix: ")
                .plain(&refusal.remedy);
        }
    }
    let Ok(delivery) = &preview.outcome else {
        return document;
    };
    if preview.refusal().is_some() {
        document
            .indented(2)
            .dim("No child starts. Without that obstacle it would get:");
    }
    let remarks = delivery
        .agent
        .definition
        .remarks
        .iter()
        .chain(&delivery.child.remarks);
    for remark in remarks.filter(|remark| remark.kind != crate::agent::RemarkKind::Cut) {
        document.line().badge(("●", Tone::Warn)).plain(format!(
            "{}. {}: {}",
            remark.cause, preview.catalog.harness.title, remark.consequence
        ));
    }
    document.gap();
    summary(&mut document, delivery);
    for (key, title) in [
        ("mcpServers", "MCP servers"),
        ("hooks", "Hooks"),
        ("skills", "Skills"),
        ("memory", "Memory"),
    ] {
        if delivery.child.parts().any(|(name, ..)| name == key) {
            document.heading(title);
            definition::parts(&mut document, 0, &delivery.child, key);
        }
    }
    let behaviour = &preview.catalog.behaviour;
    let around = behaviour.surroundings(delivery.agent, &delivery.child);
    surroundings(&mut document, preview, &around);
    document.heading("Assumed");
    let checked = format!(
        "it behaves as {}",
        preview.catalog.harness.table.checked_against
    );
    for assumption in delivery
        .child
        .assumptions
        .iter()
        .map(|text| &**text)
        .chain([checked.as_str()])
    {
        document.line().badge(("·", Tone::Dim)).plain(assumption);
    }
    prompt(&mut document, preview, &delivery.blocks);
    parent(&mut document, delivery, cost);
    document
}

fn surroundings(document: &mut Document, preview: &Preview, around: &Surroundings) {
    let workspace = &preview.catalog.workspace;
    if !around.hooks.is_empty() {
        document.heading("Hooks from settings and plugins");
    }
    for found in &around.hooks {
        let hook = &found.hook;
        document
            .line()
            .badge(outcome_badge(hook.verdict.outcome))
            .plain(hook.trigger())
            .aside(format!(
                "{}:{} · {}",
                workspace.short(&found.path),
                hook.line,
                hook.verdict.explained()
            ));
        document.quote(2, Tone::Plain, &hook.action.masked());
    }
    if !around.unexamined.is_empty() {
        document.heading("Not examined, so the child may get more than is shown");
    }
    for gap in &around.unexamined {
        document.line().badge(("?", Tone::Warn)).plain(format!(
            "{}: {}",
            workspace.short(&gap.path),
            gap.cause
        ));
    }
}

fn summary(document: &mut Document, Delivery { agent, child, .. }: &Delivery) {
    document
        .labelled("agent", COLUMN)
        .plain(agent.definition.name.masked())
        .aside(agent.source.tier);
    document
        .labelled("tools", COLUMN)
        .plain(listed(child.tool_names(), usize::MAX));
    let kind = child.read_only.map(|read_only| {
        if read_only {
            "(a read-only child)"
        } else {
            "(not a read-only child)"
        }
    });
    document
        .labelled("can", COLUMN)
        .plain(child.abilities().to_string())
        .aside(kind.unwrap_or_default());
    document.labelled("works in", COLUMN).plain(child.works_in);
    model(document, child);
    if let Some((mode, why)) = &child.permission_mode {
        document.labelled("mode", COLUMN).plain(mode).aside(why);
    }
    document.labelled("limits", COLUMN).plain(child.limits());
}

fn model(document: &mut Document, child: &Child) {
    document
        .labelled("model", COLUMN)
        .plain(child.model.label());
    for input in &child.model.inputs {
        let (badge, tone) = if input.decided {
            (("✓", Tone::Good), Tone::Plain)
        } else {
            (("–", Tone::Dim), Tone::Dim)
        };
        let value = if (input.from, &*input.value) == ("parent", "inherit") {
            "its model"
        } else {
            &input.value
        };
        document
            .indented(COLUMN)
            .badge(badge)
            .add(tone, format!("{}: {value}", input.from))
            .aside(&input.note);
    }
    if let Some(("provider", verdict)) = &child.model.fallback {
        document
            .labelled("provider", COLUMN)
            .plain(verdict.explained());
    }
    if let Some(router) = &child.model.router {
        document.labelled("router", COLUMN).plain(router);
    }
}

fn prompt(document: &mut Document, preview: &Preview, blocks: &[Block]) {
    let own: usize = blocks
        .iter()
        .filter_map(|block| block.content.bytes())
        .sum();
    document
        .heading("Prompt")
        .aside(format!("without the harness's own text: {}", size(own)));
    for (at, block) in blocks.iter().enumerate() {
        if at == 0 || blocks[at - 1].place != block.place {
            document.line().add(Tone::Accent, block.place.name());
        }
        let line = document.line().dim(format!("{:2} ", at + 1)).hang();
        let source = block
            .source
            .as_ref()
            .map(|path| format!("{} · ", preview.catalog.workspace.short(path)))
            .unwrap_or_default();
        match &block.content {
            // With a source, the text is not the harness's own.
            Content::Fixed { .. } if block.source.is_some() => {
                line.add(Tone::Strong, &block.label)
                    .aside(format!("{source}text not known"));
            }
            Content::Fixed { about_bytes } => {
                let about = about_bytes
                    .map(|bytes| format!(", about {bytes} bytes"))
                    .unwrap_or_default();
                line.dim(format!("⟦harness text: {}{about}⟧", block.label));
            }
            Content::Outside { bytes } => {
                line.add(Tone::Strong, &block.label)
                    .aside(format!("{source}{}", size(*bytes)));
                document.indented(3).add(
                    Tone::Bad,
                    "a link out of the workspace, or to its secrets: the child gets its text, which is not shown",
                );
            }
            Content::Text(passage) => {
                line.add(Tone::Strong, &block.label)
                    .aside(format!("{source}{}", size(passage.text.len())));
                document.code(&passage.text, "md");
                passage
                    .cut
                    .as_ref()
                    .inspect(|cut| _ = document.line().add(Tone::Warn, format!("✂ {cut}")));
            }
        }
    }
    document
        .line()
        .dim("The child sees nothing of the parent's conversation, nor its own description.");
}

fn parent(document: &mut Document, delivery: &Delivery, cost: &RosterCost) {
    document.heading("What the parent sees when choosing");
    match &delivery.advertisement {
        Some(passage) => {
            document.quote(0, Tone::Plain, &passage.text);
            passage
                .cut
                .as_ref()
                .inspect(|cut| _ = document.line().add(Tone::Warn, format!("✂ {cut}")));
        }
        None => {
            _ = document.line().add(
                Tone::Warn,
                "Nothing: this agent is not in the list that it is given.",
            )
        }
    }
    let largest = cost
        .largest
        .as_ref()
        .filter(|_| cost.agents > 1)
        .map(|(name, bytes)| {
            format!(
                "; the largest is {name}, ~{} tokens",
                estimate_tokens(*bytes)
            )
        });
    let left_out = (cost.left_out > 0).then(|| format!("; {} left out of the list", cost.left_out));
    let total = format!(
        "{} in all: {}",
        counted(cost.agents, "description"),
        size(cost.bytes)
    );
    document.line().dim(format!(
        "{total}{}{}",
        largest.unwrap_or_default(),
        left_out.unwrap_or_default()
    ));
}
