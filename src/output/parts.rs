//! The hooks, servers, skills and memory of a child, each with what becomes of it.

use super::{Document, Tone, outcome_badge};
use crate::agent::{Child, Role, Verdict};

/// Adds the parts that the key of `role` asks for. Most roles ask for none.
pub(super) fn of_role(document: &mut Document, indent: usize, child: &Child<'_>, role: Role) {
    match role {
        Role::Hooks => add_hooks(document, indent, child),
        Role::Servers => add_servers(document, indent, child),
        Role::Skills => add_skills(document, indent, child),
        Role::Memory => {
            if let Some(memory) = &child.memory {
                add_row(document, indent, memory.scope.name(), &memory.verdict);
            }
        }
        _ => {}
    }
}

fn add_hooks(document: &mut Document, indent: usize, child: &Child<'_>) {
    for (hook, verdict) in &child.hooks {
        add_row(document, indent, &hook.trigger(), verdict);
        if !hook.action.raw().is_empty() {
            document.quote(indent + 2, Tone::Plain, &hook.action.masked());
        }
    }
}

fn add_servers(document: &mut Document, indent: usize, child: &Child<'_>) {
    for (server, verdict) in &child.servers {
        add_row(
            document,
            indent,
            &format!("{} ({})", server.name, server.transport.name()),
            verdict,
        );
        for detail in server.transport.details() {
            document.quote(indent + 2, Tone::Plain, &detail);
        }
    }
}

fn add_skills(document: &mut Document, indent: usize, child: &Child<'_>) {
    for skill in &child.skills {
        add_row(document, indent, skill.name, &skill.verdict);
        for (_, command) in skill.commands.iter() {
            document
                .indented(indent + 2)
                .add(Tone::Warn, "runs while it loads:");
            document.quote(indent + 2, Tone::Plain, &command.masked());
        }
    }
}

fn add_row(document: &mut Document, indent: usize, name: &str, verdict: &Verdict) {
    document
        .indented(indent)
        .badge(outcome_badge(verdict.outcome))
        .plain(name)
        .aside(verdict.explained());
}
