//! The user's extensions, which bring agents, servers, hooks, policies and context.

use std::path::{Path, PathBuf};

use super::json::{self, Comments};
use super::template::ExtensionPaths;
use super::{folders, settings};
use crate::format::{Node, ParseError};
use crate::fs::Kind;
use crate::harness::kit::config::{ConfigReader, OnError};
use crate::text::{Position, wildcard};
use crate::workspace::Workspace;

const MANIFEST: &str = "gemini-extension.json";

/// One folder under `extensions`.
pub(super) struct Extension {
    pub name: String,
    pub root: PathBuf,
    pub manifest: Node,
    /// The events in its `hooks/hooks.json`.
    pub hooks: Node,
    /// Why Gemini CLI does not use it here.
    pub unused: Option<&'static str>,
}

impl Extension {
    pub(super) fn hooks_path(&self) -> PathBuf {
        self.root.join("hooks").join("hooks.json")
    }
}

/// Every extension, in the order of their folders' names.
pub(super) fn find(workspace: &Workspace, reader: &mut ConfigReader<'_>) -> Vec<Extension> {
    let Some(folder) = folders::user(workspace, "extensions") else {
        return Vec::new();
    };
    let mut entries = reader.entries(&folder);
    entries.retain(|entry| entry.kind == Kind::Folder);
    if entries.is_empty() {
        return Vec::new();
    }
    let path = folder.join("extension-enablement.json");
    let on_error = OnError::drops_file("Gemini CLI switches every extension on");
    let enablement = json::read_object(workspace, reader, &path, Comments::Refused, &on_error)
        .unwrap_or_default();

    let mut found: Vec<Extension> = Vec::new();
    let mut names = Vec::new();
    for entry in entries {
        let mut extension = load(workspace, reader, &entry.path);
        if extension.unused.is_none() {
            if names.contains(&extension.name) {
                let path = extension.root.join(MANIFEST);
                reader.reject(&path, repeated_name(&extension), &settings::stops());
            }
            names.push(extension.name.clone());
            if !is_enabled(enablement.at(&[&extension.name]), &workspace.root) {
                extension.unused = Some("the extension is switched off for this folder");
            }
        }
        found.push(extension);
    }
    found
}

fn repeated_name(extension: &Extension) -> ParseError {
    ParseError::syntax(
        Position::line(extension.manifest.at(&["name"]).line),
        "another extension has the same name",
        "rename or remove one of the two",
    )
}

fn load(workspace: &Workspace, reader: &mut ConfigReader<'_>, folder: &Path) -> Extension {
    let mut extension = Extension {
        name: String::new(),
        root: real_folder(workspace, reader, folder),
        manifest: Node::default(),
        hooks: Node::default(),
        unused: Some("the extension has no valid gemini-extension.json"),
    };
    let path = extension.root.join(MANIFEST);
    let on_error = OnError::drops_file("Gemini CLI skips the whole extension");
    let Some(manifest) = json::read_object(workspace, reader, &path, Comments::Refused, &on_error)
    else {
        return extension;
    };
    match name_in(&manifest) {
        Ok(name) => extension.name = name.to_owned(),
        Err(error) => {
            reader.reject(&path, error, &on_error);
            return extension;
        }
    }
    extension.manifest = manifest;
    extension.unused = None;

    let path = extension.hooks_path();
    let on_error = OnError::drops_file("Gemini CLI runs none of the extension's hooks");
    if let Some(root) = json::read_object(workspace, reader, &path, Comments::Refused, &on_error) {
        extension.hooks = root.at(&["hooks"]).clone();
        let paths = ExtensionPaths {
            extension: &extension.root,
            workspace: &workspace.root,
        };
        paths.fill_tree(&mut extension.hooks);
    }
    extension
}

/// The folder that holds the files. A linked extension has only a pointer to it.
fn real_folder(workspace: &Workspace, reader: &mut ConfigReader<'_>, folder: &Path) -> PathBuf {
    let path = folder.join(".gemini-extension-install.json");
    let on_error = OnError::drops_file("Gemini CLI does not know where the extension came from");
    let record = json::read_object(workspace, reader, &path, Comments::Refused, &on_error)
        .unwrap_or_default();
    match (record.at(&["type"]).text(), record.at(&["source"]).text()) {
        (Some("link"), Some(source)) => workspace.root.join(source),
        _ => folder.to_owned(),
    }
}

fn name_in(manifest: &Node) -> Result<&str, ParseError> {
    let name = manifest.at(&["name"]).text().unwrap_or_default();
    let version = manifest.at(&["version"]).scalar().unwrap_or_default();
    if name.is_empty() || version.is_empty() {
        return Err(ParseError::syntax(
            Position::START,
            "the manifest lacks a `name` or a `version`",
            "give it both",
        ));
    }
    if name.contains(|c: char| !c.is_ascii_alphanumeric() && c != '-') {
        return Err(ParseError::syntax(
            Position::line(manifest.at(&["name"]).line),
            "the name holds something other than letters, digits and `-`",
            "rename the extension",
        ));
    }
    Ok(name)
}

/// The last rule that matches the folder decides. `!/src/*` switches an extension off in and under `/src`.
fn is_enabled(entry: &Node, folder: &Path) -> bool {
    let written = folder.to_string_lossy().replace('\\', "/");
    let folder = format!("/{}/", written.trim_matches('/'));
    let mut is_enabled = true;
    for rule in entry.at(&["overrides"]).texts() {
        // Only the star is special.
        let pattern = rule.strip_prefix('!').unwrap_or(rule);
        if wildcard::matches(&pattern.replace('[', "\\[").replace('?', "\\?"), &folder) {
            is_enabled = !rule.starts_with('!');
        }
    }
    is_enabled
}
