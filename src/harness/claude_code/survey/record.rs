//! Records the things that several kinds of file hold.

use std::path::Path;

use crate::agent::Capability;
use crate::format::{self, Format, Node};
use crate::harness::claude_code::{hooks, servers};
use crate::harness::kit::surveyor::Surveyor;
use crate::workspace::Workspace;

/// Records a JSON file as read, and returns its tree.
///
/// Comments and trailing commas get the file reported as not examined, and still hide no command.
pub(super) fn json(workspace: &Workspace, surveyor: &mut Surveyor, path: &Path) -> Option<Node> {
    if let Some(root) = surveyor.settings(path, Format::Json) {
        return Some(root);
    }
    let file = workspace.files.text(path)?;
    format::json::parse_with_comments(file.raw()).ok()
}

/// Records every hook in a mapping of events. `when` follows the harness's name.
pub(super) fn hooks(surveyor: &mut Surveyor, path: &Path, events: &Node, when: &'static str) {
    for hook in hooks::as_written(events) {
        surveyor.add(path, Capability::Hook(hook), when);
    }
}

/// Records every server in a mapping of names to entries. `when` follows the harness's name.
pub(super) fn servers(surveyor: &mut Surveyor, path: &Path, entries: &Node, when: &'static str) {
    for (name, entry) in entries.entries() {
        let server = servers::from_entry(name, entry);
        surveyor.add(path, Capability::Server(server), when);
    }
}
