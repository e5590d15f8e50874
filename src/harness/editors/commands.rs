//! The commands in an editor's files.

use std::collections::{HashMap, HashSet, VecDeque};

use crate::agent::{Capability, Hook, HookKind, Verdict};
use crate::format::Node;
use crate::harness::kit::servers::command_line;

/// A task's own settings, and then those that replace them on one system.
const SYSTEMS: [&[&str]; 4] = [&[], &["linux"], &["osx"], &["windows"]];

fn hook(event: &str, command: &str, line: usize) -> Hook {
    Hook::command(event, command, line, Verdict::APPLIES)
}

/// The tasks that run when the folder is opened, and those that they depend on.
pub(super) fn tasks_on_opening(tasks: &Node) -> Vec<Capability> {
    let mut by_label: HashMap<&str, Vec<&Node>> = HashMap::new();
    let mut waiting = VecDeque::new();
    for task in tasks.items() {
        let run_on = task.at(&["runOptions", "runOn"]).text();
        if run_on.is_some_and(|moment| moment.eq_ignore_ascii_case("folderOpen")) {
            waiting.push_back(task);
        } else if let Some(label) = task.at(&["label"]).text().or(task.at(&["taskName"]).text()) {
            by_label.entry(label).or_default().push(task);
        }
    }

    let mut found = Vec::new();
    while let Some(task) = waiting.pop_front() {
        let needed = task.at(&["dependsOn"]);
        for label in needed.items().iter().chain([needed]).filter_map(Node::text) {
            waiting.extend(by_label.remove(label).unwrap_or_default());
        }
        let mut commands = HashSet::new();
        for system in SYSTEMS {
            if let Some((line, command)) = command_of_task(task, task.at(system))
                && commands.insert(command.clone())
            {
                let mut hook = hook("folderOpen", &command, line);
                hook.matcher = system.first().map(|name| name.to_string());
                found.push(Capability::Hook(hook));
            }
        }
    }
    found
}

/// A task as one shell command, with its folder, its variables and its shell. `system` overrides `task`.
fn command_of_task(task: &Node, system: &Node) -> Option<(usize, String)> {
    let setting = |keys: &[&str]| {
        if system.at(keys).is_null() {
            task.at(keys)
        } else {
            system.at(keys)
        }
    };
    let mut line = String::new();
    if let Some(folder) = setting(&["options", "cwd"])
        .text()
        .or(task.at(&["path"]).text())
    {
        line += &format!("cd {folder} && ");
    }
    for (name, value) in setting(&["options", "env"]).entries() {
        line += &format!("{name}={} ", value.scalar().unwrap_or_default());
    }
    if let Some(shell) = setting(&["options", "shell", "executable"]).text() {
        line += &format!(
            "{} ",
            command_line(shell, setting(&["options", "shell", "args"]))
        );
    }

    // A command is text, or a mapping that also says how to quote it.
    let command = setting(&["command"]);
    let command = command.get("value").unwrap_or(command);
    if !command.is_null() {
        line += &command_line(command.text().unwrap_or_default(), command);
        for argument in setting(&["args"]).items() {
            line += &format!(
                " {}",
                argument
                    .get("value")
                    .unwrap_or(argument)
                    .scalar()
                    .unwrap_or_default()
            );
        }
        return Some((command.line, line));
    }
    // An extension runs a task of any other type.
    let kind = task
        .at(&["type"])
        .text()
        .filter(|kind| !matches!(*kind, "shell" | "process"))?;
    match task.at(&["script"]).text() {
        Some(script) => line += &format!("{kind} run {script}"),
        None => line += &format!("{kind} {}", task.at(&["task"]).text().unwrap_or_default()),
    }
    Some((task.line, line))
}

/// The handlers in a mapping of events to lists.
pub(super) fn hooks(events: &Node) -> Vec<Capability> {
    let mut found = Vec::new();
    for (event, handlers) in events.entries() {
        for handler in handlers.items().iter().chain([handlers]) {
            found.extend(of_handler(event, handler));
        }
    }
    found
}

/// The hooks of a file that holds one, or a list of them.
pub(super) fn hook_file(root: &Node) -> Vec<Capability> {
    let mut found = Vec::new();
    for entry in root.at(&["hooks"]).items().iter().chain([root]) {
        let event = entry
            .at(&["when", "type"])
            .text()
            .or(entry.at(&["trigger"]).text());
        for key in ["then", "action"] {
            found.extend(of_handler(event.unwrap_or("an event"), entry.at(&[key])));
        }
    }
    found
}

fn of_handler(event: &str, handler: &Node) -> Option<Capability> {
    let (kind, action) = match handler.get("command") {
        Some(command) => (HookKind::Command, command),
        None => (HookKind::Prompt, handler.get("prompt")?),
    };
    Some(Capability::Hook(Hook {
        kind,
        matcher: handler.at(&["matcher"]).text().map(str::to_owned),
        ..hook(event, action.text()?, action.line)
    }))
}

/// The commands under a key such as `postCreateCommand`: text, a list of words, or a mapping of either.
pub(super) fn named_after(key: &str, value: &Node) -> Vec<Capability> {
    let mut found = Vec::new();
    let named = value.pairs().iter().map(|(_, command)| command);
    for command in named.chain([value]) {
        let line = command_line(command.text().unwrap_or_default(), command);
        if !line.trim().is_empty() {
            found.push(Capability::Hook(hook(key, line.trim(), command.line)));
        }
    }
    found
}
