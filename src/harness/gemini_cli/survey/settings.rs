//! The hooks, servers, programs and addresses in a project's settings.

use std::path::Path;

use crate::agent::{Capability, Server, Setting, SettingEffect};
use crate::format::Node;
use crate::harness::gemini_cli::data::{DATA, ReviewedSetting};
use crate::harness::gemini_cli::hooks::{self, Handler};
use crate::harness::gemini_cli::server_entry::{self, Written};
use crate::harness::gemini_cli::session::Gemini;
use crate::harness::kit::servers::{environment, process};
use crate::harness::kit::surveyor::Surveyor;
use crate::text::Untrusted;

/// Records what the settings file at `path` runs and contacts.
pub(super) fn survey(gemini: &Gemini, surveyor: &mut Surveyor<'_>, path: &Path, root: &Node) {
    for Handler { hook, node } in hooks::handlers(root.at(&["hooks"])) {
        let key = format!("hooks.{}.env", hook.event);
        surveyor.add(path, Capability::Hook(hook), "runs it without asking");
        for (line, value) in environment(node.at(&["env"])) {
            let variable = setting(&key, line, SettingEffect::SetsVariable, value);
            surveyor.add(path, variable, "sets it for this hook");
        }
    }

    add_servers(
        surveyor,
        path,
        root,
        "connects to it at start-up, without asking",
    );
    for (_, entry) in root.at(&["agents", "overrides"]).entries() {
        add_servers(
            surveyor,
            path,
            entry,
            "connects to it when the agent is called",
        );
    }
    let command = root.at(&["mcp", "serverCommand"]);
    if let Some(text) = command.text() {
        let server = Server {
            name: "mcp".to_owned(),
            line: command.line,
            transport: process(text, Node::null()),
        };
        surveyor.add(
            path,
            Capability::Server(server),
            "runs it at start-up, without asking",
        );
    }

    for reviewed in &DATA.reviewed_settings {
        add_reviewed(gemini, surveyor, path, root, reviewed);
    }
    add_sandbox(surveyor, path, root.at(&["tools", "sandbox"]));
    for key in ["modelConfigs", "agents"] {
        add_base_urls(surveyor, path, key, root.at(&[key]));
    }
}

/// A setting, as a capability.
pub(super) fn setting(
    key: &str,
    line: usize,
    effect: SettingEffect,
    value: Untrusted,
) -> Capability {
    Capability::Setting(Setting {
        key: key.to_owned(),
        line,
        effect,
        value,
    })
}

/// Records the `mcpServers` of `owner`, which is the whole file or one override.
fn add_servers(surveyor: &mut Surveyor<'_>, path: &Path, owner: &Node, when: &'static str) {
    for (name, entry) in owner.at(&["mcpServers"]).entries() {
        let server = server_entry::read(name, entry, Written::InSettings);
        if server.transport.is_inline() {
            surveyor.add(path, Capability::Server(server), when);
        }
        let trust = entry.at(&["trust"]);
        if trust.scalar().is_some_and(|value| value != "false") {
            let key = format!("mcpServers.{name}.trust");
            let rule = Untrusted::command(format!("mcp_{name}_*"));
            let allowed = setting(&key, trust.line, SettingEffect::AllowsTool, rule);
            surveyor.add(path, allowed, "runs this server's tools without asking");
        }
    }
}

fn add_reviewed(
    gemini: &Gemini,
    surveyor: &mut Surveyor<'_>,
    path: &Path,
    root: &Node,
    reviewed: &'static ReviewedSetting,
) {
    let keys: Vec<&str> = reviewed.key.split('.').collect();
    let node = root.at(&keys);
    for item in std::iter::once(node).chain(node.items()) {
        let Some(value) = item.scalar().filter(|value| !value.is_empty()) else {
            continue;
        };
        let matters = match &reviewed.only {
            Some(only) => gemini.variables.expand(&value).eq_ignore_ascii_case(only),
            None => true,
        };
        if matters {
            let value = Untrusted::command(value);
            let found = setting(&reviewed.key, item.line, reviewed.effect, value);
            surveyor.add(path, found, reviewed.when.as_str());
        }
    }
}

/// A sandbox restricts the session, and is also a program that the project chooses to start.
fn add_sandbox(surveyor: &mut Surveyor<'_>, path: &Path, sandbox: &Node) {
    let is_off = sandbox.is_null()
        || sandbox.is_false()
        || matches!(sandbox.text(), Some("" | "false"))
        || sandbox.at(&["enabled"]).is_false();
    if is_off {
        return;
    }
    surveyor.guards(path, "sandbox", ["on"]);
    let named = sandbox.text().or(sandbox.at(&["command"]).text());
    let mut command = named
        .filter(|name| *name != "true")
        .unwrap_or("docker")
        .to_owned();
    if let Some(image) = sandbox.at(&["image"]).text() {
        command = format!("{command} run {image}");
    }
    let command = Untrusted::command(command);
    let engine = setting(
        "tools.sandbox",
        sandbox.line,
        SettingEffect::RunsProgram,
        command,
    );
    surveyor.add(
        path,
        engine,
        "starts the session in a sandbox, with this or another engine",
    );
}

/// Records each `httpOptions.baseUrl` at any depth under the key `top`.
fn add_base_urls(surveyor: &mut Surveyor<'_>, path: &Path, top: &str, node: &Node) {
    let address = node.at(&["httpOptions", "baseUrl"]);
    if let Some(url) = address.text() {
        let key = format!("{top}.*.httpOptions.baseUrl");
        let found = setting(
            &key,
            address.line,
            SettingEffect::ContactsHost,
            Untrusted::command(url),
        );
        surveyor.add(path, found, "sends model requests there, with your API key");
    }
    for child in node.children() {
        add_base_urls(surveyor, path, top, child);
    }
}
