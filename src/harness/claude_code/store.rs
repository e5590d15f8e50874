//! Claude Code's own store. It also holds account data, so only trust records and server names are read.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use crate::base::limits;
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

pub fn read<'a>(workspace: &Workspace, folders: impl Iterator<Item = &'a PathBuf>) -> Store {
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
    let bytes = found
        .and_then(|found| workspace.files.read_bytes(&found, limits::STORE_BYTES).ok())
        .unwrap_or_default();
    let root: Record =
        serde_json::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes))
            .unwrap_or_default();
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
