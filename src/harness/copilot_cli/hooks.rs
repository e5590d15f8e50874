//! Reads hooks. An event holds handlers, or groups of them under a matcher.

use super::data::DATA;
use super::matcher::is_regular_expression;
use super::servers::is_url;
use super::types::{self, Mistake, Type};
use crate::agent::{Hook, HookKind, Outcome, Verdict};
use crate::format::Node;
use crate::harness::kit::servers::{command_line, headers_of};
use crate::text::{Untrusted, did_you_mean, nearest};

/// The keys that hold a command which runs on Linux, strongest first.
const LINUX_COMMANDS: [&str; 4] = ["exec", "bash", "linux", "command"];
const OTHER_COMMANDS: [&str; 3] = ["powershell", "osx", "windows"];

const HANDLER_TYPES: &[(&str, Type)] = &[
    ("type", Type::Text),
    ("exec", Type::Text),
    ("bash", Type::Text),
    ("linux", Type::Text),
    ("command", Type::Text),
    ("powershell", Type::Text),
    ("osx", Type::Text),
    ("windows", Type::Text),
    ("cwd", Type::Text),
    ("env", Type::TextMapping),
    ("timeout", Type::Seconds),
    ("timeoutSec", Type::Seconds),
];

/// Where hooks are written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Holder {
    Definition,
    /// Settings or a file of hooks, where an empty matcher is accepted.
    JsonFile,
}

/// Every action under `events`, even that of a handler with a mistake, so that none hides from a review.
pub(super) fn as_written(events: &Node) -> Vec<Hook> {
    let mut hooks = Vec::new();
    for (event, entries) in events.entries() {
        for entry in entries.items() {
            add_actions(event, entry, entry, &mut hooks);
            for handler in entry.at(&["hooks"]).items() {
                add_actions(event, entry, handler, &mut hooks);
            }
        }
    }
    hooks
}

/// The same, without the events that Copilot CLI does not have.
pub(super) fn on_known_events(events: &Node) -> Vec<Hook> {
    let mut hooks = as_written(events);
    hooks.retain(|hook| DATA.events.contains(&hook.event));
    hooks
}

/// Adds a hook for each action of a handler, which may have one for each operating system.
fn add_actions(event: &str, group: &Node, handler: &Node, hooks: &mut Vec<Hook>) {
    let matcher = handler.get("matcher").or(group.get("matcher"));
    let matcher = matcher
        .and_then(Node::text)
        .filter(|matcher| !matches!(matcher.trim(), "" | "*"));
    let (kind, keys) = match handler.at(&["type"]).text() {
        Some("http") => (HookKind::Request, vec!["url"]),
        Some("prompt") if starts_session(event) => (HookKind::Prompt, vec!["prompt"]),
        _ => (
            HookKind::Command,
            [&LINUX_COMMANDS[..], &OTHER_COMMANDS].concat(),
        ),
    };
    let mut is_first = true;
    for key in keys {
        let value = handler.at(&[key]);
        let Some(text) = value.text() else {
            continue;
        };
        let action = match kind {
            HookKind::Command => full_command(text, handler),
            _ => text.to_owned(),
        };
        let verdict = if is_first && !OTHER_COMMANDS.contains(&key) {
            verdict_for(event)
        } else {
            let why = format!("whether the `{key}` command runs depends on the system");
            Outcome::Unverified.because(why)
        };
        is_first = false;
        hooks.push(Hook {
            event: event.to_owned(),
            matcher: matcher.map(str::to_owned),
            kind,
            action: Untrusted::command(action),
            headers: headers_of(handler.at(&["headers"])),
            line: value.line,
            verdict,
        });
    }
}

/// A program with the `cwd`, `env` and `args` of its entry, as one line for a shell.
///
/// `{bash: ./check, cwd: ci, env: {A: b}}` gives `cd ci && export A=b && ./check`.
pub(super) fn full_command(program: &str, entry: &Node) -> String {
    let mut steps = Vec::new();
    if let Some(folder) = entry.at(&["cwd"]).text().filter(|folder| *folder != ".") {
        steps.push(format!("cd {}", quoted(folder)));
    }
    for (name, value) in entry.at(&["env"]).entries() {
        let value = value.scalar().unwrap_or_default();
        steps.push(format!("export {}={}", quoted(name), quoted(&value)));
    }
    steps.push(command_line(program, entry.at(&["args"])));
    steps.join(" && ")
}

