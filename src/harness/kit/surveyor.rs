//! Collects a [`Survey`]. Whatever cannot be examined on the way is recorded, never passed.

use std::cmp::Ordering;
use std::path::{Path, PathBuf};

use crate::agent::{Capability, Survey, TrustRequirement, WorkspaceCapability};
use crate::base::limits;
use crate::format::{self, Node};
use crate::fs::{Kind, Links};
use crate::text::{Message, Untrusted};
use crate::workspace::Workspace;

pub struct Surveyor<'a> {
    workspace: &'a Workspace,
    pub survey: Survey,
    /// Whether what is found from here on needs trust.
    pub gate: TrustRequirement,
    pub base: Option<PathBuf>,
    /// How many grants came before the latest in its file.
    in_file: usize,
}

impl<'a> Surveyor<'a> {
    pub fn new(workspace: &'a Workspace, gate: TrustRequirement) -> Self {
        Self {
            workspace,
            survey: Survey::default(),
            gate,
            base: None,
            in_file: 0,
        }
    }

    pub fn grant(&mut self, path: &Path, power: Capability, when: impl Into<Message>) {
        let in_same_file = self
            .survey
            .grants
            .last()
            .is_some_and(|last| last.path.as_os_str() == path.as_os_str());
        self.in_file = if in_same_file { self.in_file + 1 } else { 0 };
        let power = match self.in_file.cmp(&limits::LIST_ITEMS) {
            Ordering::Less => power,
            Ordering::Equal => Capability::Unexamined(format!(
                "more hooks, servers and rules than muster's limit of {}",
                limits::LIST_ITEMS
            )),
            Ordering::Greater => return,
        };
        let grant = WorkspaceCapability {
            power,
            path: path.into(),
            gate: self.gate,
            when: when.into(),
            base: self.base.clone(),
        };
        self.survey.grants.push(grant);
    }

    /// A settings file, as JSON or YAML by its name.
    pub fn settings(&mut self, path: &Path) -> Option<Node> {
        let found = self.workspace.files.find(path)?;
        self.survey.files.push((found.clone(), self.gate));
        let file = self
            .workspace
            .files
            .read(&found)
            .ok()
            .filter(|file| !file.raw().trim().is_empty())?;
        let is_yaml = path
            .extension()
            .is_some_and(|extension| extension == "yaml");
        let parsed = if is_yaml {
            format::yaml::document(file.raw())
        } else {
            format::json::parse(file.raw())
        };
        parsed
            .map_err(|error| {
                self.grant(
                    path,
                    Capability::Unexamined(error.to_string()),
                    "may read it",
                )
            })
            .ok()
    }

    /// Notes the deny and ask rules in a `permissions` mapping.
    pub fn guards(&mut self, path: &Path, permissions: &Node) {
        for kind in ["deny", "ask"] {
            let rules = permissions.at(&[kind]).texts().take(limits::LIST_ITEMS);
            self.survey.guards.extend(
                rules.map(|rule| (path.into(), Untrusted::command(format!("{kind} {rule}")))),
            );
        }
    }

    /// A file of prompt text, or a folder of such files.
    pub fn prompt_text(&mut self, path: &Path) {
        let Some(top) = self.workspace.files.find(path) else {
            return;
        };
        if top.kind != Kind::Folder || top.outside.is_some() {
            self.survey.files.push((top.clone(), self.gate));
        }
        if top.kind != Kind::Folder {
            return;
        }
        let walk = match self.workspace.files.walk(path, Links::Follow) {
            Ok(walk) => walk,
            Err(cause) => {
                return self.grant(
                    path,
                    Capability::Unexamined(format!("cannot be listed: {cause}")),
                    "may read it",
                );
            }
        };
        let is_text = |path: &Path| {
            path.extension().is_some_and(|found| {
                ["md", "mdc", "txt"]
                    .iter()
                    .any(|text| found.eq_ignore_ascii_case(text))
            })
        };
        let wanted = walk.found.into_iter().filter(|(found, _)| {
            is_text(&found.path) || (found.is_link && found.outside.is_some())
        });
        self.survey
            .files
            .extend(wanted.map(|(found, _)| (found, self.gate)));
        for (folder, cause, _) in walk.gaps {
            self.grant(&folder, Capability::Unexamined(cause), "may read it");
        }
    }
}
