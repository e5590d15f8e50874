//! Whether Mecatl trusts the workspace.

use super::config::Config;
use super::settings::MAX_TRUST_RECORDS;
use super::{anchor, flags};
use crate::agent::{Trust, TrustState};
use crate::workspace::Workspace;

/// What `trust.yaml` says of a workspace.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Record {
    Absent,
    /// The workspace is as it was when the user trusted it.
    Current,
    /// The workspace has changed since.
    Outdated,
}

/// Mecatl's trust in the workspace. What keeps muster from working it out is added to `config.problems`.
pub(super) fn read(workspace: &Workspace, config: &mut Config) -> Trust {
    let (stored, reason) = decide(workspace, config);
    Trust {
        stored,
        reason: reason.to_owned(),
        what_if: workspace.trust,
    }
}

/// The state and its reason. Any one source of trust is enough.
fn decide(workspace: &Workspace, config: &mut Config) -> (TrustState, &'static str) {
    use TrustState::{Drifted, Trusted, Untrusted};

    if flags::TRUST_PROJECT.is_given(workspace) {
        return (Trusted, "--trust-project is given");
    }
    let listed = config.settings.at(&["trustedWorkspaces"]);
    if listed.texts().any(|path| workspace.is(path)) {
        return (Trusted, "your settings list it in trustedWorkspaces");
    }
    let record = look_up_record(workspace, config);
    if record == Record::Current {
        return (
            Trusted,
            "it is recorded in trust.yaml, and has not changed since",
        );
    }
    if posture_gives_trust(workspace, config) {
        return (Trusted, "Mecatl's posture trusts every workspace");
    }

    if record == Record::Outdated {
        return (
            Drifted,
            "its agents, commands, skills or soul.md have changed since it was trusted",
        );
    }
    if has_problem_in_user_files(workspace, config) {
        return (
            Untrusted,
            "your settings.yaml or trust.yaml has a problem, and what Mecatl can use of them does not list it",
        );
    }
    (Untrusted, "it is not in trustedWorkspaces or trust.yaml")
}

fn look_up_record(workspace: &Workspace, config: &mut Config) -> Record {
    // Through links, several recorded paths can lead to one workspace.
    let mut recorded_anchors = Vec::new();
    let records = config.trust_store.at(&["workspaces"]).entries();
    for (path, record) in records.into_iter().take(MAX_TRUST_RECORDS) {
        if workspace.is(path) {
            recorded_anchors.push(record.at(&["anchorSHA256"]).text());
        }
    }
    if recorded_anchors.is_empty() {
        return Record::Absent;
    }
    let anchor = anchor::compute(workspace, &mut config.problems);
    if recorded_anchors.contains(&Some(&anchor)) {
        Record::Current
    } else {
        Record::Outdated
    }
}

fn posture_gives_trust(workspace: &Workspace, config: &Config) -> bool {
    // In recent versions a `permissionMode` setting keeps the posture from giving trust.
    if config.is_headless || !config.settings.at(&["permissionMode"]).is_null() {
        return false;
    }
    if flags::YOLO.is_given(workspace) {
        return true;
    }
    let in_settings = config.settings.at(&["posture"]).text();
    let Some(posture) = flags::POSTURE.text(workspace).or(in_settings) else {
        return false;
    };
    matches!(posture.to_lowercase().trim(), "trusted" | "auto" | "yolo")
}

fn has_problem_in_user_files(workspace: &Workspace, config: &Config) -> bool {
    config
        .problems
        .iter()
        .any(|problem| !problem.path.starts_with(&workspace.root))
}
