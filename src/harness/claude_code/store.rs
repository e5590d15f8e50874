//! Claude Code's own store. It also holds account data, so only trust records and server names are read.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use crate::base::limits;
use crate::format::{self, ParseError};
use crate::fs::ReadError;
use crate::harness::kit::config::{ConfigReader, OnError};
use crate::text::without_bom;
use crate::workspace::Workspace;

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase")]
struct Record<'a> {
    #[serde(borrow)]
    projects: Option<HashMap<Cow<'a, str>, &'a RawValue>>,
    has_trust_dialog_accepted: Option<&'a RawValue>,
    mcp_servers: Option<&'a RawValue>,
}

impl Record<'_> {
    fn server_names(&self) -> Vec<String> {
        let servers = self
            .mcp_servers
            .and_then(|raw| serde_json::from_str::<BTreeMap<String, IgnoredAny>>(raw.get()).ok());
        servers.unwrap_or_default().into_keys().collect()
    }
}

pub struct Store {
    /// Those of the folders asked about that are trusted.
    pub trusted: Vec<PathBuf>,
    pub servers: Vec<String>,
}

/// The folder under which trust for `folder` is recorded: its repository's main checkout, or itself.
fn key(workspace: &Workspace, folder: &Path) -> PathBuf {
    let real = workspace
        .files
        .real_path(folder)
        .unwrap_or_else(|| folder.to_owned());
    workspace
        .repository_root(&real)
        .map_or_else(|| real.clone(), |root| main_checkout(workspace, root))
}

pub fn main_checkout(workspace: &Workspace, root: &Path) -> PathBuf {
    let (own, common) = workspace.git_folders(root);
    common
        .parent()
        .filter(|_| own != common)
        .unwrap_or(root)
        .to_owned()
}

fn parse(text: &str) -> Result<Record<'_>, ParseError> {
    if without_bom(text).trim().is_empty() {
        return Ok(Record::default());
    }
    // serde's own message could quote account data.
    serde_json::from_str(without_bom(text)).map_err(|_| match format::json::parse(text) {
        Err(error @ ParseError::Syntax(_)) => error,
        _ => ParseError::Undecided("the file does not have the layout that muster knows".into()),
    })
}

pub fn read<'a>(
    workspace: &Workspace,
    reader: &mut ConfigReader,
    folders: impl Iterator<Item = &'a PathBuf>,
) -> Store {
    let legacy = super::config::folder(workspace).map(|folder| folder.join(".config.json"));
    let base = workspace
        .environment
        .path("CLAUDE_CONFIG_DIR")
        .or(workspace.home().map(Path::to_owned));
    let found = [
        legacy,
        workspace
            .home()
            .map(|home| home.join(".claude/.config.json")),
        base.map(|base| base.join(".claude.json")),
    ]
    .into_iter()
    .flatten()
    .find_map(|path| workspace.files.find(&path));
    let on_error = OnError::stops("Claude Code reports the file as corrupted and does not start");
    let mut bytes = Vec::new();
    if let Some(found) = &found {
        match workspace.files.read_bytes(found, limits::STORE_BYTES) {
            Ok(read) => bytes = read,
            Err(ReadError::Dangling) => {}
            Err(ReadError::TooLarge) => {
                let limit = limits::STORE_BYTES >> 20;
                let cause = format!("the file is larger than muster's limit of {limit} MiB");
                reader.reject(&found.path, ParseError::Undecided(cause), &on_error);
            }
            Err(error) => {
                let error = ParseError::Undecided(error.to_string());
                reader.reject(&found.path, error, &on_error);
            }
        }
    }
    let text = String::from_utf8_lossy(&bytes);
    let mut root = Record::default();
    if let Some(found) = &found {
        match parse(&text) {
            Ok(record) => root = record,
            Err(error) => reader.reject(&found.path, error, &on_error),
        }
    }
    let project = |folder: &Path| {
        let raw = root.projects.as_ref()?.get(
            &key(workspace, folder)
                .to_string_lossy()
                .replace(std::path::MAIN_SEPARATOR, "/") as &str,
        )?;
        serde_json::from_str::<Record>(raw.get()).ok()
    };
    let accepted = |record: Record| {
        record
            .has_trust_dialog_accepted
            .is_some_and(|value| value.get() == "true")
    };
    Store {
        trusted: folders
            .filter(|folder| project(folder).is_some_and(accepted))
            .cloned()
            .collect(),
        servers: [
            root.server_names(),
            project(&workspace.root).unwrap_or_default().server_names(),
        ]
        .concat(),
    }
}
