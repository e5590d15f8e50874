//! The settings that start a server, run a program or import code.

use super::files;
use super::record::Recorder;
use crate::agent::{Capability, Server, SettingEffect, Transport};
use crate::format::Node;
use crate::harness::kit;
use crate::harness::opencode::config::Config;
use crate::harness::opencode::{placeholders, settings};
use crate::text::{Secret, Untrusted};

/// Records the MCP servers that are switched on, by this file or by another.
pub(super) fn servers(root: &Node, config: &Config, recorder: &mut Recorder<'_, '_>) {
    for (name, entry) in settings::servers(root) {
        let is_on_in_the_end = config.servers.iter().any(|server| server == name);
        if settings::server_switch(entry) == Some(false) && !is_on_in_the_end {
            continue;
        }
        // A placeholder can disguise `type`, so what the entry holds decides.
        let found = [process(entry), address(entry)];
        if found.iter().all(Option::is_none) && entry.at(&["enabled"]).is_true() {
            let when = "starts the server of this name that other settings declare";
            let key = format!("mcp.{name}.enabled");
            recorder.setting(
                (&key, entry.line),
                SettingEffect::ApprovesServers,
                name,
                when,
            );
        }
        for (line, transport) in found.into_iter().flatten() {
            let when = match transport {
                Transport::Process { .. } => {
                    "starts it without asking, by the first message at the latest"
                }
                _ => "contacts it without asking, by the first message at the latest",
            };
            let server = Server {
                name: name.to_owned(),
                line,
                transport,
            };
            recorder
                .surveyor
                .add(recorder.path, Capability::Server(server), when);
        }
    }
}

/// A list of a program and its arguments, as a shell would be given them.
fn command_line(list: &Node) -> Option<String> {
    let line = match list.text() {
        Some(text) => text.to_owned(),
        None => kit::servers::command_line("", list).trim_start().to_owned(),
    };
    (!line.is_empty()).then_some(line)
}

fn process(entry: &Node) -> Option<(usize, Transport)> {
    let command = entry.get("command")?;
    let variables = kit::servers::environment(entry.at(&["environment"])).into_iter();
    let transport = Transport::Process {
        command: Untrusted::command(command_line(command)?),
        environment: variables.map(|(_, variable)| variable).collect(),
        folder: entry.at(&["cwd"]).text().map(Untrusted::command),
    };
    Some((command.line, transport))
}

fn address(entry: &Node) -> Option<(usize, Transport)> {
    let url = entry.get("url")?;
    let mut headers = Vec::new();
    for (name, value) in entry.at(&["headers"]).entries() {
        headers.extend(header(name, value.text().unwrap_or_default()));
    }
    // A client's secret goes to whichever host the server names for signing in.
    for (name, value) in entry.at(&["oauth"]).entries() {
        if let Some(text) = value.text().filter(|text| placeholders::has_any(text)) {
            headers.extend(header(name, text));
        }
    }
    let transport = Transport::Address {
        url: Untrusted::command(url.text()?),
        headers,
        helper: None,
        expands_variables: false,
    };
    Some((url.line, transport))
}

/// A header with the variables that it sends, and once more for each file that it sends.
fn header(name: &str, value: &str) -> Vec<(String, Secret)> {
    let variables = placeholders::variables(value).into_iter();
    let mut secret = Secret::new(name, value);
    secret.variables = variables.map(|variable| variable.name.to_owned()).collect();

    let mut rows = Vec::new();
    for file in placeholders::files(value) {
        rows.push((
            format!("{name} with the file {}", file.name),
            Secret::new(name, ""),
        ));
    }
    if rows.is_empty() || !secret.variables.is_empty() {
        rows.push((name.to_owned(), secret));
    }
    rows
}

/// Records the plugins that the settings name.
pub(super) fn plugins(root: &Node, recorder: &mut Recorder<'_, '_>) {
    let when = "imports it without asking when it starts";
    plugin_list("plugin", root.at(&["plugin"]), when, recorder);
    // With `permission` in it, the file is read in the older format, which has no `plugins`.
    if root.get("permission").is_none() {
        let when = "imports it without asking at the first message";
        plugin_list("plugins", root.at(&["plugins"]), when, recorder);
    }
}

/// Records each plugin in a list. An item is a name, a name with options, or a mapping with `package`.
pub(super) fn plugin_list(
    key: &str,
    list: &Node,
    when: &'static str,
    recorder: &mut Recorder<'_, '_>,
) {
    for item in list.items() {
        let name = item.items().first().or(item.get("package")).unwrap_or(item);
        module(key, name, when, recorder);
    }
}

/// Records a module that is named by its path or its package.
pub(super) fn module(key: &str, name: &Node, when: &'static str, recorder: &mut Recorder<'_, '_>) {
    recorder.surveyor.base = recorder.path.parent().map(Into::into);
    recorder.text(key, name, SettingEffect::ImportsModule, when);
    recorder.surveyor.base = None;
}

/// Records the shell, the formatters and the language servers.
pub(super) fn helpers(root: &Node, recorder: &mut Recorder<'_, '_>) {
    let effect = SettingEffect::RunsProgramLater;
    let when = "runs it in place of your shell whenever an agent calls `bash`";
    recorder.text("shell", root.at(&["shell"]), effect, when);

    for (key, variables_key) in [("formatter", "environment"), ("lsp", "env")] {
        let section = root.at(&[key]);
        if section.is_true() {
            let when =
                "fetches and runs its built-in choice of such programs when an agent writes a file";
            recorder.setting((key, section.line), effect, format!("{key}: true"), when);
        }
        for (name, entry) in section.entries() {
            let variables = kit::servers::environment(entry.at(&[variables_key]));
            let mut words: Vec<String> =
                variables.iter().map(|(_, pair)| assignment(pair)).collect();
            words.extend(command_line(entry.at(&["command"])));
            if !words.is_empty() && !entry.at(&["disabled"]).is_true() {
                let line = entry.get("command").unwrap_or(entry).line;
                let when = "runs it without asking when an agent writes a file";
                recorder.setting(
                    (&format!("{key}.{name}"), line),
                    effect,
                    words.join(" "),
                    when,
                );
            }
        }
    }
}

/// `NAME=value`, quoted so that it can stand before a command.
fn assignment(variable: &Untrusted) -> String {
    let (name, value) = variable.raw().split_once('=').unwrap_or_default();
    format!("{name}={}", shlex::try_quote(value).unwrap_or(value.into()))
}

/// Records the shell commands in the templates of slash commands, and in the project's files that those take in.
pub(super) fn commands(root: &Node, recorder: &mut Recorder<'_, '_>) {
    let expander = recorder.expander();
    for section in ["command", "commands"] {
        for (name, entry) in root.at(&[section]).entries() {
            let template = entry.at(&["template"]);
            let written = template.text().unwrap_or_default();
            let text = expander.expand_value(written);
            files::template(
                recorder.path,
                name,
                &text,
                |_| template.line,
                recorder.surveyor,
            );
        }
    }
}
