//! The parent's sandbox, which every child shares.

use super::config::Config;
use super::trust::Record;
use crate::agent::{Call, PermissionMode};
use crate::format::Node;
use crate::workspace::Workspace;

pub(super) const READ_ONLY: &str = "read-only";
pub(super) const WORKSPACE_WRITE: &str = "workspace-write";
pub(super) const FULL_ACCESS: &str = "danger-full-access";
/// Stands for a profile under `[permissions]`, which muster does not evaluate.
pub(super) const CUSTOM: &str = "custom profile";

/// The values of `--mode`: whatever the configuration says, and then those of Codex's `--sandbox`.
pub(super) const MODES: &[&str] = &["configured", WORKSPACE_WRITE, READ_ONLY, FULL_ACCESS];

/// The mode that one file of settings asks for, with the key that does so.
pub(super) fn asked_by(root: &Node) -> Option<(&'static str, &'static str)> {
    if let Some(profile) = root.at(&["default_permissions"]).text() {
        let mode = profile.strip_prefix(':').and_then(|name| match name {
            "workspace" => Some(WORKSPACE_WRITE),
            name => mode_named(name),
        });
        return Some((mode.unwrap_or(CUSTOM), "default_permissions"));
    }
    Some((
        mode_named(root.at(&["sandbox_mode"]).text()?)?,
        "sandbox_mode",
    ))
}

fn mode_named(name: &str) -> Option<&'static str> {
    MODES[1..].iter().copied().find(|mode| *mode == name)
}

/// The sandbox of the parent that makes `call`.
pub(super) fn of_parent(workspace: &Workspace, config: &Config, call: &Call) -> PermissionMode {
    if let Some(name) = call.mode.as_deref().and_then(mode_named) {
        let reason = "a child has the parent's sandbox, which --mode gives".into();
        return PermissionMode { name, reason };
    }
    for layer in config.active() {
        if let Some((name, key)) = asked_by(&layer.root) {
            let path = workspace.short(&layer.path);
            let reason =
                format!("a child has the parent's sandbox, which `{key}` in {path} sets").into();
            return PermissionMode { name, reason };
        }
    }
    match config.record {
        Record::Absent => PermissionMode {
            name: READ_ONLY,
            reason:
                "a child has the parent's sandbox, and this is the default without a trust record"
                    .into(),
        },
        Record::Trusted | Record::Untrusted => PermissionMode {
            name: WORKSPACE_WRITE,
            reason:
                "a child has the parent's sandbox, and this is the default with any trust record"
                    .into(),
        },
    }
}
