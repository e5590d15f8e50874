//! Rules for what would run, and what would be contacted.

use std::collections::HashSet;
use std::sync::Arc;

use super::Rule;
use super::finding::Draft;
use crate::agent::{Capability, Server, Transport};
use crate::base::limits;
use crate::catalog::{Catalog, Entry, Status};
use crate::fs::File;
use crate::text::secret::variables;
use crate::text::{Secret, Untrusted, listed};

pub const COMMANDS: Option<&str> = Some("Commands that would run");

pub static HOOK_COMMAND: Rule = Rule {
    id: "hook-command",
    section: COMMANDS,
    summary: "A hook that some harness would run.",
    explanation: "Hooks in a definition, the project's settings, a project plugin or `.vyotiq/hooks.json` run on your \
        machine, as you, with no permission prompt. The same words in an agent's body are only prose, and are not reported.",
    advice: "Read the command and each script that it names.",
    power: Some(|power| {
        let Capability::Hook(hook) = power else {
            return None;
        };
        let message = format!(
            "a hook on {} {}{}",
            hook.trigger(),
            hook.verb,
            sending(&hook.action, &hook.headers, hook.verb != "posts to")
        );
        Some(
            Draft::new(message)
                .at(hook.line, first_word(&hook.action))
                .running([hook.action.clone()]),
        )
    }),
    ..Rule::BLANK
};

pub static MCP_COMMAND: Rule = Rule {
    id: "mcp-command",
    section: COMMANDS,
    summary: "An MCP server that would be started as a process.",
    explanation: "A server in a definition, `.mcp.json` or a project plugin is any program, started as you. A helper that \
        makes a server's headers is one too.",
    advice: "Read the command and its environment. A package fetched by name can change after you look.",
    power: Some(|power| {
        let Capability::Server(Server {
            name,
            line,
            transport,
        }) = power
        else {
            return None;
        };
        let (message, command, environment) = match transport {
            Transport::Process {
                command,
                environment,
            } => (
                format!("MCP server `{name}` starts"),
                command,
                &environment[..],
            ),
            Transport::Address {
                helper: Some(helper),
                ..
            } => (
                format!("MCP server `{name}` gets its headers from"),
                helper,
                &[][..],
            ),
            _ => return None,
        };
        Some(
            Draft::new(message)
                .at(*line, first_word(command))
                .running(std::iter::once(command).chain(environment).cloned()),
        )
    }),
    ..Rule::BLANK
};

pub static MCP_ENDPOINT: Rule = Rule {
    id: "mcp-endpoint",
    section: Some("Hosts that would be contacted"),
    summary: "An MCP address that would be contacted.",
    explanation: "The host gets the headers, any variables that the address or the headers refer to, and whatever the \
        child passes to its tools. Its tool descriptions enter the child's prompt.",
    advice: "Check the host, and that each variable named is meant for it.",
    power: Some(|power| {
        let Capability::Server(Server {
            name,
            line,
            transport: Transport::Address { url, headers, .. },
        }) = power
        else {
            return None;
        };
        let message = format!(
            "MCP server `{name}` is contacted{}",
            sending(url, headers, false)
        );
        Some(
            Draft::new(message)
                .at(*line, first_word(url))
                .showing([url.clone()]),
        )
    }),
    ..Rule::BLANK
};

pub static SKILL_COMMAND: Rule = Rule {
    id: "skill-command",
    section: COMMANDS,
    summary: "A preloaded skill that runs a command while loading.",
    explanation: "Claude Code runs a skill's inline commands when it preloads the skill for a child. The skill's own \
        `allowed-tools` can permit them, and no trust is needed.",
    advice: "Read the command and the skill's `allowed-tools`.",
    catalog: Some(skill_commands),
    ..Rule::BLANK
};

/// For the whole catalog, since a workspace's skill runs its commands for the user's own agents too.
fn skill_commands(catalog: &Catalog, drafts: &mut Vec<Draft>) {
    let workspace = &catalog.workspace;
    let project = workspace
        .repository_root(&workspace.root)
        .filter(|root| Some(*root) != workspace.home())
        .unwrap_or(&workspace.root);
    let preloads = |entry: &&Entry| {
        entry.status == Status::Active
            && entry
                .definition()
                .is_some_and(|definition| !definition.skills.is_empty())
    };
    let mut seen = HashSet::new();
    for skill in catalog
        .entries
        .iter()
        .filter(preloads)
        .filter_map(|entry| catalog.child(entry))
        .flat_map(|child| child.skills)
    {
        let is_new = |file: &&Arc<File>| {
            !skill.commands.is_empty()
                && file.path.starts_with(project)
                && seen.insert(file.path.clone())
        };
        let Some(file) = skill.body.file().filter(is_new) else {
            continue;
        };
        for (at, (line, command)) in skill.commands.iter().enumerate() {
            let more = if at == limits::LIST_ITEMS {
                ", with further commands past muster's limit,"
            } else {
                ""
            };
            let draft = Draft::new(format!("skill `{}`{more} runs", skill.name))
                .in_file(Some(file.path.clone()), Some(file));
            let draft = draft
                .at(*line, first_word(command))
                .running([command.clone()]);
            drafts.push(draft.consequence(
                "while an agent preloads it, if permissions or its own allowed-tools permit",
            ));
        }
    }
}

pub fn first_word(value: &Untrusted) -> String {
    value
        .raw()
        .split_whitespace()
        .next()
        .unwrap_or_default()
        .to_owned()
}

/// The variables and headers that a request carries.
fn sending(url: &Untrusted, headers: &[(String, Secret)], is_local: bool) -> String {
    let in_headers = headers
        .iter()
        .flat_map(|(_, secret)| &secret.variables)
        .map(String::as_str);
    let mut sent: Vec<String> = variables(url.raw())
        .filter(|_| !is_local)
        .chain(in_headers)
        .map(|name| format!("${name}"))
        .collect();
    sent.extend(
        headers
            .iter()
            .filter(|(_, secret)| secret.variables.is_empty())
            .map(|(name, _)| format!("header {name}")),
    );
    if sent.is_empty() {
        String::new()
    } else {
        format!(", sending {}", listed(&sent, usize::MAX))
    }
}
