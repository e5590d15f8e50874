//! The two gates: a trusted folder, and then an acknowledgment of each project agent.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::json::{self, Comments};
use super::remote::Remote;
use super::{folders, settings};
use crate::agent::{Definition, Trust, TrustState};
use crate::base::hash;
use crate::format::ParseError;
use crate::fs::without_dots;
use crate::harness::kit::config::{ConfigReader, OnError};
use crate::text::{Message, Position};
use crate::workspace::Workspace;

const TRUST_VARIABLE: &str = "GEMINI_CLI_TRUST_WORKSPACE";

/// Whether Gemini CLI trusts the folder. `is_checked` is false where the settings switch folder trust off.
pub(super) fn of_folder(
    workspace: &Workspace,
    reader: &mut ConfigReader<'_>,
    is_checked: bool,
) -> Trust {
    let environment = &workspace.environment;
    let (stored, reason) = match environment.text(TRUST_VARIABLE) {
        _ if environment.text("GEMINI_RESTRICTED_MODE") == Some("true") => (
            TrustState::Untrusted,
            "GEMINI_RESTRICTED_MODE is true".to_owned(),
        ),
        Some("false") => (TrustState::Untrusted, format!("{TRUST_VARIABLE} is false")),
        Some("true") => (TrustState::Trusted, format!("{TRUST_VARIABLE} is true")),
        _ if !is_checked => (
            TrustState::Trusted,
            "`security.folderTrust.enabled` is false, so every folder is trusted".to_owned(),
        ),
        _ => in_store(workspace, reader),
    };
    Trust {
        stored,
        reason,
        what_if: workspace.trust,
    }
}

/// What `trustedFolders.json` says. Of the keys that cover the workspace, the longest as written wins.
fn in_store(workspace: &Workspace, reader: &mut ConfigReader<'_>) -> (TrustState, String) {
    let unlisted = (
        TrustState::Untrusted,
        "Gemini CLI has no record of this folder, and asks when it starts".to_owned(),
    );
    let chosen = workspace
        .environment
        .path("GEMINI_CLI_TRUSTED_FOLDERS_PATH");
    let Some(path) = chosen.or_else(|| folders::user(workspace, "trustedFolders.json")) else {
        return unlisted;
    };
    let on_error = settings::stops();
    let Some(store) = json::read_object(workspace, reader, &path, Comments::Allowed, &on_error)
    else {
        return unlisted;
    };

    let mut best: Option<(usize, TrustState, PathBuf)> = None;
    for (key, level) in store.entries() {
        let written = without_dots(&workspace.root.join(key));
        let (state, folder) = match level.text() {
            Some("TRUST_FOLDER") => (TrustState::Trusted, written.as_path()),
            Some("TRUST_PARENT") => (TrustState::Trusted, written.parent().unwrap_or(&written)),
            Some("DO_NOT_TRUST") => (TrustState::Untrusted, written.as_path()),
            _ => {
                reader.reject(&path, unknown_level(level.line), &on_error);
                return unlisted;
            }
        };
        let length = written.to_string_lossy().encode_utf16().count();
        if best.as_ref().is_none_or(|(longest, ..)| length > *longest) && covers(workspace, folder)
        {
            best = Some((length, state, folder.to_owned()));
        }
    }
    let Some((_, state, folder)) = best else {
        return unlisted;
    };
    let verb = match state {
        TrustState::Trusted => "trusts",
        _ => "refuses",
    };
    let store_name = workspace.short(&path);
    (state, format!("{store_name} {verb} {}", folder.display()))
}

fn unknown_level(line: usize) -> ParseError {
    ParseError::syntax(
        Position::line(line),
        "a folder has a level of trust that does not exist",
        "write TRUST_FOLDER, TRUST_PARENT or DO_NOT_TRUST",
    )
}

fn covers(workspace: &Workspace, folder: &Path) -> bool {
    let real = workspace.files.real_path(folder);
    workspace
        .root
        .starts_with(real.as_deref().unwrap_or(folder))
}

/// The project agents that the user has accepted in this workspace: each name with its fingerprint.
#[derive(Default)]
pub(super) struct Acknowledgments(HashMap<String, String>);

impl Acknowledgments {
    /// Reads this workspace's entry in the store, and no other.
    pub(super) fn read(workspace: &Workspace, reader: &mut ConfigReader<'_>) -> Self {
        let mut known = Self::default();
        let on_error = OnError::drops_file("Gemini CLI asks about every project agent again");
        if let Some(path) = folders::user(workspace, "acknowledgments/agents.json")
            && let Some(store) =
                json::read_object(workspace, reader, &path, Comments::Refused, &on_error)
        {
            for (name, value) in store.at(&[&workspace.root.to_string_lossy()]).entries() {
                let fingerprint = value.text().unwrap_or_default();
                known.0.insert(name.to_owned(), fingerprint.to_owned());
            }
        }
        known
    }

    /// Why a project agent does not load until the user accepts it.
    pub(super) fn obstacle(&self, definition: &Definition) -> Option<Message> {
        match self.0.get(definition.name.raw()) {
            None => Some("you have not acknowledged this agent in Gemini CLI".into()),
            Some(accepted) if *accepted == fingerprint(definition) => None,
            Some(_) => {
                Some("this agent has changed since you acknowledged it in Gemini CLI".into())
            }
        }
    }
}

/// The hash of the file's decoded text. For a remote agent only its card counts.
fn fingerprint(definition: &Definition) -> String {
    match definition.extras::<Remote>() {
        Some(remote) => remote.fingerprint(),
        None => hash::sha256(definition.body.file().map_or("", |file| file.raw())),
    }
}
