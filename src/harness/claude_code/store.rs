//! Claude Code's own store. It also holds account data, so only trust records and server names are read.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::folders;
use crate::base::limits;
use crate::format::{self, ParseError};
use crate::fs::{DirEntry, ReadError};
use crate::harness::kit::config::{ConfigReader, OnError};
use crate::text::without_bom;
use crate::workspace::Workspace;

/// What the store says of one workspace.
#[derive(Default)]
pub(super) struct Store {
    /// Those of the folders asked about that are trusted.
    pub trusted: Vec<PathBuf>,
    /// The names of the user's MCP servers, and of those recorded for the workspace.
    pub servers: Vec<String>,
}

impl Store {
    /// Reads the store, and looks up the trust of each of `folders`. `reader` keeps any problem.
    pub(super) fn read(
        workspace: &Workspace,
        reader: &mut ConfigReader,
        folders: &[PathBuf],
    ) -> Self {
        let Some(entry) = find_file(workspace) else {
            return Self::default();
        };
        match Self::read_file(workspace, &entry, folders) {
            Ok(store) => store,
            Err(error) => {
                let consequence = "Claude Code reports the file as corrupted and does not start";
                reader.reject(&entry.path, error, &OnError::stops(consequence));
                Self::default()
            }
        }
    }

    fn read_file(
        workspace: &Workspace,
        entry: &DirEntry,
        folders: &[PathBuf],
    ) -> Result<Self, ParseError> {
        let bytes = read_bytes(workspace, entry)?;
        let text = String::from_utf8_lossy(&bytes);
        let top = parse(&text)?;

        let mut store = Self::default();
        for folder in folders {
            let record = top.project(workspace, folder);
            if record.is_some_and(|record| record.is_trusted()) {
                store.trusted.push(folder.clone());
            }
        }
        store.servers = top.server_names();
        if let Some(record) = top.project(workspace, &workspace.root) {
            store.servers.extend(record.server_names());
        }
        Ok(store)
    }
}

/// The top of the store, or its entry for one project. Values stay unparsed until they are asked for,
/// since the file can be large and a wrong type elsewhere must not cost the answer.
#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase")]
struct Record<'a> {
    #[serde(borrow)]
    projects: Option<HashMap<Cow<'a, str>, &'a RawValue>>,
    has_trust_dialog_accepted: Option<&'a RawValue>,
    mcp_servers: Option<&'a RawValue>,
}

impl Record<'_> {
    fn project(&self, workspace: &Workspace, folder: &Path) -> Option<Self> {
        let projects = self.projects.as_ref()?;
        let unparsed = *projects.get(project_key(workspace, folder).as_str())?;
        serde_json::from_str(unparsed.get()).ok()
    }

    fn is_trusted(&self) -> bool {
        self.has_trust_dialog_accepted
            .is_some_and(|value| value.get() == "true")
    }

    fn server_names(&self) -> Vec<String> {
        let Some(unparsed) = self.mcp_servers else {
            return Vec::new();
        };
        let servers: BTreeMap<String, IgnoredAny> =
            serde_json::from_str(unparsed.get()).unwrap_or_default();
        servers.into_keys().collect()
    }
}

/// The key under which `folder` is recorded: the main checkout of its repository, or else itself.
fn project_key(workspace: &Workspace, folder: &Path) -> String {
    let real = workspace.files.real_path(folder);
    let real = real.as_deref().unwrap_or(folder);
    let key = match workspace.repository_root(real) {
        Some(root) => workspace.main_checkout(root),
        None => real.to_owned(),
    };
    key.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// The store's file. A legacy `.config.json` is used instead of `.claude.json` wherever one exists.
fn find_file(workspace: &Workspace) -> Option<Arc<DirEntry>> {
    let mut paths = Vec::new();
    if let Some(user) = folders::user(workspace) {
        paths.push(user.join(".config.json"));
    }
    if let Some(home) = workspace.home() {
        paths.push(home.join(".claude/.config.json"));
    }
    let moved = workspace.environment.path(folders::CONFIG_VARIABLE);
    if let Some(base) = moved.as_deref().or(workspace.home()) {
        paths.push(base.join(".claude.json"));
    }
    paths.iter().find_map(|path| workspace.files.find(path))
}

fn read_bytes(workspace: &Workspace, entry: &DirEntry) -> Result<Vec<u8>, ParseError> {
    match workspace.files.read_bytes(entry, limits::STORE_BYTES) {
        Ok(bytes) => Ok(bytes),
        Err(ReadError::Dangling) => Ok(Vec::new()),
        // The error's own words name the smaller limit that ordinary files have.
        Err(ReadError::TooLarge) => Err(ParseError::Undecided(format!(
            "the file is larger than muster's limit of {} MiB",
            limits::STORE_BYTES >> 20
        ))),
        Err(error) => Err(ParseError::Undecided(error.to_string())),
    }
}

fn parse(text: &str) -> Result<Record<'_>, ParseError> {
    if without_bom(text).trim().is_empty() {
        return Ok(Record::default());
    }
    if let Ok(record) = serde_json::from_str(without_bom(text)) {
        return Ok(record);
    }
    // serde's own message could quote account data, so muster's parser describes the fault.
    match format::json::parse(text) {
        Err(error @ ParseError::Syntax(_)) => Err(error),
        _ => Err(ParseError::Undecided(
            "the file does not have the layout that muster knows".into(),
        )),
    }
}
