//! The code that OpenCode imports from its folders: plugins, and tools of the user's own.

use std::path::Path;
use std::sync::Arc;

use crate::fs::{DirEntry, Kind, ShowAs};
use crate::workspace::Workspace;

/// The folders whose files are plugins.
pub(super) const PLUGIN_FOLDERS: [&str; 2] = ["plugin", "plugins"];

/// The folders whose files export tools.
pub(super) const TOOL_FOLDERS: [&str; 2] = ["tool", "tools"];

/// The files directly in `folder` that OpenCode imports.
pub(super) fn modules(workspace: &Workspace, folder: &Path) -> Vec<Arc<DirEntry>> {
    let mut entries = workspace.files.entries(folder);
    entries.retain(|entry| {
        let name = entry.name().as_encoded_bytes();
        entry.kind != Kind::Folder && (name.ends_with(b".js") || name.ends_with(b".ts"))
    });
    entries
}

/// The names of the tools that a module seems to export. Only running it would tell for certain.
///
/// In `db.ts`, `export default` gives `db`, and `export const query = tool(…)` gives `db_query`.
pub(super) fn tool_names(workspace: &Workspace, module: &DirEntry) -> Vec<String> {
    let stem = module
        .path
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy();
    let file = workspace.files.read(module).ok();
    let file = file.and_then(|file| file.show(ShowAs::Text).ok());
    let mut names = Vec::new();
    for line in file.iter().flat_map(|file| file.raw().lines()) {
        if line.starts_with("export default") {
            names.push(stem.to_string());
        } else if let Some(declaration) = line.strip_prefix("export const ")
            && let Some((name, value)) = declaration.split_once('=')
            && (value.contains("tool(") || value.trim_start().starts_with('{'))
        {
            let name = name.split(':').next().unwrap_or(name).trim();
            names.push(format!("{stem}_{name}"));
        }
    }
    if names.is_empty() {
        names.push(stem.into_owned());
    }
    names
}
