//! Whether Mecatl trusts the workspace, drift included.

use std::path::Path;

use super::config::Config;
use super::settings::TRUST_RECORDS;
use crate::agent::{ConfigEffect, ConfigProblem, Trust, TrustState};
use crate::fs::{DirEntry, Kind, Links, sha256};
use crate::workspace::Workspace;

const MAX_MEMBERS: usize = 4096;
const MEMBER_BYTES: u64 = 1 << 20;

/// The stored trust. What keeps muster from computing it is added to the problems of `config`.
pub fn read(workspace: &Workspace, config: &mut Config) -> Trust {
    let (stored, reason) = stored(workspace, config);
    Trust {
        stored,
        reason: reason.to_owned(),
        what_if: workspace.trust,
    }
}

fn stored(workspace: &Workspace, config: &mut Config) -> (TrustState, &'static str) {
    let (flags, settings) = (&workspace.flags, &config.settings);
    let is_here = |path: &str| {
        let real = workspace
            .files
            .real_path(&workspace.environment.absolute(Path::new(path)));
        !path.is_empty() && real.as_ref() == Some(&workspace.root)
    };
    if flags.has("trust-project") {
        return (TrustState::Trusted, "--trust-project");
    }
    if settings.at(&["trustedWorkspaces"]).texts().any(is_here) {
        return (TrustState::Trusted, "listed in trustedWorkspaces");
    }
    let records = config
        .trust_store
        .at(&["workspaces"])
        .entries()
        .into_iter()
        .take(TRUST_RECORDS);
    let recorded: Vec<_> = records
        .filter(|(path, _)| is_here(path))
        .map(|(_, record)| record.at(&["anchorSHA256"]).text())
        .collect();
    if !recorded.is_empty() && recorded.contains(&Some(&anchor(workspace, &mut config.problems))) {
        return (
            TrustState::Trusted,
            "recorded in trust.yaml, and unchanged since",
        );
    }
    let posture = flags
        .has("yolo")
        .then_some("yolo")
        .or(flags.text("posture"))
        .or(settings.at(&["posture"]).text());
    let grants = posture.is_some_and(|posture| {
        ["trusted", "auto", "yolo"].contains(&posture.to_lowercase().trim())
    });
    if grants && !config.headless && settings.at(&["permissionMode"]).is_null() {
        return (TrustState::Trusted, "the posture trusts every workspace");
    }
    match recorded.first() {
        Some(_) => (
            TrustState::Drifted,
            "its agents, commands, skills or soul changed since it was trusted",
        ),
        None if config
            .problems
            .iter()
            .any(|problem| !problem.path.starts_with(&workspace.root)) =>
        {
            (
                TrustState::Untrusted,
                "not in the usable part of your settings.yaml and trust.yaml, one of which has a problem",
            )
        }
        None => (
            TrustState::Untrusted,
            "not in trustedWorkspaces or trust.yaml",
        ),
    }
}

/// The hash that `trust.yaml` records. Links are no part of it, although discovery follows them.
fn anchor(workspace: &Workspace, problems: &mut Vec<ConfigProblem>) -> String {
    let (files, workspace) = (&workspace.files, &workspace.root);
    let is_regular = |found: &DirEntry| found.is_file() && !found.is_link;
    let mut paths = vec![workspace.join(".mecatl/soul.md")];
    for folder in [".claude", ".mecatl"]
        .iter()
        .flat_map(|top| ["agents", "commands", "skills"].map(|kind| workspace.join(top).join(kind)))
    {
        if files
            .find(&folder)
            .is_some_and(|found| found.kind == Kind::Folder && !found.is_link)
        {
            let walk = files.walk(&folder, Links::Stop).unwrap_or_default();
            for (path, cause, _) in walk.gaps {
                problems.push(ConfigProblem {
                    path,
                    position: None,
                    effect: ConfigEffect::Unknown,
                    cause: cause.into(),
                    consequence: "Mecatl's trust depends on every file here, so muster may be wrong about whether the workspace is trusted".into(),
                    fix: "pass --trust trusted or --trust untrusted".into(),
                });
            }
            let found = walk.found;
            paths.extend(
                found
                    .iter()
                    .filter(|(found, _)| is_regular(found))
                    .map(|(found, _)| found.path.to_path_buf()),
            );
        }
    }
    paths.truncate(MAX_MEMBERS);
    let mut members =
        crate::base::parallel::map(&paths, crate::base::parallel::MANY_FILES, |path| {
            let steps = path
                .strip_prefix(workspace)
                .unwrap_or(path)
                .iter()
                .map(|step| step.as_encoded_bytes());
            let name = steps.collect::<Vec<_>>().join(&b'/');
            let bytes = files
                .find(path)
                .filter(|found| is_regular(found))
                .and_then(|found| files.read_start(&found, MEMBER_BYTES).ok());
            let value = bytes.map_or_else(
                || [b"absent:", &name[..]].concat(),
                |bytes| sha256(bytes).into_bytes(),
            );
            [&name[..], b"\0", &value, b"\n"].concat()
        });
    members.sort();
    sha256(members.concat())
}
