//! Hooks in `hooks.json` and `config.toml`, and the approval that each one needs.

use std::path::Path;
use std::sync::Arc;

use serde_json::json;

use super::config::{Config, Layer, encoding_error};
use super::data::{DATA, Event, Occasion, Type};
use super::schema::{self, Violation};
use crate::agent::{ConfigEffect, ConfigProblem, Hook, HookKind, Tier, Verdict};
use crate::base::hash::sha256;
use crate::format::{Format, Node, ParseError};
use crate::harness::kit::config::{ConfigReader, OnError};
use crate::text::Position;
use crate::workspace::Workspace;

/// The file of hooks in a layer's folder.
pub(super) const FILE: &str = "hooks.json";

const NO_HOOKS: &str = "Codex warns, and runs none of the hooks in this file";

/// One handler that Codex would run once it is approved.
pub(super) struct Handler {
    pub hook: Hook,
    pub event: &'static Event,
    pub path: Arc<Path>,
    /// The command that runs instead on Windows, with its line.
    pub on_windows: Option<(String, usize)>,
    pub approval: Approval,
}

/// What the user's `hooks.state` says of a handler.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Approval {
    Given,
    Absent,
    /// It was approved, and has changed since.
    Outdated,
    /// It was approved, and muster cannot compute the hash of this kind of handler.
    Unverified,
    SwitchedOff,
}

/// The events of a `hooks.json`. A problem is recorded if Codex drops the file.
pub(super) fn read_json(
    workspace: &Workspace,
    path: &Path,
    reader: &mut ConfigReader<'_>,
) -> Option<Node> {
    let on_error = OnError::drops_file(NO_HOOKS);
    if let Some(file) = workspace.files.text(path) {
        let mut error = encoding_error(&file);
        if file.raw().starts_with('\u{feff}') {
            let cause = "the file starts with a byte order mark";
            error = Some(ParseError::syntax(
                Position::START,
                cause,
                "save it as UTF-8 without one",
            ));
        }
        if let Some(error) = error {
            reader.reject(path, error, &on_error);
            return None;
        }
    }
    let root = reader.read(path, Format::Json, &on_error)?;
    let Err(violation) = check_json(&root) else {
        return root.get("hooks").cloned();
    };
    reader.problems.push(ConfigProblem {
        path: path.into(),
        position: Some(Position::line(violation.line)),
        effect: ConfigEffect::DropsFile,
        cause: violation.cause().into(),
        consequence: NO_HOOKS.into(),
        fix: violation.fix.into(),
    });
    None
}

fn check_json(root: &Node) -> Result<(), Violation> {
    if !root.is_map() {
        let fix = "write an object with the key `hooks`";
        return Err(Violation::new(root, "is missing", fix).under("hooks"));
    }
    for (key, value) in root.entries() {
        let checked = match key {
            "hooks" => schema::check(value, &Type::Hooks),
            "description" => Ok(()),
            _ => Err(Violation::new(
                value,
                "is not allowed at the top of this file",
                "keep only `description` and `hooks` there, with the events under `hooks`",
            )),
        };
        checked.map_err(|violation| violation.under(key))?;
    }
    Ok(())
}

/// The handlers of one layer.
pub(super) fn of_layer(workspace: &Workspace, config: &Config, layer: &Layer) -> Vec<Handler> {
    let mut handlers = Vec::new();
    if let Some(folder) = &layer.folder {
        let path: Arc<Path> = folder.join(FILE).into();
        // The file's problems were recorded when Codex was opened.
        if let Some(events) = read_json(workspace, &path, &mut ConfigReader::new(workspace)) {
            handlers = in_file(config, &path, &events);
        }
    }
    handlers.extend(in_file(config, &layer.path, layer.root.at(&["hooks"])));
    if layer.tier == Tier::Managed {
        for handler in &mut handlers {
            handler.approval = Approval::Given;
        }
    }
    handlers
}

