//! The hooks in settings and extensions. A definition cannot have any.

use std::path::Path;
use std::sync::Arc;

use regex_lite::Regex;

use super::data::DATA;
use super::session::Gemini;
use crate::agent::{Child, Hook, Outcome, SessionHook, Verdict};
use crate::format::Node;

/// One command hook, with the mapping that it is written in.
pub(super) struct Handler<'a> {
    pub hook: Hook,
    pub node: &'a Node,
}

/// The hooks under each event that exists. A bad neighbour does not take a hook with it.
pub(super) fn handlers(events: &Node) -> Vec<Handler<'_>> {
    let mut found = Vec::new();
    for (event, groups) in events.entries() {
        if !DATA.hook_events.contains(&event) {
            continue;
        }
        for group in groups.items() {
            let matcher = group.at(&["matcher"]).text().map(str::trim);
            let matcher = matcher.filter(|matcher| !matches!(*matcher, "" | "*"));
            for node in group.at(&["hooks"]).items() {
                if let Some(mut hook) = command_hook(event, node) {
                    hook.matcher = matcher.map(str::to_owned);
                    found.push(Handler { hook, node });
                }
            }
        }
    }
    found
}

fn command_hook(event: &str, node: &Node) -> Option<Hook> {
    let kind = node.get("type")?.text()?;
    let command = node.get("command")?;
    // A variable could supply the type.
    if kind != "command" && !kind.contains('$') {
        return None;
    }
    Some(Hook::command(
        event,
        command.text()?,
        command.line,
        Verdict::APPLIES,
    ))
}

/// Each hook on tool calls, with whether it fires for this child.
pub(super) fn for_child(gemini: &Gemini, child: &Child<'_>) -> Vec<SessionHook> {
    let mut files: Vec<(Arc<Path>, &Node, bool)> = Vec::new();
    for layer in gemini.settings.layers.iter() {
        let events = layer.root.at(&["hooks"]);
        files.push((layer.path.clone(), events, gemini.trust.is_trusted()));
    }
    for extension in gemini.active_extensions() {
        files.push((extension.hooks_path().into(), &extension.hooks, true));
    }

    let mut found = Vec::new();
    for (path, events, has_trust) in files {
        for Handler { mut hook, node } in handlers(events) {
            if !DATA.tool_events.contains(&hook.event.as_str()) {
                continue;
            }
            let name = node.at(&["name"]).text().unwrap_or(hook.action.raw());
            hook.verdict = if !has_trust {
                Outcome::Untrusted.because("without trust, only the hooks of extensions run")
            } else if is_switched_off(gemini, name) {
                Outcome::Withheld.because("`hooksConfig` in the settings switches it off")
            } else {
                by_matcher(&hook, child)
            };
            let path = path.clone();
            found.push(SessionHook { hook, path });
        }
    }
    found
}

fn is_switched_off(gemini: &Gemini, name: &str) -> bool {
    let settings = &gemini.settings;
    settings.flag(&["hooksConfig", "enabled"]) == Some(false)
        || settings
            .union(&["hooksConfig", "disabled"])
            .any(|other| other == name)
}

fn by_matcher(hook: &Hook, child: &Child<'_>) -> Verdict {
    let Ok(matcher) = Regex::new(hook.matcher.as_deref().unwrap_or_default()) else {
        return Outcome::Unverified.because("muster cannot evaluate its matcher");
    };
    if child.tool_names().iter().any(|tool| matcher.is_match(tool)) {
        Outcome::Applies.because("it fires for the child's tool calls too")
    } else if child.granted().any(|tool| !tool.is_named) {
        Outcome::Unverified.because("it may match a tool whose name muster does not know")
    } else {
        Outcome::Withheld.because("it matches none of the child's tools")
    }
}
