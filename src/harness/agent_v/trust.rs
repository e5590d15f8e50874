//! The user's recorded answer for a workspace's hooks file. Agent types load without one.

use std::path::Path;

use super::hooks;
use crate::agent::{ConfigEffect, ConfigProblem, Trust, TrustState};
use crate::base::hash::sha256;
use crate::base::platform::Os;
use crate::format::{Format, Node, ParseError};
use crate::harness::kit::config::{ConfigReader, OnError};
use crate::text::Position;
use crate::workspace::{Location, Workspace};

/// It holds `{"version": 1, "workspaces": {"<path>": {"hash": "...", "decision": "allow"}}}`.
const STORE: Location = Location::AppData("vyotiq/hook-trust.json");
const FORGETS_ANSWERS: &str =
    "Agent V forgets your answers, and asks again before it runs a workspace's hooks";

/// Agent V's trust in the workspace. The state is always "ungated", and the reason tells of the hooks file.
pub(super) fn load(workspace: &Workspace, reader: &mut ConfigReader) -> Trust {
    let records = read_records(workspace, reader);
    let mut reason = "Agent V loads a workspace's agents without asking".to_owned();
    if let Some(entry) = workspace.files.find(&hooks::path(workspace)) {
        let approval = match (workspace.files.read(&entry), records) {
            (Ok(file), Some(records)) => approval(workspace, &records, &sha256(file.raw())),
            _ => Approval::Unknown,
        };
        reason = format!("{reason}; {} {}", hooks::FILE, approval.describe());
    }
    Trust {
        stored: TrustState::Ungated,
        reason,
        what_if: workspace.trust,
    }
}

/// What the store says of the hooks file as it is now.
#[derive(Clone, Copy)]
enum Approval {
    Allowed,
    Denied,
    ChangedSinceAnswer,
    AllowedThroughLink,
    NotAsked,
    Unknown,
}

impl Approval {
    /// Words that follow the file's name.
    fn describe(self) -> &'static str {
        match self {
            Self::Allowed => "is allowed",
            Self::Denied => "is denied",
            Self::ChangedSinceAnswer => "has changed since you answered",
            Self::AllowedThroughLink => {
                "is allowed only when Agent V opens this folder through the link that you used before"
            }
            Self::NotAsked => "is not yet allowed",
            Self::Unknown => "may or may not be allowed, which muster could not find out",
        }
    }
}

/// The user's answer for one content of one workspace's hooks file.
struct Answer<'a> {
    hash: &'a str,
    allows: bool,
}

impl<'a> Answer<'a> {
    /// The answer in a record, unless the record has the wrong shape.
    fn of(record: &'a Node) -> Option<Self> {
        let allows = match record.at(&["decision"]).text()? {
            "allow" => true,
            "deny" => false,
            _ => return None,
        };
        let hash = record.at(&["hash"]).text()?;
        Some(Self { hash, allows })
    }
}

/// What `records` say of a hooks file that has this hash.
fn approval(workspace: &Workspace, records: &Node, hash: &str) -> Approval {
    if let Some(answer) = records.get(&record_key(workspace)).and_then(Answer::of) {
        return if answer.hash != hash {
            Approval::ChangedSinceAnswer
        } else if answer.allows {
            Approval::Allowed
        } else {
            Approval::Denied
        };
    }
    // Agent V does not resolve links, so an answer holds only for the path by which the folder was opened.
    for (path, record) in records.entries() {
        let allows_content =
            Answer::of(record).is_some_and(|answer| answer.allows && answer.hash == hash);
        if allows_content && is_link_to_workspace(workspace, path) {
            return Approval::AllowedThroughLink;
        }
    }
    Approval::NotAsked
}

fn is_link_to_workspace(workspace: &Workspace, recorded: &str) -> bool {
    let path = Path::new(recorded);
    path.is_absolute() && path != workspace.root && workspace.is(recorded)
}

/// The workspace's path as the store spells it.
fn record_key(workspace: &Workspace) -> String {
    let path = workspace.root.to_string_lossy();
    match workspace.environment.os {
        Os::Windows => path.to_lowercase(),
        _ => path.into_owned(),
    }
}

/// The records by workspace path. They are null if Agent V has none, and `None` if muster could not examine them.
fn read_records(workspace: &Workspace, reader: &mut ConfigReader) -> Option<Node> {
    let Some(path) = STORE.resolve(workspace) else {
        return Some(Node::default());
    };
    let Some(root) = reader.read(&path, Format::Json, &OnError::drops_file(FORGETS_ANSWERS)) else {
        let is_unexamined = reader
            .problems
            .iter()
            .any(|problem| *problem.path == *path && problem.effect == ConfigEffect::Unknown);
        if is_unexamined {
            return None;
        }
        return Some(Node::default());
    };

    let records = root.at(&["workspaces"]);
    if root.at(&["version"]).number() != Some(1.0) || !records.is_map() {
        reader.problems.push(misshapen_store(&path));
        return Some(Node::default());
    }
    if let Some(record) = records.get(&record_key(workspace))
        && Answer::of(record).is_none()
    {
        report_misshapen_record(&path, record, reader);
    }
    Some(records.clone())
}

fn misshapen_store(path: &Path) -> ConfigProblem {
    ConfigProblem {
        path: path.into(),
        position: None,
        effect: ConfigEffect::DropsFile,
        cause: "the file does not hold `\"version\": 1` and a `workspaces` object".into(),
        consequence: FORGETS_ANSWERS.into(),
        fix: "remove the file, and answer again in Agent V".into(),
    }
}

fn report_misshapen_record(path: &Path, record: &Node, reader: &mut ConfigReader) {
    let error = ParseError::syntax(
        Position::line(record.line),
        "this workspace's record lacks a `hash`, or a `decision` of `allow` or `deny`",
        "remove the record, and answer again in Agent V",
    );
    let on_error = OnError::drops_value("Agent V does not take it as permission to run the hooks");
    reader.reject(path, error, &on_error);
}
