//! The paths to which a call confines an instance's writing.

use crate::agent::Call;
use crate::text::js_trim;

/// The call's `path_scope`, trimmed and without blank entries.
pub fn entries(call: &Call) -> Vec<&str> {
    let trimmed = call.texts("path_scope").into_iter().map(js_trim);
    trimmed.filter(|entry| !entry.is_empty()).collect()
}

/// Whether an entry plainly names something below the workspace.
///
/// `./src/` and `src\a..b` do. `.`, `/src`, `C:src`, `a//b` and `a/../b` do not.
pub fn is_accepted(entry: &str) -> bool {
    let path = entry.replace('\\', "/");
    let path = path.strip_prefix("./").unwrap_or(&path);
    path.trim_end_matches('/').split('/').all(is_plain_name)
}

fn is_plain_name(name: &str) -> bool {
    let is_drive = matches!(name.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    !is_drive && !matches!(name, "" | "." | "..") && !name.contains('\0')
}
