//! The arguments of `spawn_agent_instance`, and the calls that Agent V refuses.

use crate::agent::{Call, Refusal};
use crate::base::error::Result;
use crate::text::js_trim;

/// The value of `--mode` for an instance that may write.
pub(super) const AGENT_MODE: &str = "agent";
/// The value of `--mode` that stands for `read_only: true`.
pub(super) const ASK_MODE: &str = "ask";

const MAX_MODEL_CHARACTERS: usize = 120;

/// Completes a pasted call.
pub(super) fn complete(call: &mut Call) -> Result<()> {
    // A pasted call is whole, so a missing goal is blank and not just left for later.
    if call.prompt.is_none() {
        call.prompt = Some(String::new());
    }
    if call.is_set("read_only") {
        call.mode = Some(ASK_MODE.to_owned());
    }
    Ok(())
}

/// The paths to which the call confines the instance's writing, trimmed and without blank ones.
pub(super) fn path_scope(call: &Call) -> Vec<&str> {
    let trimmed = call.texts("path_scope").into_iter().map(js_trim);
    trimmed.filter(|entry| !entry.is_empty()).collect()
}

/// Why Agent V refuses these arguments, whichever type they name.
pub(super) fn refusal(call: &Call) -> Option<Refusal> {
    if let Some(goal) = &call.prompt
        && goal.trim().is_empty()
    {
        return Some(Refusal::new(
            "Agent V refuses the call because its `goal` is missing or blank",
            "give the call a `goal`",
        ));
    }
    if let Some(model) = &call.model
        && model.chars().count() > MAX_MODEL_CHARACTERS
    {
        return Some(Refusal::new(
            format!(
                "Agent V refuses the call because its `model` is over {MAX_MODEL_CHARACTERS} characters"
            ),
            "give a shorter model id",
        ));
    }
    for (index, path) in path_scope(call).into_iter().enumerate() {
        if !is_below_workspace(path) {
            return Some(Refusal::new(
                format!(
                    "Agent V refuses the call because `path_scope` entry {} is not a plain path below the workspace",
                    index + 1
                ),
                "write it relative to the workspace, with no `.` or `..` among its parts",
            ));
        }
    }
    None
}

/// Whether a `path_scope` entry plainly names something below the workspace.
///
/// `./src/` and `src\a..b` do. `.`, `/src`, `C:src`, `a//b` and `a/../b` do not.
fn is_below_workspace(entry: &str) -> bool {
    let path = entry.replace('\\', "/");
    let path = path.strip_prefix("./").unwrap_or(&path);
    path.trim_end_matches('/').split('/').all(is_plain_name)
}

fn is_plain_name(name: &str) -> bool {
    let is_drive = matches!(name.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    !is_drive && !matches!(name, "" | "." | "..") && !name.contains('\0')
}
