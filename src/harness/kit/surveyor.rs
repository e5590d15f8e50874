//! Collects a [`Survey`]. Whatever cannot be examined on the way is recorded, and never passed.

use std::cmp::Ordering;
use std::path::{Path, PathBuf};

use crate::agent::{Capability, Guard, Survey, TrustRequirement, WorkspaceCapability};
use crate::base::limits;
use crate::format::{Format, Node};
use crate::fs::{Kind, Links};
use crate::text::{Message, Untrusted};
use crate::workspace::Workspace;

/// Builds the survey of one harness.
pub(crate) struct Surveyor<'a> {
    workspace: &'a Workspace,
    pub survey: Survey,
    /// What everything that is found from here on waits for.
    pub requirement: TrustRequirement,
    /// The plugin's folder, while a plugin is surveyed.
    pub base: Option<PathBuf>,
    /// How many capabilities came before the latest in its file.
    in_file: usize,
}

impl<'a> Surveyor<'a> {
    pub(crate) fn new(workspace: &'a Workspace, requirement: TrustRequirement) -> Self {
        Self {
            workspace,
            survey: Survey::default(),
            requirement,
            base: None,
            in_file: 0,
        }
    }

    /// Records a capability. `when` follows the harness's name: "starts it without asking".
    pub(crate) fn add(&mut self, path: &Path, capability: Capability, when: impl Into<Message>) {
        let latest = self.survey.capabilities.last();
        let is_same_file = latest.is_some_and(|latest| latest.path.as_os_str() == path.as_os_str());
        self.in_file = if is_same_file { self.in_file + 1 } else { 0 };
        let capability = match self.in_file.cmp(&limits::LIST_ITEMS) {
            Ordering::Less => capability,
            Ordering::Equal => Capability::Unexamined(format!(
                "the file has more hooks, servers and rules than muster's limit of {}",
                limits::LIST_ITEMS
            )),
            Ordering::Greater => return,
        };
        self.survey.capabilities.push(WorkspaceCapability {
            capability,
            path: path.into(),
            requirement: self.requirement,
            when: when.into(),
            base: self.base.clone(),
        });
    }

    /// Records a capability that waits for something else than those around it.
    pub(crate) fn add_waiting(
        &mut self,
        path: &Path,
        capability: Capability,
        requirement: TrustRequirement,
        when: impl Into<Message>,
    ) {
        let usual = std::mem::replace(&mut self.requirement, requirement);
        self.add(path, capability, when);
        self.requirement = usual;
    }

    /// Records that muster could not examine something that the harness may read.
    pub(crate) fn unexamined(&mut self, path: &Path, cause: impl ToString) {
        self.add(
            path,
            Capability::Unexamined(cause.to_string()),
            "may read it",
        );
    }

    /// The tree of a settings file, which is recorded as read.
    pub(crate) fn settings(&mut self, path: &Path, format: Format) -> Option<Node> {
        let entry = self.workspace.files.find(path)?;
        self.survey.files.push((entry.clone(), self.requirement));
        // The `unchecked` rule reports every recorded file that cannot be read.
        let file = self.workspace.files.read(&entry).ok()?;
        if file.raw().trim().is_empty() {
            return None;
        }
        match format.parse(file.raw()) {
            Ok(root) => Some(root),
            Err(error) => {
                self.unexamined(path, error);
                None
            }
        }
    }

    /// Records rules that restrict. `kind` is the key that they stand under, such as `deny`.
    pub(crate) fn guards<'r>(
        &mut self,
        path: &Path,
        kind: &str,
        rules: impl IntoIterator<Item = &'r str>,
    ) {
        for (count, rule) in rules.into_iter().enumerate() {
            if count == limits::LIST_ITEMS {
                let cause =
                    format!("the file has more `{kind}` rules than muster's limit of {count}");
                return self.unexamined(path, cause);
            }
            self.survey.guards.push(Guard {
                path: path.into(),
                rule: Untrusted::command(format!("{kind} {rule}")),
            });
        }
    }

    /// Records a file of prompt text, or every such file under a folder.
    pub(crate) fn prompt_text(&mut self, path: &Path) {
        let Some(top) = self.workspace.files.find(path) else {
            return;
        };
        if top.kind != Kind::Folder || top.outside.is_some() {
            self.survey.files.push((top.clone(), self.requirement));
        }
        if top.kind != Kind::Folder {
            return;
        }
        let walk = match self.workspace.files.walk(path, Links::Follow) {
            Ok(walk) => walk,
            Err(cause) => {
                return self.unexamined(path, format!("the folder cannot be listed: {cause}"));
            }
        };
        for (entry, _) in walk.found {
            if is_prompt_text(&entry.path) || entry.is_link_out() {
                self.survey.files.push((entry, self.requirement));
            }
        }
        for gap in walk.gaps {
            self.unexamined(&gap.path, gap.cause);
        }
    }

    /// Records the prompt text at each of `names` under `folder`.
    pub(crate) fn prompt_texts(&mut self, folder: &Path, names: &[&str]) {
        for name in names {
            self.prompt_text(&folder.join(name));
        }
    }
}

fn is_prompt_text(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    Format::of_path(path) == Format::Markdown || extension.eq_ignore_ascii_case("txt")
}