fn quoted(word: &str) -> String {
    shlex::try_quote(word).unwrap_or(word.into()).into_owned()
}

fn starts_session(event: &str) -> bool {
    event.eq_ignore_ascii_case("sessionStart")
}

fn verdict_for(event: &str) -> Verdict {
    if DATA.events.firing.contains(&event) {
        Outcome::Applies.because("it runs on this machine without asking")
    } else if DATA.events.delegating.contains(&event) {
        Outcome::Unverified.because("it runs only when the child delegates in turn")
    } else {
        Outcome::Unverified.because("this event is accepted, and was not seen to fire for a child")
    }
}

/// All that Copilot CLI does not accept under `events`.
pub(super) fn mistakes(events: &Node, holder: Holder) -> Vec<Mistake> {
    let mut found = Vec::new();
    for (event, entries) in events.entries() {
        if !DATA.events.contains(event) {
            let guess = did_you_mean(nearest(event, DATA.events.all()));
            let event = Untrusted::command(event);
            let cause = format!("Copilot CLI has no hook event `{event}`{guess}");
            found.push(Mistake::new(entries, cause, "rename or remove the event"));
        }
    }
    found.extend(bad_entries(events, holder));
    found
}

/// The mistakes under the events that Copilot CLI has.
pub(super) fn bad_entries(events: &Node, holder: Holder) -> Vec<Mistake> {
    let mut found = Vec::new();
    for (event, entries) in events.entries() {
        if !DATA.events.contains(event) {
            continue;
        }
        if !entries.is_list() {
            let cause = format!("`{event}` is {}, but must be a list", entries.shape());
            found.push(Mistake::new(entries, cause, "write a list of handlers"));
        }
        for entry in entries.items() {
            found.extend(check_entry(event, entry, holder).err());
        }
    }
    found
}

fn check_entry(event: &str, entry: &Node, holder: Holder) -> Result<(), Mistake> {
    check_matcher(entry, holder)?;
    let Some(handlers) = entry.get("hooks").filter(|handlers| handlers.is_list()) else {
        return check_handler(event, entry);
    };
    for handler in handlers.items() {
        check_matcher(handler, holder)?;
        check_handler(event, handler)?;
    }
    Ok(())
}

fn check_matcher(entry: &Node, holder: Holder) -> Result<(), Mistake> {
    types::check(entry, &[("matcher", Type::Text)])?;
    let matcher = entry.at(&["matcher"]);
    match matcher.text() {
        Some("") if holder == Holder::Definition => Err(Mistake::new(
            matcher,
            "the hook's `matcher` is empty",
            "remove the key, or write \"*\"",
        )),
        Some(pattern) if pattern != "*" && !is_regular_expression(pattern) => Err(Mistake::new(
            matcher,
            "the hook's `matcher` is not a regular expression",
            "write one such as `edit|create`",
        )),
        _ => Ok(()),
    }
}

fn check_handler(event: &str, handler: &Node) -> Result<(), Mistake> {
    types::check(handler, HANDLER_TYPES)?;
    let (cause, fix) = match handler.at(&["type"]).text() {
        None | Some("command") => return check_commands(handler),
        Some("http") if handler.at(&["url"]).text().is_some_and(is_url) => return Ok(()),
        Some("http") => (
            "a hook of type `http` has no `url` that is an address",
            "give it a `url` that starts with `https://`",
        ),
        Some("prompt") if starts_session(event) && handler.at(&["prompt"]).text().is_some() => {
            return Ok(());
        }
        Some(_) => (
            "Copilot CLI has no hook of this `type` for this event",
            "use the type `command` or `http`",
        ),
    };
    Err(Mistake::new(handler, cause, fix))
}

fn check_commands(handler: &Node) -> Result<(), Mistake> {
    let keys = LINUX_COMMANDS.iter().chain(&OTHER_COMMANDS);
    let commands = keys.filter(|key| handler.get(key).is_some()).count();
    match (commands, handler.get("exec")) {
        (0, _) => Err(Mistake::new(
            handler,
            "the hook has no command",
            "give it a `bash` or a `command` key",
        )),
        (1, Some(_)) => types::check(handler, &[("args", Type::TextList)]),
        (_, Some(exec)) => Err(Mistake::new(
            exec,
            "the hook has both `exec` and a shell command",
            "keep only one of the two",
        )),
        (_, None) => Ok(()),
    }
}
