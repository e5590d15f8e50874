//! Reads Mecatl's YAML settings files, and records each one that Mecatl or muster cannot use.

use std::path::Path;

use super::{config, yaml};
use crate::agent::{ConfigEffect, ConfigProblem};
use crate::format::{Format, Node, ParseError, Value};
use crate::fs::ReadError;
use crate::harness::kit::config::{ConfigReader, OnError};
use crate::text::{Position, without_bom};
use crate::workspace::Workspace;

const USER_FILE_BYTES: u64 = 1 << 20;
const PROJECT_FILE_BYTES: u64 = 256 << 10;

/// How many of the workspaces in `trust.yaml` Mecatl reads.
pub const TRUST_RECORDS: usize = 4096;
/// The workspace's own permission files.
pub const PROJECT_FILES: &[&str] = &[".mecatl/settings.yaml", ".mecatl/settings.local.yaml"];
/// Claude Code's files, whose permissions mecatui imports.
pub const IMPORTED_FILES: &[&str] = &[".claude/settings.json", ".claude/settings.local.json"];

/// The user's files, each null if it is absent or unusable, and the problems of all files.
pub struct Loaded {
    pub settings: Node,
    pub trust_store: Node,
    pub problems: Vec<ConfigProblem>,
}

/// Reads the user's and the workspace's settings.
pub fn load(workspace: &Workspace, deployment: &str) -> Loaded {
    let mut reader = ConfigReader::new(workspace);
    let mut settings = Node::default();
    let mut trust_store = Node::default();
    if let Some(folder) = config::folder(workspace) {
        settings = user_settings(workspace, &folder.join("settings.yaml"), &mut reader);
        trust_store = user_trust_store(workspace, &folder.join("trust.yaml"), &mut reader);
    }

    let on_error =
        OnError::drops_file("Mecatl skips the whole file, so its deny and ask rules do not apply");
    for name in PROJECT_FILES {
        let path = workspace.root.join(name);
        let checked =
            read(workspace, &path, PROJECT_FILE_BYTES).and_then(|root| check_permissions(&root));
        if let Err(error) = checked {
            reader.reject(&path, error, &on_error);
        }
    }
    if deployment == "mecatui" {
        for name in IMPORTED_FILES {
            reader.read(&workspace.root.join(name), Format::Json, &on_error);
        }
    }
    Loaded {
        settings,
        trust_store,
        problems: reader.problems,
    }
}

fn user_settings(workspace: &Workspace, path: &Path, reader: &mut ConfigReader) -> Node {
    let root = match read(workspace, path, USER_FILE_BYTES) {
        Ok(root) => root,
        Err(error) => {
            let loss =
                "Mecatl takes no trusted workspaces, model aliases or MCP servers from this file";
            reader.reject(path, error, &OnError::drops_file(loss));
            return Node::default();
        }
    };
    for keys in [&["trustedWorkspaces"][..], &["mcp", "servers"]] {
        let value = root.at(keys);
        if !value.is_null() && !value.is_list() {
            reader.problems.push(misshapen(path, keys, value, "a list"));
        }
    }
    let mappings = [
        &["models"][..],
        &["models", "aliases"],
        &["models", "router"],
        &["providers"],
        &["mcp"],
        &["command_runner"],
    ];
    for keys in mappings {
        let value = root.at(keys);
        if !value.is_null() && !value.is_map() {
            reader
                .problems
                .push(misshapen(path, keys, value, "a mapping"));
        }
    }
    root
}

fn misshapen(path: &Path, keys: &[&str], value: &Node, wanted: &str) -> ConfigProblem {
    let key = keys.join(".");
    ConfigProblem {
        path: path.into(),
        position: Some(Position::line(value.line)),
        effect: ConfigEffect::DropsValue,
        cause: format!("`{key}` is {} where Mecatl needs {wanted}", value.shape()).into(),
        consequence: "Mecatl cannot use this setting, and may skip the rest of the file with it"
            .into(),
        fix: format!("write `{key}` as {wanted}").into(),
    }
}

