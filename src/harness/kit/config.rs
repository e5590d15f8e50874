//! Reads configuration files without ever turning an error into nothing.

use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;

use crate::agent::{ConfigEffect, ConfigProblem};
use crate::base::limits;
use crate::format::{Format, Node, ParseError};
use crate::fs::{DirEntry, ReadError};
use crate::text::Message;
use crate::workspace::Workspace;

/// What a harness does when one of its files does not parse.
#[derive(Clone)]
pub(crate) struct OnError {
    pub effect: ConfigEffect,
    /// A sentence whose subject is the harness.
    pub consequence: Message,
}

impl OnError {
    /// The harness goes on without the file.
    pub(crate) fn drops_file(consequence: impl Into<Message>) -> Self {
        Self {
            effect: ConfigEffect::DropsFile,
            consequence: consequence.into(),
        }
    }

    /// The harness goes on without one value.
    pub(crate) fn drops_value(consequence: impl Into<Message>) -> Self {
        Self {
            effect: ConfigEffect::DropsValue,
            consequence: consequence.into(),
        }
    }

    /// The harness does not start.
    pub(crate) fn stops(consequence: impl Into<Message>) -> Self {
        Self {
            effect: ConfigEffect::StopsHarness,
            consequence: consequence.into(),
        }
    }
}

/// Reads a harness's configuration files, and keeps what was wrong with each.
pub(crate) struct ConfigReader<'a> {
    workspace: &'a Workspace,
    pub problems: Vec<ConfigProblem>,
}

impl<'a> ConfigReader<'a> {
    pub(crate) fn new(workspace: &'a Workspace) -> Self {
        Self {
            workspace,
            problems: Vec::new(),
        }
    }

    /// The file's tree. It is `None` if the file is absent, or if a problem was recorded for it.
    pub(crate) fn read(&mut self, path: &Path, format: Format, on_error: &OnError) -> Option<Node> {
        let entry = self.workspace.files.find(path)?;
        let error = match self.workspace.files.read(&entry) {
            Ok(file) => match format.parse(file.raw()) {
                Ok(root) => return Some(root),
                Err(error) => error,
            },
            Err(ReadError::Dangling) => return None,
            Err(error) => ParseError::Undecided(error.to_string()),
        };
        self.reject(path, error, on_error);
        None
    }

    /// The entries of a folder of configuration. A problem is recorded if some could not be listed.
    pub(crate) fn entries(&mut self, folder: &Path) -> Vec<Arc<DirEntry>> {
        if let Some(cause) = listing_gap(self.workspace, folder) {
            // The harness's own reaction is not used for an undecided error.
            self.reject(
                folder,
                ParseError::Undecided(cause),
                &OnError::drops_file(""),
            );
        }
        self.workspace.files.entries(folder)
    }

    /// Records why the harness, or muster, cannot use the file at `path`.
    pub(crate) fn reject(&mut self, path: &Path, error: ParseError, on_error: &OnError) {
        self.problems.push(match error {
            ParseError::Syntax(error) => ConfigProblem {
                path: path.into(),
                position: Some(error.position),
                effect: on_error.effect,
                cause: error.cause,
                consequence: on_error.consequence.clone(),
                fix: error.fix.into(),
            },
            ParseError::Undecided(cause) => ConfigProblem {
                path: path.into(),
                position: None,
                effect: ConfigEffect::Unknown,
                cause: cause.into(),
                consequence: "muster predicts without this file, so its answers may be wrong"
                    .into(),
                fix: "read the file yourself".into(),
            },
        });
    }
}

/// Why muster does not know all that is in `folder`, if it exists and muster does not.
pub(crate) fn listing_gap(workspace: &Workspace, folder: &Path) -> Option<String> {
    match workspace.files.list(folder) {
        Ok(listing) if listing.left_out > 0 => Some(format!(
            "the folder holds more than muster's limit of {} files",
            limits::FILE_COUNT
        )),
        Ok(_) | Err(ErrorKind::NotFound | ErrorKind::NotADirectory) => None,
        Err(cause) => Some(format!("the folder cannot be listed: {cause}")),
    }
}