fn in_file(config: &Config, path: &Arc<Path>, events: &Node) -> Vec<Handler> {
    let mut handlers = Vec::new();
    for (name, groups) in events.entries() {
        let Some(event) = DATA.event(name) else {
            continue;
        };
        for (group_index, group) in groups.items().iter().enumerate() {
            let matcher = group
                .at(&["matcher"])
                .text()
                .filter(|_| event.about != Occasion::Turn);
            for (index, node) in group.at(&["hooks"]).items().iter().enumerate() {
                let Some(hook) = hook(event, matcher, node) else {
                    continue;
                };
                let key = format!("{}:{}:{group_index}:{index}", path.display(), event.key);
                let windows = node.at(&["commandWindows"]);
                handlers.push(Handler {
                    hook,
                    event,
                    path: path.clone(),
                    on_windows: windows
                        .text()
                        .map(|command| (command.to_owned(), windows.line)),
                    approval: approval(state_of(config, &key), event, matcher, node),
                });
            }
        }
    }
    handlers
}

/// Codex accepts handlers of the types `prompt` and `agent`, and skips them with a warning.
fn hook(event: &Event, matcher: Option<&str>, node: &Node) -> Option<Hook> {
    let (kind, action, line) = match node.at(&["type"]).text()? {
        "command" => {
            let command = node.get("command")?;
            (HookKind::Command, command.text()?.to_owned(), command.line)
        }
        "mcp_tool" => {
            let tool = node.get("tool")?;
            let action = format!("{} of {}", tool.text()?, node.at(&["server"]).text()?);
            (HookKind::ToolCall, action, tool.line)
        }
        _ => return None,
    };
    Some(Hook {
        kind,
        matcher: matcher
            .filter(|matcher| !matches!(*matcher, "" | "*"))
            .map(str::to_owned),
        ..Hook::command(event.name, &action, line, Verdict::APPLIES)
    })
}

/// A handler's record. A project cannot approve its own hooks.
fn state_of<'a>(config: &'a Config, key: &str) -> &'a Node {
    let users = config
        .layers
        .iter()
        .filter(|layer| matches!(layer.tier, Tier::User | Tier::Flag(_)));
    let mut states = users.filter_map(|layer| layer.root.at(&["hooks", "state"]).get(key));
    states.next().unwrap_or(Node::null())
}

fn approval(state: &Node, event: &Event, matcher: Option<&str>, handler: &Node) -> Approval {
    if state.at(&["enabled"]).is_false() {
        return Approval::SwitchedOff;
    }
    let Some(approved) = state.at(&["trusted_hash"]).text() else {
        return Approval::Absent;
    };
    match hash(event, matcher, handler) {
        Some(current) if current == approved => Approval::Given,
        Some(_) => Approval::Outdated,
        None => Approval::Unverified,
    }
}

/// The hash of a command handler, which is that of compact JSON with sorted keys and defaults filled in:
///
/// `{"event_name":"stop","hooks":[{"async":false,"command":"make","timeout":600,"type":"command"}]}`
fn hash(event: &Event, matcher: Option<&str>, handler: &Node) -> Option<String> {
    let seconds = handler
        .at(&["timeout"])
        .number()
        .map(|seconds| seconds as u64);
    let timeout = match event.about {
        Occasion::Ending => seconds.unwrap_or(1).clamp(1, 3),
        _ => seconds.unwrap_or(600).max(1),
    };
    let mut normalised = json!({
        "type": "command",
        "command": handler.at(&["command"]).text()?,
        "async": handler.at(&["async"]).is_true(),
        "timeout": timeout,
    });
    if let Some(message) = handler.at(&["statusMessage"]).text() {
        normalised["statusMessage"] = message.into();
    }
    if let Some(limit) = handler.at(&["additionalContextLimit"]).number() {
        normalised["additionalContextLimit"] = (limit as u64).into();
    }
    let mut identity = json!({"event_name": event.key, "hooks": [normalised]});
    if let Some(matcher) = matcher {
        identity["matcher"] = matcher.into();
    }
    identity.sort_all_objects();
    Some(format!("sha256:{}", sha256(identity.to_string())))
}