fn user_trust_store(workspace: &Workspace, path: &Path, reader: &mut ConfigReader) -> Node {
    let root = match read(workspace, path, USER_FILE_BYTES).and_then(checked_trust_store) {
        Ok(root) => root,
        Err(error) => {
            let loss = "Mecatl trusts none of the workspaces that this file records";
            reader.reject(path, error, &OnError::drops_file(loss));
            return Node::default();
        }
    };
    if let Some((first_lost, _)) = root.at(&["workspaces"]).pairs().get(TRUST_RECORDS) {
        reader.problems.push(ConfigProblem {
            path: path.into(),
            position: Some(Position::line(first_lost.line)),
            effect: ConfigEffect::DropsValue,
            cause: format!("the file records more than {TRUST_RECORDS} workspaces").into(),
            consequence: "Mecatl reads only that many, and does not trust the others".into(),
            fix: "remove the workspaces that you no longer use".into(),
        });
    }
    root
}

fn checked_trust_store(root: Node) -> Result<Node, ParseError> {
    let version = root.at(&["version"]);
    if !root.is_null() && version.value != Value::Integer(1) {
        return Err(mistake(version, "`version` is not 1", "write `version: 1`"));
    }
    let records = root.at(&["workspaces"]);
    if !records.is_null() && !records.is_map() {
        let cause = "`workspaces` is not a mapping";
        return Err(mistake(
            records,
            cause,
            "write each workspace's path as a key",
        ));
    }
    Ok(root)
}

/// A file's top-level mapping, or null if the file is absent or empty.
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
    let file = match workspace.files.read(&entry) {
        Ok(file) => file,
        Err(ReadError::Dangling) => return Ok(Node::default()),
        Err(error) => return Err(ParseError::Undecided(error.to_string())),
    };
    parse(file.raw())
}

/// The top-level mapping of a settings file, or null if it is empty.
pub fn parse(text: &str) -> Result<Node, ParseError> {
    let root = yaml::parse(without_bom(text), 1)?;
    if !root.is_map() && !root.is_null() {
        let cause = "the file does not consist of `key: value` lines";
        return Err(mistake(&root, cause, "write each setting as `key: value`"));
    }
    Ok(root)
}

/// Whether Mecatl uses the rules of a project file that parses.
pub fn is_usable_project_file(root: &Node, bytes: u64) -> bool {
    bytes <= PROJECT_FILE_BYTES && check_permissions(root).is_ok()
}

fn check_permissions(root: &Node) -> Result<(), ParseError> {
    check_rule_lists(root.at(&["permissions"]), Some("subagent"))?;
    check_rule_lists(root.at(&["permissions", "subagent"]), None)
}

fn check_rule_lists(section: &Node, subsection: Option<&str>) -> Result<(), ParseError> {
    const FIX: &str = "write `allow`, `ask` and `deny` as lists of rules, and remove other keys";
    if !section.is_null() && !section.is_map() {
        return Err(mistake(section, "the permissions are not a mapping", FIX));
    }
    for (key, rules) in section.pairs() {
        let name = key.text().unwrap_or_default();
        if Some(name) == subsection {
            continue;
        }
        if !matches!(name, "allow" | "ask" | "deny") {
            let cause = "a key under `permissions` is not one that Mecatl knows";
            return Err(mistake(key, cause, FIX));
        }
        let is_nested = rules
            .items()
            .iter()
            .any(|rule| rule.is_list() || rule.is_map());
        if is_nested || !(rules.is_list() || rules.is_null()) {
            return Err(mistake(rules, "the rules are not a list of text", FIX));
        }
    }
    Ok(())
}

fn mistake(node: &Node, cause: &'static str, fix: &'static str) -> ParseError {
    ParseError::syntax(Position::line(node.line), cause, fix)
}
