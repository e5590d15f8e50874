//! Reads Mecatl's settings files, and records each one that Mecatl or muster cannot use.

use std::path::Path;

use super::deployment::Deployment;
use super::{paths, permissions, yaml};
use crate::agent::{ConfigEffect, ConfigProblem};
use crate::format::{Format, Node, ParseError, Value};
use crate::fs::ReadError;
use crate::harness::kit::config::{ConfigReader, OnError};
use crate::text::{Position, without_bom};
use crate::workspace::Workspace;

const MAX_USER_FILE_BYTES: u64 = 1 << 20;

/// How many of the workspaces in `trust.yaml` Mecatl reads.
pub(super) const MAX_TRUST_RECORDS: usize = 4096;

/// The user's settings that muster reads, and that must be lists.
const LISTS: &[&[&str]] = &[&["trustedWorkspaces"], &["mcp", "servers"]];

/// The user's settings that muster reads, and that must be mappings.
const MAPPINGS: &[&[&str]] = &[
    &["models"],
    &["models", "aliases"],
    &["models", "router"],
    &["providers"],
    &["mcp"],
    &["command_runner"],
];

/// The user's two files, each null if it is absent or unusable, and the problems of all files.
pub(super) struct SettingsFiles {
    pub settings: Node,
    pub trust_store: Node,
    pub problems: Vec<ConfigProblem>,
}

/// Reads the user's and the workspace's settings.
pub(super) fn load(workspace: &Workspace, deployment: Option<Deployment>) -> SettingsFiles {
    let mut reader = ConfigReader::new(workspace);
    let settings = user_settings(workspace, &mut reader).unwrap_or_default();
    let trust_store = trust_store(workspace, &mut reader).unwrap_or_default();
    check_project_files(workspace, deployment, &mut reader);
    SettingsFiles {
        settings,
        trust_store,
        problems: reader.problems,
    }
}

fn user_settings(workspace: &Workspace, reader: &mut ConfigReader<'_>) -> Option<Node> {
    let path = paths::USER_SETTINGS.resolve(workspace)?;
    let root = match read(workspace, &path, MAX_USER_FILE_BYTES) {
        Ok(root) => root,
        Err(error) => {
            let loss =
                "Mecatl takes no trusted workspaces, model aliases or MCP servers from this file";
            reader.reject(&path, error, &OnError::drops_file(loss));
            return None;
        }
    };
    for keys in LISTS {
        let value = root.at(keys);
        if !value.is_null() && !value.is_list() {
            reader
                .problems
                .push(wrong_shape(&path, keys, value, "a list"));
        }
    }
    for keys in MAPPINGS {
        let value = root.at(keys);
        if !value.is_null() && !value.is_map() {
            reader
                .problems
                .push(wrong_shape(&path, keys, value, "a mapping"));
        }
    }
    Some(root)
}

fn wrong_shape(path: &Path, keys: &[&str], value: &Node, wanted: &str) -> ConfigProblem {
    let key = keys.join(".");
    ConfigProblem {
        path: path.into(),
        position: Some(Position::line(value.line)),
        effect: ConfigEffect::DropsValue,
        cause: format!("`{key}` is {}, but must be {wanted}", value.shape()).into(),
        consequence: "Mecatl cannot use this setting, and may skip the rest of the file with it"
            .into(),
        fix: format!("write `{key}` as {wanted}").into(),
    }
}

fn trust_store(workspace: &Workspace, reader: &mut ConfigReader<'_>) -> Option<Node> {
    let path = paths::TRUST_STORE.resolve(workspace)?;
    let root = match read_trust_store(workspace, &path) {
        Ok(root) => root,
        Err(error) => {
            let loss = "Mecatl trusts none of the workspaces that this file records";
            reader.reject(&path, error, &OnError::drops_file(loss));
            return None;
        }
    };
    if let Some((first_unread, _)) = root.at(&["workspaces"]).pairs().get(MAX_TRUST_RECORDS) {
        reader.problems.push(ConfigProblem {
            path: path.into(),
            position: Some(Position::line(first_unread.line)),
            effect: ConfigEffect::DropsValue,
            cause: format!("the file records more than {MAX_TRUST_RECORDS} workspaces").into(),
            consequence: "Mecatl reads only that many, and does not trust the others".into(),
            fix: "remove the workspaces that you no longer use".into(),
        });
    }
    Some(root)
}

fn read_trust_store(workspace: &Workspace, path: &Path) -> Result<Node, ParseError> {
    let root = read(workspace, path, MAX_USER_FILE_BYTES)?;
    let version = root.at(&["version"]);
    if !root.is_null() && version.value != Value::Integer(1) {
        return Err(yaml::mistake(
            version,
            "`version` is not 1",
            "write `version: 1`",
        ));
    }
    let records = root.at(&["workspaces"]);
    if !records.is_null() && !records.is_map() {
        let fix = "write each workspace's path as a key";
        return Err(yaml::mistake(records, "`workspaces` is not a mapping", fix));
    }
    Ok(root)
}

/// Records the workspace's files that Mecatl skips. Their rules change no child, so they are not kept.
fn check_project_files(
    workspace: &Workspace,
    deployment: Option<Deployment>,
    reader: &mut ConfigReader<'_>,
) {
    let on_error =
        OnError::drops_file("Mecatl skips the whole file, so its deny and ask rules do not apply");
    for name in paths::PROJECT_SETTINGS {
        let path = workspace.root.join(name);
        if let Err(error) = check_project_file(workspace, &path) {
            reader.reject(&path, error, &on_error);
        }
    }
    if deployment == Some(Deployment::Mecatui) {
        for name in paths::IMPORTED_SETTINGS {
            reader.read(&workspace.root.join(name), Format::Json, &on_error);
        }
    }
}

fn check_project_file(workspace: &Workspace, path: &Path) -> Result<(), ParseError> {
    let root = read(workspace, path, permissions::MAX_FILE_BYTES)?;
    permissions::check(&root)
}

/// A file's top-level mapping, or null if the file is absent or empty.
///
/// [`ConfigReader::read`] will not do, since Mecatl has its own dialect of YAML and its own size limits.
fn read(workspace: &Workspace, path: &Path, max_bytes: u64) -> Result<Node, ParseError> {
    let Some(entry) = workspace.files.find(path) else {
        return Ok(Node::default());
    };
    if entry.size() > max_bytes {
        let cause = format!(
            "the file is larger than Mecatl's limit of {} KiB",
            max_bytes >> 10
        );
        return Err(ParseError::syntax(
            Position::START,
            cause,
            "shorten the file",
        ));
    }
    match workspace.files.read(&entry) {
        Ok(file) => parse(file.raw()),
        Err(ReadError::Dangling) => Ok(Node::default()),
        Err(error) => Err(ParseError::Undecided(error.to_string())),
    }
}

/// The top-level mapping of a settings file, or null if it is empty.
pub(super) fn parse(text: &str) -> Result<Node, ParseError> {
    let root = yaml::parse(without_bom(text), 1, None)?;
    if !root.is_map() && !root.is_null() {
        let cause = "the file does not consist of `key: value` lines";
        return Err(yaml::mistake(
            &root,
            cause,
            "write each setting as `key: value`",
        ));
    }
    Ok(root)
}
