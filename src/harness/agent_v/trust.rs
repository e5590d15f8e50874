//! The user's recorded answer for a workspace's hooks file. Agent types need none.

use std::path::Path;

use super::{hooks, settings};
use crate::agent::{ConfigEffect, ConfigProblem, Trust, TrustState};
use crate::base::platform::Os;
use crate::format::{Format, Node};
use crate::fs::sha256;
use crate::harness::kit::config::{ConfigReader, OnError};
use crate::text::Position;
use crate::workspace::Workspace;

const FORGOTTEN: &str =
    "Agent V forgets your answers, and asks again before it runs a workspace's hooks";

pub fn load(workspace: &Workspace, reader: &mut ConfigReader) -> Trust {
    let mut reason = "a workspace's agent types load at once".to_owned();
    let records = read_records(workspace, reader);
    if let Some(found) = workspace.files.find(&workspace.root.join(hooks::FILE)) {
        let state = match (workspace.files.read(&found), records) {
            (Ok(file), Some(records)) => answer(workspace, &records, &sha256(file.raw())),
            _ => "allowed or not; muster cannot tell",
        };
        reason += &format!("; {} is {state}", hooks::FILE);
    }
    Trust {
        stored: TrustState::Ungated,
        reason,
        what_if: workspace.trust,
    }
}

/// The answers by workspace path, or `None` if muster could not examine them.
fn read_records(workspace: &Workspace, reader: &mut ConfigReader) -> Option<Node> {
    let Some(folder) = settings::folder(workspace) else {
        return Some(Node::default());
    };
    let path = folder.join("hook-trust.json");
    let earlier = reader.problems.len();
    let Some(root) = reader.read(&path, Format::Json, &OnError::drops_file(FORGOTTEN)) else {
        let is_unknown = reader.problems[earlier..]
            .iter()
            .any(|problem| problem.effect == ConfigEffect::Unknown);
        return (!is_unknown).then(Node::default);
    };
    let records = root.at(&["workspaces"]);
    if root.at(&["version"]).number() != Some(1.0) || !records.is_map() {
        reader.problems.push(ConfigProblem {
            path: path.into(),
            position: None,
            effect: ConfigEffect::DropsFile,
            cause: "the file does not hold `\"version\": 1` and a `workspaces` object".into(),
            consequence: FORGOTTEN.into(),
            fix: "remove the file, and answer again in Agent V".into(),
        });
        return Some(Node::default());
    }
    if let Some(record) = records.get(&record_key(workspace))
        && !is_answer(record)
    {
        reader.problems.push(ConfigProblem {
            path: path.into(),
            position: Some(Position::line(record.line)),
            effect: ConfigEffect::DropsValue,
            cause: "this workspace's record lacks a `hash`, or a `decision` of `allow` or `deny`"
                .into(),
            consequence: "Agent V does not take it as permission to run the hooks".into(),
            fix: "remove the record, and answer again in Agent V".into(),
        });
    }
    Some(records.clone())
}

fn record_key(workspace: &Workspace) -> String {
    let path = workspace.root.to_string_lossy();
    match workspace.environment.os {
        Os::Windows => path.to_lowercase(),
        _ => path.into_owned(),
    }
}

fn is_answer(record: &Node) -> bool {
    record.at(&["hash"]).text().is_some()
        && matches!(record.at(&["decision"]).text(), Some("allow" | "deny"))
}

fn answer(workspace: &Workspace, records: &Node, hash: &str) -> &'static str {
    if let Some(record) = records.get(&record_key(workspace))
        && is_answer(record)
    {
        return if record.at(&["hash"]).text() != Some(hash) {
            "changed since you answered"
        } else if allows(record, hash) {
            "allowed"
        } else {
            "denied"
        };
    }
    // Agent V does not resolve links, so an answer holds only for the path by which the folder was opened.
    for (path, record) in records.entries() {
        if allows(record, hash) && is_link_to(workspace, Path::new(path)) {
            return "allowed only when Agent V opens this folder through the link that you used before";
        }
    }
    "not yet allowed"
}

fn allows(record: &Node, hash: &str) -> bool {
    record.at(&["hash"]).text() == Some(hash) && record.at(&["decision"]).text() == Some("allow")
}

fn is_link_to(workspace: &Workspace, path: &Path) -> bool {
    path.is_absolute()
        && path != workspace.root
        && workspace.files.real_path(path).as_ref() == Some(&workspace.root)
}
