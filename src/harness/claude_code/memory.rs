//! The memory file that a definition asks for.

use std::path::PathBuf;

use super::session::ClaudeCode;
use super::unreadable::unreadable;
use crate::agent::{Body, Definition, Memory, MemoryScope, Outcome, Passage};
use crate::harness::kit::cap::{Cap, Unit};

/// Whichever of these cuts the text first applies.
const CAPS: [Cap; 2] = [
    Cap {
        limit: 200,
        unit: Unit::Lines,
        has_ellipsis: false,
    },
    Cap {
        limit: 25_000,
        unit: Unit::Bytes,
        has_ellipsis: false,
    },
];

/// The definition's memory, if it asks for one.
pub(super) fn of_definition(claude: &ClaudeCode, definition: &Definition) -> Option<Memory> {
    let scope = definition.memory?;
    let workspace = &claude.workspace;
    let path = path(claude, definition.name.raw(), scope);
    let file = path.as_ref().and_then(|path| workspace.files.text(path));
    let gap = path.as_ref().and_then(|path| unreadable(workspace, path));

    let verdict = if is_switched_off(claude) {
        Outcome::Withheld.because("auto memory is switched off")
    } else if file.is_some() {
        Outcome::Applies.because("the child may write to it")
    } else if gap.is_some() {
        Outcome::Unverified.because("muster could not read its MEMORY.md")
    } else {
        Outcome::Applies.because("there is no MEMORY.md yet, and the child may write one")
    };
    let body = match &file {
        Some(file) => Body::of(file, file.raw().trim()),
        None => Body::default(),
    };
    Some(Memory {
        scope,
        path,
        verdict,
        body,
    })
}

fn is_switched_off(claude: &ClaudeCode) -> bool {
    let config = &claude.config;
    config.is_switched_on("CLAUDE_CODE_DISABLE_AUTO_MEMORY")
        || config.settings.get(&["autoMemoryEnabled"]).is_false()
}

/// Where the memory of the agent `name` is kept. For `kit:db check` the folder is `kit-db-check`.
fn path(claude: &ClaudeCode, name: &str, scope: MemoryScope) -> Option<PathBuf> {
    let root = &claude.workspace.root;
    let base = match scope {
        MemoryScope::User => claude.config.user.as_ref()?.join("agent-memory"),
        MemoryScope::Project => root.join(".claude/agent-memory"),
        MemoryScope::Local => root.join(".claude/agent-memory-local"),
    };
    let folder = name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "-");
    Some(base.join(folder).join("MEMORY.md"))
}

/// The part of a memory file that enters the prompt.
pub(super) fn passage(body: &Body) -> Passage {
    let text = body.masked();
    let Some(end) = CAPS.iter().filter_map(|cap| cap.cut_point(text)).min() else {
        return Passage::whole(text);
    };
    Passage {
        text: text[..end].trim_end().to_owned(),
        cut: Some(format!(
            "cut from {} bytes to 200 lines or about 25 KB",
            text.len()
        )),
    }
}
