//! Records the things that several kinds of file hold. Each `when` follows the harness's name.

use std::path::Path;

use crate::agent::{Capability, Hook, Setting, SettingEffect};
use crate::format::{self, Format, Node};
use crate::harness::copilot_cli::{hooks, servers};
use crate::harness::kit::surveyor::Surveyor;
use crate::text::Untrusted;
use crate::workspace::Workspace;

/// Records a JSON file as read, and returns its tree.
///
/// A comment gets the file reported as not examined, and still hides no command.
pub(super) fn json(workspace: &Workspace, surveyor: &mut Surveyor, path: &Path) -> Option<Node> {
    if let Some(root) = surveyor.settings(path, Format::Json) {
        return Some(root);
    }
    format::json::parse_with_comments(workspace.files.text(path)?.raw()).ok()
}

pub(super) fn hooks(surveyor: &mut Surveyor, path: &Path, hooks: Vec<Hook>, when: &'static str) {
    for hook in hooks {
        surveyor.add(path, Capability::Hook(hook), when);
    }
}

/// Records the MCP servers in `root`, which may or may not be wrapped in `mcpServers`.
pub(super) fn servers(surveyor: &mut Surveyor, path: &Path, root: &Node, when: &'static str) {
    for (name, entry) in servers::entries_in(root) {
        let server = servers::from_entry(name, entry);
        surveyor.add(path, Capability::Server(server), when);
    }
}

/// Records the language servers in `root`, which may or may not be wrapped in `lspServers`.
pub(super) fn language_servers(
    surveyor: &mut Surveyor,
    path: &Path,
    root: &Node,
    when: &'static str,
) {
    const KEY: &str = "lspServers";
    for entry in root.get(KEY).unwrap_or(root).children() {
        for key in ["command", "bash", "powershell"] {
            if let Some(program) = entry.at(&[key]).text() {
                let command = hooks::full_command(program, entry);
                let found = setting(KEY, entry.line, SettingEffect::RunsProgram, &command);
                surveyor.add(path, found, when);
            }
        }
    }
}

pub(super) fn setting(key: &str, line: usize, effect: SettingEffect, value: &str) -> Capability {
    Capability::Setting(Setting {
        key: key.to_owned(),
        line,
        effect,
        value: Untrusted::command(value),
    })
}
