//! The servers, settings and permission rules in an editor's files.

use super::table::TABLE;
use crate::agent::{Capability, Server, Setting, SettingEffect, Transport};
use crate::format::Node;
use crate::harness::kit::servers::{self, headers_of};
use crate::text::{Untrusted, wildcard};

/// The servers in a mapping of names to entries.
pub(super) fn servers(entries: &Node) -> Vec<Capability> {
    let mut found = Vec::new();
    for (name, entry) in entries.entries() {
        let (command, url) = (entry.at(&["command"]), entry.at(&["url"]));
        if let Some(program) = command.text() {
            let transport = servers::process(program, entry);
            found.push(Server {
                name: name.to_owned(),
                line: command.line,
                transport,
            });
        }
        if let Some(address) = url.text() {
            let transport = Transport::Address {
                url: Untrusted::command(address),
                headers: headers_of(entry.at(&["headers"])),
                helper: None,
                expands_variables: true,
            };
            found.push(Server {
                name: name.to_owned(),
                line: url.line,
                transport,
            });
        }
    }
    found.into_iter().map(Capability::Server).collect()
}

/// The rules in a list.
pub(super) fn allow_rules(key: &str, rules: &Node) -> Vec<Capability> {
    let mut found = Vec::new();
    for rule in rules.items() {
        if let Some(text) = rule.text() {
            found.push(setting(
                key,
                rule.line,
                SettingEffect::AllowsTool,
                Untrusted::command(text),
            ));
        }
    }
    found
}

/// The settings that name a program, set a variable or approve tools.
pub(super) fn reviewed(root: &Node) -> Vec<Capability> {
    let mut found = Vec::new();
    visit(root, "", &mut found);
    found
}

/// VS Code takes `{"a.b": 1}` and `{"a": {"b": 1}}` alike, so keys are joined by dots on the way down.
fn visit(node: &Node, parent: &str, found: &mut Vec<Capability>) {
    for (name, value) in node.entries() {
        let key = if parent.is_empty() {
            name.to_owned()
        } else {
            format!("{parent}.{name}")
        };
        let mut groups = TABLE.settings.iter();
        let group = groups.find(|group| {
            group
                .keys
                .iter()
                .any(|pattern| wildcard::matches(pattern, &key))
        });
        match group.map(|group| group.effect) {
            Some(SettingEffect::AllowsTool) => found.extend(approved_command(parent, name, value)),
            Some(effect) if !value.is_map() => found.extend(of_value(&key, name, effect, value)),
            _ => visit(value, &key, found),
        }
    }
}

fn of_value(key: &str, name: &str, effect: SettingEffect, value: &Node) -> Option<Capability> {
    let written = servers::command_line(&value.scalar().unwrap_or_default(), value);
    let text = written.trim();
    if matches!(text, "" | "false" | "off" | "default" | "plan") {
        return None;
    }
    let shown = match effect {
        SettingEffect::SetsVariable => Untrusted::variable(name, text),
        _ => Untrusted::command(text),
    };
    Some(setting(key, value.line, effect, shown))
}

/// An entry such as `"git status": true`, written as the rule that it amounts to.
fn approved_command(key: &str, command: &str, value: &Node) -> Option<Capability> {
    if !value.is_true() && !value.at(&["approve"]).is_true() {
        return None;
    }
    // A key between slashes is a regular expression, which may match anything.
    let pattern = if command.starts_with('/') {
        format!("* matching {command}")
    } else {
        format!("{command}:*")
    };
    let rule = Untrusted::command(format!("Shell({pattern})"));
    Some(setting(key, value.line, SettingEffect::AllowsTool, rule))
}

fn setting(key: &str, line: usize, effect: SettingEffect, value: Untrusted) -> Capability {
    Capability::Setting(Setting {
        key: key.to_owned(),
        line,
        effect,
        value,
    })
}
