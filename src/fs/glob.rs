//! The entries whose paths fit a pattern.

use std::path::Path;
use std::sync::Arc;

use super::entry::DirEntry;
use super::files::Files;
use super::inventory::holds_dependencies;
use super::walk::Links;
use super::without_dots;
use crate::text::wildcard;

impl Files {
    /// What `pattern` names from `folder`, in any letter case. Nothing outside `boundary` is listed.
    pub fn glob(&self, folder: &Path, pattern: &str, boundary: &Path) -> Vec<Arc<DirEntry>> {
        let wild = pattern.find(['*', '?', '[']).unwrap_or(pattern.len());
        let (fixed, rest) =
            pattern.split_at(pattern[..wild].rfind('/').map_or(0, |slash| slash + 1));
        let top = without_dots(&folder.join(fixed));
        if !top.starts_with(boundary) {
            return Vec::new();
        }

        let depth = if rest.contains("**") {
            usize::MAX
        } else {
            rest.matches('/').count()
        };
        let walk = self.walk_where(&top, Links::Stop, |inner| {
            let levels = inner.path.components().count() - top.components().count();
            levels <= depth && !holds_dependencies(inner.name())
        });
        let mut found = Vec::new();
        for (entry, _) in walk.unwrap_or_default().found {
            let inside = entry.path.strip_prefix(&top).unwrap_or(&entry.path);
            if wildcard::matches_path(rest, &inside.to_string_lossy().replace('\\', "/")) {
                found.push(entry);
            }
        }
        found
    }
}
