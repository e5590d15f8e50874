//! Collects a [`Survey`]. Whatever cannot be examined on the way is recorded, and never passed.

use std::cmp::Ordering;
use std::collections::{BTreeSet, HashSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::agent::{Capability, Guard, Survey, TrustRequirement, WorkspaceCapability};
use crate::base::limits;
use crate::format::{Format, Node};
use crate::fs::{DirEntry, Kind, Links, ShowAs, without_dots};
use crate::text::{Message, Untrusted};
use crate::workspace::{Extent, Workspace};

/// Builds the survey of one harness.
pub(crate) struct Surveyor<'a> {
    workspace: &'a Workspace,
    pub survey: Survey,
    /// What everything that is found from here on waits for.
    pub requirement: TrustRequirement,
    /// The plugin's folder, while a plugin is surveyed.
    pub base: Option<PathBuf>,
    /// Whether the harness uses the file that is being surveyed. The hooks in one that it drops guard nothing.
    pub is_in_effect: bool,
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
            is_in_effect: true,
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
        if let Capability::Hook(hook) = &capability
            && self.is_in_effect
            && let Some(rule) = hook.as_guard()
        {
            self.survey.guards.push(Guard {
                path: path.into(),
                rule,
            });
        }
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

    /// Records the instruction files called `names` in every folder, and what they import with `@path`.
    pub(crate) fn instruction_files(&mut self, names: &[&str], import_depth: usize) {
        // Those of a subfolder are met from the top too, as soon as a file there is used.
        if self.workspace.extent == Extent::Subfolder {
            return;
        }
        let mut waiting = VecDeque::new();
        for folder in self.workspace.folders_with(names) {
            for name in names {
                waiting.extend(
                    self.workspace
                        .files
                        .find(&folder.join(name))
                        .map(|entry| (entry, 0)),
                );
            }
        }
        let mut seen = HashSet::new();
        while let Some((entry, depth)) = waiting.pop_front() {
            if !seen.insert(entry.path.clone()) {
                continue;
            }
            self.prompt_text(&entry.path);
            if depth < import_depth {
                waiting.extend(
                    self.imports_of(&entry)
                        .into_iter()
                        .map(|import| (import, depth + 1)),
                );
            }
        }
    }

    /// The text files of the workspace that an instruction file names after an `@`.
    fn imports_of(&mut self, importer: &DirEntry) -> Vec<Arc<DirEntry>> {
        let workspace = self.workspace;
        let Some(file) = workspace
            .files
            .read(importer)
            .ok()
            .and_then(|file| file.show(ShowAs::Text).ok())
        else {
            return Vec::new();
        };
        let words = file
            .raw()
            .split("```")
            .step_by(2)
            .flat_map(str::split_whitespace);
        let written: BTreeSet<&str> = words.filter_map(|word| word.strip_prefix('@')).collect();
        if written.len() > limits::LIST_ITEMS {
            let cause = format!(
                "the file has more imports than muster's limit of {}",
                limits::LIST_ITEMS
            );
            self.unexamined(&importer.path, cause);
            return Vec::new();
        }
        let mut imports = Vec::new();
        for name in written {
            let path = without_dots(
                &importer
                    .path
                    .with_file_name(name.trim_end_matches([',', '.', ')', ':', ';'])),
            );
            if path.starts_with(&workspace.root)
                && let Some(entry) = workspace.files.find(&path)
                && entry.kind != Kind::Folder
                && !workspace
                    .files
                    .read(&entry)
                    .is_ok_and(|file| file.is_binary())
            {
                imports.push(entry);
            }
        }
        imports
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
