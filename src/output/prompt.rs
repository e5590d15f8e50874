//! The child's prompt block by block, and what the parent is told of the child.

use super::{Document, Tone};
use crate::agent::{Block, Content, Passage, estimate_tokens};
use crate::analysis::preview::{Delivery, Preview};
use crate::analysis::roster::Roster;
use crate::text::counted;
use crate::workspace::Workspace;

/// `120 bytes · ~30 tokens`.
pub(super) fn size(bytes: usize) -> String {
    format!(
        "{} · ~{}",
        counted(bytes, "byte"),
        counted(estimate_tokens(bytes), "token")
    )
}

/// Adds the user's own text, and says so if the harness cuts it.
pub(super) fn add_passage(document: &mut Document, passage: &Passage) {
    document.code(&passage.text, "md");
    add_cut(document, passage);
}

fn add_cut(document: &mut Document, passage: &Passage) {
    if let Some(cut) = &passage.cut {
        document.line().add(Tone::Warn, format!("✂ {cut}"));
    }
}

/// Adds the prompt, message by message.
pub(super) fn add_prompt(document: &mut Document, preview: &Preview<'_>, blocks: &[Block]) {
    let own_bytes: usize = blocks
        .iter()
        .filter_map(|block| block.content.bytes())
        .sum();
    document.heading("Prompt").aside(format!(
        "without the harness's own text: {}",
        size(own_bytes)
    ));

    let mut place = None;
    for (block, number) in blocks.iter().zip(1..) {
        if place != Some(block.place) {
            document.line().add(Tone::Accent, block.place.name());
            place = Some(block.place);
        }
        add_block(document, &preview.catalog.workspace, number, block);
    }

    if preview.catalog.behaviour.shares_conversation(&preview.call) {
        document
            .line()
            .dim("The child is also given the parent's conversation.");
    } else {
        document
            .line()
            .dim("The child sees nothing of the parent's conversation, nor its own description.");
    }
}

fn add_block(document: &mut Document, workspace: &Workspace, number: usize, block: &Block) {
    let line = document.line().dim(format!("{number:2} ")).hang();
    let source = match &block.source {
        Some(path) => format!("{} · ", workspace.short(path)),
        None => String::new(),
    };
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
        Content::Hidden { bytes } => {
            line.add(Tone::Strong, &block.label)
                .aside(format!("{source}{}", size(*bytes)));
            document.indented(3).add(
                Tone::Bad,
                "The child gets this text. It is not shown, because it is outside the workspace or holds secrets.",
            );
        }
        Content::Text(passage) => {
            line.add(Tone::Strong, &block.label)
                .aside(format!("{source}{}", size(passage.text.len())));
            add_passage(document, passage);
        }
    }
}

/// Adds the agent's line in the list from which the parent chooses, and the size of that list.
pub(super) fn add_parents_view(document: &mut Document, delivery: &Delivery<'_>, roster: &Roster) {
    document.heading("What the parent sees when choosing");
    if let Some(passage) = &delivery.advertisement {
        document.quote(0, Tone::Plain, &passage.text);
        add_cut(document, passage);
    } else {
        document.line().add(
            Tone::Warn,
            "Nothing: this agent is not in the list that it is given.",
        );
    }

    let line = document.line();
    line.dim(format!(
        "{} in all: {}",
        counted(roster.agents, "description"),
        size(roster.bytes)
    ));
    if let Some(largest) = &roster.largest
        && roster.agents > 1
    {
        line.dim(format!(
            "; the largest is {}, ~{} tokens",
            largest.name,
            estimate_tokens(largest.bytes)
        ));
    }
    if roster.left_out > 0 {
        line.dim(format!("; {} left out of the list", roster.left_out));
    }
}
